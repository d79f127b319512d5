"""From the marks on a page to its digits: level the lines, read each, and leave out the clutter."""

from collections.abc import Sequence

import numpy as np

from pynn.ink.photo.clutter import is_telling, without_clutter
from pynn.ink.photo.layout import find_lines, find_slope, without_frames
from pynn.ink.photo.marks import Doubt, Mark, join, nearness
from pynn.ink.photo.segmenting import Found, Segmenter, likelihood

Lines = list[list[Found]]


def _best_turn(line: Sequence[Mark], slope: float, segmenter: Segmenter) -> float:
    """On a sloping line the digits may lean with it or stand upright: try, and see what reads."""
    if abs(slope) < 0.1:
        return 0.0
    turns = (slope, slope / 2, 0.0)
    scores = [segmenter.group([mark.turned(turn - slope) for mark in line])[0] for turn in turns]
    scores[0 if len(line) > 2 else -1] += 0.2  # two marks are little evidence of a slope
    return turns[int(np.argmax(scores))]


def _read_lines(marks: Sequence[Mark], segmenter: Segmenter) -> Lines:
    slope = find_slope([mark for mark in marks if not mark.doubt] or marks)
    lines = find_lines([mark.turned(slope) for mark in marks])
    longest = max(lines, key=lambda line: sum(mark.size for mark in line if not mark.doubt))
    turn = _best_turn(longest[:8], slope, segmenter)
    return [segmenter.read([mark.turned(turn - slope) for mark in line]) for line in lines]


def _as_one_digit(marks: Sequence[Mark], lines: Lines, segmenter: Segmenter) -> Lines:
    """A lone digit in pieces has no neighbours to show how tall a digit is, so try it whole."""
    parts = [found for line in lines for found in line]
    pieces = [mark for mark in marks if mark.doubt < Doubt.STRONG]
    if not 1 < len(pieces) <= 16 or sum(map(is_telling, parts)) > 2:
        return lines
    whole = join(pieces)
    gap = nearness(pieces) / whole.size
    level = len(lines) == 1 and all(mark.height > 0.8 * whole.height for mark, _ in parts)
    if level or whole.width > 1.4 * whole.height or gap > 0.25:
        return lines
    score, found = segmenter.group([whole])
    apart = min((likelihood(digit) for _, digit in parts), default=0.5)
    return [found] if score + 1 - 15 * max(gap - 0.05, 0) > apart else lines


def find_digits(marks: Sequence[Mark]) -> Lines:
    """Lines from the top down, each of digits from left to right, turned upright."""
    if not marks:
        return []
    marks, segmenter = without_frames(marks), Segmenter()
    return _as_one_digit(marks, without_clutter(_read_lines(marks, segmenter)), segmenter)
