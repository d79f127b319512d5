"""Reading handwritten numbers in photos and scans.

prepare → pen → light → ruling → sifting → layout → segmenting, which frames each digit.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pynn.ink.frame import SIZE
from pynn.ink.photo.filters import shrink
from pynn.ink.photo.framing import frame_mark
from pynn.ink.photo.layout import find_lines, find_slope
from pynn.ink.photo.light import Page, even_light, find_ink
from pynn.ink.photo.marks import Mark, join
from pynn.ink.photo.pen import find_pen
from pynn.ink.photo.prepare import prepare
from pynn.ink.photo.segmenting import Found, Segmenter
from pynn.ink.photo.sifting import find_marks
from pynn.ink.reading import UNKNOWN, Box, Reading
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
        if not self.marks:
            return Reading()
        segmenter = Segmenter(net)
        slope = find_slope(self.marks)
        lines = find_lines([mark.turned(slope) for mark in self.marks])
        turn = _best_turn(max(lines, key=len)[:8], slope, segmenter)
        read = [segmenter.read([mark.turned(turn - slope) for mark in line]) for line in lines]
        return Reading(
            tuple(
                replace(digit, box=Box(*(self.factor * v for v in mark.turned(-turn).box)), line=n)
                for n, line in enumerate(_without_clutter(read))
                for mark, digit in line
            )
        )


def _best_turn(line: Sequence[Mark], slope: float, segmenter: Segmenter) -> float:
    """On a sloping line the digits may lean with it or stand upright: try, and see what reads."""
    if abs(slope) < 0.1:
        return 0.0
    return max(
        (slope, slope / 2, 0.0),
        key=lambda turn: segmenter.group([mark.turned(turn - slope) for mark in line])[0],
    )


def _without_clutter(lines: list[list[Found]]) -> list[list[Found]]:
    sure = [
        f.mark.height
        for line in lines
        for f in line
        if f.digit.text != UNKNOWN and not f.mark.doubtful
    ]
    if sure:
        lines = [
            [f for f in line if not (f.mark.doubtful and f.digit.text == UNKNOWN)] for line in lines
        ]
    tallest = max(f.mark.size for line in lines for f in line)
    return [line for line in lines if line and (len(line) > 1 or line[0].mark.size > 0.4 * tallest)]


def examine(pixels: Array) -> Photo:
    """Find the ink in uint8 pixels, shaped (h, w) or (h, w, 3 or 4)."""
    planes, factor = prepare(pixels)
    pen = find_pen(planes)
    further = max(1, min(int(pen.width / 4), max(planes.shape) // 400, *planes.shape[1:]))
    planes = shrink(planes, further)  # a broad pen needs fewer pixels, and they are less noisy
    page = even_light(255 - planes if pen.light else planes, pen.width / further)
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
