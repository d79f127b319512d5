"""Checking an exercise, and running the scratch page."""

from pynn.app import emit, request
from pynn.app.lab.work import cells_of
from pynn.lab import checker, scratch
from pynn.lab.exercises import EXERCISES
from pynn.lab.verdict import Verdict


@request
def prepare() -> None:
    """Nothing: to be asked is to be imported, which then need not delay the first check."""


@request
def check(work: dict[str, str], exercise: str) -> Verdict:
    return checker.check(cells_of(work), EXERCISES[exercise])


@request
def scratch_page(work: dict[str, str]) -> scratch.ScratchOutput:
    """Emits each piece of output as it comes. The reply has the fault that ended it, if any."""
    return scratch.ScratchOutput(fault=scratch.run(cells_of(work), emit))
