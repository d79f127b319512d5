"""Rubbing out the lines of ruled and squared paper, and underlining, but not the ink across them.

A rule is a nearly straight path of dark pixels, much longer than any digit. It may slope, and it
may bend as a page does.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from pynn.ink.photo.filters import close, highest
from pynn.ink.photo.light import Page
from pynn.ink.photo.regions import Regions
from pynn.linalg import Array

STEP = 6  # a path may move one pixel sideways in this many


@dataclass(frozen=True)
class _Lines:
    """The long paths that run one way."""

    line: Array  # for each dark pixel, the number of the line that it is on, or -1
    step: Array  # for each dark pixel, how far along it is
    length: Array  # for each line; 0 if it is too thick to be a rule


def _slope(ys: Array, xs: Array, longest: int) -> float:
    """The slope, up to 45°, from which these pixels are seen to bunch most sharply into lines."""
    every = len(ys) // 4000 + 1
    y, x = (v[::every] * np.float32(250 / longest) for v in (ys, xs))

    def bunching(angle: float) -> int:
        across = (y * math.cos(angle) - x * math.sin(angle) + 250).astype(np.intp)
        return (np.diff(np.bincount(across, minlength=620)) ** 2).sum()

    return math.tan(max(map(math.radians, range(-45, 46)), key=bunching))


def _path_lengths(cells: Array) -> Array:
    """For each cell (along, across), the longest path of true cells that ends there."""
    lengths = np.zeros((len(cells) + 1, cells.shape[1] + 2), np.int32)
    for before, filled, here in zip(lengths, cells, lengths[1:, 1:-1], strict=False):
        best = np.maximum(np.maximum(before[:-2], before[2:]), before[1:-1])
        np.multiply(best + 1, filled, out=here)
    return lengths[1:, 1:-1]


def _find_lines(along: Array, across: Array, longest: int) -> _Lines:
    step, row = along // STEP, across - across.min() + 1
    dark = np.zeros(((int(step.max()) + 1) * STEP, int(row.max()) + 3), bool)
    dark[along, row] = dark[along, row + 1] = True  # a thin line wavers between two rows
    cells = np.logical_and.reduce(dark.reshape(-1, STEP, dark.shape[1]), axis=1)
    through = _path_lengths(cells) + _path_lengths(cells[::-1])[::-1]
    paths = Regions(highest(through * STEP > _shortest(longest), 1))
    numbers = np.full(cells.shape, -1, np.int32)
    numbers[paths.ys, paths.xs] = paths.region
    line, length = numbers[step, row], STEP * (paths.spread(paths.ys) - 1)
    area = np.bincount(line + 1, minlength=len(length) + 1)[1:]
    return _Lines(line, step, np.where(area < length * max(8, longest / 80), length, 0))


def _shortest(longest: int) -> float:
    return max(longest / 6, 60)


def _bare(lines: _Lines, rules: Array, darkness: Array) -> Array:
    """Which pixels are on the lines that are rules, and no darker than their rule usually is."""
    on = np.append(rules, False)[lines.line]
    if not on.any():
        return on
    line, values = lines.line[on], darkness[on]
    peaks = np.zeros((len(rules), lines.step.max() + 1), np.float32)
    np.maximum.at(peaks, (line, lines.step[on]), values)
    usual = np.array([np.quantile(row[row > 0], 0.3) if row.any() else 0 for row in peaks])
    usual = np.minimum(usual, 1.5 * np.median(usual[rules]))  # a darker line is writing in a row
    return on & (darkness <= 1.4 * usual[lines.line] + 6)


def without_ruling(page: Page) -> Page:
    mask = page.darkness >= page.floor
    longest = max(mask.shape)
    found = Regions(mask)
    ys, xs = found.ys, found.xs
    wide = found.spread(xs) > _shortest(longest)
    if not wide.any() or len(ys) > 0.4 * mask.size:
        return page
    slope = _slope(ys[wide[found.region]], xs[wide[found.region]], longest)
    down, across = (
        np.rint(ys - slope * xs).astype(np.intp),
        np.rint(xs + slope * ys).astype(np.intp),
    )

    level = _find_lines(xs, down, longest)
    ruled = (level.length > 0.4 * longest).sum() >= 4 or (level.length > 0.9 * longest).sum() >= 3
    heights = found.spread(down)
    rules = level.length > (0.4 * level.length.max() if ruled else 2.3 * heights.max())
    boxed = not ruled and rules.sum() > 1 and level.length.max() < 0.9 * mask.shape[1]
    if boxed or not rules.any():  # a box is left whole, to be known by its shape
        return page
    darkness = page.darkness[ys, xs]
    rubbed = _bare(level, rules, darkness)
    if not ruled and rubbed.mean() > 0.8 and level.length.max() < 0.9 * mask.shape[1]:
        return page  # it underlines nothing, so it is ink
    if ruled and rubbed.any():
        upright = _find_lines(ys, across, longest)
        squared = (upright.length > 0.3 * len(mask)).sum() >= 7
        margins = upright.length > 0.7 * min(int(np.ptp(down[rubbed])), len(mask))
        rubbed |= _bare(upright, upright.length > 0 if squared else margins, darkness)

    cleaned = page.darkness.copy()
    cleaned[ys[rubbed], xs[rubbed]] = 0
    # A stroke that crosses a rule as dark as itself has been cut. Join it up again.
    reach = int(rubbed.sum() / level.length.sum() / 2) + 2
    mended = np.minimum(close(cleaned, reach), page.darkness)
    ruling = float(np.quantile(darkness[rubbed], 0.95)) if ruled and rubbed.any() else 0
    return replace(page, darkness=mended, ruling=ruling)
