"""Numbering the connected regions of a mask, with no Python loop over pixels or regions."""

import numpy as np

from pynn.linalg import Array


def _expand(starts: Array, stops: Array) -> tuple[Array, Array]:
    """Every pair (i, j) with starts[i] <= j < stops[i]."""
    counts = np.maximum(stops - starts, 0).astype(np.intp)
    i = np.repeat(np.arange(len(starts)), counts)
    return i, np.arange(len(i)) + (starts - (np.cumsum(counts) - counts))[i]


def connect(count: int, a: Array, b: Array) -> Array:
    """Number the groups that `count` things form, 0 upwards, when each a[i] is tied to b[i]."""
    leader = np.arange(count)
    while len(a):
        np.minimum.at(leader, np.maximum(a, b), np.minimum(a, b))
        while not np.array_equal(above := leader[leader], leader):
            leader = above
        a, b = leader[a], leader[b]
        a, b = a[a != b], b[a != b]
    return (np.cumsum(leader == np.arange(count)) - 1)[leader]


class Regions:
    """The true pixels of a mask, region by region. Pixels that meet at a corner are connected.

    It works on runs, the unbroken stretches of a row: each is tied to those it touches below.
    """

    def __init__(self, mask: Array) -> None:
        stride = mask.shape[1] + 1
        flat = np.pad(mask, [(0, 1), (1, 0)]).ravel()
        changes = np.flatnonzero(flat[1:] != flat[:-1])
        starts, stops = changes[::2], changes[1::2]
        first_below = np.searchsorted(stops, starts + stride, side="left")
        last_below = np.searchsorted(starts, stops + stride, side="right")
        region = connect(len(starts), *_expand(first_below, last_below))
        order = np.argsort(region, kind="stable")
        run, place = _expand(starts[order], stops[order])
        self.ys, self.xs = np.divmod(place, stride)
        self.region = region[order][run]
        self.area = np.bincount(self.region)
        self.starts = np.cumsum(self.area) - self.area

    # Each of these turns one value for each pixel into one for each region.

    def mean(self, values: Array) -> Array:
        return np.add.reduceat(values, self.starts, dtype=np.float32) / self.area

    def most(self, values: Array) -> Array:
        return np.maximum.reduceat(values, self.starts)

    def spread(self, values: Array) -> Array:
        return self.most(values) + self.most(-values) + 1
