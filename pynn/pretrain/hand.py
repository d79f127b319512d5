"""What a hand, a stylus or a mouse does to a shape."""

import numpy as np

from pynn.initial import Rng
from pynn.ink.raster import along
from pynn.linalg import Array
from pynn.pretrain.digits import STYLES
from pynn.pretrain.sketch import sketch


def turned(strokes: list[Array], angle: float) -> list[Array]:
    cos, sin = np.cos(angle), np.sin(angle)
    return [stroke @ np.array([[cos, sin], [-sin, cos]]) for stroke in strokes]


def _warped(strokes: list[Array], rng: Rng) -> list[Array]:
    """Slow waves across the shape, which make one loop large and another small."""
    waves, phases = rng.normal(0, 0.032, (2, 3)), rng.uniform(0, 2 * np.pi, 3)
    pulls = rng.normal(0, rng.uniform(1, 6), (3, 2))
    return [stroke + np.sin(stroke @ waves + phases) @ pulls for stroke in strokes]


def _hooked(stroke: Array, rng: Rng) -> Array:
    """The flick that a pen makes as it lands or leaves."""
    flick = rng.normal(0, 6, (1, 2))
    ends = [stroke[:1] + flick, stroke] if rng.random() < 0.5 else [stroke, stroke[-1:] + flick]
    return np.concatenate(ends)


def _smoothed(points: Array, reach: int) -> Array:
    held = np.concatenate([points[[0] * (reach + 1)], points, points[[-1] * reach]]).cumsum(axis=0)
    return (held[2 * reach + 1 :] - held[: -2 * reach - 1]) / (2 * reach + 1)


def _wobbled(stroke: Array, rng: Rng) -> Array:
    """The tremor of a mouse or a finger."""
    points = along(stroke, rng.uniform(4, 12))
    return points + _smoothed(rng.uniform(1, 3.5) * rng.standard_normal((len(points), 2)), 1)


def handwritten(notation: str, rng: Rng, sloppiness: float = 1.0) -> list[Array]:
    """A shape of this family as someone might draw it, about 100 units tall."""
    strokes = sketch(notation, rng, rng.uniform(1.5, 4.5) * sloppiness, angular=rng.random() < 0.06)
    strokes = _warped([s + rng.normal(0, 2 * sloppiness, 2) for s in strokes], rng)
    strokes = [_hooked(s, rng) if rng.random() < 0.2 else s for s in strokes]
    manner = rng.random()
    if manner < 0.2:
        strokes = [_wobbled(stroke, rng) for stroke in strokes]
    elif manner < 0.4:  # in a hurry, corners are rounded off
        strokes = [_smoothed(along(stroke, 4), int(rng.integers(1, 4))) for stroke in strokes]
    elif manner < 0.45:  # a pointer that reports few points
        strokes = [along(stroke, rng.uniform(12, 24)) for stroke in strokes]
    return strokes


def write_digit(digit: int, rng: Rng) -> list[Array]:
    """The strokes of a digit in some style, width and slant."""
    style = STYLES[digit][rng.integers(len(STYLES[digit]))]
    strokes = handwritten(style, rng, 1.4 if rng.random() < 0.2 else 1.0)
    if rng.random() < 0.04:  # gone over a second time
        strokes += _warped([strokes[rng.integers(len(strokes))]], rng)
    width, slant = np.exp(rng.normal(0.03, 0.25)), rng.normal(0.08, 0.17)
    leaning = [stroke @ np.array([[width, 0], [-slant, 1]]) for stroke in strokes]
    return turned(leaning, rng.normal(0, 0.07))
