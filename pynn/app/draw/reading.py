"""Reading what is on the pad: pen strokes or a photo."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, TypedDict

import numpy as np

from pynn.app import models, request
from pynn.errors import PynnError
from pynn.ink.reading import Reading
from pynn.ink.strokes import Pad, read_strokes, stage_pictures
from pynn.linalg import Array

if TYPE_CHECKING:
    from pynn.ink.photo import Photo

_photo: "Photo | None" = None


class PadSize(TypedDict):
    width: float
    height: float
    pen: float


@dataclass(frozen=True)
class ReadDigit:
    text: str
    confidence: float
    runner_up: str | None
    box: tuple[float, float, float, float]
    line: int
    strokes: list[Array]
    """Empty for a digit in a photo."""


@dataclass(frozen=True)
class ReadNumber:
    text: str
    digits: list[ReadDigit]
    pixels: Array
    """(digits, 28, 28): what the network was given."""
    probabilities: Array
    """(digits, classes)"""


def _for_the_page(reading: Reading) -> ReadNumber:
    digits = reading.digits
    return ReadNumber(
        reading.text,
        [
            ReadDigit(
                d.text, d.confidence, d.runner_up, d.box, d.line, list(getattr(d, "strokes", ()))
            )
            for d in digits
        ],
        np.array([digit.pixels for digit in digits], np.float32),
        np.array([digit.probabilities for digit in digits], np.float32),
    )


@request
def ink(
    model: str, strokes: list[list[tuple[float, float]]], pad: PadSize, skip: list[str]
) -> ReadNumber:
    return _for_the_page(read_strokes(strokes, models.get(model), pad=Pad(**pad), skip=skip))


@request
def stages(strokes: list[Array], pad: PadSize, skip: list[str]) -> dict[str, Array]:
    """One digit as it was drawn, and after each stage of preprocessing."""
    return stage_pictures(strokes, Pad(**pad), skip)


@request
def examine(pixels: Array) -> dict[str, Array]:
    """Find the ink in a photo, and keep it for `photo` to read. Gives a picture of each stage."""
    from pynn.ink import photo

    global _photo
    _photo = photo.examine(pixels)
    return _photo.stages()


@request
def photo(model: str) -> ReadNumber:
    """Read the photo that was examined last."""
    if _photo is None:
        raise PynnError("That image is no longer loaded. Open it again.")
    return _for_the_page(_photo.read(models.get(model)))
