"""Readings taken during a run, kept in bounded memory however long it lasts."""

import numpy as np

from pynn.linalg import Array

CAPACITY = 200


class Curve:
    """Rows of (step, seconds, *values). When it is full, neighbouring rows merge in pairs.

    A row stands for `width` readings, and has the step and time of the last of them. It holds
    their mean where `average` is set, and else the last one.
    """

    def __init__(self, values: int, *, average: bool = True) -> None:
        self.columns, self.average = 2 + values, average
        self.rows: list[list[float]] = []
        self.width = 1
        self.filled = 1
        """How many readings the last row has so far."""

    def add(self, step: int, seconds: float, *values: float) -> None:
        row = [step, seconds, *values]
        if self.rows and self.filled < self.width:
            self.filled += 1
            self.rows[-1] = self._merge(self.rows[-1], row, 1 / self.filled)
            return
        if len(self.rows) == CAPACITY:
            pairs = zip(self.rows[::2], self.rows[1::2], strict=True)
            self.rows = [self._merge(first, second, 0.5) for first, second in pairs]
            self.width *= 2
        self.rows.append(row)
        self.filled = 1

    def _merge(self, old: list[float], new: list[float], weight: float) -> list[float]:
        if self.average:
            for column in range(2, self.columns):
                new[column] = old[column] + weight * (new[column] - old[column])
        return new

    @property
    def table(self) -> Array:
        """The rows, as one float64 array."""
        return np.array(self.rows, np.float64).reshape(-1, self.columns)
