"""Which strokes make one digit, and in what order the digits are read.

Every stroke starts as a group of its own, and neighbours merge while that explains the ink better.
Geometry says how much two groups seem to belong together; the reader says whether they look more
like one digit or like two. So the order in which strokes were drawn does not matter.
"""

import functools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pynn.ink.frame import centre
from pynn.ink.raster import along, bounds, extent, fitted, rasterise
from pynn.ink.reading import NOT_A_DIGIT, UNKNOWN, Box, judge
from pynn.linalg import Array

REACH = 0.45
"""Groups further apart than this, as a share of the larger one's size, are never one digit."""
NEIGHBOURS = 6
"""How many of the nearest groups each one is tried with."""
NO_DIGIT = -4.0
"""The score of junk. A sure digit scores 0: a score is the logarithm of the reader's confidence."""
MAX_PARTS = 12
"""A group of more strokes than this scores as junk without being shown to the reader."""
WIDEST = 2.2
"""So does one that is more than this many times as wide as it is tall."""
THRIFT = 0.6
"""The bonus for a merge that makes a digit: one digit is a simpler story than two."""
DOUBT = 1.5
OUTLINE = 200
REMEMBERED = 128
"""While the pen moves only the last stroke changes, so recent groups and their scores are kept."""


@dataclass(eq=False)
class _Group:
    strokes: list[Array]
    box: Box
    outline: Array
    """Up to `OUTLINE` points along the ink."""
    largest: float
    """The `_size` of its largest stroke."""
    score: float | None = None


@functools.lru_cache(REMEMBERED)
def _alone(points: bytes) -> _Group:
    stroke = np.frombuffer(points).reshape(-1, 2)
    box = bounds([stroke])
    return _Group([stroke], box, _thinned(along(stroke, extent(box) / 16 or 1)), _size(box))


@functools.lru_cache(REMEMBERED)
def _joined(*groups: _Group) -> _Group:
    left, top, right, bottom = zip(*(g.box for g in groups), strict=True)
    return _Group(
        [stroke for g in groups for stroke in g.strokes],
        Box(min(left), min(top), max(right), max(bottom)),
        _thinned(np.concatenate([g.outline for g in groups])),
        max(g.largest for g in groups),
    )


def _thinned(points: Array) -> Array:
    return points[:: math.ceil(len(points) / OUTLINE)]


def doubt(strokes: Sequence[Array]) -> float:
    """How much surer than usual the reader must be that these strokes are a digit.

    The pad's even pen leaves no blots, so it gets no leniency. And a picture does not show how
    often the pen was lifted: few digits take more than two strokes, while most doodles do.
    """
    return DOUBT * min(max(len(strokes) - 2, 0), 2) - NOT_A_DIGIT


def _score(groups: Iterable[_Group]) -> None:
    """Show the reader, in one batch, those that it has not seen."""
    new = [
        g
        for g in dict.fromkeys(groups)
        if g.score is None
        and len(g.strokes) <= MAX_PARTS
        and extent(g.box) <= WIDEST * _height(g.box)
    ]
    frames = [centre(rasterise(fitted(g.strokes)[0])) for g in new]
    digits = judge(frames, doubt=[doubt(g.strokes) for g in new])
    for g, digit in zip(new, digits, strict=True):
        g.score = NO_DIGIT if digit.text == UNKNOWN else math.log(digit.confidence)


def _total(*groups: _Group) -> float:
    return sum(NO_DIGIT if g.score is None else g.score for g in groups)


def _height(box: Box) -> float:
    return box.bottom - box.top


def _size(box: Box) -> float:
    """How tall a digit with this ink in it would be, at least."""
    return max(_height(box), 0.3 * extent(box))


def _shared_height(a: Box, b: Box) -> float:
    return min(a.bottom, b.bottom) - max(a.top, b.top)


@functools.lru_cache(REMEMBERED)
def _affinity(a: _Group, b: _Group) -> float:
    """How much the layout alone says that two groups are one, in the same units as a score."""
    small, large = sorted((a, b), key=lambda g: extent(g.box))
    # Were size to grow with a group without end, a patch of junk would engulf the whole page.
    size = max(min(_size(g.box), 2 * g.largest) for g in (a, b)) or 1.0
    (x, y), (other_x, other_y) = small.outline.T, large.outline.T
    gap = math.sqrt(((x[:, None] - other_x) ** 2 + (y[:, None] - other_y) ** 2).min()) / size
    margin = 0.05 * size
    left, top, right, bottom = large.box
    across = (x > left - margin) & (x < right + margin)
    inside = float((across & (y > top - margin) & (y < bottom + margin)).mean())
    if extent(large.box) > 3 * size:  # a sprawl of junk, whose box says nothing about its ink
        inside = 0.0
    abreast = max(_shared_height(a.box, b.box), 0) / size  # as neighbours in a number are
    crumb = max(1 - extent(small.box) / (0.55 * size), 0)  # too small to be the next digit
    touching = max(1 - gap / 0.12, 0)
    attached = touching * max(1 - abreast / 0.6, 0)  # joined on, but not as a neighbour would be
    return 0.7 - 6 * gap + 5 * inside**4 + 10 * crumb + 8 * attached


