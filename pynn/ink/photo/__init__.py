"""Reading handwritten numbers in photos and scans.

`examine` finds the ink, through the modules prepare, pen, light, ruling and sifting. `digits` sorts
it into lines and digits, through layout, segmenting and clutter. `scenery` knows a blank page, and
`framing` makes each digit an input.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pynn.errors import PynnError
from pynn.ink.frame import SIZE
from pynn.ink.photo.digits import Lines, find_digits
from pynn.ink.photo.filters import shrink
from pynn.ink.photo.framing import SURE, frame_mark, judge_marks
from pynn.ink.photo.light import Page, as_lit, even_light, find_ink
from pynn.ink.photo.marks import Doubt, Mark, centrality, join
from pynn.ink.photo.pen import Pen, find_pens
from pynn.ink.photo.points import with_points
from pynn.ink.photo.prepare import prepare
from pynn.ink.photo.ruling import without_ruling
from pynn.ink.photo.scenery import is_scenery
from pynn.ink.photo.segmenting import Found
from pynn.ink.photo.sifting import find_marks
from pynn.ink.reading import UNKNOWN, Box, Reading, reader
from pynn.linalg import Array
from pynn.network import Network
from pynn.parsing import choice

LONGEST_SIDE = 1600
"""Scaling a larger photo down to this, before it is read, loses nothing that is used."""
STAGES = ("light", "pen", "centre")
"""Those that can be skipped: even out the light, even out the pen's width, centre by mass."""


@dataclass(frozen=True)
class Photo:
    """A picture whose ink has been found. Any network can then `read` it."""

    planes: Array  # uint8 (1 or 3, height, width)
    page: Page
    marks: Sequence[Mark]
    factor: int  # how many of the given pixels one of these spans, each way
    skip: Collection[str]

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

    @cached_property
    def _lines(self) -> Lines:
        lines = find_digits(self.marks)
        read = [found for line in lines for found in line]
        return [] if is_scenery(read, self.page, self.marks) else lines

    @property
    def found(self) -> list[Found]:
        return [found for line in self._lines for found in line]

    def read(self, net: Network | None = None) -> Reading:
        """The reader decides where the digits are, so every network is given the same frames."""
        height, width = self.page.darkness.shape
        digits = []
        for number, line in enumerate(self._lines):
            if self.skip or (net is not None and net is not reader()):
                marks = [found.mark for found in line]
                line = list(map(Found, marks, judge_marks(marks, net, self.skip)))
            lying = [Found(mark.turned(-mark.turn), digit) for mark, digit in line]
            for mark, digit in with_points(lying, self.page):
                box = self.factor * np.clip(mark.box, 0, [width, height] * 2)
                digits.append(replace(digit, box=Box(*box.tolist()), line=number))
        return Reading(tuple(digits))


def _look(planes: Array, factor: int, pen: Pen, skip: Collection[str]) -> Photo:
    further = max(1, min(int(pen.width / 4), max(planes.shape) // 400, *planes.shape[1:]))
    planes = shrink(planes, further)  # a broad pen needs fewer pixels, and they are less noisy
    dark_ink = planes ^ np.where(pen.lighter, 255, 0).astype(np.uint8)[:, None, None]
    if "light" in skip:
        page = as_lit(dark_ink)
    else:
        page = without_ruling(even_light(dark_ink, pen.width / further))
    return Photo(planes, page, find_marks(page, find_ink(page)), factor * further, skip)


def _legibility(photo: Photo) -> float:
    """Large, central digits count for a reading, and a `?` counts against it."""
    total = 0.0
    for found in photo.found:
        mark = found.mark.turned(-found.mark.turn)
        central = centrality(mark.x.mean(), mark.y.mean(), photo.page.darkness.shape)
        worth = found.telling - (found.digit.text == UNKNOWN)
        total += worth * found.mark.height * photo.factor * float(central)
    return total


def examine(pixels: Array, skip: Collection[str] = ()) -> Photo:
    """Find the ink in uint8 pixels, leaving out the `STAGES` named in `skip`."""
    skipped = {choice(name, "stage", STAGES) for name in skip}
    planes, factor = prepare(pixels)
    first, *others = find_pens(planes)
    photo = _look(planes, factor, first, skipped)
    sure = [digit.confidence > SURE for _, digit in photo.found]
    if others and sum(sure) <= 0.75 * len(sure):
        with suppress(PynnError):  # perhaps the ground was taken for the ink
            opposite = _look(planes, factor, others[0], skipped)
            if _legibility(opposite) > max(_legibility(photo), 0):
                return opposite
    return photo


def read_image(pixels: Array, net: Network | None = None) -> Reading:
    """Read the numbers in uint8 pixels, shaped (h, w) or (h, w, 3 or 4). Boxes are in pixels.

    `net` is any network that takes 28×28 images; left out, it is the shipped reader.
    """
    return examine(pixels).read(net)


def frame_picture(pixels: Array) -> Array:
    """A picture of one digit, of any size and colours, as a 28×28 float32 input."""
    marks = examine(pixels).marks
    marks = [mark for mark in marks if mark.doubt < Doubt.STRONG] or marks
    return frame_mark(join(marks)) if marks else np.zeros((SIZE, SIZE), np.float32)
