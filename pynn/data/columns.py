"""Which of a table's columns are the samples' numbers, which is the label, and which a name."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pynn.data.cells import is_missing
from pynn.data.layout import LABEL_NAME
from pynn.data.leaks import could_be_ids, starts_with_ids, without_copies
from pynn.data.parts import Part, role_of
from pynn.data.questions import Decisions, listed
from pynn.data.shapes import is_pixel_name, square_shape
from pynn.data.table import Table
from pynn.errors import PynnError
from pynn.linalg import Array
from pynn.parsing import quote

_ID_NAME = re.compile(
    r"|#|no\.?|nr|row|index|level_0|unnamed: 0(\.\d+)*|(.*[ _.]|image|passenger|sample)?id", re.I
)


@dataclass(frozen=True)
class Roles:
    """Columns, by their places."""

    features: list[int]
    label: int | None
    name: int | None


def _is_text(column: Array) -> bool:
    return column.dtype == object


def _is_blank(column: Array) -> bool:
    return _is_text(column) and all(map(is_missing, set(column.tolist())))


def _is_remark(column: Array) -> bool:
    """Text that says the same in every row, or is mostly left empty."""
    return _is_text(column) and (_distinct(column) == 1 or (column == "").mean() >= 0.5)


def _distinct(column: Array) -> int:
    return len(set(column.tolist()))


def _whole(column: Array) -> bool:
    return not _is_text(column) and bool((column == np.rint(column)).all())


def _few_values(column: Array) -> bool:
    return _whole(column) and 2 <= _distinct(column) <= min(30, max(2, len(column) // 2))


def _could_be_labels(column: Array) -> bool:
    return _is_text(column) or _whole(column) or _distinct(column) <= 20


def _names_rows(table: Table, index: int) -> bool:
    """Whether the column only tells the rows apart. A network must not learn from that."""
    column, rows = table.column(index), len(table.block)
    title = table.header[index] if table.header else None
    if title is not None and LABEL_NAME.fullmatch(title):
        return False
    if title is not None and _ID_NAME.fullmatch(title) and (title or index == 0):
        labelled = any(map(LABEL_NAME.fullmatch, table.header or ()))
        return bool(title) or labelled or _distinct(column) == rows
    if _is_text(column):
        return rows > 30 and _distinct(column) == rows
    if index or rows <= 10 or table.width == 1:
        return False
    if square_shape(table.width - 2):  # a shuffled index, then a label and a picture
        return _whole(column) and _distinct(column) == rows
    counting = column if title else np.sort(column)  # under a title, it may be a rank
    return counting[0] in (0, 1) and bool((np.diff(counting.astype(np.float64)) == 1).all())


def usable_columns(table: Table) -> tuple[list[int], int | None]:
    """The columns that may be data, and the one that names the rows."""
    blank = {index for index, column in table.apart.items() if _is_blank(column)}
    titled = [i for i, title in enumerate(table.header or ()) if title.startswith("Unnamed")]
    names = [i for i in sorted({0, *table.apart, *titled} - blank) if _names_rows(table, i)]
    dropped = blank.union(names)
    return [i for i in range(table.width) if i not in dropped], names[0] if names else None


def _beside_pixels(table: Table, columns: list[int]) -> list[int]:
    """The ends of a row of pixels that do not behave as a picture's corner does."""
    ends = {columns[0]: columns[1], columns[-1]: columns[-2]}
    found = [i for i in ends if _whole(table.column(i))]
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
    text = [i for i in columns if i in table.apart and _is_text(table.column(i))]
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
    if text := [i for i in text if not _is_remark(table.column(i))] or text:
        # Amounts such as 12% or $5 are text here too, but hardly labels.
        amounts = [
            re.match(r"\W\W?\d|\d[\d.,]*[^\d]", label) for label in table.column(text[0])[:50]
        ]
        return text, not all(amounts) and (table.column(text[0]) == "").mean() < 0.5
    ends = [columns[0], columns[-1]]
    if square_shape(len(columns) - 1):
        found, rows = _beside_pixels(table, columns), len(table.block)
        return found, rows <= 10 or all(_distinct(table.column(i)) < rows for i in found)
    some = table.block[:100, columns[1:-1]]
    if square_shape(len(columns)) and _whole(some):
        return [], True
    few = [i for i in (columns if len(columns) < 64 else ends) if _few_values(table.column(i))]
    if not few:
        return [], len(table.block) >= 10 and not any(_whole(table.column(i)) for i in ends)
    return few, few[0] in ends and (len(columns) < 64 or not _whole(some))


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


