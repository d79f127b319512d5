"""What a column's values are like. Text is held as objects."""

import numpy as np

from pynn.data.cells import is_missing
from pynn.linalg import Array


def holds_text(column: Array) -> bool:
    return column.dtype == object


def is_empty(column: Array) -> bool:
    return holds_text(column) and all(map(is_missing, set(column.tolist())))


def is_remark(column: Array) -> bool:
    """Text that says the same in every row, or is mostly left empty."""
    return holds_text(column) and (distinct(column) == 1 or (column == "").mean() >= 0.5)


def distinct(column: Array) -> int:
    return len(set(column.tolist()))


def is_whole(column: Array) -> bool:
    return not holds_text(column) and bool((column == np.rint(column)).all())
