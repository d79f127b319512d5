"""Finding the decimal points and commas of `pynn.ink.points` in a picture."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from pynn.ink.photo.framing import frame_mark
from pynn.ink.photo.light import Page
from pynn.ink.photo.marks import Mark, join, nearness, typical_height
from pynn.ink.photo.regions import Regions
from pynn.ink.photo.segmenting import Found
from pynn.ink.points import CLEARANCE, on_baseline, unread

MOST_DOTS = 4  # near one line; more are dirt


def _dots(marks: list[Mark], height: float, page: Page) -> list[Mark]:
    """The small spots near a line that are about as dark as its digits."""
    writing = join(marks)
    margins = np.array([-1, -0.3, 1, 0.6]) * height
    left, top, right, bottom = (writing.box + margins).clip(0).astype(int)
    ink = page.darkness[writing.y.astype(np.intp), writing.x.astype(np.intp)]
    dark = page.darkness[top:bottom, left:right] > 0.5 * np.quantile(ink, 0.8)
    if not dark.any():
        return []
    found = Regions(dark)
    size = np.maximum(found.spread(found.xs), found.spread(found.ys))
    small = np.flatnonzero((size >= max(2, 0.04 * height)) & (size < 0.45 * height))
    x, y = found.xs + (left + 0.5), found.ys + (top + 0.5)
    everything = Mark(x, y, np.ones(len(x), np.float32))
    return [everything.part(found.region == i) for i in small] if len(small) <= MOST_DOTS else []


def _is_point(dot: Mark, before: Mark, after: Mark, height: float) -> bool:
    """Whether it is on the baseline between two digits, and clear of both."""
    x, y = dot.x.mean(), dot.y.mean()
    if dot.size < max(3, 0.07 * height) or dot.width > 1.6 * dot.height:
        return False
    # A large point may have been joined to a digit.
    rest = [np.hypot(mark.x - x, mark.y - y) > 0.6 * dot.size + 2 for mark in (before, after)]
    if not all(keep.any() for keep in rest):
        return False
    bodies = [before.part(rest[0]), after.part(rest[1])]
    clear = all(nearness([dot, body]) > CLEARANCE * height for body in bodies)
    return clear and bool(on_baseline(x, y, bodies[0].box, bodies[1].box, height))


def with_points(line: list[Found], page: Page) -> list[Found]:
    """A line, as it lies on the page, with a `?` for each point. Any other speck near it makes
    them all suspect: the paper is dirty, or the strokes are broken."""
    if len(line) < 2:
        return line
    marks = [found.mark for found in line]
    height = typical_height(marks)
    dots = _dots(marks, height, page)
    result = line[:1]
    for before, after in pairwise(line):
        for dot in [d for d in dots if _is_point(d, before.mark, after.mark, height)][:1]:
            even = np.full_like(after.digit.probabilities, 1 / len(after.digit.probabilities))
            point = replace(unread(after.digit), probabilities=even, pixels=frame_mark(dot))
            result.append(Found(dot, point))
        result.append(after)
    return result if len(result) == len(line) + len(dots) else line
