"""Arrays and tables into parts: which labels go with which samples."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pynn.data.cells import LARGEST
from pynn.data.columns import Roles, find_roles, same_roles, to_part, usable_columns
from pynn.data.delimited import MAX_ROWS
from pynn.data.labels import as_text
from pynn.data.layout import HEADER_OPTIONS
from pynn.data.parts import Part, role_of, words
from pynn.data.questions import Decisions, listed
from pynn.data.shapes import channels_last
from pynn.data.table import Table
from pynn.data.traits import holds_text, is_whole
from pynn.errors import PynnError
from pynn.linalg import Array
from pynn.parsing import quote

Content = Array | Table

_LABELS = re.compile(r"y(train|test|val)?|(train|test)y|labels?|targets?|lbls?")
_CLASS_NAMES = re.compile(r"(.*/)?((class|target|label)_?names|classes)\.npy", re.I)
_FILLER = re.compile(r"x|y|images?|labels?|data|targets?|features|idx|ubyte|gz|npy|csv")


def _says_labels(name: str) -> bool:
    return any(map(_LABELS.fullmatch, words(name.rpartition("/")[2])))


def _names_classes(name: str, array: Array) -> bool:
    return bool(_CLASS_NAMES.fullmatch(name)) and array.ndim == 1 and len(set(array)) == len(array)


def _stem(name: str) -> list[str]:
    return [word for word in words(re.sub(r"idx\d", "", name)) if not _FILLER.fullmatch(word)]


def _check(name: str, array: Array) -> None:
    if len(array) > MAX_ROWS:
        raise PynnError(f"{name} has {len(array):,} samples; the limit is {MAX_ROWS:,}.")
    if array.dtype.kind not in "biuf" and not (
        array.dtype.kind in "US" and len(array) == array.size
    ):
        raise PynnError(f"{name} holds {array.dtype.name}, where numbers are needed.")
    if array.dtype.kind == "U":
        codes = np.frombuffer(array.tobytes(), array.dtype.str[0] + "u4")
        if ((codes > 0x10FFFF) | (codes >> 11 == 0xD800 >> 11)).any():
            raise PynnError(f"{name} is damaged: its text is not Unicode.")
    if array.dtype.kind == "f" and not (
        float(array.min()) > -LARGEST and float(array.max()) < LARGEST
    ):
        rows = array.reshape(len(array), -1)
        row = next(i for i, v in enumerate(rows) if not float(np.abs(v).max()) < LARGEST)
        raise PynnError(f"{name} holds NaN or infinity, first in sample {row + 1:,}.")


def _as_labels(name: str, content: Content, alone: bool) -> Array | None:
    """The labels, if that is what this holds: one value a sample, or a one-hot row."""
    if isinstance(content, Table):
        columns = usable_columns(content)[0] if content.width < 4 else []
        return content.labels(columns[0]) if len(columns) == 1 else None
    if len(content) == content.size:
        return content.reshape(-1).astype(np.uint8) if content.dtype == bool else content.ravel()
    if content.ndim != 2 or alone or re.search(r"(^|/)x[^/]*$", name, re.I):
        return None
    if _says_labels(name) and "idx2" in name:  # QMNIST follows each label with its writer and more
        return content[:, 0]
    could = _says_labels(name) or content.shape[1] < 64
    if could and np.isin(content, (0, 1)).all() and (content.sum(axis=1) == 1).all():
        return content.argmax(axis=1)
    return None


def _is_flat_digit(name: str, content: Array) -> bool:
    """784 numbers that are not said to be labels, and run to 1 or to white as labels do not."""
    if content.shape not in ((784,), (784, 1)):
        return False
    if content.dtype.kind in "US" or _says_labels(name):
        return False
    return not (1 < content.max() < 100 and is_whole(content))


def _has_header(name: str, labels: Array, samples: Content, decisions: Decisions) -> bool:
    """Whether a column of labels with a row too many starts with its title. Pandas's is `0`."""
    title = as_text(labels[0])
    lone_word = holds_text(labels) and title not in labels[1:]
    if len(labels) != _length(samples) + 1 or not (title == "0" or lone_word):
        return False
    text = f"{name} has one row too many. Is its first row, {quote(title)}, a header?"
    evident = (isinstance(samples, Table) and samples.header) or (title == "0" and lone_word)
    return decisions.decide("header", text, HEADER_OPTIONS, "yes" if evident else None) == "yes"


