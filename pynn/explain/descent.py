"""A ball rolling down the real loss of an MLP, as a function of two of its last layer's weights."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pynn.backprop import Record, backpropagate
from pynn.data import mnist
from pynn.explain.neurons import most_active, sample_activations
from pynn.layers import Dense
from pynn.linalg import Array, Pixels
from pynn.losses import cross_entropy
from pynn.network import Network
from pynn.optim import sgd
from pynn.schedules import SCHEDULES

DIGITS = 200
GRID = 24
ROWS_A_SLICE = 3
STEPS = 40


class Valley:
    """The weights from a digit's two most active hidden neurons to its label's output.

    With all else frozen, the last layer is a small one: its inputs are those two neurons, and the
    logits as they are without them, which pass straight through.
    """

    def __init__(self, net: Network, digit: Pixels, label: int) -> None:
        self.label, self.neurons = label, most_active(net, digit, 2)
        own = Network(*net.layers[:-1])(digit[None])
        hidden = np.concatenate([own, sample_activations(net)[: DIGITS - 1]])
        self.labels = np.append(label, mnist.sample().known_labels[: DIGITS - 1])
        pair, trained = hidden[:, self.neurons], net.layers[-1].params["W"][self.neurons, label]
        rest, _ = net.layers[-1].forward(hidden)
        rest[:, label] -= pair @ trained
        self.inputs = np.hstack([pair, rest])
        classes = rest.shape[1]
        through = np.eye(2 + classes, classes, -2, np.float32)
        self.layer = Dense.of(through, np.zeros(classes, np.float32))
        reach = 22 / max(float(pair.max(axis=0).mean()), 0.1)
        self.low, self.high = trained - reach, trained + reach

    def loss(self, w: Array) -> float:
        self.layer.params["W"][:2, self.label] = w
        return cross_entropy(self.layer.forward(self.inputs)[0], self.labels)[0]

    def record(self, w: Array, rows: Array) -> Record:
        self.layer.params["W"][:2, self.label] = w
        return backpropagate(Network(self.layer), self.inputs[rows], self.labels[rows])


@dataclass(frozen=True)
class Surface:
    done: bool
    losses: Array
    """The first weight grows to the right, and the second upwards."""


def surface(valley: Valley) -> Iterator[Surface]:
    across, up = np.linspace(valley.low, valley.high, GRID).T
    losses = np.zeros((GRID, GRID))
    for row, second in enumerate(up[::-1], 1):
        losses[row - 1] = [valley.loss(np.array([first, second])) for first in across]
        if row % ROWS_A_SLICE == 0:
            yield Surface(row == GRID, losses.copy())


@dataclass(frozen=True)
class Roll:
    label: int
    neurons: list[int]
    digits: int
    low: Array
    high: Array
    path: Array
    losses: list[float]
    """Over all the digits, at each point of the path."""
    rates: list[float]
    strayed: bool
    """Whether the path leaves the surface that is drawn."""


def roll(
    valley: Valley, start: tuple[float, float], rate: float, batch: int, schedule: str
) -> Roll:
    """`start` is a place on the surface, from (0, 0) at its bottom left to (1, 1)."""
    rng = np.random.default_rng(0)
    path = [valley.low + np.array(start) * (valley.high - valley.low)]
    rates = [rate * SCHEDULES[schedule]((step + 0.5) / STEPS) for step in range(STEPS)]
    for now in rates:
        record = valley.record(path[-1], rng.permutation(DIGITS)[:batch])
        path.append(sgd(path[-1], record.layers[0].grads["W"][:2, valley.label], now, 1.0))
    losses = [valley.loss(w) for w in path]
    strayed = not np.allclose(path, np.clip(path, valley.low, valley.high))
    return Roll(
        valley.label,
        valley.neurons,
        DIGITS,
        valley.low,
        valley.high,
        np.array(path),
        losses,
        rates,
        strayed,
    )
