"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from pynn.linalg import Array

_FORMULA = re.compile(r"(?!-\d+(\.\d+)?\Z)(\s*[=+\-@]|[\t\r])")
"""The start of a cell that a spreadsheet would run. A plain negative number is harmless."""


def _cell(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def to_csv(rows: Iterable[Iterable[object]]) -> str:
    """The rows, header included, as text to be saved as UTF-8. None leaves a cell empty."""
    file = io.StringIO()
    csv.writer(file).writerows(map(_cell, row) for row in rows)
    text = file.getvalue()
    return text if text.isascii() else f"\ufeff{text}"  # the mark tells Excel that it is UTF-8


def predictions_csv(shares: Array, classes: Sequence[str], names: Sequence[str] = ()) -> str:
    """Each sample's likeliest class and its probability. Unnamed samples are counted from 1."""
    rows = zip(
        names or range(1, len(shares) + 1),
        (classes[best] for best in shares.argmax(axis=1)),
        (f"{share:.4f}" for share in shares.max(axis=1)),
        strict=True,
    )
    return to_csv([("sample", "prediction", "probability"), *rows])
