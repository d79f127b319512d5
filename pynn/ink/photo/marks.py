"""A mark: some ink, held as the places of its pixels, so that it can be turned, cut and joined."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from pynn.ink.reading import Box
from pynn.linalg import Array


class Doubt(IntEnum):
    """Whether a mark may belong to the scene round the writing."""

    NONE = 0
    MILD = 1  # it is faint, or its ground is much darker or lighter: a shadow, or the desk
    CUT_OFF = 2  # it is large and reaches the border: a close crop, or something reaching in
    STRONG = 3  # it is tiny, huge, thick or a smudge, or it lies along an edge or on a texture


@dataclass(frozen=True, eq=False)
class Mark:
    x: Array  # float32: the middle of each pixel
    y: Array
    ink: Array  # float32, 0 to 1: how much of each pixel is covered
    doubt: Doubt = Doubt.NONE
    turn: float = 0.0  # how far it has been turned from how it lay in the picture

    @cached_property
    def box(self) -> Box:
        x, y = self.x, self.y
        return Box(*map(float, (x.min() - 0.5, y.min() - 0.5, x.max() + 0.5, y.max() + 0.5)))

    @property
    def width(self) -> float:
        return self.box.right - self.box.left

    @property
    def height(self) -> float:
        return self.box.bottom - self.box.top

    @property
    def size(self) -> float:
        return max(self.width, self.height)

    @property
    def breadth(self) -> float:
        """How thick it would be as one straight stroke."""
        return len(self.x) / self.size

    def turned(self, angle: float) -> "Mark":
        """Turned about the origin, so that a line that slopes down by `angle` becomes level."""
        if not angle:
            return self
        cos, sin = math.cos(angle), math.sin(angle)
        x, y = self.x * cos + self.y * sin, self.y * cos - self.x * sin
        return Mark(x, y, self.ink, self.doubt, self.turn + angle)

    def turned_back(self) -> "Mark":
        """As it lay in the picture."""
        return self.turned(-self.turn)

    def part(self, keep: Array) -> "Mark":
        return Mark(self.x[keep], self.y[keep], self.ink[keep], self.doubt, self.turn)


def join(marks: Sequence[Mark]) -> Mark:
    if len(marks) == 1:
        return marks[0]
    x, y, ink = (np.concatenate([getattr(m, name) for m in marks]) for name in ("x", "y", "ink"))
    return Mark(x, y, ink, max(marks, key=lambda mark: len(mark.x)).doubt, marks[0].turn)


def boxes_of(marks: Sequence[Mark]) -> Array:
    """Four rows: the marks' lefts, tops, rights and bottoms."""
    return np.array([mark.box for mark in marks], np.float32).T


def typical(values: Array, weights: Array) -> float:
    """The weighted median."""
    order = np.argsort(values)
    tally = np.cumsum(weights[order], dtype=np.float64)
    return float(values[order[np.searchsorted(tally, tally[-1] / 2)]])


def typical_height(marks: Sequence[Mark]) -> float:
    """How tall the digits are. Tall marks count for more, as the short ones may be fragments."""
    heights = np.array([mark.height for mark in marks])
    return typical(heights, heights)


def centrality(x: Array, y: Array, shape: tuple[int, ...]) -> Array:
    """1 in the middle of a picture, where people aim, falling to a tenth in its corners."""
    return np.exp(-4.6 * ((x / shape[1] - 0.5) ** 2 + (y / shape[0] - 0.5) ** 2))


def nearness(marks: Sequence[Mark]) -> float:
    """The widest gap that has to be crossed to get from any of a few marks to any other."""
    points = [(mark.x + 1j * mark.y)[:: len(mark.x) // 100 + 1] for mark in marks]
    gaps = np.array([[np.abs(a[:, None] - b).min() for a in points] for b in points])
    for via in range(len(marks)):
        gaps = np.minimum(gaps, np.maximum(gaps[:, via, None], gaps[via]))
    return float(gaps.max())
