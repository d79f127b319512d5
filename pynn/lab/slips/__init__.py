"""The usual mistakes, each as the formula that a student who makes it computes.

A wrong answer is named by finding the formula that gives the same wrong numbers. `diagnosis` also
tries each one transposed, negated and scaled, so those need no entries here.
"""

from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, TypeAlias

from pynn.lab.verdict import Slip

Formula: TypeAlias = Callable[[SimpleNamespace], Any]
"""A function of a call's arguments, which it finds by name: `lambda a: a.x @ a.W`."""


@dataclass(frozen=True)
class Mistake:
    formula: Formula
    slips: tuple[Slip, ...]


def mistake(name: str, text: str, formula: Formula) -> Mistake:
    return Mistake(formula, (Slip(name, text),))
