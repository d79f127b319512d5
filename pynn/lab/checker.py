"""Checks one exercise. The Lab and `pynn check` both come here, and so give the same verdicts.

A student's code runs first, contained. Its answers are judged only once that is over, with
whatever it did to NumPy or pynn undone.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from pynn.lab.cells import Cell, home
from pynn.lab.containment import Printer, contained
from pynn.lab.evidence import Evidence, gather
from pynn.lab.exercises import Exercise
from pynn.lab.judging import judge, praise
from pynn.lab.program import Program
from pynn.lab.reference import PARTS, Parts
from pynn.lab.specs import spec_of
from pynn.lab.verdict import Verdict


def check(
    cells: Sequence[Cell], exercise: Exercise, on_loaded: Callable[[], object] = lambda: None
) -> Verdict:
    """`on_loaded` is called between running the code's top level and calling its functions."""
    begun = [name for name in exercise.functions if home(cells, name)]
    if not begun:
        name = exercise.functions[0]
        there = any(name in cell.names.defined for cell in cells)
        summary = (
            f"`{name}` is still a placeholder." if there else f"No function is called `{name}`."
        )
        return Verdict(exercise.id, "not started", summary)
    if "training_loop" not in begun:
        return _check(cells, exercise, begun, {}, on_loaded)
    # A loop is right if it works with pynn's parts, or with the student's where those differ.
    verdict = _check(cells, exercise, begun, PARTS, on_loaded)
    missing = {name: part for name, part in PARTS.items() if not home(cells, name)}
    if verdict.status == "failed" and len(missing) < len(PARTS):
        with_own = _check(cells, exercise, begun, missing, lambda: None)
        return with_own if with_own.status == "passed" else verdict
    return verdict


def _check(
    cells: Sequence[Cell],
    exercise: Exercise,
    begun: list[str],
    stand_ins: Parts,
    on_loaded: Callable[[], object],
) -> Verdict:
    program, printed = Program(cells, stand_ins), list[str]()
    tried = [Evidence(n, None if exercise.id == "gamma" else spec_of(n)) for n in begun]
    printer = Printer(printed.append)
    with contained(printer):
        try:
            functions = [program.function(name) for name in begun]
        except BaseException as error:
            tried = [Evidence("The code", error=error)]
        else:
            on_loaded()
            for count, (evidence, function) in enumerate(zip(tried, functions, strict=True), 1):
                gather(evidence, function, program, printer)
                if evidence.error:
                    tried = tried[:count]  # the rest were not tried, so they are not "right"
                    break
    printer.finish()

    findings, right, notes = [], [], []
    with np.errstate(all="ignore"):
        for evidence in tried:
            found, fine = judge(evidence, program)
            findings += found
            right += fine if found else [evidence.name]
            notes += evidence.notes
    program.forget()
    verdict = Verdict(exercise.id, "passed", "", notes=notes, printed="".join(printed))
    if findings:
        summary = " ".join(finding.problem for finding in findings)
        return replace(verdict, status="failed", summary=summary, findings=findings, right=right)
    if left := [name for name in exercise.functions if name not in begun]:
        summary = f"`{begun[0]}` is right. `{left[0]}` is not written yet."
        return replace(verdict, status="unfinished", summary=summary)
    return replace(verdict, summary=praise(tried))