def _choose_label(table: Table, columns: list[int], decisions: Decisions) -> int | None:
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


def find_roles(
    table: Table, decisions: Decisions, labels: Array | None, *, has_labels: bool
) -> Roles:
    """`labels` are those that another file has for these rows."""
    columns, name = usable_columns(table)
    if 0 in columns and len(columns) > 1 and starts_with_ids(table, decisions):
        columns, name = columns[1:], 0
    label = _choose_label(table, columns, decisions) if has_labels and len(columns) > 1 else None
    text = [i for i in columns if i != label and _is_text(table.column(i))]
    features = [i for i in columns if i != label and i not in text]
    if not features:
        raise PynnError(f"{table.name} has no columns of numbers to learn from.")
    labels = labels if label is None else table.column(label)
    if labels is not None and not square_shape(len(features)):
        features = without_copies(table, features, labels, decisions)
    names = [table.header[i] for i in features] if table.header else []
    if names and all(map(is_pixel_name, names)):  # some tools sort pixel10 before pixel2
        places = {
            i: [int(n) for n in re.findall(r"\d+", s)] for i, s in zip(features, names, strict=True)
        }
        features.sort(key=places.__getitem__)
    elif text := [i for i in text if not _is_remark(table.column(i))]:
        example = quote(next(cell for cell in table.column(text[0]) if not is_missing(cell)))
        titles = listed([table.title(i) for i in text])
        question = f"{table.name} has text, such as {example}, in {titles}. Networks need numbers."
        decisions.decide("text", question, {"ignore": "Leave that out"})
    used = {label, *features}
    unused = [i for i in range(table.width) if i not in used]
    if titles := listed([table.title(i) for i in unused if any(table.column(i))]):
        decisions.notes.append(f"Not used as input: {titles} of {table.name}.")
    return Roles(features, label, None if name == label else name)


def same_roles(table: Table, first: Table, roles: Roles) -> Roles:
    """The columns of a further table that match the first one's. It may lack the labels."""
    columns, name = usable_columns(table)
    if table.header and first.header and table.header != first.header:
        places = {title.lower(): i for i, title in enumerate(table.header)}
        wanted = [first.header[i].lower() for i in roles.features]
        if len(set(wanted)) == len(wanted) and places.keys() >= set(wanted):
            label = None if roles.label is None else places.get(first.header[roles.label].lower())
            return Roles([places[title] for title in wanted], label, name)
        if missing := [title for title in wanted if title not in places]:
            raise PynnError(f"{table.name} lacks the column {quote(missing[0])} of {first.name}.")
    if table.width == first.width and (roles.label in columns or roles.label is None):
        return roles
    if len(columns) == len(roles.features):
        return Roles(columns, None, name)
    if (
        roles.name == 0
        and columns == [*range(len(roles.features) + 1)]
        and could_be_ids(table.column(0))
    ):
        return Roles(columns[1:], None, 0)
    raise PynnError(f"{table.name} has {table.width:,} columns but {first.name} {first.width:,}.")


def to_part(table: Table, roles: Roles) -> Part:
    features = roles.features
    apart = {place: table.apart[i] for place, i in enumerate(features) if i in table.apart}
    for place, column in apart.items():
        if _is_text(column):
            row = next((r for r, cell in enumerate(column) if not cell[:1].isdigit()), 0)
            raise table.complaint(row, features[place], column[row])
    values = table.block.take(features, axis=1)
    if values.dtype == np.uint8 and not all(np.isin(c, range(256)).all() for c in apart.values()):
        values = values.astype(np.float32)
    for place, column in apart.items():
        values[:, place] = column
    labelled = roles.label is not None and not _is_blank(table.column(roles.label))
    return Part(
        table.name,
        role_of(table.name),
        values,
        table.labels(roles.label) if labelled and roles.label is not None else None,
        None if roles.name is None else table.column(roles.name),
        [table.header[i] for i in features] if table.header else None,
    )
