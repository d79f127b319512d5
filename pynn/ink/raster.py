"""Lines to pixels. A stroke is an array of (x, y) points, y down, with straight lines between."""

import math
from collections.abc import Sequence

import numpy as np

from pynn.ink.frame import FIT, SIZE
from pynn.ink.reading import Box
from pynn.linalg import Array, elementwise

PEN = 2.3
"""The even pen's width in pixels, which is about the average in MNIST."""
MAX_DABS = 20_000
"""Spacing grows to keep a stroke to this many dabs. It takes a pad scribbled black to get there."""


def bounds(strokes: Sequence[Array]) -> Box:
    # x and y each in one piece: NumPy reduces along a row much faster than down a column.
    xy = np.concatenate(strokes, dtype=np.float64).T.copy()
    return Box(*np.minimum.reduce(xy, 1).tolist(), *np.maximum.reduce(xy, 1).tolist())


def extent(box: Box) -> float:
    """The longer side."""
    return max(box.right - box.left, box.bottom - box.top)


def along(stroke: Array, spacing: float) -> Array:
    """Points at even steps along a stroke, both ends included, no further apart than `spacing`."""
    x, y = stroke[:, 0], stroke[:, 1]
    travelled = np.zeros(len(stroke))
    np.cumsum(np.hypot(x[1:] - x[:-1], y[1:] - y[:-1]), out=travelled[1:])
    steps = min(math.ceil(travelled[-1] / spacing), MAX_DABS)
    at = np.arange(steps + 1) * (travelled[-1] / max(steps, 1))
    points = np.empty((steps + 1, 2))
    points[:, 0], points[:, 1] = np.interp(at, travelled, x), np.interp(at, travelled, y)
    return points


def placed(strokes: Sequence[Array], box: Box, span: float) -> tuple[list[Array], float]:
    """The strokes in pixels, with `box` in the middle of the frame and `span` long; the scale."""
    scale = span / extent(box) if extent(box) else 1.0
    middle = np.array([box.left + box.right, box.top + box.bottom]) / 2
    return [(stroke - middle) * scale + SIZE / 2 for stroke in strokes], scale


def fitted(strokes: Sequence[Array], pen: float = PEN) -> tuple[list[Array], float]:
    """The strokes placed so that their ink, the pen's width included, fits 20×20; the scale."""
    return placed(strokes, bounds(strokes), FIT - pen)


@elementwise
def _coverage(squared_distance: Array, radius: float) -> Array:
    """Full ink under the pen, fading out over one pixel at its edge."""
    return np.minimum(np.maximum(radius + 0.5 - np.sqrt(squared_distance), 0), 1)


def rasterise(strokes: Sequence[Array], pen: float = PEN) -> Array:
    """A 28×28 picture of strokes given in pixels.

    The pen is dabbed along each stroke, and every pixel keeps its distance to the nearest dab. The
    work follows the length of the line, however many points the pointer reported.
    """
    radius = pen / 2
    dabs = np.concatenate([along(stroke, max(0.35, radius / 3)) for stroke in strokes])
    if len(dabs) > 1000:  # dense scribbling: one dab to each third of a pixel is plenty
        cells = (np.clip(dabs, -SIZE, 2 * SIZE) * 3 + 3 * SIZE).astype(np.intp)
        dabs = dabs[np.unique(cells[:, 0] * 10 * SIZE + cells[:, 1], return_index=True)[1]]
    x, y = np.clip(dabs.T - 0.5, -SIZE, 2 * SIZE).astype(np.float32)  # pixel i is centred at i + ½
    reach = math.ceil(radius + 0.5)
    offsets = np.arange(1 - reach, reach + 1, dtype=np.float32)[:, None]
    columns, rows = (np.minimum(np.maximum(np.floor(v) + offsets, 0), SIZE - 1) for v in (x, y))
    squared = ((rows - y) ** 2)[:, None] + (columns - x) ** 2
    pixels = (rows * SIZE).astype(np.intp)[:, None] + columns.astype(np.intp)
    nearest = np.full(SIZE * SIZE, SIZE**2, np.float32)
    np.minimum.at(nearest, pixels.ravel(), squared.ravel())
    return _coverage(nearest, radius).reshape(SIZE, SIZE)
