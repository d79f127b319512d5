"""Telling writing from what else is dark in a photo: specks, grain, shadows, the paper's edge."""

import numpy as np

from pynn.errors import PynnError
from pynn.ink.photo.light import FAINTEST, Page
from pynn.ink.photo.marks import Mark, typical
from pynn.ink.photo.regions import label
from pynn.linalg import Array

MAX_MARKS = 2_000
SHORTEST = 7  # pixels: no smaller digit can be read


class _Regions:
    """The connected regions of a mask, and some measures of each, one array to a measure."""

    def __init__(self, page: Page, mask: Array) -> None:
        ys, xs, region = label(mask)
        order = np.argsort(region, kind="stable")
        self.ys, self.xs = ys, xs = ys[order], xs[order]
        self.area = np.bincount(region)
        self.starts = np.cumsum(self.area) - self.area
        self.size = np.maximum(self.spread(ys), self.spread(xs)) + 1

        darkness = page.darkness[ys, xs]
        self.peak = np.maximum.reduceat(darkness, self.starts).astype(np.float32)
        self.grain = self.mean(page.grain[ys, xs])
        self.paper = self.mean(page.paper[ys, xs])

        framed = np.pad(mask, 1)
        sides = [~framed[ys + 1 + dy, xs + 1 + dx] for dy, dx in ((0, 1), (0, -1), (1, 0), (-1, 0))]
        self.outline = self.area * sum(self.mean(side) for side in sides)
        self.thickness = 2.5 * self.area / self.outline
        height, width = mask.shape
        on_border = (ys == 0) | (xs == 0) | (ys == height - 1) | (xs == width - 1)
        self.contact = self.area * self.mean(on_border)

    def mean(self, values: Array) -> Array:
        return np.add.reduceat(values, self.starts, dtype=np.float32) / self.area

    def spread(self, values: Array) -> Array:
        return np.maximum.reduceat(values, self.starts) - np.minimum.reduceat(values, self.starts)


def find_marks(page: Page, ink: Array) -> list[Mark]:
    """The connected regions of `ink` that may be writing."""
    mask = ink > 0
    if not mask.any():
        return []
    found = _Regions(page, mask)
    shortest, longest = sorted(mask.shape)
    clear = found.peak >= np.maximum(1.7 * FAINTEST, 8 * found.grain)
    sliver = (found.contact > 0.3 * found.outline) & (longest < 2.5 * shortest)
    sliver |= (found.contact > 0.3 * found.outline) & (found.thickness < shortest / 6)
    possible = clear & ~sliver
    stroke = found.size >= 2.8 * found.thickness
    writing = possible & (found.size >= max(SHORTEST, longest / 120))
    writing &= stroke | (found.size > longest / 12)
    if not writing.any():
        return []

    doubtful = found.contact > 0
    if (inner := writing & ~doubtful).any() and found.size[inner].max() > longest / 25:
        writing = inner
    weights = (found.size * found.peak**2)[writing]
    peak, size, paper = (
        typical(v[writing], weights) for v in (found.peak, found.size, found.paper)
    )
    doubtful |= np.abs(found.paper - paper) > 0.3 * paper
    kept = possible & (found.peak >= 0.38 * peak) & (found.size >= min(0.1 * size, longest / 50))
    kept &= (found.size >= 3) & (stroke | (found.size >= 0.1 * size))
    if kept.sum() > MAX_MARKS:
        raise PynnError(
            f"The image has {kept.sum():,} separate marks, and the limit is {MAX_MARKS:,}. "
            "Crop it to the number."
        )
    marks = []
    for index in np.flatnonzero(kept):
        span = slice(found.starts[index], found.starts[index] + found.area[index])
        ys, xs = found.ys[span], found.xs[span]
        x, y = xs.astype(np.float32) + 0.5, ys.astype(np.float32) + 0.5
        marks.append(Mark(x, y, ink[ys, xs] / np.float32(255), bool(doubtful[index])))
    return marks
