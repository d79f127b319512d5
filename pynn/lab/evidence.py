"""Trying one of a student's functions on every case."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from pynn.lab import own_gamma
from pynn.lab.calling import Call, call
from pynn.lab.containment import Printer
from pynn.lab.program import Program
from pynn.lab.specs import Spec


@dataclass
class Evidence:
    """All that one function did when it was tried."""

    name: str
    spec: Spec | None = None
    trials: list[list[Call]] = field(default_factory=list)
    squares: list[Call] = field(default_factory=list)
    again: Call | None = None
    """The first call once more, after all the others."""
    error: BaseException | None = None
    """What stopped it from being tried at all."""
    notes: list[str] = field(default_factory=list)


def gather(
    evidence: Evidence, function: Callable[..., Any], program: Program, printer: Printer
) -> None:
    """Make every call. What the function prints is heard only the first time."""
    printer.muted = evidence.spec is None and evidence.name == "gamma_backward"
    try:
        if evidence.name == "gamma_forward":
            evidence.notes = own_gamma.examine(_heard_once(own_gamma.guarded(function), printer))
            return
        spec = evidence.spec = evidence.spec or own_gamma.backward_spec(
            own_gamma.guarded(program.function("gamma_forward"))
        )
    except BaseException as error:
        evidence.error = error
        return
    printer.muted = False
    function = functools.partial(spec.through, function) if spec.through else function
    names = [output.name for output in spec.outputs]
    ask = functools.partial(call, _heard_once(function, printer), names=names)
    for trial in spec.trials:
        evidence.trials.append([])
        for case in trial.cases:
            evidence.trials[-1].append(result := ask(case))
            if result.error:
                if isinstance(result.error, ValueError | IndexError):
                    evidence.squares = [ask(square) for square in spec.squares]
                return
    evidence.again = ask(spec.trials[0].cases[0])


def _heard_once(function: Callable[..., Any], printer: Printer) -> Callable[..., Any]:
    def once(*args: Any) -> Any:
        try:
            return function(*args)
        finally:
            printer.muted = True

    return once
