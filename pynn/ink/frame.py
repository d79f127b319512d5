"""MNIST's frame: ink fitted into 20×20 pixels, with its centre of mass in the middle of 28×28."""

import numpy as np

from pynn.linalg import Array, matmul

SIZE = 28
FIT = 20


def _shares(old: int, new: int) -> Array:
    """(new, old): how much each old pixel counts towards each new one, along one axis."""
    step = old / new
    reach = max(step, 1.0) / 2  # when enlarging, this blends the two nearest pixels
    middles = (np.arange(new)[:, None] + 0.5) * step
    edges = np.arange(old)
    overlap = np.minimum(edges + 1, middles + reach) - np.maximum(edges, middles - reach)
    shares = np.maximum(overlap, 0)
    return (shares / shares.sum(axis=1, keepdims=True)).astype(np.float32)


def resize(patch: Array, height: int, width: int) -> Array:
    """A float32 picture at another size. Each new pixel is the mean of the area that it covers."""
    return matmul(matmul(_shares(patch.shape[0], height), patch), _shares(patch.shape[1], width).T)


def fit(ink: Array) -> Array:
    """A patch cropped to its ink, and scaled so that its longer side takes 20 of the 28 pixels."""
    frame = np.zeros((SIZE, SIZE), np.float32)
    rows, columns = np.flatnonzero(ink.any(axis=1)), np.flatnonzero(ink.any(axis=0))
    if not len(rows):
        return frame
    ink = ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].astype(np.float32)
    height, width = (max(round(side * FIT / max(ink.shape)), 1) for side in ink.shape)
    small = resize(ink, height, width)
    top, left = (SIZE - height) // 2, (SIZE - width) // 2
    frame[top : top + height, left : left + width] = small / small.max()
    return frame


def centre(frame: Array) -> Array:
    """The frame moved, by whole pixels as in MNIST, to put its centre of mass at (14, 14)."""
    mass = float(frame.sum())
    if mass <= 0:
        return frame
    places = np.arange(SIZE)
    top, left = (round(float((frame.sum(axis) * places).sum()) / mass) for axis in (1, 0))
    half = SIZE // 2
    wide = np.zeros((2 * SIZE, 2 * SIZE), np.float32)
    wide[half:-half, half:-half] = frame
    return wide[top : top + SIZE, left : left + SIZE].copy()


def to_frame(ink: Array) -> Array:
    """A patch of any size (0 is paper, more is ink) as a 28×28 float32 input in 0..1."""
    return centre(fit(ink))
