"""From the marks on a page to its digits: level the lines, read each, and leave out the clutter."""

from collections.abc import Sequence

import numpy as np

from pynn.ink.photo.clutter import without_clutter
from pynn.ink.photo.layout import find_lines, find_slope, without_frames
from pynn.ink.photo.marks import Doubt, Mark, join, nearness
from pynn.ink.photo.segmenting import Found, Segmenter, likelihood
from pynn.ink.reading import UNKNOWN

Lines = list[list[Found]]
FEW = 16  # up to this many marks may all be pieces of one digit, or of one short number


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
    # The likeliest writing goes first, while the segmenter has tries to spare.
    order = sorted(range(len(lines)), key=lambda n: -sum(m.size for m in lines[n] if not m.doubt))
    turn = _best_turn(lines[order[0]][:8], slope, segmenter)
    read = {n: segmenter.read([mark.turned(turn - slope) for mark in lines[n]]) for n in order}
    return [read[n] for n in range(len(lines))]


def _as_one_line(pieces: Sequence[Mark], lines: Lines, segmenter: Segmenter) -> Lines:
    """If every digit is broken, their tops and bottoms look like lines of their own."""
    if len(lines) < 2 or segmenter.legible or not 2 < len(pieces) <= FEW:
        return lines
    line = segmenter.group(pieces)[1]
    return [line] if line and all(found.telling for found in line) else lines


def _as_one_digit(pieces: Sequence[Mark], lines: Lines, segmenter: Segmenter) -> Lines:
    """A lone digit in pieces has no neighbours to show how tall a digit is, so try it whole."""
    parts = [found for line in lines for found in line]
    if not 1 < len(pieces) <= FEW or sum(found.telling for found in parts) > 2:
        return lines
    whole = join(pieces)
    gap = nearness(pieces) / whole.size
    # Digits that stand side by side, or one that reads well as it is, need no mending.
    row = [mark for mark, _ in parts]
    level = len(lines) == 1 and all(mark.height > 0.8 * join(row).height for mark in row)
    level &= [digit.text for _, digit in parts] != [UNKNOWN]
    if level or whole.width > 1.4 * whole.height or gap > 0.3:
        return lines
    score, found = segmenter.group([whole])
    if not any(part.telling for part in parts) and any(d.text == UNKNOWN for _, d in parts):
        return [found]  # one drawing, with some straight lines in it
    apart = min((likelihood(digit) for _, digit in parts), default=0.5)
    bonus = 0.3 if found[0].digit.text == "1" else 1  # a column of 1s is like one long 1
    return [found] if score + bonus - 15 * max(gap - 0.05, 0) > apart else lines


def _as_one_drawing(pieces: Sequence[Mark], lines: Lines, segmenter: Segmenter) -> Lines:
    """The eyes of a face are no 11. They are small details, and most of the ink is not read."""
    digits = [found for line in lines for found in line if found.digit.text != UNKNOWN]
    if not digits or not 2 < len(pieces) <= FEW or any(found.telling for found in digits):
        return lines
    whole, read = join(pieces), join([found.mark for found in digits])
    if read.height > 0.45 * whole.height or len(read.x) > 0.5 * len(whole.x):
        return lines
    if whole.width > 1.8 * whole.height or nearness(pieces) > 0.5 * whole.size:
        return lines
    found = segmenter.group([whole])[1]
    return [found] if found[0].digit.text == UNKNOWN else lines


def find_digits(marks: Sequence[Mark]) -> Lines:
    """Lines from the top down, each of digits from left to right, turned upright."""
    marks = [m for m in marks if m.doubt < Doubt.STRONG or m.width < 4 * m.height]  # wood grain
    if not marks:
        return []
    segmenter = Segmenter()
    lines = without_clutter(_read_lines(without_frames(marks), segmenter))
    pieces = [mark for mark in marks if mark.doubt < Doubt.STRONG]
    lines = _as_one_digit(pieces, _as_one_line(pieces, lines, segmenter), segmenter)
    lines = _as_one_drawing([mark for mark in marks if not mark.doubt], lines, segmenter)
    if [found.digit.text for line in lines for found in line] == [UNKNOWN]:
        return _as_one_digit(marks, lines, segmenter)  # a close crop leaves pieces on the border
    return lines
