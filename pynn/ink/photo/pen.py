"""A first look at a picture: is the writing darker or lighter than its ground, and how wide?

A row of pixels that crosses a dark stroke falls, and soon rises again. One that crosses a light
stroke rises, and soon falls. The edge of a shadow or of the paper does only one of the two.
"""

from dataclasses import dataclass

import numpy as np

from pynn.linalg import Array

STEPS = (10, 20, 40, 80, 160)  # how sharp a change counts as an edge; each is tried
ROWS = 120  # about this many rows are looked at, and as many columns


@dataclass(frozen=True)
class Pen:
    light: bool
    width: float  # pixels


def _slopes(planes: Array) -> Array:
    """The change along some rows, in whichever colour changes the most: (rows, width)."""
    span = 1 + max(planes.shape[1:]) // 400
    rows = planes[:, :: max(1, planes.shape[1] // ROWS)].astype(np.int16)
    change = rows[..., span:] - rows[..., :-span]
    up, down = change.max(axis=0), change.min(axis=0)
    return np.where(up > -down, up, down)


def _crossings(slopes: Array) -> tuple[Array, Array, Array]:
    """Every stretch between two opposite edges: whether it is light, its length and its weight."""
    found = []
    steepness = np.abs(slopes)
    noise = np.median(steepness[:, ::4]) if slopes.size else 0
    for step in STEPS:
        row, x = np.nonzero(steepness >= max(step, 6 * noise))
        rising = slopes[row, x] > 0
        starts = np.ones(len(x), bool)  # an edge is several pixels long; keep where each begins
        starts[1:] = (rising[1:] != rising[:-1]) | (row[1:] != row[:-1]) | (x[1:] > x[:-1] + 1)
        row, x, rising = row[starts], x[starts], rising[starts]
        pair = (row[1:] == row[:-1]) & (rising[1:] != rising[:-1])
        found.append((rising[:-1][pair], np.diff(x)[pair], np.full(pair.sum(), float(step**2))))
    light, length, weight = map(np.concatenate, zip(*found, strict=True))
    return light, length, weight


def find_pen(planes: Array) -> Pen:
    """The pen that wrote on this uint8 picture (channels, height, width)."""
    both_ways = [_crossings(_slopes(view)) for view in (planes, planes.transpose(0, 2, 1))]
    light, length, weight = map(np.concatenate, zip(*both_ways, strict=True))
    if not len(length):
        return Pen(light=False, width=1.0)
    votes = weight / (length + 2)  # strokes are narrower than the spaces between them
    is_light = bool(votes[light].sum() > votes[~light].sum())
    ours = light == is_light
    tally = np.bincount(length[ours], weight[ours]).cumsum()
    return Pen(is_light, float(np.searchsorted(tally, 0.4 * tally[-1])))
