"""How marks lie on the page: the slope of the writing, and which marks share a line."""

from collections.abc import Sequence

import numpy as np

from pynn.ink.photo.marks import Mark, boxes_of, typical, typical_height
from pynn.ink.photo.regions import connect

STEEPEST = 0.92  # radians; digits that are lined up more steeply are a column, one to a line
SAMPLE = 100


def find_slope(marks: Sequence[Mark]) -> float:
    """The angle, in radians and downwards, along which most marks have neighbours."""
    sizes = np.array([mark.size for mark in marks])
    size, height = typical(sizes, sizes), typical_height(marks)
    large = [mark for mark in marks if 0.5 * height < mark.height < 2.5 * height][:SAMPLE]
    left, top, right, bottom = boxes_of(large)
    x, y = (left + right) / (2 * size), (top + bottom) / (2 * size)
    dx, dy = x[:, None] - x, y[:, None] - y
    distance = np.hypot(dx, dy)
    near = (dx > 0) & (distance > 0.4) & (distance < 6)
    dx, dy, distance = dx[near], dy[near], distance[near]
    angles = np.radians(np.arange(-70, 71, 2))
    off_line = dy * np.cos(angles)[:, None] - dx * np.sin(angles)[:, None]
    support = (np.exp(-((off_line / 0.25) ** 2)) / (1 + distance)).sum(axis=1) * np.cos(angles)
    best = float(angles[support.argmax()])
    return best if support.max() > 0.15 and abs(best) < STEEPEST else 0.0


def _chain(marks: Sequence[Mark]) -> list[list[Mark]]:
    """Tie each mark to the nearest one on either side that is level with it. Lines may bend."""
    left, top, right, bottom = boxes_of(marks)
    height, middle = bottom - top, (left + right) / 2
    ties = []
    for i in range(len(marks)):
        shared = np.minimum(bottom, bottom[i]) - np.maximum(top, top[i])
        level = shared > np.maximum(
            0.4 * np.minimum(height, height[i]), 0.25 * height.clip(height[i])
        )
        level[i] = False
        cost = np.abs(middle - middle[i]) + np.abs(top + bottom - top[i] - bottom[i])
        for side in (level & (middle >= middle[i]), level & (middle < middle[i])):
            if side.any():
                ties.append((i, np.where(side, cost, np.inf).argmin()))
    numbers = connect(len(marks), *np.array(ties, np.intp).reshape(-1, 2).T)
    lines: list[list[Mark]] = [[] for _ in range(numbers.max() + 1)]
    for mark, number in zip(marks, numbers, strict=True):
        lines[number].append(mark)
    return lines


def find_lines(marks: Sequence[Mark]) -> list[list[Mark]]:
    """Level marks as lines, from the top down.

    The tall marks form lines, and each short one joins the line that it is in or next to. Those
    left over may be smaller writing, so they go round again.
    """
    lines: list[list[Mark]] = []
    while marks:
        height = typical_height([mark for mark in marks if not mark.doubt] or marks)
        looming = [mark for mark in marks if mark.doubt and mark.height > 1.8 * height]
        short = [mark for mark in marks if mark.height < 0.55 * height]
        others = {*looming, *short}
        found = _chain([mark for mark in marks if mark not in others])
        homes = [line for line in found for _ in line]
        left, top, right, bottom = boxes_of([mark for line in found for mark in line])
        marks = looming
        for mark in short:
            box, middle = mark.box, (mark.box.top + mark.box.bottom) / 2
            beside = np.maximum(left - box.right, box.left - right).clip(0)
            beyond = np.maximum(top - middle, middle - bottom).clip(0)
            distance = (beside / 1.5 + beyond / 0.45) / (bottom - top)
            distance[mark.width > 1.8 * (bottom - top)] = 1  # underlining is no part of a digit
            (homes[distance.argmin()] if distance.min() < 1 else marks).append(mark)
        lines += found
    return sorted(lines, key=lambda line: float(boxes_of(line)[1::2].mean()))


def line_height(line: Sequence[Mark]) -> float:
    """How tall a line's digits are, though some may be in pieces, one above another."""
    left, top, right, bottom = boxes_of(line[:SAMPLE])
    shared = np.minimum(right[:, None], right) - np.maximum(left[:, None], left)
    stacked = shared > 0.4 * np.minimum((right - left)[:, None], right - left)
    tops = np.where(stacked, top, np.inf).min(axis=1)
    return typical(np.where(stacked, bottom, -np.inf).max(axis=1) - tops, bottom - top)


def without_frames(marks: Sequence[Mark]) -> list[Mark]:
    """Leave out any box or ring that is drawn round other marks."""
    left, top, right, bottom = boxes_of(marks)
    x, y, size = (left + right) / 2, (top + bottom) / 2, np.maximum(right - left, bottom - top)

    def is_frame(mark: Mark) -> bool:
        box = mark.box
        inside = (left > box.left) & (right < box.right) & (top > box.top) & (bottom < box.bottom)
        if size[inside].sum() < 0.4 * min(mark.width, mark.height):
            return False
        biggest = (size * inside).argmax()
        bearings = np.degrees(np.arctan2(mark.y - y[biggest], mark.x - x[biggest])) // 20
        return len(np.unique(bearings)) >= 18

    return [mark for mark in marks if not is_frame(mark)]
