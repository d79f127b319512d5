"""What the user keeps: drawings and models, to and from files."""

import hashlib
from typing import TypedDict

import numpy as np

from pynn.app import request
from pynn.app.draw.reading import PadSize
from pynn.dataset import Dataset
from pynn.errors import PynnError
from pynn.ink.frame import SIZE
from pynn.ink.strokes import Pad, frame_strokes
from pynn.linalg import Array
from pynn.modelfile import Saved
from pynn.why import drawings as drawings_file


class KeptDrawing(TypedDict):
    id: str
    """Made from the pixels, so that the same drawing is never kept twice."""
    label: int
    pixels: bytes


def _kept(image: Array, label: int) -> KeptDrawing:
    pixels = image.tobytes()
    return KeptDrawing(id=hashlib.sha1(pixels).hexdigest(), label=label, pixels=pixels)


def as_dataset(drawings: list[KeptDrawing]) -> Dataset:
    images = np.frombuffer(b"".join(drawing["pixels"] for drawing in drawings), np.uint8)
    labels = np.array([drawing["label"] for drawing in drawings], np.int32)
    return Dataset(images.reshape(-1, SIZE, SIZE), labels)


@request
def keep(pixels: Array, strokes: list[Array], pad: PadSize, label: int) -> KeptDrawing:
    """A digit as it is stored. Strokes are framed afresh, in case a stage was switched off."""
    frame = frame_strokes(strokes, pad=Pad(**pad)) if strokes else pixels
    return _kept(np.rint(frame * 255).astype(np.uint8), label)


@request
def export(drawings: list[KeptDrawing]) -> bytes:
    return drawings_file.to_bytes(as_dataset(drawings))


@request
def restore(content: bytes, file: str) -> list[KeptDrawing]:
    data = drawings_file.from_bytes(content, file)
    return list(map(_kept, data.values, data.known_labels.tolist()))


@request
def check_model(content: bytes, file: str) -> None:
    """Refuse a file that is not a model for 28×28 images."""
    shape = Saved.from_bytes(content, file).net.input_shape or ()
    if shape not in ((SIZE, SIZE), (SIZE, SIZE, 1), (SIZE * SIZE,)):
        sizes = "×".join(map(str, shape))
        raise PynnError(f"{file} takes inputs shaped {sizes}, but Draw makes 28×28 images.")
