"""Where to cut digits that touch: along seams, which run from top to bottom round the ink."""

import numpy as np

from pynn.ink.photo.marks import Mark
from pynn.linalg import Array

ROWS = 25  # seams are found on a grid with this many rows
SWERVE = 1.2  # the cost of a step sideways; crossing a cell full of ink costs 1


def _descend(ink: Array) -> tuple[Array, Array]:
    """The cheapest way from the first row to each cell of the last: its cost, and its columns."""
    width = ink.shape[1]
    ways = (np.arange(width) + np.array([[0], [-1], [1]])).clip(0, width - 1)
    cost, path = ink[0], np.arange(width)[None]
    for row in ink[1:]:
        options = cost[ways] + np.array([[0], [SWERVE], [SWERVE]])
        came_from = np.choose(options.argmin(axis=0), ways)
        cost, path = options.min(axis=0) + row, np.vstack([path[:, came_from], ways[:1]])
    return cost, path


def find_seams(mark: Mark) -> list[tuple[Array, float]]:
    """Cuts from left to right: which pixels lie left of each, and its cost (1 is all ink).

    The first has none to its left, and the last has all.
    """
    cell = mark.height / ROWS
    rows = ((mark.y - mark.box.top) / cell).astype(np.intp).clip(max=ROWS - 1)
    columns = ((mark.x - mark.box.left) / cell).astype(np.intp)
    ink = np.zeros((ROWS, columns.max() + 1))
    np.maximum.at(ink, (rows, columns), mark.ink)
    (above, upper), (below, lower) = (
        _descend(ink[: ROWS // 2 + 1]),
        _descend(ink[: ROWS // 2 - 1 : -1]),
    )
    costs, paths = (above + below) / ROWS, np.vstack([upper, lower[-2::-1]])
    inked = np.take_along_axis(ink, paths, axis=1) > 0.5
    crossings = inked[0] + (inked[1:] & ~inked[:-1]).sum(axis=0)
    costs += 0.1 * np.maximum(crossings - 1, 0)  # digits mostly touch in one place

    seams = [(np.zeros(len(rows), bool), 0.0), (np.ones(len(rows), bool), 0.0)]
    different = 0.05 * len(rows) * min(1, mark.height / mark.width)
    for column in np.argsort(costs, kind="stable"):
        left = columns <= paths[rows, column]
        if costs[column] < 1 and all((left ^ other).sum() > different for other, _ in seams):
            seams.append((left, float(costs[column])))
    return sorted(seams, key=lambda seam: seam[0].sum())
