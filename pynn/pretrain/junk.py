"""Ink that is no digit: scribbles, shapes, letters, and digits that do not belong in one frame."""

from collections.abc import Callable

import numpy as np

from pynn.initial import Rng
from pynn.ink.raster import bounds
from pynn.linalg import Array
from pynn.pretrain.hand import handwritten, turned, write_digit
from pynn.pretrain.shapes import ANY_WAY_UP, PARTS, UPRIGHT
from pynn.pretrain.sketch import curve


def _anyhow(strokes: list[Array], rng: Rng) -> list[Array]:
    stretch = np.array([rng.choice([-1, 1]) * np.exp(rng.normal(0, 0.2)), 1])
    angle = rng.uniform(0, 2 * np.pi) if rng.random() < 0.5 else rng.integers(4) * np.pi / 2
    return turned([stroke * stretch for stroke in strokes], angle + rng.normal(0, 0.08))


def _polar(radius: Array, angle: Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def drawn(notation: str, rng: Rng) -> list[Array]:
    """A shape or a letter, roughly upright."""
    stretch = np.array([np.exp(rng.normal(0.03, 0.13)), 1])
    return turned([s * stretch for s in handwritten(notation, rng, 0.7)], rng.normal(0, 0.08))


def shape(rng: Rng) -> list[Array]:
    if rng.random() < 0.15:
        return _anyhow(drawn(rng.choice(list(ANY_WAY_UP.values())), rng), rng)
    return drawn(list(UPRIGHT.values())[rng.integers(len(UPRIGHT))], rng)


def assembly(rng: Rng) -> list[Array]:
    """A few simple parts, of any size and any way up, thrown together."""
    strokes = []
    for _ in range(rng.integers(3, 6)):
        (part,) = _anyhow(drawn(PARTS[rng.integers(len(PARTS))], rng), rng)
        strokes.append((part - part.mean(axis=0)) * rng.uniform(0.3, 1) + rng.uniform(0, 65, 2))
    return strokes


def splat(rng: Rng) -> list[Array]:
    """A closed outline with bumps and dents."""
    n = 2 * int(rng.integers(3, 8))
    corners = np.arange(n)
    radius = np.where(corners % 2, rng.uniform(12, 36, n), rng.uniform(45, 60, n))
    points = _polar(radius, (corners + rng.normal(0, 0.2, n)) * 2 * np.pi / n)
    sharp = rng.random(n + 1) < rng.choice([0, 0.5, 1])
    return _anyhow([curve(np.concatenate([points, points[:1]]), sharp)], rng)


def knot(rng: Rng) -> list[Array]:
    """The loops of an arm that swings at several rates at once."""
    t = np.linspace(0, 2 * np.pi, 150)[:, None]
    swings = (np.sin(t * rng.uniform(1, 5, 2) + rng.uniform(0, 7, 2)) for _ in range(2))
    return _anyhow([next(swings) * 35 + next(swings) * rng.uniform(10, 35)], rng)


def tangle(rng: Rng) -> list[Array]:
    """A line through random points, curved or straight."""
    n = int(rng.integers(6, 12) if rng.random() < 0.75 else rng.integers(12, 36))
    points = rng.uniform(0, 100, (n, 2))
    return _anyhow([curve(points, rng.random(n) < rng.choice([0, 0.3, 1]))], rng)


def sticks(rng: Rng) -> list[Array]:
    """Several short strokes that have nothing to do with each other."""
    parts = (rng.uniform(0, 100, (rng.integers(2, 5), 2)) for _ in range(rng.integers(3, 7)))
    return [curve(points, rng.random(len(points)) < 0.4) for points in parts]


def wander(rng: Rng) -> list[Array]:
    """A random walk, from jittery to sweeping."""
    n = int(rng.integers(30, 160))
    if rng.random() < 0.4:
        return [rng.normal(0, 10, (n, 2)).cumsum(axis=0)]
    turns = np.convolve(rng.normal(0, rng.uniform(0.15, 0.5), n), np.ones(4), "same") / 1.5
    return _anyhow([_polar(np.full(n, 8.0), turns.cumsum()).cumsum(axis=0)], rng)


def zigzag(rng: Rng) -> list[Array]:
    """Back and forth: teeth, waves, or shading."""
    n = int(rng.integers(5, 9) if rng.random() < 0.6 else rng.integers(9, 30))
    swing = rng.uniform(14, 60) * (-1.0) ** np.arange(n) * rng.uniform(0.7, 1.1, n)
    points = np.column_stack([np.linspace(0, 100, n) + rng.normal(0, 0.2) * swing, swing])
    line = [curve(points + rng.normal(0, 1.5, (n, 2)), np.full(n, rng.random() < 0.6))]
    return _anyhow(line, rng) if n > 6 else turned(line, rng.normal(0, 0.25))  # upright, it is a 3


def coil(rng: Rng) -> list[Array]:
    """A spiral, or loops that travel like a spring."""
    t = np.linspace(0, 1, 120)
    angle = 2 * np.pi * (rng.random() + t * rng.uniform(1.9, 5.5))
    if rng.random() < 0.6:
        return _anyhow([_polar(50 * (t + rng.uniform(0, 0.25)), angle)], rng)
    travel = np.outer(t, [rng.uniform(60, 220), 0])
    return _anyhow([_polar(np.full(120, rng.uniform(20, 45)), angle) + travel], rng)


def burst(rng: Rng) -> list[Array]:
    """Lines through one middle, or the outline of a star."""
    n = int(rng.integers(3, 8))
    if rng.random() < 0.5:
        angles = (np.arange(n) + rng.normal(0, 0.1, n)) * np.pi / n
        return _anyhow([_polar(np.array([-50, 50]), np.array([a, a])) for a in angles], rng)
    corners = np.arange(2 * n + 1)
    radius = np.where(corners % 2, rng.uniform(12, 28), 50)
    return _anyhow([_polar(radius, corners * np.pi / n) + rng.normal(0, 1.5, (2 * n + 1, 2))], rng)


def grid(rng: Rng) -> list[Array]:
    """A hash sign or hatching."""
    down, across = (np.linspace(0, 100, rng.integers(4, 7))[1:-1] for _ in range(2))
    lines = [[(x, 0), (x, 100)] for x in down] + [[(0, y), (100, y)] for y in across]
    return _anyhow([np.array(line) + rng.normal(0, 3, (2, 2)) for line in lines], rng)


def toppled(rng: Rng) -> list[Array]:
    """A digit on its side, or mirrored, where that does not make another digit."""
    if rng.random() < 0.35:
        return [stroke * (-1, 1) for stroke in write_digit(rng.choice([3, 7]), rng)]
    return turned(write_digit(rng.choice([3, 5, 8, 9]), rng), rng.choice([-1, 1]) * np.pi / 2)


def crowd(rng: Rng) -> list[Array]:
    """Two or three digits in one frame. Knowing this for junk is what lets a number be split."""
    strokes = write_digit(int(rng.integers(10)), rng)
    stacked = rng.random() < 0.12
    for _ in range(1 + (rng.random() < 0.12)):
        more = write_digit(int(rng.integers(10)), rng)
        size = rng.uniform(0.8, 1.2)
        more = [stroke * size for stroke in more]
        old, new = bounds(strokes), bounds(more)
        narrow = min(old.right - old.left, new.right - new.left) < 35
        if stacked:
            shift = rng.normal(0, 12), old.bottom - new.top + rng.uniform(0, 40)
        else:
            shift = old.right - new.left + rng.uniform(10 if narrow else -14, 40), rng.normal(0, 8)
        strokes += [stroke + shift for stroke in more]
    return strokes


def defaced(rng: Rng) -> list[Array]:
    """A digit that has been scribbled out."""
    over = (tangle if rng.random() < 0.5 else zigzag)(rng)[0]
    return [*write_digit(int(rng.integers(10)), rng), over - over.mean(axis=0) + (30, 50)]


KINDS: dict[Callable[[Rng], list[Array]], int] = {
    shape: 28,
    crowd: 15,
    tangle: 12,
    assembly: 8,
    wander: 6,
    zigzag: 5,
    sticks: 5,
    coil: 5,
    splat: 4,
    knot: 4,
    burst: 2,
    toppled: 2,
    grid: 2,
    defaced: 2,
}
"""Each kind, and how many in a hundred are of it."""
_HAT = [kind for kind, share in KINDS.items() for _ in range(share)]


def scribble(rng: Rng) -> list[Array]:
    return _HAT[rng.integers(len(_HAT))](rng)
