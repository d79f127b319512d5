"""Columns of numbers that can give the answer away: ids, and copies of the labels."""

import numpy as np

from pynn.data.labels import as_text
from pynn.data.questions import Decisions, listed
from pynn.data.table import Table
from pynn.data.traits import distinct, is_whole
from pynn.linalg import Array

_OPTIONS = {"ignore": "Leave it out", "keep": "It is a measurement"}


def could_be_ids(column: Array) -> bool:
    """Whole numbers, nearly all different: one patient may be in a table twice."""
    return is_whole(column) and distinct(column) >= 0.9 * len(column)


def _stands_out(table: Table) -> bool:
    """Whether no header says what the first column is, and it alone looks like ids."""
    if (table.header and not table.header[0].isdecimal()) or not 2 < table.width < 64:
        return False
    first, *others = map(table.column, range(table.width))
    if len(first) <= 10 or not could_be_ids(first):
        return False
    top = float(first.max())
    if len(first) <= 30 and top < 100_000:  # so few ages or weights may well all differ
        return False
    return not any(could_be_ids(other) and top / 2 < other.max() < top * 2 for other in others)


def starts_with_ids(table: Table, decisions: Decisions) -> bool:
    if "ids" not in decisions.answers and not _stands_out(table):
        return False
    some = ", ".join(map(as_text, table.column(0)[:3].tolist()))
    text = f"The first column of {table.name} ({some}…) looks like ids, which teach nothing."
    return decisions.decide("ids", text, _OPTIONS) == "ignore"


def without_copies(
    table: Table, features: list[int], labels: Array, decisions: Decisions
) -> list[int]:
    """The features, less any that has one value for each class, if the user says so."""
    firsts: dict[object, int] = {}
    leaders = np.array([firsts.setdefault(label, row) for row, label in enumerate(labels.tolist())])
    if len(firsts) < 2 or len(labels) < max(12, 3 * len(firsts)):  # it could be chance
        return features

    def is_copy(column: Array) -> bool:
        differs = distinct(column[list(firsts.values())]) == len(firsts)
        return differs and bool((column == column[leaders]).all())

    steady = (table.block[:50] == table.block[leaders[:50]]).all(axis=0)  # a quick first sieve
    copies = [i for i in features if steady[i] and is_copy(table.column(i))]
    if len(copies) in (0, len(features)):
        return features
    text = (
        f"In {table.name}, the labels can be read off {listed([table.title(i) for i in copies])}, "
        "which has one value for each class."
    )
    keep = decisions.decide("copies", text, _OPTIONS) == "keep"
    return features if keep else sorted(set(features).difference(copies))
