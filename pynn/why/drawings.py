"""A file of kept drawings: an `.npz` of `images` (n, 28, 28) in uint8, `labels` and `format`."""

import io

import numpy as np

from pynn.dataset import Dataset
from pynn.errors import PynnError
from pynn.ink.frame import SIZE
from pynn.npy import read_npz

FORMAT = 1
MAX_DRAWINGS = 5_000


def to_bytes(drawings: Dataset) -> bytes:
    file = io.BytesIO()
    np.savez_compressed(file, format=FORMAT, images=drawings.values, labels=drawings.known_labels)
    return file.getvalue()


def from_bytes(content: bytes, name: str) -> Dataset:
    arrays = read_npz(content, name)
    version, images, labels = (arrays.get(key) for key in ("format", "images", "labels"))
    if version is None or version.shape or version.dtype.kind not in "iu" or version < 1:
        raise PynnError(f"{name} is not a file of drawings exported from pynn.")
    if version > FORMAT:
        raise PynnError(f"{name} was saved by a newer pynn (format {version}). Update pynn.")
    if images is None or images.dtype != np.uint8 or images.shape[1:] != (SIZE, SIZE):
        raise PynnError(f"{name} is damaged: it needs `images`, in uint8 and shaped (n, 28, 28).")
    if len(images) > MAX_DRAWINGS:
        raise PynnError(f"{name} holds {len(images):,} drawings; the limit is {MAX_DRAWINGS:,}.")
    if (
        labels is None
        or labels.shape != images.shape[:1]
        or labels.dtype.kind not in "iu"
        or not np.isin(labels, range(10)).all()
    ):
        raise PynnError(f"{name} is damaged: it needs `labels`, one from 0 to 9 for each image.")
    return Dataset(images, labels.astype(np.int32))
