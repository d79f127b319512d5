"""What the kernels and their caller must agree on."""

from collections.abc import Callable
from typing import Any

from pynn.linalg import Pixels

PAYLOAD = 8
"""Where, past the header of every Python object, a float keeps its value and a NumPy array the
address of its numbers: the fields that C's `PyFloat_AS_DOUBLE` and `PyArray_DATA` read."""

TILES = {4: 8, 8: 4, 12: 3}
"""For each width of tile, its height. Either way the sums fill 8 or 9 of the 16 registers."""
DEPTH, SPAN = 128, 480
"""Rows and columns of the right factor that are worked through at a time, to stay in the cache."""
STRIPS = (32, 16, 8, 4)
"""How many columns the zero-skipping product can take at a time."""
PROBES = 64
"""Entries of the left factor that are looked at to judge how many are zero."""

OUTER_AXES = 3
"""Axes that an elementwise loop can step over, besides the one along which its numbers adjoin."""


def loop_name(formula: Callable[..., Any]) -> str:
    return f"{formula.__module__}.{formula.__qualname__}".replace(".", "_")


def operands(formula: Callable[..., Any]) -> list[str]:
    """Each argument's kind, from its annotation: "Array", "Pixels" or "float"."""
    hints = [hint for name, hint in formula.__annotations__.items() if name != "return"]
    return ["float" if h is float else "Pixels" if h == Pixels else "Array" for h in hints]


def result_count(formula: Callable[..., Any]) -> int:
    """How many arrays a formula returns in a tuple, or 0 if it returns one bare."""
    hint = formula.__annotations__["return"]
    return len(hint.__args__) if hint.__origin__ is tuple else 0
