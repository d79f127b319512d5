"""What the page shows of a data set before it is used."""

import math
from dataclasses import dataclass

import numpy as np

from pynn.data.assembly import Loaded
from pynn.data.questions import DataChoice
from pynn.dataset import Dataset, as_inputs
from pynn.linalg import Array

EXAMPLES, CLASSES_WITH_EXAMPLES = 6, 64
LOOSE, ROWS, COLUMNS = 24, 6, 12


@dataclass(frozen=True)
class DataClass:
    name: str
    train: int
    test: int
    examples: Array | None
    """RGBA pictures, (n, height, width, 4)."""


@dataclass(frozen=True)
class DataPreview:
    name: str
    """What a recipe's `data` calls it."""
    shape: tuple[int, ...]
    classes: list[DataClass]
    trainable: bool
    own_test: bool
    """Whether the test set came with the files, rather than being held back."""
    unlabelled: int
    loose: Array | None
    """The first unlabelled pictures."""
    rows: list[list[str]]
    """A table's header and first rows."""
    notes: list[str]
    choices: list[DataChoice]


def unlabelled_part(data: Dataset) -> Dataset | None:
    return next((d for d in (data.test, data) if d is not None and d.labels is None), None)


def _rgba(pictures: Array) -> Array:
    step = math.ceil(max(pictures.shape[1:3]) / 64)
    levels = np.rint(as_inputs(pictures[:, ::step, ::step]) * 255)
    result = np.full((*levels.shape[:3], 4), 255, np.uint8)
    result[..., :3] = levels if levels.ndim == 4 else levels[..., None]
    return result


def _rows(data: Dataset, columns: list[str]) -> list[list[str]]:
    header = (columns or [str(n + 1) for n in range(data.shape[0])])[:COLUMNS]
    rows = [header, *([f"{value:g}" for value in row] for row in data.values[:ROWS, :COLUMNS])]
    if data.shape[0] > COLUMNS:
        rows = [[*row, "…"] for row in rows]
    if data.labels is None:
        return rows
    labels = ["Class", *(data.classes[label] for label in data.labels[:ROWS])]
    return [[*row, label] for row, label in zip(rows, labels, strict=True)]


def _classes(data: Dataset) -> list[DataClass]:
    if data.labels is None:
        return []
    tested = None if data.test is None else data.test.labels
    train, test = (
        np.bincount(data.labels[:0] if labels is None else labels, minlength=len(data.classes))
        for labels in (data.labels, tested)
    )
    found = []
    for label, name in enumerate(data.classes):
        examples = None
        if len(data.shape) > 1 and label < CLASSES_WITH_EXAMPLES:
            examples = _rgba(data.values[np.flatnonzero(data.labels == label)[:EXAMPLES]])
        found.append(DataClass(name, int(train[label]), int(test[label]), examples))
    return found


def preview(name: str, loaded: Loaded, split: Dataset | None, obstacle: str) -> DataPreview:
    """`split` is the data as it is trained on; `obstacle` says why labelled data cannot be."""
    data, loose = loaded.data, unlabelled_part(loaded.data)
    is_table = len(data.shape) == 1
    return DataPreview(
        name=name,
        shape=data.shape,
        classes=_classes(data if split is None else split),
        trainable=split is not None,
        own_test=split is data,
        unlabelled=0 if loose is None else len(loose),
        loose=None if loose is None or is_table else _rgba(loose.values[:LOOSE]),
        rows=_rows(data, loaded.columns) if is_table else [],
        notes=loaded.decisions.notes + [obstacle] * bool(obstacle),
        choices=list(loaded.decisions.made.values()),
    )
