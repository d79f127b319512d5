"""How well a network does on samples whose labels are known."""

from dataclasses import dataclass

import numpy as np

from pynn.dataset import Dataset
from pynn.errors import PynnError
from pynn.linalg import Array
from pynn.losses import Loss, cross_entropy
from pynn.network import Network


@dataclass(frozen=True)
class Evaluation:
    logits: Array
    labels: Array
    loss: float

    @classmethod
    def of(cls, logits: Array, labels: Array, loss: Loss = cross_entropy) -> "Evaluation":
        if not len(labels):
            raise PynnError("There are no samples to evaluate on.")
        if labels.max() >= logits.shape[1]:
            raise PynnError(
                f"The labels go up to {labels.max()}, but there are {logits.shape[1]} outputs."
            )
        with np.errstate(all="ignore"):
            return cls(logits, labels, loss(logits, labels)[0])

    @property
    def predictions(self) -> Array:
        return self.logits.argmax(axis=1)

    @property
    def accuracy(self) -> float:
        return float((self.predictions == self.labels).mean())

    @property
    def confusion(self) -> Array:
        """Counts, with the true class down the rows and the predicted one across."""
        n = self.logits.shape[1]
        cells = self.labels.astype(np.intp) * n + self.predictions
        return np.bincount(cells, minlength=n * n).reshape(n, n)


def evaluate(net: Network, data: Dataset, loss: Loss = cross_entropy) -> Evaluation:
    labels = data.with_classes(net.classes).known_labels
    return Evaluation.of(net(data.values), labels, loss)
