"""A mark in MNIST's frame, with its strokes made as wide as the ones that networks learn from."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from pynn.ink.frame import FIT, centre, fit
from pynn.ink.photo.marks import Mark
from pynn.ink.reading import NOT_A_DIGIT, Digit, judge
from pynn.linalg import Array
from pynn.network import Network

SURE = 0.85  # a confidence above this is seldom an accident
BATCH = 32
CANVAS = 54  # a mark is redrawn about this large before its pen is changed
USUAL_LENGTH = 2.9  # of a digit's line, in units of its size; nine in ten are no longer
THINNEST, THICKEST = 2.2, 3.4  # in pixels of the frame; strokes in between are left as they are


def _canvas(mark: Mark) -> Array:
    """The mark as a picture, with a blank border. A pixel is shared by the four it lands on."""
    scale = min(1.0, CANVAS / mark.size)
    x = (mark.x - (mark.box.left + 0.5)) * scale + 1
    y = (mark.y - (mark.box.top + 0.5)) * scale + 1
    column, row = x.astype(np.intp), y.astype(np.intp)
    height, width = int(row.max()) + 3, int(column.max()) + 3
    right, at = x - column, row * width + column
    lower = mark.ink * (y - row)
    upper = mark.ink - lower
    canvas = np.bincount(
        np.concatenate([at, at + 1, at + width, at + width + 1]),
        np.concatenate([upper * (1 - right), upper * right, lower * (1 - right), lower * right]),
        height * width,
    ).reshape(height, width)
    full = 0.85 * float(np.median(canvas[canvas > 0.5 * canvas.max()]))
    canvas = np.minimum(canvas / full, 1).astype(np.float32)
    zoom = max(1, round(CANVAS / mark.size))
    return canvas.repeat(zoom, axis=0).repeat(zoom, axis=1)


def _stroke_width(canvas: Array) -> float:
    """A stroke's area is its width times its length, and its outline is twice its length."""
    outline = (np.abs(np.diff(canvas, axis=0)).sum() + np.abs(np.diff(canvas, axis=1)).sum()) / 1.25
    return float(2 * canvas.sum() / outline)


def _grow(canvas: Array, pixels: float) -> Array:
    """Move every edge outwards by this many pixels, or inwards if it is negative."""
    pick = np.maximum if pixels > 0 else np.minimum
    steps = math.ceil(abs(pixels))
    canvas = np.pad(canvas, 2 * steps)
    for step in range(steps):
        across = pick(pick(canvas[:, :-2], canvas[:, 2:]), canvas[:, 1:-1])
        tall = across if step % 2 else canvas[:, 1:-1]  # crosses and squares in turn: a round pen
        moved = pick(pick(tall[:-2], tall[2:]), across[1:-1])
        canvas = canvas[1:-1, 1:-1]
        canvas = canvas + (moved - canvas) * min(abs(pixels) - step, 1)
    return canvas


def _with_even_pen(canvas: Array) -> Array:
    width = _stroke_width(canvas)
    between_ends = max(canvas.shape) - 2 - width
    thinnest, thickest = (between_ends * pen / (FIT - pen) for pen in (THINNEST, THICKEST))
    wanted = max(min(max(width, thinnest), thickest), 0.65 * width)  # a blob stays a blob
    return _grow(canvas, (wanted - width) / 2)


def _framed(canvas: Array, skip: Collection[str]) -> Array:
    if "pen" not in skip:
        canvas = _with_even_pen(canvas)
    frame = fit(canvas * (canvas > 0.15 * canvas.max()))
    return frame if "centre" in skip else centre(frame)


def frame_mark(mark: Mark, skip: Collection[str] = ()) -> Array:
    """The 28×28 float32 input for this mark. The stages "pen" and "centre" can be skipped."""
    return _framed(_canvas(mark), skip)


def _line_length(canvas: Array) -> float:
    width = _stroke_width(canvas)
    return float(canvas.sum()) / width / max(max(canvas.shape) - 2 - width, 1)


def line_length(mark: Mark) -> float:
    """How far a pen went to make it, in units of its size. A dash or a solid patch has about 1."""
    return _line_length(_canvas(mark))


def _strictness(mark: Mark, canvas: Array) -> float:
    """Leniency is for ink as coarse as MNIST's. At three times that size it is all gone.

    Such clear ink also shows how long its line is, and a doodle's is longer than a digit's.
    """
    clarity = min(max(mark.size / FIT - 1, 0) / 2, 1)
    return clarity * (min(6 * max(_line_length(canvas) - USUAL_LENGTH, 0), 5) - NOT_A_DIGIT)


def judge_marks(
    marks: Sequence[Mark],
    net: Network | None = None,
    skip: Collection[str] = (),
    doubt: float = 0.0,
) -> list[Digit]:
    """What a network makes of each mark. A few at a time keeps the memory small.

    `doubt` is the least that `judge` is given for each.
    """
    batches = (marks[start : start + BATCH] for start in range(0, len(marks), BATCH))
    digits = []
    for batch in batches:
        canvases = [_canvas(mark) for mark in batch]
        doubts = [max(doubt, strictness) for strictness in map(_strictness, batch, canvases)]
        digits += judge([_framed(canvas, skip) for canvas in canvases], net=net, doubt=doubts)
    return digits
