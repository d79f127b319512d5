"""The exercises, and a student's work as a file."""

from dataclasses import dataclass

from pynn.app import request
from pynn.errors import PynnError
from pynn.lab import workfile
from pynn.lab.cells import Cell, home
from pynn.lab.exercises import EXERCISE_OF, EXERCISES, STARTERS, Exercise


@dataclass(frozen=True)
class Syllabus:
    exercises: list[Exercise]
    starters: dict[str, str]
    max_bytes: int


def cells_of(work: dict[str, str]) -> list[Cell]:
    return [Cell(name, work.get(name, starter)) for name, starter in STARTERS.items()]


@request
def syllabus() -> Syllabus:
    return Syllabus(list(EXERCISES.values()), STARTERS, workfile.MAX_BYTES)


@request
def written(work: dict[str, str]) -> list[str]:
    """The exercises' functions that are more than their starters."""
    cells = cells_of(work)
    return [function for function in EXERCISE_OF if home(cells, function)]


@request
def to_file(work: dict[str, str]) -> str:
    return workfile.write(work)


@request
def from_file(content: bytes) -> dict[str, str]:
    if not (work := workfile.as_work(workfile.read(content))):
        raise PynnError("The file has no work in it.")
    return work
