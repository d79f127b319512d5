"""CSV and other delimited text, read a megabyte at a time.

`np.loadtxt` reads each piece at the speed of C. A piece that it rejects is read again cell by cell,
which copes with numbers as people write them, or else finds the line to complain of.
"""

import csv
import io
import itertools
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import IO

import numpy as np

from pynn.data.cells import LARGEST, decimal_marks, is_missing, is_text, to_number
from pynn.data.files import File
from pynn.data.layout import Layout, find_layout, is_blank, split
from pynn.data.questions import Decisions
from pynn.data.table import Table
from pynn.errors import PynnError
from pynn.linalg import Array
from pynn.npy import MAX_UNPACKED
from pynn.parsing import quote

PIECE = 1 << 20
MAX_LINE = 5_000_000
MAX_ROWS = 2_000_000

_OPEN_QUOTE = re.compile(r'(?:^|[\t,;|]) ?"(?:[^"]|"")*+$')
_TOTAL = re.compile(r'\W*((?:grand )?totals?|sum|average|mean):?"?(?:[\t,;|]|$)', re.I)


def _whole_rows(lines: list[str], rest: IO[str]) -> Iterator[str]:
    """A quoted cell may span lines. They become one, and blanks keep the later lines' numbers."""
    ahead = iter(lines)
    for line in ahead:
        more: list[str] = []
        if line.count('"') % 2 and line[0] != "#" and _OPEN_QUOTE.search(line):
            while len(more) < 100 and not (more and more[-1].count('"') % 2):
                following = next(ahead, None)
                more.append(rest.readline(PIECE).rstrip("\n") if following is None else following)
        yield " ".join([line, *more])
        yield from [""] * len(more)


def _pieces(file: File, progress: Callable[[float], object]) -> Iterator[list[str]]:
    """The file's lines, in lists of about `PIECE` characters. A final line break gives a blank."""
    closed = False
    with file.reading() as stream, io.TextIOWrapper(stream, "utf-8-sig") as text:
        try:
            while piece := text.read(PIECE):
                piece += (rest := text.readline(MAX_LINE))
                if len(rest) == MAX_LINE:
                    raise PynnError(f"{file.name} has a line of over {MAX_LINE:,} characters.")
                progress(stream.tell() / file.size)
                closed = piece.endswith(("\n", '"'))
                lines = piece.removesuffix("\n").split("\n")
                yield list(_whole_rows(lines, text)) if '"' in piece else lines
        except UnicodeDecodeError:
            raise PynnError(f"{file.name} is not UTF-8 text. Save it as CSV UTF-8.") from None
    if closed:
        yield [""]


