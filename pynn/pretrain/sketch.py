"""A small notation for pen movements, and the curves that it describes.

    20,0 50,30     the pen passes smoothly through these (x, y) points; y runs down, 0 to 100
    50,30!         a corner
    10:40,0        a number drawn from a range, afresh each time
    ;              the pen lifts
    (a|b|)         one of these alternatives, which may be empty or nested

So one line of text stands for a whole family of shapes.
"""

import re

import numpy as np

from pynn.initial import Rng
from pynn.linalg import Array

_INNERMOST = re.compile(r"\(([^()]*)\)")
_T = np.linspace(0, 1, 7)[1:, None]
_HERMITE = np.hstack(
    [(1 + 2 * _T) * (1 - _T) ** 2, _T * (1 - _T) ** 2, _T**2 * (3 - 2 * _T), _T**2 * (_T - 1)]
)


def _unit(vectors: Array) -> Array:
    return vectors / (np.hypot(vectors[:, :1], vectors[:, 1:]) + 1e-9)


def curve(points: Array, corners: Array) -> Array:
    """A smooth line through the points, except at those where `corners` is true."""
    if len(points) < 3:
        return points
    chords = points[1:] - points[:-1]
    straight, lengths = _unit(chords), np.hypot(chords[:, :1], chords[:, 1:])
    heading = np.concatenate([straight[:1], _unit(points[2:] - points[:-2]), straight[-1:]])
    free = corners[:, None].copy()
    free[[0, -1]] = True
    leave = np.where(free[:-1], straight, heading[:-1])
    arrive = np.where(free[1:], 1.5 * straight - 0.5 * leave, heading[1:])
    leave = np.where(free[:-1], 1.5 * straight - 0.5 * arrive, leave)
    pieces = _HERMITE @ np.stack([points[:-1], leave * lengths, points[1:], arrive * lengths], 1)
    return np.concatenate([points[:1], pieces.reshape(-1, 2)])


def _number(text: str, rng: Rng) -> float:
    low, _, high = text.partition(":")
    return float(low) + rng.random() * (float(high) - float(low)) if high else float(low)


def sketch(notation: str, rng: Rng, jitter: float = 0.0, angular: bool = False) -> list[Array]:
    """One member of the family. Each point misses by about `jitter`; `angular` has no curves."""

    def pick(match: re.Match[str]) -> str:
        options = match[1].split("|")
        return f" {options[int(rng.random() * len(options))]} "

    while "(" in notation:
        notation = _INNERMOST.sub(pick, notation)
    strokes = []
    for words in filter(None, map(str.split, notation.split(";"))):
        points = np.array([[_number(n, rng) for n in w.rstrip("!").split(",")] for w in words])
        points += rng.normal(0, jitter, points.shape)
        corners = np.array([word.endswith("!") for word in words])
        strokes.append(points if angular else curve(points, corners))
    return strokes
