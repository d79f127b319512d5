"""A table once it is parsed, before any column has been given a meaning."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from pynn.data.cells import is_missing
from pynn.data.labels import as_text
from pynn.data.traits import holds_text
from pynn.errors import PynnError
from pynn.linalg import Array
from pynn.parsing import quote


def _completion(labels: Array) -> str | None:
    """A label that starts with the last one, if no other row has that."""
    counts, last = Counter(map(as_text, labels.tolist())), as_text(labels[-1])
    rare = [label for label, count in counts.items() if count == 1]
    if last not in rare or (not holds_text(labels) and len(rare) > 1):  # 1 is no stump of 12
        return None
    return next((label for label in counts if label != last and label.startswith(last)), None)


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    pieces: list[Array]
    header: list[str] | None = None
    lines: list[Array] = field(default_factory=list)
    """For each piece of a text file, its rows' line numbers."""
    apart: dict[int, Array] = field(default_factory=dict)
    """Columns of text (as objects), and columns of numbers that may not fit the block's type."""
    open_ended: bool = False
    """Whether the file stops at its last cell, with no line break to show that it is whole."""

    @cached_property
    def block(self) -> Array:
        """A number for each cell, as uint8 where all fit. The columns in `apart` hold zeros here.

        The pieces are joined this late so that it happens in the memory that the file has left.
        """
        if len(self.pieces) > 1:
            self.pieces[:] = [np.concatenate(self.pieces)]
        return self.pieces[0]

    @property
    def width(self) -> int:
        return self.pieces[0].shape[1]

    def column(self, index: int) -> Array:
        return self.apart.get(index, self.block[:, index])

    def labels(self, index: int) -> Array:
        """The column, once it is clear that every row has a whole label."""
        column = self.column(index)
        if holds_text(column):
            cells = column.tolist()
            for gap in {"", "?", "NaN", "nan", "NA", "N/A", "NULL", "#N/A"}.intersection(cells):
                if gap != "?" or any(len(cell) > 1 for cell in cells):  # ? can be one of symbols
                    raise self.complaint(cells.index(gap), index, gap)
        if self.open_ended and index == self.width - 1 and (whole := _completion(column)):
            raise PynnError(
                f"{self.name} looks cut short: its last label, {quote(as_text(column[-1]))}, is "
                f"only the start of {quote(whole)}. If it is whole, end it with a line break."
            )
        return column

    def title(self, index: int) -> str:
        named = self.header and self.header[index]
        return f"column {quote(named) if named else index + 1}"

    def complaint(self, row: int, index: int, cell: str) -> PynnError:
        """Why this cell cannot be used, and where it is in the file."""
        place = f"{self.name}, line {np.concatenate(self.lines)[row]:,}, {self.title(index)}"
        if is_missing(cell):
            shown = f" ({quote(cell)})" if cell else ""
            return PynnError(
                f"{place}: the value is missing{shown}. Fill it in, or delete the row."
            )
        return PynnError(f"{place}: {quote(cell)} is not a number that a network can use.")
