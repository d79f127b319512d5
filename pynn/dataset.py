"""Samples and their labels."""

import functools
from dataclasses import dataclass, replace

import numpy as np

from pynn.errors import PynnError
from pynn.linalg import Array, Pixels, Shape, elementwise
from pynn.parsing import quote


@elementwise
def _brightness(pixels: Pixels) -> Array:
    return pixels.astype(np.float32) * (1 / 255)


def as_inputs(values: Array) -> Array:
    """What a network is fed: uint8 means grey levels, and becomes 0..1. Floats stay as they are."""
    return _brightness(values) if values.dtype == np.uint8 else values


@dataclass(frozen=True, eq=False)
class Dataset:
    values: Array
    """One sample per row: images (n, height, width) or features (n, features). Images are best kept
    as uint8, which takes a quarter of the memory of float32."""
    labels: Array | None = None
    """Each sample's class, counted from 0. None where the classes are unknown."""
    classes: tuple[str, ...] = ()
    """The name of each class. Left out, they are named by their numbers."""
    test: "Dataset | None" = None
    """Samples held back from training, where the data came with some."""
    standardise: bool = False
    """True for measurements in arbitrary units, which a network should first bring to one scale."""

    def __post_init__(self) -> None:
        if self.labels is None:
            return
        if len(self.labels) != len(self.values):
            raise PynnError(f"There are {len(self.values)} samples but {len(self.labels)} labels.")
        if self.labels.dtype.kind not in "iu" or self.labels.min(initial=0) < 0:
            raise PynnError("Labels must be whole numbers, counted from 0.")
        if not self.classes:
            count = int(self.labels.max(initial=0)) + 1
            object.__setattr__(self, "classes", tuple(str(label) for label in range(count)))

    def __len__(self) -> int:
        return len(self.values)

    @property
    def shape(self) -> Shape:
        """The shape of one sample."""
        return self.values.shape[1:]

    @functools.cached_property
    def x(self) -> Array:
        """Every sample as float32; images are in 0..1."""
        return as_inputs(self.values).astype(np.float32, copy=False)

    @property
    def known_labels(self) -> Array:
        """The labels, for a job that cannot do without them."""
        if self.labels is None:
            raise PynnError("This data has no labels, so it can only be used for predictions.")
        return self.labels

    def with_classes(self, classes: tuple[str, ...]) -> "Dataset":
        """The same samples, their labels renumbered to match a model's classes by name.

        Labels that were only ever numbers stay as they are for a model whose classes are words.
        """
        numbered = self.classes == tuple(map(str, range(len(self.classes))))
        if classes in ((), self.classes) or (numbered and set(classes).isdisjoint(self.classes)):
            return self
        places = {name: place for place, name in enumerate(classes)}
        labels = np.array([places.get(name, -1) for name in self.classes])[self.known_labels]
        if labels.min(initial=0) < 0:
            raise PynnError(
                f"The data has a class {quote(self.classes[self.known_labels[labels.argmin()]])} "
                f"that the model lacks. Its classes are {quote(', '.join(classes))}."
            )
        return replace(self, labels=labels, classes=classes)

    def take(self, rows: Array | slice) -> "Dataset":
        """Only these samples. The test set stays whole."""
        labels = None if self.labels is None else self.labels[rows]
        return replace(self, values=self.values[rows], labels=labels)
