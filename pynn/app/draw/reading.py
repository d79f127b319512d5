"""Reading what is on the pad: pen strokes or a photo."""

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypedDict

import numpy as np

from pynn.app import models, request
from pynn.errors import PynnError
from pynn.ink.reading import Reading
from pynn.ink.strokes import STAGES, Pad, PadReader, stage_pictures
from pynn.linalg import Array

if TYPE_CHECKING:
    from pynn.ink.photo import Photo

_photo: "Photo | None" = None
_pad_reader = functools.lru_cache(1)(PadReader)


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
    """`skip` names the stages that are switched off. Those that only photos have are ignored."""
    off = frozenset(skip).intersection(STAGES)
    return _for_the_page(_pad_reader(models.get(model), Pad(**pad), off).read(strokes))


@request
def stages(strokes: list[Array], pad: PadSize, skip: list[str]) -> dict[str, Array]:
    """One digit as it was drawn, and after each stage of preprocessing."""
    return stage_pictures(strokes, Pad(**pad), set(skip).intersection(STAGES))


@request
def examine(pixels: Array, skip: list[str]) -> dict[str, Array]:
    """Find the ink in a photo, and keep it for `photo` to read. Gives each stage's darkness."""
    from pynn.ink import photo

    global _photo
    _photo = photo.examine(pixels, set(skip).intersection(photo.STAGES))
    pictures = _photo.stages(longest=160)
    return {name: p if name == "ink" else 255 - p for name, p in pictures.items()}


@request
def photo(model: str) -> ReadNumber:
    """Read the photo that was examined last."""
    if _photo is None:
        raise PynnError("That image is no longer loaded. Open it again.")
    return _for_the_page(_photo.read(models.get(model)))