def _near_pairs(groups: list[_Group]) -> Iterator[tuple[_Group, _Group]]:
    left, top, right, bottom = np.array([g.box for g in groups]).T
    size = np.maximum(right - left, bottom - top)
    beyond = np.maximum(left[:, None] - right, top[:, None] - bottom)
    gaps = np.maximum(beyond, beyond.T)
    np.fill_diagonal(gaps, np.inf)
    near = gaps <= REACH * np.maximum(size[:, None], size)
    nearest = np.argsort(np.where(near, gaps, np.inf), axis=1)[:, :NEIGHBOURS].tolist()
    pairs = {(min(i, j), max(i, j)) for i, row in enumerate(nearest) for j in row if near[i, j]}
    return ((groups[i], groups[j]) for i, j in sorted(pairs))


def _heaped(groups: list[_Group]) -> list[_Group]:
    """Join strokes that lie on top of each other, as in shading, without asking the reader.

    This keeps a scribble of hundreds of strokes as quick to read as a digit.
    """
    left, top, right, bottom = np.array([g.box for g in groups]).T
    margin = 0.1 * np.maximum(right - left, bottom - top)
    x, y = (left + right)[:, None] / 2, (top + bottom)[:, None] / 2
    over = (x > left - margin) & (x < right + margin) & (y > top - margin) & (y < bottom + margin)
    over |= over.T
    crowded = over.sum(axis=1) > MAX_PARTS
    heaps, free = [], np.ones(len(groups), bool)
    for first in np.flatnonzero(crowded):
        members, reached = [], np.array([first] if free[first] else [], np.intp)
        while len(reached):
            free[reached] = False
            members += reached.tolist()
            reached = np.flatnonzero(over[reached[crowded[reached]]].any(axis=0) & free)
        if members:
            heaps.append(_joined(*(groups[i] for i in members)))
    return heaps + [groups[i] for i in np.flatnonzero(free)]


def _merged(groups: list[_Group]) -> list[_Group]:
    """Round after round, make the merges that gain most, until none gains anything."""
    gains: dict[tuple[_Group, _Group], tuple[float, _Group]] = {}
    while len(groups) > 1:
        pairs = list(_near_pairs(groups))
        new = [pair for pair in pairs if pair not in gains]
        _score(g for pair in new for g in pair)
        offers = {pair: (_affinity(*pair) - _total(*pair), _joined(*pair)) for pair in new}
        _score(union for lead, union in offers.values() if lead + THRIFT > 0)  # others cannot gain
        for pair, (lead, union) in offers.items():
            score = _total(union)
            gains[pair] = lead + score + THRIFT * (score > NO_DIGIT), union

        spoken_for: set[_Group] = set()  # only a pair who are each other's best match merge
        unions: dict[_Group, _Group] = {}
        for a, b in sorted(pairs, key=lambda pair: -gains[pair][0]):
            gain, union = gains[a, b]
            if gain > 0 and not spoken_for & {a, b}:
                unions[a] = unions[b] = union
            spoken_for |= {a, b}
        if not unions:
            break
        groups = list(dict.fromkeys(unions.get(g, g) for g in groups))
    return groups


def _lines(groups: list[_Group]) -> list[list[_Group]]:
    """Each digit continues the line whose last digit is most level with it, so lines may slope."""

    def level(a: Box, b: Box) -> float:
        shorter = min(_height(a), _height(b))
        slack = 0.02 * max(extent(a), extent(b)) or 1.0  # a dash has no height
        return (_shared_height(a, b) + slack) / (shorter + slack)

    lines: list[list[_Group]] = []
    for g in sorted(groups, key=lambda g: g.box.left + g.box.right):
        levels = [level(line[-1].box, g.box) for line in lines]
        if max(levels, default=0) > 0.3:
            lines[levels.index(max(levels))].append(g)
        else:
            lines.append([g])
    return sorted(lines, key=lambda line: line[0].box.top + line[0].box.bottom)


def group(strokes: Sequence[Array]) -> list[list[list[Array]]]:
    """Lines from top to bottom, each of digits from left to right, each of strokes."""
    if len(strokes) == 1:
        return [[list(strokes)]]
    distinct = dict.fromkeys(stroke.astype(np.float64).tobytes() for stroke in strokes)
    groups = _merged(_heaped([_alone(points) for points in distinct]))
    return [[list(g.strokes) for g in line] for line in _lines(groups)]
