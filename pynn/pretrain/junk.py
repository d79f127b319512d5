"""Ink that is no digit: scribbles, shapes, letters, and digits that do not belong in one frame."""

from collections.abc import Callable

import numpy as np

from pynn.initial import Rng
from pynn.ink.raster import bounds
from pynn.linalg import Array
from pynn.pretrain.hand import handwritten, turned, write_digit
from pynn.pretrain.sketch import curve

UPRIGHT = {
    "dash": "0,40:60 (50,42:58|) 100,40:60",
    "equals": "0,20:35 100,20:35 ; 0,65:80 100,65:80 (|; 0,50 100,50|; 70,0 30,100)",
    "plus": "50,0 50,100 ; 0,50 100,50",
    "cross": "0:15,0 85:100,100 ; 85:100,0 0:15,100",
    "tick": "0,45:65 25:38,100! 90:110,0:20",
    "chevron": "90,0 0,50! 90,100",
    "box": "0,0 90:150,0! 100:140,100! 0,100! 0,0",
    "square": "0,0 100,0! 100,100! 0,100! 0,0 (||; 0,0 100,100 ; 100,0 0,100|; 50,0 50,100)",
    "heart": "50,28 28,2 2,22 18,62 50,100! 82,62 98,22 72,2 50,28",
    "house": "0,45 50,0! 100,45! 100,100! 0,100! 0,45 (|100,45) (|; 40,100 40,70! 60,70! 60,100)",
    "face": "(50,0 0,50 50,100 100,50 50,0 ;|50,0 0,50 50,100 100,50 50,0 ;|)"
    " 34,28 34,38 ; 66,28 66,38 ; 24,62 50,55:85 76,62",
    "bow tie": "0,15 110,85! 110,15! 0,85! 0,15",
    "A": "0,100 40,0! 80,100 ; 5:15,62 65:75,62",
    "B": "0,0 0,100 ; -4,0 42,4 48,30 0,48! 52,56 56,90 -4,100",
    "C": "75,12 45,0 8,22 4,72 40,100 78,88",
    "E": "(65,0 0,0! 0,100! 65,100 ; 0,50 55,50|60,8 25,0 8,24 40,48! 4,70 22,100 65,92)",
    "F": "65,0 0,0! 0,100 ; 0,48 50,48",
    "H": "0,0 0,100 ; 65,0 65,100 ; 0,50 65,50",
    "K": "0,0 0,100 ; 50:65,0:35 2,55! 65,100",
    "L": "0:25,0 0,100! 55:100,100",
    "M": "0,100 5:25,0! 50,55:100! 75:95,0! 100,100",
    "N": "0,100 0,0! 70,100! 70,0",
    "P": "0,100 0,0! 42,2 56,26 40,50 0,54",
    "Q": "45,0 0,45 45,92 90,45 45,0 ; 50,60 100,105",
    "R": "0,100 0,0! 42,2 54,26 36,48 2,50! 62,100",
    "T": "0,0 90,0 ; 45,0 45,100",
    "U": "0,0 2,70 38,100 74,70 76,0",
    "V": "0,0 35:50,100! 75:100,0",
    "W": "0,0 25,100! 55,10:45! 85,100! 110,0",
    "Y": "0,0 42,48! 84,0 ; 42,48 42,100",
    "e": "4,52 80,45! 66,8 32,2 2,42 22,94 80,90",
    "h": "0,0 0,100! 12,60 38,48 54,66 56,100",
    "m": "0,20 0,100! 12,35 38,25 50,100! 62,35 92,25 (100,100|102,100! 115,35 140,30 146,100)",
    "n": "0,0 0,100! 18,18 55,2 76,30 78,100",
    "question mark": "4,20 28,0 54,18 44,42 28,56 28,72 ; 27,96 29,100",
}
ANY_WAY_UP = {
    "arrow": "0,50 100,50 ; 60:75,20:30 100,50! 60:75,70:80",
    "triangle": "30:70,0:15 100,100! 0,100! 50,5",
    "diamond": "50,0 100,50! 50,100! 0,50! 50,0",
    "star": "20,100 50,0! 80,100! 0,38! 100,38! 20,100",
    "target": "50,0 0,50 50,100 100,50 50,0 (; 50,28 28,50 50,72 72,50 50,28"
    "|; 50,0 50,100 ; 0,50 100,50|; 15,15 85,85 ; 85,15 15,85)",
}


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
    if rng.random() < 0.25:
        return _anyhow(drawn(rng.choice(list(ANY_WAY_UP.values())), rng), rng)
    return drawn(list(UPRIGHT.values())[rng.integers(len(UPRIGHT))], rng)


def tangle(rng: Rng) -> list[Array]:
    """A line through random points, curved or straight."""
    n = int(rng.integers(6, 11) if rng.random() < 0.6 else rng.integers(11, 36))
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
    swing = rng.uniform(8, 60) * (-1.0) ** np.arange(n) * rng.uniform(0.7, 1.1, n)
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
    crowd: 20,
    tangle: 14,
    wander: 9,
    zigzag: 7,
    sticks: 6,
    coil: 6,
    burst: 3,
    toppled: 3,
    grid: 2,
    defaced: 2,
}
"""Each kind, and how many in a hundred are of it."""
_HAT = [kind for kind, share in KINDS.items() for _ in range(share)]


def scribble(rng: Rng) -> list[Array]:
    return _HAT[rng.integers(len(_HAT))](rng)
