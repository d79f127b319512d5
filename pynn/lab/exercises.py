"""The exercises as a student meets them. Their text is in `exercises.toml`."""

import tomllib
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Exercise:
    id: str
    title: str
    chapter: str
    """The chapter of Explain that teaches it."""
    functions: list[str]
    statement: list[str]
    takes: list[tuple[str, str, str]]
    """The name, shape and meaning of each argument."""
    gives: list[tuple[str, str, str]]
    hints: list[str]
    starter: str


_text = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))

EXERCISES = {entry["id"]: Exercise(**entry) for entry in _text["exercise"]}
EXERCISE_OF = {name: exercise for exercise in EXERCISES.values() for name in exercise.functions}
SCRATCH = "scratch"
STARTERS: dict[str, str] = {
    **{exercise.id: exercise.starter for exercise in EXERCISES.values()},
    SCRATCH: _text[SCRATCH]["starter"],
}
"""What each cell of the Lab holds at first: one for each exercise, and the scratch page."""
