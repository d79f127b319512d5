"""Which marks of a line make one digit. Their places suggest groupings, and the reader chooses.

A digit may be several marks (separate or broken strokes), and a mark may be several digits that
touch. Both are solved alike: list the runs of neighbouring pieces that could be a digit, give each
a score, and find the best way to cover the line with runs.
"""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from pynn.ink.photo.framing import SURE, judge_marks
from pynn.ink.photo.layout import line_height
from pynn.ink.photo.marks import Doubt, Mark, join
from pynn.ink.photo.seams import find_seams
from pynn.ink.reading import Digit

SPECK = 0.35  # of the line's height: a piece this small may be left out
WIDEST = 2.4  # times its height: a 2 with a long tail is still one digit
MOST_PIECES = 6
SPARE_TRIES = 500
"""How many groupings are tried in a picture, beyond one for each mark. It bounds the time."""


class Found(NamedTuple):
    mark: Mark
    digit: Digit

    @property
    def telling(self) -> bool:
        """Whether it is surely writing. Any scratch or edge can look like a 1."""
        return self.digit.confidence > SURE and self.digit.text != "1"


class _Run(NamedTuple):
    start: int
    stop: int
    mark: Mark | None  # None leaves a speck out
    score: float  # a log-likelihood, from its shape and place alone
    weight: float = 1  # how much the reader's doubts count against it


def _gap(before: Sequence[Mark], after: Sequence[Mark]) -> float:
    """The space between two groups' boxes, from left to right; below zero where they overlap."""
    return min(mark.box.left for mark in after) - max(mark.box.right for mark in before)


def _groupings(pieces: Sequence[Mark], height: float, most: int) -> list[_Run]:
    spaces = [_gap([a], [b]) / height for a, b in pairwise(pieces)]
    usual = min(statistics.median([0.2, *(space for space in spaces if space > 0)]), 0.3)
    runs = []
    for start, first in enumerate(pieces):
        parting = 0.0  # parting from the piece before costs more, the more the two overlap
        if start:
            before = pieces[start - 1]
            overlap = -_gap([before], [first]) / max(min(before.width, first.width), 0.3 * height)
            parting = -3 * min(max(overlap - 0.3, 0), 0.7)
        if first.size < SPECK * height:
            runs.append(_Run(start, start + 1, None, -4 * first.size / height))
        joining = 0.0
        for stop in range(start + 1, min(start + most, len(pieces)) + 1):
            group = pieces[start:stop]
            mark = join(group)
            if len(group) > 1:
                gap = _gap(group[:-1], group[-1:]) / height
                if gap > 0.3 or mark.width > 1.6 * max(height, mark.height):
                    break
                joining -= 6 * max(gap, 0)
                if min(group[-1].size, max(piece.size for piece in group[:-1])) > SPECK * height:
                    joining += 3.6 * usual  # strokes of one digit are closer than digits are
            stunted = -8 * max(0.6 - mark.height / height, 0)
            weight = 2 if sum(piece.height > 0.65 * height for piece in group) > 1 else 1
            runs.append(_Run(start, stop, mark, parting + joining + stunted, weight))
    return runs


def _slicings(mark: Mark) -> tuple[int, list[_Run]]:
    """How many slices a wide mark is cut into, and the runs of them that are shaped like digits."""
    seams, runs = find_seams(mark), []
    for start, (before, cost) in enumerate(seams):
        for stop, (up_to, _) in enumerate(seams[start + 1 :], start + 1):
            between = up_to & ~before
            if between.all() or not between.any():
                continue
            part = mark.part(between)
            if part.width > 1.2 * mark.height:
                break
            if part.height > 0.6 * mark.height:
                runs.append(_Run(start, stop, part, -(0.5 + cost) if start else 0))
    return len(seams) - 1, runs


def likelihood(digit: Digit) -> float:
    return math.log(digit.confidence + 0.02)


@dataclass
class Segmenter:
    """Reads the lines of one picture."""

    tries: int = SPARE_TRIES
    legible: bool = False

    def _best_cover(
        self, count: int, runs: Sequence[_Run], doubt: float = 0.0
    ) -> tuple[float, list[Found]]:
        """The best runs that cover `count` pieces end to end. `runs` is ordered by start."""
        digits = iter(judge_marks([run.mark for run in runs if run.mark], doubt=doubt))
        best: list[tuple[float, list[Found]]] = [(-math.inf, [])] * (count + 1)
        best[0] = 0.0, []
        for run in runs:
            score, found = best[run.start]
            new = [Found(run.mark, next(digits))] if run.mark else []
            score += run.score + run.weight * sum(likelihood(digit) for _, digit in new)
            if score > best[run.stop][0]:
                best[run.stop] = score, found + new
        return best[count]

    def _parted(self, whole: Found, height: float) -> list[Found]:
        """The digits that touch in this mark, if it reads much better as several.

        Slices of a scribble often look like digits, so more proof is needed where nothing else in
        the picture is legible.
        """
        mark, digit = whole
        shape = mark.width / mark.height
        suspect = WIDEST < shape < 8 or (0.7 < shape <= WIDEST and digit.confidence < 0.9)
        if (
            not suspect
            or mark.doubt == Doubt.STRONG
            or mark.height < 0.7 * height
            or self.tries < 1
        ):
            return [whole]
        count, runs = _slicings(mark)
        self.tries -= len(runs)
        score, parts = self._best_cover(count, runs, 2.5 if self.legible else 4.5)
        text = "".join(part.digit.text for part in parts)
        least, most, cost_of_a_1 = (0.5, 8, 0.6) if self.legible else (0.7, 3, 3.1)
        sure = len(parts) <= most and all(part.digit.confidence > least for part in parts)
        score += 1.2 * max(len(parts) - 2, 0) - cost_of_a_1 * text.count("1")
        to_beat = likelihood(digit) - 6 * max(shape - 1.5, 0)
        return parts if sure and "11" not in text and score > to_beat else [whole]

    def group(self, marks: Sequence[Mark]) -> tuple[float, list[Found]]:
        """A level line's marks joined into digits, from left to right, and how well they read."""
        pieces = sorted(marks, key=lambda mark: mark.box.left + mark.box.right)
        runs = _groupings(pieces, line_height(pieces), MOST_PIECES if self.tries > 0 else 1)
        self.tries -= sum(run.stop - run.start > 1 for run in runs)
        return self._best_cover(len(pieces), runs)

    def read(self, marks: Sequence[Mark]) -> list[Found]:
        height, wholes = line_height(marks), self.group(marks)[1]
        self.legible |= any(found.telling for found in wholes)
        return [part for whole in wholes for part in self._parted(whole, height)]
