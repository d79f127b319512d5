"""Which of a table's columns are the samples' numbers, which is the label, and which a name."""

import re
from dataclasses import dataclass

import numpy as np

from pynn.data.cells import is_missing
from pynn.data.label_column import choose_label
from pynn.data.layout import LABEL_NAME
from pynn.data.leaks import could_be_ids, starts_with_ids, without_copies
from pynn.data.parts import Part, role_of
from pynn.data.questions import Decisions, listed
from pynn.data.shapes import is_pixel_name, square_shape
from pynn.data.table import Table
from pynn.data.traits import distinct, holds_text, is_empty, is_remark, is_whole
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


def _names_rows(table: Table, index: int) -> bool:
    """Whether the column only tells the rows apart. A network must not learn from that."""
    column, rows = table.column(index), len(table.block)
    title = table.header[index] if table.header else None
    if title is not None and LABEL_NAME.fullmatch(title):
        return False
    if title is not None and _ID_NAME.fullmatch(title) and (title or index == 0):
        labelled = any(map(LABEL_NAME.fullmatch, table.header or ()))
        return bool(title) or labelled or distinct(column) == rows
    if holds_text(column):
        return rows > 30 and distinct(column) == rows
    if index or rows <= 10 or table.width == 1:
        return False
    if square_shape(table.width - 2):  # a shuffled index, then a label and a picture
        return is_whole(column) and distinct(column) == rows
    counting = column if title else np.sort(column)  # under a title, it may be a rank
    return counting[0] in (0, 1) and bool((np.diff(counting.astype(np.float64)) == 1).all())


def usable_columns(table: Table) -> tuple[list[int], int | None]:
    """The columns that may be data, and the one that names the rows."""
    blank = {index for index, column in table.apart.items() if is_empty(column)}
    titled = [i for i, title in enumerate(table.header or ()) if title.startswith("Unnamed")]
    names = [i for i in sorted({0, *table.apart, *titled} - blank) if _names_rows(table, i)]
    dropped = blank.union(names)
    return [i for i in range(table.width) if i not in dropped], names[0] if names else None


def find_roles(
    table: Table, decisions: Decisions, labels: Array | None, *, has_labels: bool
) -> Roles:
    """`labels` are those that another file has for these rows."""
    columns, name = usable_columns(table)
    if 0 in columns and len(columns) > 1 and starts_with_ids(table, decisions):
        columns, name = columns[1:], 0
    label = choose_label(table, columns, decisions) if has_labels and len(columns) > 1 else None
    text = [i for i in columns if i != label and holds_text(table.column(i))]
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
    elif text := [i for i in text if not is_remark(table.column(i))]:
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
        if holds_text(column):
            row = next((r for r, cell in enumerate(column) if not cell[:1].isdigit()), 0)
            raise table.complaint(row, features[place], column[row])
    values = table.block.take(features, axis=1)
    if values.dtype == np.uint8 and not all(np.isin(c, range(256)).all() for c in apart.values()):
        values = values.astype(np.float32)
    for place, column in apart.items():
        values[:, place] = column
    labelled = roles.label is not None and not is_empty(table.column(roles.label))
    return Part(
        table.name,
        role_of(table.name),
        values,
        table.labels(roles.label) if labelled and roles.label is not None else None,
        None if roles.name is None else table.column(roles.name),
        [table.header[i] for i in features] if table.header else None,
    )
