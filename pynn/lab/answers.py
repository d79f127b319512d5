"""Marking a worksheet's cells, however the numbers are typed and wherever they were rounded."""

import functools
import itertools
import math
import re
import unicodedata
from collections.abc import Mapping
from typing import Literal, TypeAlias

import numpy as np

from pynn.lab.worksheet import SheetChoice, draw, solve
from pynn.linalg import Array

Mark: TypeAlias = Literal["right", "rough", "sign", "wrong", "unreadable"]

DECIMALS = 2
"""The fewest that a rounded answer may have."""

_NUMBER = r"(?:\d+\.?\d*|\.\d+)"
_DECIMAL = re.compile(rf"[+-]?{_NUMBER}(?:e[+-]?\d{{1,2}})?")
_FRACTION = re.compile(rf"([+-]?)(?:(\d+) )?({_NUMBER}) ?/ ?([+-]?{_NUMBER})")


def read(text: str) -> tuple[float, int] | None:
    """A typed number and its count of decimals: `0.25`, `0,25`, `−.25`, `1/4`, `1 1/2`, `¼`."""
    text = unicodedata.normalize("NFKC", re.sub("(?=[¼-¾⅐-⅞])", " ", text[:60])).lower()
    text = " ".join(text.translate(str.maketrans("−–—‐,⁄÷", "----.//")).split()).lstrip("=≈~ ")
    text = re.sub(r"^([+-]) ", r"\1", re.sub(r"^\((.*)\)$", r"\1", text))
    if _DECIMAL.fullmatch(text):
        digits, _, power = text.partition("e")
        return float(text), len(digits.partition(".")[2]) - int(power or 0)
    if (match := _FRACTION.fullmatch(text)) and float(match[4]):
        size = float(match[2] or 0) + float(match[3]) / float(match[4])
        return -size if match[1] == "-" else size, DECIMALS
    return None


def _rounded(decimals: int, array: Array) -> Array:
    """Halves go away from zero, as at school."""
    return np.sign(array) * np.floor(abs(array) * 10.0**decimals + 0.5 + 1e-9) / 10.0**decimals


@functools.lru_cache(maxsize=8)
def _ranges(choice: SheetChoice) -> dict[str, tuple[float, float]]:
    """For each cell, such as `dW1:0:1`, the least and most that carried rounding can make it."""
    given = draw(choice)
    ways = [functools.partial(_rounded, decimals) for decimals in (DECIMALS, 3, 4, 12)]
    sheets = [solve(given, choice.loss, *pair) for pair in itertools.product(ways, ways)]
    ranges = {}
    for name in sheets[0]:
        values = np.array([np.atleast_2d(sheet[name]) for sheet in sheets])
        for i, j in np.ndindex(values.shape[1:]):
            ranges[f"{name}:{i}:{j}"] = values[:, i, j].min(), values[:, i, j].max()
    return ranges


def mark_one(text: str, low: float, high: float) -> Mark:
    if (typed := read(text)) is None or not math.isfinite(typed[0]):
        return "unreadable"
    value, decimals = typed

    def within(value: float, slack: float) -> bool:
        return low - slack - 1e-9 <= value <= high + slack + 1e-9

    slack = 0.005 if decimals <= DECIMALS else 0.001
    if within(value, slack):
        return "right"
    if within(-value, slack):
        return "sign"
    return "rough" if within(value, 0.05 if decimals == 1 else 0.01) else "wrong"


def mark(choice: SheetChoice, answers: Mapping[str, str]) -> dict[str, Mark]:
    """A mark for each cell that is filled in."""
    ranges = _ranges(choice)
    filled = {cell: text for cell, text in answers.items() if cell in ranges and text.strip()}
    return {cell: mark_one(text, *ranges[cell]) for cell, text in filled.items()}
