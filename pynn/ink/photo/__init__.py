"""Reading handwritten numbers in photos and scans.

prepare → pen → light → ruling → sifting → layout → segmenting, which frames each digit.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pynn.ink.frame import SIZE
from pynn.ink.photo.filters import shrink
from pynn.ink.photo.framing import frame_mark
from pynn.ink.photo.light import Page, even_light, find_ink
from pynn.ink.photo.marks import Mark, join
from pynn.ink.photo.pen import find_pen
from pynn.ink.photo.prepare import prepare
from pynn.ink.photo.reading import read_marks
from pynn.ink.photo.ruling import without_ruling
from pynn.ink.photo.sifting import find_marks
from pynn.ink.reading import Reading
from pynn.linalg import Array
from pynn.network import Network

LONGEST_SIDE = 1600
"""Scaling a larger photo down to this, before it is read, loses nothing that is used."""


@dataclass(frozen=True)
class Photo:
    """A picture whose ink has been found. Any network can then `read` it."""

    planes: Array  # uint8 (1 or 3, height, width)
    page: Page
    marks: Sequence[Mark]
    factor: int  # how many of the given pixels one of these spans, each way

    def stages(self, longest: int = 320) -> dict[str, Array]:
        """Small uint8 pictures of the steps: `grey`, `light` (evened out) and `ink` (as kept)."""
        ink = np.zeros_like(self.page.darkness)
        for mark in self.marks:
            ink[mark.y.astype(np.intp), mark.x.astype(np.intp)] = 255
        factor = min(-(-max(ink.shape) // longest), *ink.shape)
        return {
            "grey": shrink(self.planes, factor).mean(axis=0).astype(np.uint8),
            "light": 255 - shrink(self.page.darkness, factor),
            "ink": shrink(ink, factor),
        }

    def read(self, net: Network | None = None) -> Reading:
        return read_marks(self.marks, net, self.factor)


def examine(pixels: Array) -> Photo:
    """Find the ink in uint8 pixels, shaped (h, w) or (h, w, 3 or 4)."""
    planes, factor = prepare(pixels)
    pen = find_pen(planes)
    further = max(1, min(int(pen.width / 4), max(planes.shape) // 400, *planes.shape[1:]))
    planes = shrink(planes, further)  # a broad pen needs fewer pixels, and they are less noisy
    dark_ink = planes ^ np.where(pen.lighter, 255, 0).astype(np.uint8)[:, None, None]
    page = without_ruling(even_light(dark_ink, pen.width / further))
    return Photo(planes, page, find_marks(page, find_ink(page)), factor * further)


def read_image(pixels: Array, net: Network | None = None) -> Reading:
    """Read the numbers in uint8 pixels, shaped (h, w) or (h, w, 3 or 4). Boxes are in pixels.

    `net` is any network that takes 28×28 images; left out, it is the shipped reader.
    """
    return examine(pixels).read(net)


def frame_picture(pixels: Array) -> Array:
    """A picture of one digit, of any size and colours, as a 28×28 float32 input."""
    marks = examine(pixels).marks
    return frame_mark(join(marks)) if marks else np.zeros((SIZE, SIZE), np.float32)
