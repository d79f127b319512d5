"""One cell of a table: a number as people write it, a gap, or text."""

import re

LARGEST = 1e38
"""About the most that float32 holds. NaN fails `abs(value) < LARGEST` too."""

_DIGITS = r"\d+(?:[.,'’ \xa0\u202f]\d+)*[.,]?|[.,]\d+"
_NUMERAL = re.compile(rf"[-+−]?(?:(?:{_DIGITS})(?:e[-+]?\d+)?|inf(?:inity)?)", re.I | re.A)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,'’ \xa0\u202f])\d{3}(?:\1\d{3})*(?=$|[.,]\d*$)")
_MISSING = frozenset(["", "?", "na", "n/a", "nan", "-nan", "null", "#n/a"])


def is_numeral(cell: str) -> bool:
    """Whether it is written like a number, with either decimal mark."""
    return _NUMERAL.fullmatch(cell) is not None


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def is_text(cell: str) -> bool:
    return not (is_numeral(cell) or is_missing(cell))


def to_number(cell: str, mark: str) -> float:
    """The value, given the decimal mark; or NaN. Digits may be grouped in threes."""
    cell = cell.replace("−", "-")
    if (grouped := _GROUPED.match(cell)) and grouped[1] != mark:
        cell = grouped[0].replace(grouped[1], "") + cell[grouped.end() :]
    if ("." if mark == "," else ",") in cell or "_" in cell:
        return float("nan")
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return float("nan")


def decimal_marks(cell: str) -> set[str]:
    """The marks under which this is a number: 1,5 allows only the comma, but 1,500 both."""
    return {mark for mark in ".," if (value := to_number(cell, mark)) == value}
