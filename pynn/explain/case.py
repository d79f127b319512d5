"""One sample on its way through one network: the thing that every chapter looks at."""

import functools
from dataclasses import dataclass

import numpy as np

from pynn.backprop import Record, backpropagate
from pynn.errors import PynnError
from pynn.layers import Layer, Sigmoid
from pynn.linalg import Array
from pynn.losses import Loss, cross_entropy, squared_error
from pynn.network import Network

MAX_PARAMETERS = 5_000_000
"""Lower than the limit for training, as every weight is copied to float64 and drawn."""


@dataclass(frozen=True, eq=False)
class Case:
    net: Network
    """A float64 copy, so that finite differences are sharp and the original is out of reach."""
    sample: Array
    label: int
    loss: Loss

    @classmethod
    def of(cls, net: Network, sample: Array, label: int, loss: Loss | None = None) -> "Case":
        """Left out, the loss is squared error after a last sigmoid, and otherwise cross-entropy."""
        if net.size > MAX_PARAMETERS:
            raise PynnError(
                f"This network has {net.size:,} parameters; Explain shows up to {MAX_PARAMETERS:,}."
            )
        twin = net.copy(np.float64)
        squashed = isinstance(twin.layers[-1], Sigmoid)
        if loss is squared_error and not squashed:
            twin.layers.append(Sigmoid())
        return cls(twin, sample, label, loss or (squared_error if squashed else cross_entropy))

    @property
    def labels(self) -> Array:
        return np.array([self.label])

    @functools.cached_property
    def record(self) -> Record:
        with np.errstate(all="ignore"):
            return backpropagate(self.net, self.sample[None], self.labels, self.loss)


def slopes(layer: Layer, x: Array) -> Array:
    """An activation's own slope at each `x`: what its backward pass makes of a gradient of 1."""
    y, backward = layer.forward(x)
    dx, _ = backward(np.ones_like(y))
    assert dx is not None
    return dx


def largest(values: Array, count: int = 1) -> list[int]:
    """The flat positions of the entries that are largest in size, largest first."""
    sizes = np.abs(values).ravel()
    if count == 1:
        return [int(sizes.argmax())]
    return [int(place) for place in np.argsort(-sizes, kind="stable")[:count]]
