"""Telling writing from what else is dark in a photo: specks, grain, shadows, the paper's edge."""

from typing import NamedTuple

import numpy as np

from pynn.errors import PynnError
from pynn.ink.photo.filters import highest
from pynn.ink.photo.framing import SURE, judge_marks
from pynn.ink.photo.light import CLOSE_CROP, FAINT, Page
from pynn.ink.photo.marks import Doubt, Mark, centrality, typical
from pynn.ink.photo.regions import Regions
from pynn.linalg import Array

MAX_MARKS = 2_000
SHORTEST = 7  # pixels: no smaller digit can be read


class _Measured(Regions):
    """The regions of ink, with some measures: each is an array with one value to a region."""

    def __init__(self, page: Page, ink: Array) -> None:
        super().__init__(ink > 0)
        self.page, self.ink, (height, width) = page, ink, ink.shape
        ys, xs = self.ys, self.xs
        self.height = self.spread(ys)
        self.size = np.maximum(self.height, self.spread(xs))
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
        inset = np.minimum(np.minimum(ys, height - 1 - ys), np.minimum(xs, width - 1 - xs))
        spans = (self.height > 0.9 * height) | (self.spread(xs) > 0.9 * width)
        self.rims = spans & (self.most(inset) < 0.09 * min(height, width))

    def pixels(self, index: int, most: int | None = None) -> tuple[Array, Array]:
        """The rows and columns of one region, or of at `most` so many of its pixels."""
        start, area = self.starts[index], self.area[index]
        span = slice(start, start + area, area // most + 1 if most else 1)
        return self.ys[span], self.xs[span]

    def mark(self, index: int, doubt: Doubt = Doubt.NONE) -> Mark:
        ys, xs = self.pixels(index)
        x, y = xs.astype(np.float32) + 0.5, ys.astype(np.float32) + 0.5
        return Mark(x, y, self.ink[ys, xs] / np.float32(255), doubt)

    def surroundings(self, index: int) -> tuple[float, bool]:
        """How bright the paper is round a region, and whether it lies on an edge or a texture."""
        ys, xs = self.pixels(index, 60)
        reach, (height, width) = int(self.thickness[index]) + 3, self.ink.shape
        rows = (ys + reach * np.array([[-1], [1], [0], [0]])).clip(0, height - 1)
        columns = (xs + reach * np.array([[0], [0], [-1], [1]])).clip(0, width - 1)
        paper = self.page.paper[:, rows, columns]
        step = np.ptp(paper, axis=1).max(axis=0) * 255.0 / paper.max(axis=(0, 1)).clip(60)
        along_edge = (step > max(0.4 * self.peak[index], 16)).mean() > 0.6
        in_texture = self.roughest[ys[0] // 8, xs[0] // 8] > 0.55 * self.peak[index]
        return float(paper.mean()), bool(along_edge or in_texture)


def _is_static(page: Page, ink: Array) -> bool:
    """Whether the picture is full of dark pixels that have nothing to do with their neighbours."""
    if np.count_nonzero(ink) < 0.15 * ink.size:
        return False
    values = page.darkness.astype(np.int16)
    steps = min(np.abs(np.diff(values, axis=axis)).mean() for axis in (0, 1))
    return bool(steps > 1.05 * np.abs(values - int(values.mean())).mean())


def _candidates(found: _Measured) -> tuple[Array, Array]:
    """Which regions could be ink, and which of those are large enough to be digits."""
    shortest, longest = sorted(found.ink.shape)
    # What clings to the border is the desk, unless the picture is a strip cropped to its ink.
    possible = found.clear & ((found.contact < 0.3) | (longest > 2.5 * shortest))
    possible &= found.slender | (found.thickness < 0.2 * shortest) | (shortest < 60)  # a sheet
    large = possible & (found.size >= max(SHORTEST, longest / 120))
    large &= found.slender | (found.size > longest / 12)
    others = large & ~found.rims
    if others.any() and found.height[others].max() < 0.9 * found.ink.shape[0]:
        return possible & ~found.rims, others  # they are the sides of a form's box, not a 1
    return possible, large


def _regions(page: Page, ink: Array) -> _Measured:
    """The regions of ink. Pencil or chalk leaves crumbs, which are made to run together."""
    found = _Measured(page, ink)
    possible, large = _candidates(found)
    if (possible & ~large).sum() > 2 * large.sum() + 2 and large.sum() < MAX_MARKS:
        reach = 1 + max(ink.shape) // 1000
        smudged = highest(ink * (page.darkness // 3 >= page.floor // 2), reach)
        if np.count_nonzero(smudged) < min(0.25 * ink.size, (3 + 2 * reach) * len(found.ys)):
            joined = _Measured(page, smudged)
            if joined.clear.sum() < 0.5 * found.clear.sum():  # dust would stay apart
                return joined
    return found


class _Writing(NamedTuple):
    """What the writing is like."""

    peak: float
    size: float
    pen: float
    ground: float
    legible: bool


def _likeness(found: _Measured, index: int) -> float:
    """How much more a region counts for being a digit. Scratches are like 1, and cups like 0."""
    if found.size[index] < max(20, 4 * found.thickness[index], max(found.ink.shape) / 60):
        return 1
    (digit,) = judge_marks([found.mark(index)])
    return {"0": 4, "1": 1}.get(digit.text, 60) if digit.confidence > SURE else 1


def _typical_writing(found: _Measured, large: Array) -> _Writing:
    """Judge by the boldest marks, but most by those that are central, clear of the border and of
    edges, and read as digits: a pen that lies on the page is bolder than what it wrote."""
    trust = np.select([found.contact > 0.15, found.contact > 0], [0.02, 0.15], 1)
    middles = found.mean(found.xs), found.mean(found.ys)
    weights = found.size * found.peak**2 * large * trust * centrality(*middles, found.ink.shape)
    boldest = np.argsort(-weights)[: min(large.sum(), 32)]
    grounds, on_edge = np.array([found.surroundings(index) for index in boldest]).T
    weights = weights[boldest] * np.where(on_edge, 0.02, 1)
    likeness = [_likeness(found, index) for index in boldest] if len(boldest) > 1 else [1]
    weights *= likeness
    measures = found.peak[boldest], found.size[boldest], found.thickness[boldest], grounds
    peak, size, pen, ground = (typical(values, weights) for values in measures)
    return _Writing(peak, size, pen, ground, legible=max(likeness) > 1)


def _doubt(found: _Measured, index: int, writing: _Writing) -> Doubt:
    shortest, longest = sorted(found.ink.shape)
    size, thickness = found.size[index], found.thickness[index]
    ground, on_edge = found.surroundings(index)
    faint = found.peak[index] < FAINT
    smudge = faint and size < 8 * thickness
    if on_edge or smudge or thickness > 3 * writing.pen or size < max(10, longest / 90):
        return Doubt.STRONG
    looming = writing.legible and found.height[index] > 2.8 * writing.size
    if looming and _likeness(found, index) < 10:
        return Doubt.STRONG
    if found.contact[index]:
        extent = size if longest < CLOSE_CROP else found.height[index]
        stub = extent < 0.3 * shortest or (size < 3.5 * thickness and size < 0.9 * longest)
        return Doubt.STRONG if stub else Doubt.CUT_OFF
    return (
        Doubt.MILD if faint or not 0.6 < (ground + 1) / (writing.ground + 1) < 1.7 else Doubt.NONE
    )


def find_marks(page: Page, ink: Array) -> list[Mark]:
    """The connected regions of `ink` that may be writing."""
    if min(ink.shape) < 3 or _is_static(page, ink):
        return []
    found = _regions(page, ink)
    kept, large = _candidates(found)
    if not large.any():
        return []
    writing = _typical_writing(found, large)
    least_stroke = max(min(0.12 * writing.size, max(*ink.shape, 500) / 50), 3)
    kept &= found.size >= np.where(found.slender, least_stroke, 0.22 * writing.size)
    bold = found.peak >= np.where(found.contact > 0, 0.6, 0.38) * writing.peak
    pale = kept & ~bold & (found.contact == 0) & (found.height > 0.4 * writing.size)
    second_pen = sum(_likeness(found, i) > 1 for i in np.flatnonzero(pale)[:8].tolist()) > 1
    kept &= bold | (pale & second_pen)
    kept &= (found.contact < 0.1) | (found.thickness < 2 * writing.pen)
    if kept.sum() > MAX_MARKS:
        kept &= found.size >= 2 * SHORTEST
    if kept.sum() > MAX_MARKS:
        raise PynnError(
            f"The image has {kept.sum():,} separate marks, and the limit is {MAX_MARKS:,}. "
            "Crop it to the number."
        )
    return [found.mark(i, _doubt(found, i, writing)) for i in np.flatnonzero(kept).tolist()]
