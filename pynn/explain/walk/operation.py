"""What every stop of the walk has to say."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from pynn.backprop import LayerRecord
from pynn.explain.tex import Operand, Role

Code: TypeAlias = tuple[Callable[..., Any], *tuple[str, ...]]
"""A function, and clues to the lines of it that matter."""


@dataclass(frozen=True)
class Operation:
    title: str
    says: str
    """Plain words, with TeX between dollar signs."""
    formulas: list[str]
    operands: list[Operand]
    result: Operand
    work: Callable[[int], str]
    """The arithmetic that gives one entry of the result, from that entry's flat position."""
    code: list[Code]


class Passes(NamedTuple):
    """One layer's operations on the way forward, and on the way back."""

    forward: list[Operation]
    backward: list[Operation]


def flow(seen: LayerRecord) -> tuple[Operand, Operand, Operand, Operand]:
    """What goes in and out of a layer: x, y, the gradient G that arrives, the one that leaves."""
    assert seen.dx is not None
    return (
        Operand(r"\x", "input", "input", seen.x),
        Operand(r"\y", "output", "output", seen.y),
        Operand(r"\G", "arriving", "gradient", seen.dy),
        Operand(r"\grad{x}", "passed back", "gradient", seen.dx),
    )


_PARAMETERS: dict[str, tuple[str, str, Role]] = {
    "W": ("W", "weights", "weight"),
    "b": ("b", "biases", "bias"),
    "scale": (r"\gamma", "scales", "weight"),
    "shift": (r"\beta", "shifts", "bias"),
}


def parameter(seen: LayerRecord, name: str) -> tuple[Operand, Operand]:
    """One of a layer's arrays, and its gradient."""
    letter, words, role = _PARAMETERS[name]
    return (
        Operand(rf"\role{{{role}}}{{{letter}}}", words, role, seen.params[name]),
        Operand(rf"\grad{{{letter}}}", "gradient", "gradient", seen.grads[name]),
    )
