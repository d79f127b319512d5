"""Lines of pynn's own source, read from the very functions that ran."""

import functools
import inspect
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

WHOLE = 5
"""A function of up to this many lines is shown whole."""


@dataclass(frozen=True)
class Excerpt:
    file: str
    first: int
    """The line number of `lines[0]`."""
    lines: list[str]
    lit: list[int]
    """The numbers of the lines that did the work."""


@functools.cache
def _lines(function: Callable[..., Any]) -> tuple[list[str], int]:
    return inspect.getsourcelines(function)


def excerpt(function: Callable[..., Any], *clues: str) -> Excerpt:
    """The part of a function round the lines that hold any of the `clues`."""
    lines, first = _lines(function)
    lit = [at for at, line in enumerate(lines) if any(clue in line for clue in clues)]
    start, end = next(at for at, line in enumerate(lines) if "def " in line), len(lines)
    if lit and end - start > WHOLE:
        if lit[0] - start > 3:  # too far from the `def`: keep one line before, unless it is blank
            start = lit[0] - bool(lines[lit[0] - 1].strip())
        end = lit[-1] + 1
    text = textwrap.dedent("".join(lines[start:end]))
    file = function.__module__.replace(".", "/") + ".py"
    return Excerpt(file, first + start, text.rstrip().split("\n"), [first + at for at in lit])
