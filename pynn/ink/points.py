"""Decimal points and commas. They are not read, but 3.14 must not pass for 314: they give `?`."""

import statistics
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pynn.ink.raster import along, bounds, extent
from pynn.ink.reading import UNKNOWN, Box, Digit
from pynn.linalg import Array

LARGEST = 0.35
"""Of a drawn point or comma, as a share of the digits' height. A tap is the smallest."""
CLEARANCE = 0.06
"""A point is further than this share of their height from the digits on both sides."""


class Part(NamedTuple):
    """The strokes that give one character."""

    strokes: list[Array]
    is_dot: bool = False


def unread(digit: Digit) -> Digit:
    """A `?`, whatever the network made of it."""
    return replace(digit, text=UNKNOWN, confidence=0.0, runner_up=None)


def on_baseline(x: Array, y: Array, before: Box, after: Box, height: float) -> Array:
    """Which of these places lie between two digits of this height, level with their feet."""
    drop = (y - (before.bottom + after.bottom) / 2) / height
    between = (before.right - 0.05 * height < x) & (x < after.left + 0.05 * height)
    return between & (drop > -0.22) & (drop < 0.25)


def _is_clear(stroke: Array, digits: Sequence[Array], height: float) -> bool:
    """A piece of a digit, such as the flick at the end of a foot, is near it at one of its ends."""
    outline = np.concatenate([along(part, CLEARANCE * height / 2) for part in digits])
    return all(np.hypot(*(outline - end).T).min() > CLEARANCE * height for end in stroke[[0, -1]])


def with_points(lines: list[list[list[Array]]], ink: Sequence[Array]) -> list[list[Part]]:
    """Lines of digits of strokes, with each point taken out as a part of its own.

    `ink` is every stroke: a tap is in no line, and a comma may have been joined to a digit.
    """
    if all(len(line) < 2 for line in lines):
        return [list(map(Part, line)) for line in lines]
    left, top, right, bottom = np.array([bounds([stroke]) for stroke in ink]).T
    x, y, wide, tall = (left + right) / 2, (top + bottom) / 2, right - left, bottom - top
    taken: set[bytes] = set()
    points: list[list[Part]] = []
    for line in lines:
        height = statistics.median_high(box.bottom - box.top for box in map(bounds, line)) or 1.0
        small = (tall < LARGEST * height) & (wide < 0.2 * height)
        bodies = ([s for s in part if extent(bounds([s])) >= LARGEST * height] for part in line)
        points.append([])
        for before, after in pairwise(filter(None, bodies)):
            near = small & on_baseline(x, y, bounds(before), bounds(after), height)
            point = [ink[i] for i in np.flatnonzero(near).tolist()]
            if point and _is_clear(point[0], before + after, height):
                points[-1].append(Part(point, is_dot=True))
                taken.update(stroke.tobytes() for stroke in point)
    result = []
    for line, found in zip(lines, points, strict=True):
        rest = ([stroke for stroke in part if stroke.tobytes() not in taken] for part in line)
        parts = [Part(strokes) for strokes in rest if strokes] + found
        result.append(sorted(parts, key=lambda part: sum(bounds(part.strokes)[::2])))
    return [line for line in result if line]
