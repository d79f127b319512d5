"""Which marks of a line make one digit. Their places suggest groupings, and the reader chooses.

A digit may be several marks (separate or broken strokes), and a mark may be several digits that
touch. Both are solved alike: list the runs of neighbouring pieces that could be a digit, give each
a score, and find the best way to cover the line with runs.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pynn.ink.photo.framing import judge_marks
from pynn.ink.photo.layout import line_height
from pynn.ink.photo.marks import Mark, join
from pynn.ink.reading import UNKNOWN, Digit
from pynn.linalg import Array

MOST_PIECES = 6
SPARE_TRIES = 500
"""How many groupings are tried in a picture, beyond one for each mark. It bounds the time."""


class Found(NamedTuple):
    mark: Mark
    digit: Digit


class _Run(NamedTuple):
    start: int
    stop: int
    mark: Mark | None  # None leaves a speck out
    score: float  # a log-likelihood, from its shape and place alone


def _gap(before: Sequence[Mark], after: Sequence[Mark]) -> float:
    """The space between two groups' boxes, from left to right; below zero where they overlap."""
    return min(mark.box.left for mark in after) - max(mark.box.right for mark in before)


def _groupings(pieces: Sequence[Mark], height: float, most: int) -> list[_Run]:
    runs = []
    for start, first in enumerate(pieces):
        parting = 0.0  # parting from the piece before costs more, the more the two overlap
        if start:
            before = pieces[start - 1]
            overlap = -_gap([before], [first]) / max(min(before.width, first.width), 0.3 * height)
            parting = -3 * min(max(overlap - 0.3, 0), 0.7)
        if first.size < 0.35 * height:
            runs.append(_Run(start, start + 1, None, -4 * first.size / height))
        joining = 0.0
        for stop in range(start + 1, min(start + most, len(pieces)) + 1):
            group = pieces[start:stop]
            mark = join(group)
            if len(group) > 1:
                gap = _gap(group[:-1], group[-1:]) / height
                if gap > 0.3 or mark.width > 1.6 * max(height, mark.height):
                    break
                both_tall = min(group[-1].height, max(m.height for m in group[:-1])) > 0.7 * height
                joining -= (12 if both_tall else 4) * max(gap + 0.05, 0) + 0.7 * both_tall
            stunted = -8 * max(0.6 - mark.height / height, 0)
            runs.append(_Run(start, stop, mark, parting + joining + stunted))
    return runs


def _slicings(mark: Mark) -> tuple[int, list[_Run]]:
    """Cut a wide mark where it has little ink, along the slant of the writing."""
    down = mark.y - mark.box.top
    step = max(mark.height / 24, 1.0)

    def columns(slant: float) -> Array:
        across = mark.x + slant * down
        return ((across - across.min()) / step).astype(np.intp)

    column = max(map(columns, (0, 0.15, 0.3, -0.15)), key=lambda c: (np.bincount(c) ** 2.0).sum())
    ink = np.bincount(column) / (step * mark.height)
    tall = mark.height / step
    cuts = [0, len(ink)]
    for place in np.argsort(ink, kind="stable"):
        if min(abs(place - cut) for cut in cuts) >= 0.14 * tall and ink[place] < 0.6:
            cuts.append(int(place))
    cuts.sort()
    runs = []
    for start, left in enumerate(cuts):
        for stop, right in enumerate(cuts[start + 1 :], start + 1):
            keep = (column >= left) & (column < right)
            if right - left <= 1.1 * tall and right - left < len(ink) and keep.any():
                part = mark.part(keep)
                if part.height > 0.6 * mark.height:
                    runs.append(_Run(start, stop, part, -(0.7 + 2 * ink[left]) if start else 0))
    return len(cuts) - 1, runs


def likelihood(digit: Digit) -> float:
    return math.log(digit.confidence + 0.02)


@dataclass
class Segmenter:
    """Reads the lines of one picture."""

    tries: int = SPARE_TRIES

    def _best_cover(self, count: int, runs: Sequence[_Run]) -> tuple[float, list[Found]]:
        """The best runs that cover `count` pieces end to end. `runs` is ordered by start."""
        digits = iter(judge_marks([run.mark for run in runs if run.mark]))
        best: list[tuple[float, list[Found]]] = [(-math.inf, [])] * (count + 1)
        best[0] = 0.0, []
        for run in runs:
            score, found = best[run.start]
            new = [Found(run.mark, next(digits))] if run.mark else []
            score += run.score + sum(likelihood(digit) for _, digit in new)
            if score > best[run.stop][0]:
                best[run.stop] = score, found + new
        return best[count]

    def _parted(self, whole: Found, height: float) -> list[Found]:
        """The digits that touch in this mark, if it reads much better as several."""
        mark, digit = whole
        shape = mark.width / mark.height
        suspect = shape > 1.6 or (shape > 0.7 and digit.confidence < 0.8)
        if not suspect or shape > 8 or mark.height < 0.7 * height or self.tries <= 0:
            return [whole]
        count, runs = _slicings(mark)
        self.tries -= len(runs)
        score, parts = self._best_cover(count, runs)
        to_beat = likelihood(digit) - 6 * max(shape - 1.5, 0) - 1.2 * max(len(parts) - 2, 0)
        sound = all(part.digit.text != UNKNOWN and part.digit.confidence > 0.6 for part in parts)
        bars = sum(part.digit.text == "1" for part in parts)  # any slice of a scribble is like a 1
        return parts if sound and score - bars > to_beat else [whole]

    def group(self, marks: Sequence[Mark]) -> tuple[float, list[Found]]:
        """A level line's marks joined into digits, from left to right, and how well they read."""
        pieces = sorted(marks, key=lambda mark: mark.box.left + mark.box.right)
        runs = _groupings(pieces, line_height(pieces), MOST_PIECES if self.tries > 0 else 1)
        self.tries -= sum(run.stop - run.start > 1 for run in runs)
        return self._best_cover(len(pieces), runs)

    def read(self, marks: Sequence[Mark]) -> list[Found]:
        height = line_height(marks)
        return [part for whole in self.group(marks)[1] for part in self._parted(whole, height)]
