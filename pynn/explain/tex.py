"""Numbers and sums as TeX. The macros that colour them are in `web/src/explain/maths/Tex.tsx`."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np

from pynn.explain.case import largest
from pynn.linalg import Array

Role: TypeAlias = Literal["input", "weight", "bias", "output", "loss", "gradient"]

TERMS = 3
"""How many terms of a long sum are written out."""


def number(value: float, digits: int = 4) -> str:
    if not math.isfinite(value):
        return r"\text{NaN}" if math.isnan(value) else r"\infty" if value > 0 else r"-\infty"
    mantissa, _, exponent = f"{value + 0.0:.{digits}g}".partition("e")
    return rf"{mantissa}{{\cdot}}10^{{{int(exponent)}}}" if exponent else mantissa


def factor(value: float, digits: int = 4) -> str:
    """A number that is safe to put after an operator or under a power."""
    text = number(value, digits)
    return f"({text})" if value < 0 or "cdot" in text else text


@dataclass
class Operand:
    """A tensor of the record, as a formula names it. It notes which entries have been quoted."""

    symbol: str
    name: str
    role: Role
    values: Array
    quoted: list[int] = field(default_factory=list)

    def __getitem__(self, flat: int) -> str:
        return self.quote(flat)

    def quote(self, flat: int, digits: int = 4) -> str:
        if flat not in self.quoted:
            self.quoted.append(int(flat))
        value = self.values.flat[flat]
        if self.role == "output" and 0 < (gap := abs(1 - abs(value))) < 0.1:
            # Slopes such as y(1 − y) and σ − 1 live on the digits that tell an output from 1.
            digits = min(digits - 1 - math.floor(math.log10(gap)), 16)
        return rf"\role{{{self.role}}}{{{factor(value, digits)}}}"


def total(terms: Array, write: Callable[[int], str]) -> str:
    """A sum with its largest terms written out by `write`, and all the others as one number."""
    if len(terms) <= TERMS + 1:
        return " + ".join(map(write, range(len(terms)))) or "0"
    shown = largest(terms, TERMS)
    rest = factor(np.delete(terms, shown).sum())
    others = rf"\underbrace{{{rest}}}_{{\text{{{len(terms) - TERMS:,} more}}}}"
    return " + ".join([*map(write, shown), others])


def products(a: Operand, from_a: Array, b: Operand, from_b: Array) -> str:
    """Σ a·b over two lists of flat positions."""
    terms = a.values.ravel()[from_a] * b.values.ravel()[from_b]
    return total(terms, lambda k: rf"{{{a[from_a[k]]} \times {b[from_b[k]]}}}")


def column_total(a: Operand, column: int) -> str:
    """The sum of the entries that have this last index."""
    places = np.arange(column, a.values.size, a.values.shape[-1])
    return total(a.values.ravel()[places], lambda k: a[places[k]])