class _Parser:
    def __init__(self, name: str, layout: Layout, above: list[str], decisions: Decisions) -> None:
        self.name, self.layout, self.decisions = name, layout, decisions
        self.repeated = set(above) if layout.header else set()
        """A file that was joined from several has its header more than once."""
        self.marks = layout.marks or {"."}
        # Narrow tables hold measurements, which may have more digits than float32 keeps.
        self.types: list[type] = [np.float64] if layout.width < 64 else [np.uint8, np.float32]
        self.table = Table(name, [], layout.header)
        self.verbatim: dict[int, list[str]] = {index: [] for index in layout.verbatim}
        self.seen: dict[str, str] = {}
        self.rows = 0

    def add(self, lines: list[str], first: int) -> None:
        if first > 2 * MAX_ROWS:
            raise PynnError(f"{self.name} is too large: it has over {2 * MAX_ROWS:,} lines.")
        rows = {at: s for at, s in enumerate(lines, first) if s and self._is_row(s)}
        if rows and self._is_total(rows):
            self.decisions.notes.append(f"Left out: the totals in line {rows.popitem()[0]:,}.")
        if not rows:
            return
        self.table.lines.append(np.fromiter(rows, np.int32))
        block = self._quickly(list(rows.values()))
        if block is None:
            numbered = enumerate(rows.items(), self.rows)
            block = np.array([self._carefully(n, *row) for n, row in numbered], self.types[-1])
            if self.types[0] is np.uint8 and np.isin(block, range(256)).all():
                block = block.astype(np.uint8)  # or this one piece would widen all the others
        self.table.pieces.append(block)
        self.rows += len(block)
        if self.rows > MAX_ROWS or self.rows * block[0].nbytes > MAX_UNPACKED:
            limits = f"{MAX_ROWS:,} rows, and {MAX_UNPACKED // 10**6} MB of numbers"
            raise PynnError(f"{self.name} is too large: the limits are {limits}.")

    def _is_row(self, line: str) -> bool:
        if line[0] == "#" and len(split(line, self.layout.delimiter)) < max(self.layout.width, 2):
            return False
        return not is_blank(line) and line.lstrip("\ufeff") not in self.repeated

    def _is_total(self, rows: dict[int, str]) -> bool:
        """Whether the last row, and it alone, starts with a word such as Total."""
        if not (word := _TOTAL.match(rows[next(reversed(rows))])):
            return False
        return word[1] not in self.seen and sum(word[1] in row for row in rows.values()) == 1

    def _keep(self, index: int, cell: str) -> int:
        self.verbatim[index].append(self.seen.setdefault(cell, cell.strip()))
        return 0

    def _quickly(self, rows: list[str]) -> Array | None:
        if any('"' in row and row.count('"') % 2 for row in rows):
            return None
        delimiter = None if self.layout.delimiter == " " else self.layout.delimiter
        keep = {index: partial(self._keep, index) for index in self.verbatim}
        for dtype in self.types if "." in self.marks else ():
            try:
                block = np.loadtxt(
                    rows,
                    dtype,
                    None,
                    delimiter,
                    keep,
                    ndmin=2,
                    quotechar='"',  # type: ignore
                )
            except ValueError:
                block = np.zeros(0)
            if block.shape == (len(rows), self.layout.width) and _usable(block):
                return block
            for cells in self.verbatim.values():
                del cells[self.rows :]
        return None

    def _carefully(self, row: int, line: int, text: str) -> list[float]:
        width, cells = self.layout.width, split(text, self.layout.delimiter)
        if text.count('"') % 2 and _OPEN_QUOTE.search(text):
            raise PynnError(f"{self.name}, line {line:,} opens a quotation and does not close it.")
        if len(cells) == width - 1 and width - 1 in self.verbatim and self._ends_blank():
            cells.append("")
        if len(cells) < width or any(cells[width:]):
            count = f"{len(cells):,} cell{'s' * (len(cells) > 1)}"
            raise PynnError(f"{self.name}, line {line:,} has {count}, but the rest have {width:,}.")
        values = []
        for index, cell in enumerate(cells[:width]):
            value = self._keep(index, cell) if index in self.verbatim else self._number(cell)
            if not abs(value) < LARGEST:
                raise self.table.complaint(row, index, cell)
            values.append(value)
        return values

    def _ends_blank(self) -> bool:
        return self.verbatim[self.layout.width - 1][-1:] in ([], [""])

    def _number(self, cell: str) -> float:
        if cell.isdecimal():
            return float(cell)
        if len(self.marks) == 2 and "," in cell:
            self.marks = decimal_marks(cell) or self.marks
            if len(self.marks) == 2 and not math.isnan(to_number(cell, ",")):
                text = f"{self.name} has the number {quote(cell)}. What does its comma mean?"
                options = {"comma": "It is the decimal mark", "point": "It separates thousands"}
                mark = self.decisions.decide("decimal", text, options)
                self.marks = {"," if mark == "comma" else "."}
        return to_number(cell, "." if "." in self.marks else ",")

    def finish(self, last_line: int) -> Table:
        if not self.rows:
            raise PynnError(f"{self.name} has no rows of data.")
        for index, cells in self.verbatim.items():
            self.table.apart[index] = self._column(index, cells)
        return replace(self.table, open_ended=self.table.lines[-1][-1] == last_line)

    def _column(self, index: int, cells: list[str]) -> Array:
        """As numbers, unless it is text. A stray word among numbers is taken for a mistake."""
        distinct = Counter(cells)
        words = sum(count for cell, count in distinct.items() if is_text(cell))
        if 20 * words >= sum(count for cell, count in distinct.items() if not is_missing(cell)):
            return np.array(cells, object)
        values = {cell: self._number(cell) for cell in distinct}
        for cell, value in values.items():
            if not abs(value) < LARGEST:
                raise self.table.complaint(cells.index(cell), index, cell)
        return np.fromiter(map(values.__getitem__, cells), np.float64)


def _usable(block: Array) -> bool:
    return block.dtype == np.uint8 or bool((np.abs(block) < LARGEST).all())


def read_table(file: File, decisions: Decisions, progress: Callable[[float], object]) -> Table:
    pieces = _pieces(file, progress)
    try:
        head = next(pieces, [])
        if len(head) < 3:  # rows so long that the header fills the first piece
            head += next(pieces, [])
        layout = find_layout(head, file.name, decisions)
        parser, line = _Parser(file.name, layout, head[: layout.start], decisions), layout.start + 1
        for lines in itertools.chain([head[layout.start :]], pieces):
            parser.add(lines, line)
            line += len(lines)
    except csv.Error:
        raise PynnError(f"{file.name} is not a table: it has a cell far too long.") from None
    return parser.finish(line - 1)
