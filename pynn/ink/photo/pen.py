"""A first look at a picture: is the writing darker or lighter than its ground, and how wide?

A row of pixels that crosses a dark stroke falls, and soon rises again. One that crosses a light
stroke rises, and soon falls. The edge of a shadow or of the paper does only one of the two.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pynn.linalg import Array

STEPS = (10, 20, 40, 80, 160)  # how sharp a change counts as an edge; each is tried
ROWS = 120  # about this many rows are looked at, and as many columns


@dataclass(frozen=True)
class Pen:
    lighter: tuple[bool, ...]  # than the ground, for each colour: red on blue is both
    width: float  # pixels
    likely: bool  # or else it is tried only if its opposite finds no writing


def _crossings(planes: Array) -> Iterator[tuple[Array, Array, Array]]:
    """Along some rows, the stretches between opposite edges: how each colour changes on the way
    in (stretches, channels), their lengths, and how much they count."""
    span = max(min(*planes.shape[1:], 60) // 30, 1 + max(planes.shape[1:]) // 400)
    height = planes.shape[1]
    ys = np.arange(0, height, max(1, height // ROWS))
    a, b, c = (planes[:, (ys + dy).clip(0, height - 1)] for dy in (-1, 0, 1))
    rows = b.clip(np.minimum(a, c), np.maximum(a, c)).astype(np.int16)  # the median ignores dust
    change = rows[..., span:] - rows[..., :-span]
    up, down = change.max(axis=0), -change.min(axis=0)
    steepness = np.maximum(up, down)
    noise = np.median(steepness[:, ::4]) if steepness.size else 0
    for step in STEPS:
        row, x = np.nonzero(steepness >= max(step, min(4 * noise, 100)))
        rising = up[row, x] > down[row, x]
        starts = np.ones(len(x), bool)  # an edge is several pixels long; keep where each begins
        starts[1:] = (rising[1:] != rising[:-1]) | (row[1:] != row[:-1]) | (x[1:] > x[:-1] + 1)
        row, x, rising = row[starts], x[starts], rising[starts]
        pair = np.flatnonzero((row[1:] == row[:-1]) & (rising[1:] != rising[:-1]))
        yield change[:, row[pair], x[pair]].T, np.diff(x)[pair], np.full(len(pair), step**2.0)


def _pen(light: bool, change: Array, length: Array, weight: Array, likely: bool) -> Pen:
    colour = (change * (weight / (length + 2))[:, None]).sum(axis=0)
    contrary = colour * (-1 if light else 1) > 0.15 * np.abs(colour).max()
    tally = np.bincount(length, weight, minlength=1).cumsum()
    width = max(float(np.searchsorted(tally, 0.4 * tally[-1])), 1)
    return Pen(tuple((contrary != light).tolist()), width, likely)


def find_pens(planes: Array) -> list[Pen]:
    """The likeliest pen for a uint8 picture (channels, h, w), and then its opposite."""
    both_ways = [*_crossings(planes), *_crossings(planes.transpose(0, 2, 1))]
    change, length, weight = map(np.concatenate, zip(*both_ways, strict=True))
    light = change.max(axis=1) > -change.min(axis=1)
    votes = weight / (length + 2)  # strokes are narrower than the spaces between them
    for_light, for_dark = votes[light].sum(), 1.05 * votes[~light].sum()
    pens = [
        _pen(o, change[light == o], length[light == o], weight[light == o], likely)
        for o, likely in ((False, True), (True, bool(for_light > for_dark / 2)))
    ]
    return pens[::-1] if for_light > for_dark else pens
