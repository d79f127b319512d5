"""Verdicts as text: in full for a terminal, and a row to a file for a class's summary."""

import itertools
import textwrap
from collections.abc import Iterator, Sequence

from pynn.lab.exercises import EXERCISES
from pynn.lab.verdict import Comparison, Finding, Verdict
from pynn.linalg import Array

HEADER = ("file", "passed", "failed", *EXERCISES, "problems")


def _grid(title: str, matrix: Array, marks: Array | None = None) -> list[str]:
    lines = [title]
    for i, row in enumerate(matrix):
        stars = [" " if marks is None or not marks[i, j] else "*" for j in range(len(row))]
        lines.append("".join(f"{v + 0:10.4g}{star}" for v, star in zip(row, stars, strict=True)))
    return lines


def _side_by_side(comparison: Comparison) -> Iterator[str]:
    left = _grid(f"expected {comparison.expected_shape}", comparison.expected)
    key = ", * differs" if comparison.wrong is not None else ""
    right = _grid(f"actual {comparison.actual_shape}{key}", comparison.actual, comparison.wrong)
    width = max(map(len, left))
    for a, b in itertools.zip_longest(left, right, fillvalue=""):
        yield f"{a:{width}} | {b}".rstrip()
    if comparison.evidence:
        yield comparison.evidence


def _details(finding: Finding) -> Iterator[str]:
    if fault := finding.fault:
        for place in fault.trace:
            yield f"line {place.line}{', in ' * bool(place.function)}{place.function}: {place.code}"
        yield from filter(None, [fault.message, fault.shapes and f"Here {fault.shapes}."])
        yield from filter(None, [fault.advice])
    yield from (f"Likely slip: {slip.text}" for slip in finding.slips)
    if finding.comparison:
        yield from _side_by_side(finding.comparison)


def in_full(verdict: Verdict) -> str:
    failed = verdict.status == "failed"
    lines = [f"{verdict.exercise}: {verdict.status}" + ("" if failed else f". {verdict.summary}")]
    for finding in verdict.findings:
        lines += [f"  {finding.problem}", *(textwrap.indent(t, "    ") for t in _details(finding))]
    if verdict.right:
        lines.append(f"  Right: {', '.join(verdict.right)}.")
    lines += [f"  Note: {note}" for note in verdict.notes]
    return "\n".join(lines).replace("`", "")


def _in_brief(finding: Finding) -> str:
    causes = [slip.name for slip in finding.slips]
    causes += [finding.fault.message.partition("\n")[0]] if finding.fault else []
    return finding.problem + (f" ({', '.join(causes)})" if causes else "")


def summary_row(file: str, verdicts: Sequence[Verdict], trouble: str = "") -> list[object]:
    """Under `HEADER`. `trouble` is why a file has no verdicts."""
    status = {verdict.exercise: verdict.status for verdict in verdicts}
    problems = [
        f"{verdict.exercise}: {' '.join(map(_in_brief, verdict.findings))}".replace("`", "")
        for verdict in verdicts
        if verdict.findings
    ]
    counts = [list(status.values()).count(each) for each in ("passed", "failed")]
    statuses = [status.get(name, "not started") for name in EXERCISES]
    return [file, *counts, *statuses, trouble or "; ".join(problems)]