def _length(content: Content) -> int:
    return len(content.block if isinstance(content, Table) else content)


def _match(
    name: str, count: int, labels: dict[str, Array], last: bool, decisions: Decisions
) -> Array | None:
    """Take from `labels` the ones that go with these samples."""
    role = role_of(name)

    def fit(other: str) -> tuple[bool, ...]:
        same_stem = _stem(other) == _stem(name)
        return role_of(other) == role, _says_labels(other), same_stem, len(labels[other]) == count

    possible = [
        other
        for other in labels
        if (role_of(other) == role or not (role and role_of(other)))
        and (len(labels[other]) == count or (_says_labels(other) and fit(other)[2]))
    ]
    if not possible:
        return None
    best = max(possible, key=fit)
    if last and len(rivals := [other for other in possible if fit(other) == fit(best)]) > 1:
        options = {other.rpartition("/")[2].removesuffix(".npy"): other for other in rivals}
        best = options[decisions.decide("label", f"Which are the labels of {name}?", options)]
    if len(labels[best]) != count:
        raise _unequal(name, count, best, labels[best])
    return labels.pop(best)


def _unequal(name: str, count: int, other: str, labels: Array) -> PynnError:
    if len(labels) == count:
        return PynnError(f"By their names, {other} does not hold the labels of {name}.")
    return PynnError(f"{name} has {count:,} samples, but {other} has {len(labels):,} labels.")


def _worth_reading(contents: dict[str, Content]) -> Iterator[tuple[str, Content]]:
    """Without single values, and without copies: downloads often hold a file gzipped and not."""
    kept: dict[tuple[str, int, int], Array] = {}
    for name, content in contents.items():
        if isinstance(content, np.ndarray):
            if not content.ndim or name.lower().endswith("feature_names.npy"):
                continue
            _check(name, content)
            twin = kept.setdefault((role_of(name), len(content), content.size), content)
            if twin is not content and np.array_equal(twin.ravel(), content.ravel()):
                continue
        yield name, content


def pair(contents: dict[str, Content], decisions: Decisions) -> tuple[list[Part], list[str]]:
    """The parts, and the names that an array such as `class_names` gives to labels 0, 1, 2…"""
    samples: dict[str, Content] = {}
    labels: dict[str, Array] = {}
    class_names: list[str] = []
    for name, content in _worth_reading(contents):
        if isinstance(content, np.ndarray) and _names_classes(name, content):
            class_names = [as_text(entry) for entry in content.tolist()]
        elif (
            isinstance(content, np.ndarray) and len(contents) == 1 and _is_flat_digit(name, content)
        ):
            samples[name] = content.reshape(28, 28)
        elif (found := _as_labels(name, content, len(contents) == 1)) is not None:
            labels[name] = found
        else:
            samples[name] = content
    if not samples:
        what = "only labels or text, and no samples" if labels else "no samples"
        raise PynnError(f"{listed(list(contents))} holds {what}. Samples are rows of numbers.")

    for name, column in labels.items():
        table = contents[name]
        partners = [other for other in samples if role_of(other) == role_of(name)]
        untitled = isinstance(table, Table) and not table.header and len(partners) == 1
        if untitled and _has_header(name, column, samples[partners[0]], decisions):
            labels[name] = column[1:]

    parts: list[Part] = []
    first: tuple[Table, Roles] | None = None
    for name in sorted(samples, key=lambda name: role_of(name) not in ("train", "")):
        content = samples[name]
        own = _match(name, _length(content), labels, len(parts) + 1 == len(samples), decisions)
        if isinstance(content, np.ndarray):
            if content.shape == (28, 28) and own is None and not labels:
                content = content[None]  # one digit by itself
            if content.ndim > 2 or own is not None or labels:
                parts.append(Part(name, role_of(name), channels_last(content, name), own))
                continue
            content = Table(name, [content.astype(np.uint8) if content.dtype == bool else content])
        if first is None:
            inside = own is None and not labels
            first = content, find_roles(content, decisions, own, has_labels=inside)
        part = to_part(content, first[1] if first[0] is content else same_roles(content, *first))
        parts.append(part if own is None else replace(part, labels=own))
    for other, unused in labels.items():
        for part in parts:
            if part.labels is None:
                raise _unequal(part.name, len(part.values), other, unused)
        decisions.notes.append(f"Not used: {other}, which goes with no samples.")
    return parts, class_names
