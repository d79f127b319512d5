"""Which of a table's columns holds the labels."""

import re
from collections.abc import Callable

from pynn.data.layout import LABEL_NAME
from pynn.data.questions import Decisions
from pynn.data.shapes import is_pixel_name, square_shape
from pynn.data.table import Table
from pynn.data.traits import distinct, holds_text, is_remark, is_whole
from pynn.errors import PynnError
from pynn.linalg import Array
from pynn.parsing import quote


def _few_values(column: Array) -> bool:
    return is_whole(column) and 2 <= distinct(column) <= min(30, max(2, len(column) // 2))


def _could_be_labels(column: Array) -> bool:
    return holds_text(column) or is_whole(column) or distinct(column) <= 20


def _beside_pixels(table: Table, columns: list[int]) -> list[int]:
    """The ends of a row of pixels that do not behave as a picture's corner does."""
    ends = {columns[0]: columns[1], columns[-1]: columns[-2]}
    found = [i for i in ends if is_whole(table.column(i))]
    # Most corners repeat the pixel beside them, or are blank; in photographs they are often bright.
    signs: tuple[Callable[[int], bool], ...] = (
        lambda i: (table.column(i) != table.column(ends[i])).mean() > 0.3,
        lambda i: (table.column(i) != 0).mean() > 0.05,
        lambda i: len(table.block) >= 3 and table.column(i).max() < 100,
    )
    for sign in signs:
        found = list(filter(sign, found)) or found
    return found


def _likely_labels(table: Table, columns: list[int]) -> tuple[list[int], bool]:
    """Columns that could be the labels, and whether the evidence is enough to go on."""
    text = [i for i in columns if i in table.apart and holds_text(table.column(i))]
    if header := table.header:
        named = [i for i in columns if LABEL_NAME.fullmatch(header[i])]
        pixels = [is_pixel_name(header[i]) or header[i].isdigit() for i in columns]
        if not named and sum(pixels) >= max(4, len(pixels) - 3):
            named = [i for i, pixel in zip(columns, pixels, strict=True) if not pixel]
            if not named and not header[columns[0]].isdigit():
                return [], True
        ys = [i for i in columns if header[i].lower() == "y"]
        if named := named or [i for i in ys if i in text or _few_values(table.column(i))]:
            return named, True
    if text := [i for i in text if not is_remark(table.column(i))] or text:
        # Amounts such as 12% or $5 are text here too, but hardly labels.
        amounts = [
            re.match(r"\W\W?\d|\d[\d.,]*[^\d]", label) for label in table.column(text[0])[:50]
        ]
        return text, not all(amounts) and (table.column(text[0]) == "").mean() < 0.5
    ends = [columns[0], columns[-1]]
    if square_shape(len(columns) - 1):
        found, rows = _beside_pixels(table, columns), len(table.block)
        return found, rows <= 10 or all(distinct(table.column(i)) < rows for i in found)
    some = table.block[:100, columns[1:-1]]
    if square_shape(len(columns)) and is_whole(some):
        return [], True
    few = [i for i in (columns if len(columns) < 64 else ends) if _few_values(table.column(i))]
    if not few:
        return [], len(table.block) >= 10 and not any(is_whole(table.column(i)) for i in ends)
    return few, few[0] in ends and (len(columns) < 64 or not is_whole(some))


def _answered(table: Table, columns: list[int], answer: str) -> int | None:
    titles = [title.lower() for title in table.header or ()]
    word = answer.strip().lower()
    places = {"none": None, "first": columns[0], "last": columns[-1]}
    if word in places:
        return places[word]
    if word.isdecimal() and len(word) < 9 and 1 <= int(word) <= table.width:
        return int(word) - 1
    if word in titles:
        return titles.index(word)
    raise PynnError(
        f"{table.name} has no column {quote(answer)}. For label, give a column's name, "
        f"its number from 1 to {table.width:,}, first, last or none."
    )


def choose_label(table: Table, columns: list[int], decisions: Decisions) -> int | None:
    def answer_for(index: int | None) -> str:
        if index is None:
            return "none"
        title = table.header[index] if table.header else ""
        if title and not title.isdecimal() and _answered(table, columns, title) == index:
            return title
        return {columns[0]: "first", columns[-1]: "last"}.get(index, str(index + 1))

    def described(index: int) -> str:
        values = dict.fromkeys(table.column(index)[:1000].tolist())
        shown = [v[:20] if isinstance(v, str) else f"{v:g}" for v in list(values)[:4]]
        return f"C{table.title(index)[1:]}: {', '.join(shown)}{'…' * (len(values) > 4)}"

    if (given := decisions.answers.get("label")) is not None:
        likely, sure = [i for i in [_answered(table, columns, given)] if i is not None], True
        decisions.answers["label"] = answer_for(likely[0] if likely else None)
    else:
        likely, sure = _likely_labels(table, columns)
    some = columns if len(columns) <= 40 else [columns[0], columns[-1]]
    others = [i for i in some if _could_be_labels(table.column(i)[:1000])]
    offered = {answer_for(index): described(index) for index in [*likely[:40], *others]}
    evident = answer_for(likely[0] if likely else None) if sure and len(likely) < 2 else None
    text = f"Which column of {table.name} holds the labels?"
    options = offered | {"none": "None: predict them"}
    return _answered(table, columns, decisions.decide("label", text, options, evident))
