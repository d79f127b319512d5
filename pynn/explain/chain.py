"""The chain rule on the smallest network there is: one sigmoid neuron under squared error."""

from dataclasses import dataclass

import numpy as np

from pynn.backprop import Record, backpropagate
from pynn.explain.case import slopes
from pynn.gradcheck import slope
from pynn.layers import Dense, Sigmoid
from pynn.linalg import Array, Pixels
from pynn.losses import squared_error
from pynn.network import Network
from pynn.optim import sgd

BANDS = (0, 11, 17, 28)
"""The rows that divide a digit into its top, middle and bottom."""
NUDGE = 0.01


@dataclass(frozen=True)
class Link:
    """One function of the chain: its curve, where the neuron is on it, and the slope there."""

    xs: Array
    ys: Array
    x: float
    y: float
    slope: float
    change: float
    """How far `y` really moves when the weight is nudged."""


@dataclass(frozen=True)
class ChainView:
    bands: tuple[int, ...]
    inputs: Array
    weights: Array
    which: int
    target: int
    links: list[Link]
    """From the weight to y, from y to s, and from s to E."""
    gradient: float
    numeric: float
    nudge: float
    after: Array
    """Every weight after one step."""


def band_inputs(digit: Pixels) -> Array:
    """The share of the ink in each band, to two decimals, and then the constant 1."""
    ink = np.add.reduceat(digit.sum(axis=1, dtype=np.float64), BANDS[:-1])
    return np.append((ink / max(ink.sum(), 1)).round(2), 1)


def chain(digit: Pixels, weights: list[float], which: int, target: int, rate: float) -> ChainView:
    x, w = band_inputs(digit)[None], np.array(weights, np.float64)
    squash = Sigmoid()
    # With one output, "class 0" asks it for 1, and no class at all asks it for 0.
    labels = np.zeros(target, int)

    def run(w: Array) -> Record:
        dense = Dense.of(w[:, None], np.zeros(1))
        return backpropagate(Network(dense, squash), x, labels, squared_error)

    def values(record: Record) -> Array:
        return np.array([record.layers[0].y.item(), record.logits.item(), record.loss])

    only = np.arange(len(w)) == which
    record = run(w)
    y, s, E = values(record)
    _, backward = record.layers[0].layer.forward(x)
    dy_dw = backward(np.ones((1, 1)))[1]["W"][which].item()
    dy, ds, dE = values(run(w + NUDGE * only)) - values(record)

    ws = np.array([-1, 1]) * max(4, abs(w[which]))
    ys, ss = np.linspace(-1, 1, 61) * max(6, abs(y)), np.linspace(0, 1, 31)
    sums = np.array([values(run(np.where(only, end, w)))[0] for end in ws])
    errors = np.array([squared_error(np.array([[each]]), labels)[0] for each in ss])
    links = [
        Link(ws, sums, w[which], y, dy_dw, dy),
        Link(ys, squash.function(ys), y, s, slopes(squash, record.layers[0].y).item(), ds),
        Link(ss, errors, s, E, record.layers[1].dy.item(), dE),
    ]
    gradients = record.layers[0].grads["W"][:, 0]
    numeric = slope(lambda: run(w).loss, w, (which,))
    after = sgd(w, gradients, rate, 1.0)
    return ChainView(BANDS, x[0], w, which, target, links, gradients[which], numeric, NUDGE, after)
