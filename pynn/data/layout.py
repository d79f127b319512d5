"""How a delimited file is laid out, as its first lines show."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from pynn.data.cells import decimal_marks, is_missing, is_numeral, is_text
from pynn.data.questions import Decisions
from pynn.errors import PynnError

SAMPLE = 50
"""Lines that are looked at."""
MAX_COLUMNS = 200_000
MAX_TEXT_COLUMNS = 1000

DELIMITERS = ("\t", ";", "|", ",", " ")
HEADER_OPTIONS = {"yes": "Yes, it is a header", "no": "No, it is a sample"}
LABEL_NAME = re.compile(
    r"(labels?|class(es)?|targets?|digit|species|variety|category|outcome|diagnosis)"
    r"([ _.]?(name|id|label))?",
    re.I,
)


@dataclass(frozen=True)
class Layout:
    delimiter: str
    width: int
    header: list[str] | None
    start: int
    """How many lines come before the first row of data."""
    verbatim: list[int]
    """Columns to be kept as they are written, since they may hold labels or names."""
    marks: set[str]
    """The decimal marks that these first rows allow."""


def is_blank(line: str) -> bool:
    return not line.lstrip(' \t,;|"\x1a\xa0') or line.startswith("```")


def _is_comment(line: str) -> bool:
    """A row may start with # too: as its label, or as a spreadsheet's error such as #DIV/0!."""
    return line[0] == "#" and not _mostly_numbers(re.split(r"[,;|\t] *| +", line)[1:])


def split(line: str, delimiter: str) -> list[str]:
    """One row's cells, without the spaces round them. The delimiter " " is any run of spaces."""
    if delimiter == " ":
        line = line.replace("\t", " ").strip()
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _delimiter(lines: list[str]) -> str:
    """The one that turns up the most numbers; failing that, the first that is in most lines."""

    def merit(delimiter: str) -> tuple[int, bool]:
        usual = 2 * sum(delimiter in line for line in lines) > len(lines)
        try:
            cells = [cell for line in lines for cell in split(line, delimiter)]
        except csv.Error:  # a whole long row has come out as one cell
            return -1, False
        numbers = sum(is_numeral(cell) and bool(decimal_marks(cell)) for cell in cells)
        if delimiter == " ":  # words are not columns
            return (numbers if 2 * numbers > len(cells) else 0), False
        return numbers, usual

    return max(DELIMITERS, key=merit)


def _mostly_numbers(cells: Iterable[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return 2 * sum(map(is_text, filled)) < len(filled)


def _counts_columns(row: list[str], name: str, decisions: Decisions) -> bool:
    """Whether the row is a header such as `0,1,2,3`, which pandas writes for unnamed columns."""
    numbers = [cell for cell in row if not is_text(cell) and cell]
    counting = [str(i) for i in range(len(numbers) + 1)]
    if numbers and row == ["", *counting[:-1]]:  # the blank is above pandas's index
        return True
    if len(numbers) >= 16:
        return numbers in (counting[:-1], counting[1:]) or counting[:-2] in (
            numbers[1:],
            numbers[:-1],
        )
    if len(numbers) < 3 or numbers != counting[:-1]:
        return False
    text = f"{name} starts with the row {', '.join(numbers[:3])}… Does that name the columns?"
    return decisions.decide("header", text, HEADER_OPTIONS) == "yes"


def find_layout(lines: list[str], name: str, decisions: Decisions) -> Layout:
    filled = ((at, line) for at, line in enumerate(lines) if not is_blank(line))
    body = dict(itertools.islice(((at, s) for at, s in filled if not _is_comment(s)), SAMPLE))
    if not body:
        raise PynnError(f"{name} has no rows of data.")
    delimiter = _delimiter(list(body.values())[-10:])
    rows = {at: split(line, delimiter) for at, line in body.items()}
    later = list(rows.values())[len(rows) // 2 :]  # past any title and header
    width = Counter(map(len, later)).most_common(1)[0][0]
    if width > MAX_COLUMNS:
        raise PynnError(f"{name} has {width:,} columns; the limit is {MAX_COLUMNS:,}.")
    columns = list(zip(*(row for row in later if len(row) == width), strict=True))
    numeric = [i for i, column in enumerate(columns) if _mostly_numbers(column)]
    if width - len(numeric) > MAX_TEXT_COLUMNS:
        raise PynnError(f"{name} has no rows of numbers.")

    values = Counter(cell for row in rows.values() for cell in row)

    def is_data(row: list[str]) -> bool:
        if any(LABEL_NAME.fullmatch(cell) and values[cell] == 1 for cell in row):
            return False  # the other names may be numbers, such as years
        if not numeric:
            return width == 1 and row != ["y"]
        return _mostly_numbers(row[i] for i in numeric if i < len(row))

    places = list(rows)
    start = next((at for at in places if is_data(rows[at])), places[0] + 1)
    if start in rows and _counts_columns(rows[start], name, decisions):
        start += 1
    header = _header(lines[:start], delimiter, width)
    data = [row for at, row in rows.items() if at >= start and len(row) == width]
    if header and len(header) == width - 1 and not any(columns[-1]):  # rows end in a delimiter
        header.append("")
    elif header and len(header) == width - 1 and [row[0] for row in data[:3]] == ["1", "2", "3"]:
        header.insert(0, "")  # R numbers the rows, and gives that column no name
    if header and len(header) != width:
        raise PynnError(f"{name} has {len(header)} column names but rows of {width} cells.")

    likely_labels = {
        0,
        1,
        width - 1,
        *(i for i, s in enumerate(header or ()) if LABEL_NAME.match(s)),
    }
    whole = {i for i in likely_labels & set(numeric) if all(row[i].isdigit() for row in data)}
    cells = {row[i] for row in data for i in numeric if not is_missing(row[i])}
    marks = {".", ","}.intersection(*filter(None, map(decimal_marks, cells)))
    verbatim = sorted(whole | set(range(width)).difference(numeric))
    return Layout(delimiter, width, header, start, verbatim, marks)


def _header(above: list[str], delimiter: str, width: int) -> list[str] | None:
    """Of the lines above the data, the one that names the most columns. The rest are titles."""
    rows = [split(re.sub(r"^# *(?=\w)", "", line), delimiter) for line in above]
    named = [row for row in rows if 2 * sum(map(bool, row)) >= width and len(row) >= width / 2]
    if not named:
        return None
    header = max(named, key=lambda row: (len(row) == width, sum(map(bool, row))))
    if not any(header[width:]):
        header = header[:width]
    if len(header) < width and sum(map(bool, header)) == 1:
        return None
    return header
