"""One look at a picture: the ink that a given pen would have left, and the digits in it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pynn.ink.photo.digits import Lines, find_digits
from pynn.ink.photo.filters import shrink
from pynn.ink.photo.framing import judge_marks
from pynn.ink.photo.light import Page, as_lit, even_light, find_ink
from pynn.ink.photo.marks import Mark
from pynn.ink.photo.pen import Pen
from pynn.ink.photo.points import with_points
from pynn.ink.photo.ruling import without_ruling
from pynn.ink.photo.scenery import is_scenery
from pynn.ink.photo.segmenting import Found
from pynn.ink.photo.sifting import find_marks
from pynn.ink.reading import Box, Reading, reader
from pynn.linalg import Array
from pynn.network import Network


@dataclass(frozen=True)
class Photo:
    """A picture whose ink has been found. Any network can then `read` it."""

    planes: Array  # uint8 (1 or 3, height, width)
    page: Page
    marks: Sequence[Mark]
    factor: int  # how many of the given pixels one of these spans, each way
    skip: Collection[str]
    pen: Pen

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
            lying = [Found(mark.turned_back(), digit) for mark, digit in line]
            for mark, digit in with_points(lying, self.page):
                box = self.factor * np.clip(mark.box, 0, [width, height] * 2)
                digits.append(replace(digit, box=Box(*box.tolist()), line=number))
        return Reading(tuple(digits))


def look(planes: Array, factor: int, pen: Pen, skip: Collection[str]) -> Photo:
    further = max(1, min(int(pen.width / 4), max(planes.shape) // 400, *planes.shape[1:]))
    planes = shrink(planes, further)  # a broad pen needs fewer pixels, and they are less noisy
    dark_ink = planes ^ np.where(pen.lighter, 255, 0).astype(np.uint8)[:, None, None]
    if "light" in skip:
        page = as_lit(dark_ink)
    else:
        page = without_ruling(even_light(dark_ink, pen.width / further))
    return Photo(planes, page, find_marks(page, find_ink(page)), factor * further, skip, pen)
