"""Evaluation that can be spread over several slices of time."""

import numpy as np

from pynn.dataset import Dataset
from pynn.evaluation import Evaluation
from pynn.linalg import Array
from pynn.losses import Loss
from pynn.network import Network


class Exam:
    """A network's answers to these rows of a test set, a chunk at a time."""

    def __init__(self, net: Network, test: Dataset, rows: Array, chunk: int) -> None:
        self.net, self.test, self.rows, self.chunk = net, test, rows, chunk
        self._answers: list[Array] = []

    @property
    def finished(self) -> bool:
        return len(self._answers) * self.chunk >= len(self.rows)

    def go_on(self) -> None:
        start = len(self._answers) * self.chunk
        rows = self.rows[start : start + self.chunk]
        self._answers.append(self.net(self.test.values.take(rows, axis=0)))

    def mark(self, loss: Loss) -> Evaluation:
        return Evaluation.of(np.concatenate(self._answers), self.test.known_labels[self.rows], loss)
