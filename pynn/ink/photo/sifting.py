"""Telling writing from what else is dark in a photo: specks, grain, shadows, the paper's edge."""

import numpy as np

from pynn.errors import PynnError
from pynn.ink.photo.filters import highest
from pynn.ink.photo.light import Page
from pynn.ink.photo.marks import Doubt, Mark, typical
from pynn.ink.photo.regions import Regions
from pynn.linalg import Array

MAX_MARKS = 2_000
SHORTEST = 7  # pixels: no smaller digit can be read


class _Measured(Regions):
    """The regions of ink, with some measures: each is an array with one value to a region."""

    def __init__(self, page: Page, ink: Array) -> None:
        super().__init__(ink > 0)
        self.page, (height, width) = page, ink.shape
        ys, xs = self.ys, self.xs
        self.size = np.maximum(self.spread(ys), self.spread(xs))
        self.peak = self.most(page.darkness[ys, xs]).astype(np.float32)
        self.clear = self.peak >= 1.8 * self.mean(page.floor[ys, xs])
        self.roughest = highest(page.floor[::8, ::8], page.reach // 3 + 1)

        blank, at = np.pad(ink == 0, 1, constant_values=True).ravel(), (ys + 1) * (width + 2) + xs
        sides = sum(blank[at + 1 + step].view(np.uint8) for step in (1, -1, width + 2, -width - 2))
        outline = self.area * self.mean(np.asarray(sides))
        self.thickness = 2.5 * self.area / outline
        self.slender = self.size >= 2.8 * self.thickness
        on_border = (ys == 0) | (xs == 0) | (ys == height - 1) | (xs == width - 1)
        self.contact = self.area * self.mean(on_border) / outline

    def pixels(self, index: int, most: int | None = None) -> tuple[Array, Array]:
        """The rows and columns of one region, or of at `most` so many of its pixels."""
        start, area = self.starts[index], self.area[index]
        span = slice(start, start + area, area // most + 1 if most else 1)
        return self.ys[span], self.xs[span]

    def surroundings(self, index: int) -> tuple[float, bool]:
        """How bright the paper is round a region, and whether it lies on an edge or a texture."""
        ys, xs = self.pixels(index, 60)
        reach, (height, width) = int(self.thickness[index]) + 3, self.page.darkness.shape
        rows = (ys + reach * np.array([[-1], [1], [0], [0]])).clip(0, height - 1)
        columns = (xs + reach * np.array([[0], [0], [-1], [1]])).clip(0, width - 1)
        paper = self.page.paper[:, rows, columns]
        step = np.ptp(paper, axis=1).max(axis=0) * 255.0 / paper.max(axis=(0, 1)).clip(60)
        along_edge = (step > max(0.4 * self.peak[index], 16)).mean() > 0.6
        in_texture = self.roughest[ys[0] // 8, xs[0] // 8] > 0.55 * self.peak[index]
        return float(paper.mean()), bool(along_edge or in_texture)


def _candidates(found: _Measured) -> tuple[Array, Array]:
    """Which regions could be ink, and which of those are large enough to be digits."""
    shortest, longest = sorted(found.page.darkness.shape)
    # What clings to the border is the desk, unless the picture is a strip cropped to its ink.
    possible = found.clear & ((found.contact < 0.3) | (longest > 2.5 * shortest))
    large = possible & (found.size >= max(SHORTEST, longest / 120))
    return possible, large & (found.slender | (found.size > longest / 12))


def find_marks(page: Page, ink: Array) -> list[Mark]:
    """The connected regions of `ink` that may be writing."""
    found, longest = _Measured(page, ink), max(ink.shape)
    possible, large = _candidates(found)
    if (possible & ~large).sum() > 2 * large.sum() + 2 and large.sum() < MAX_MARKS:
        # So many crumbs mean pencil or chalk on a rough ground. Let them run together.
        smudged = highest(ink * (page.darkness // 3 >= page.floor // 2), 1 + longest // 1000)
        joined = _Measured(page, smudged)
        if joined.clear.sum() < 0.5 * found.clear.sum():
            ink, found = smudged, joined
            possible, large = _candidates(found)
    if not large.any():
        return []

    # The boldest marks that are clear of the border and of edges show what the writing is like.
    trust = np.select([found.contact > 0.15, found.contact > 0], [0.02, 0.15], 1)
    weights = found.size * found.peak**2 * large * trust
    boldest = np.argsort(-weights)[: min(large.sum(), 100)]
    papers, on_edge = np.array([found.surroundings(index) for index in boldest]).T
    weights = weights[boldest] * np.where(on_edge, 0.02, 1)
    peak, size, pen = (
        typical(v[boldest], weights) for v in (found.peak, found.size, found.thickness)
    )
    ground = typical(papers, weights)

    kept = possible & (found.peak >= 0.38 * peak) & (found.size >= 3)
    kept &= (found.contact < 0.1) | ((found.peak > 0.65 * peak) & (found.thickness < 2 * pen))
    kept &= found.size >= np.where(found.slender, min(0.12 * size, longest / 50), 0.22 * size)
    if kept.sum() > MAX_MARKS:
        raise PynnError(
            f"The image has {kept.sum():,} separate marks, and the limit is {MAX_MARKS:,}. "
            "Crop it to the number."
        )
    marks = []
    for index in np.flatnonzero(kept).tolist():
        paper, along_edge = found.surroundings(index)
        strange = not 0.6 < (paper + 1) / (ground + 1) < 1.7 or found.thickness[index] > 3 * pen
        doubt = Doubt.STRONG if along_edge or strange else Doubt(int(found.contact[index] > 0))
        ys, xs = found.pixels(index)
        x, y = xs.astype(np.float32) + 0.5, ys.astype(np.float32) + 0.5
        marks.append(Mark(x, y, ink[ys, xs] / np.float32(255), doubt))
    return marks
