"""The hidden layer of an MLP (dense, activation, dense): one neuron, and all of them at once."""

import functools
from dataclasses import dataclass

import numpy as np

from pynn.backprop import backpropagate
from pynn.data import mnist
from pynn.explain.tex import Operand, number
from pynn.explain.walk import Working
from pynn.explain.walk.dense import combination
from pynn.gamma import dot
from pynn.layers import Dense
from pynn.linalg import Array, Pixels
from pynn.network import Network

SHOWN = 12
BATCH, COLUMNS = 4, 6
FAVOURITES = 8


def _hidden(net: Network, images: Pixels) -> Array:
    return Network(*net.layers[:2])(images)


@functools.lru_cache(maxsize=1)
def sample_activations(net: Network) -> Array:
    """Each hidden neuron's activation (columns) for each of the test digits at hand (rows)."""
    return _hidden(net, mnist.sample().values)


def most_active(net: Network, digit: Pixels, count: int = SHOWN) -> list[int]:
    return np.argsort(-_hidden(net, digit[None])[0], kind="stable")[:count].tolist()


def pictures(W: Array) -> Array:
    """Each column of 784 weights, folded back into a square."""
    return W.T.reshape(-1, 28, 28)


def _working(x: Array, W: Array, b: Array, y: Array, row: int, j: int, entry: str) -> Working:
    inputs, weights = Operand("", "", "input", x), Operand("", "", "weight", W)
    arithmetic = f"{combination(dot, inputs, weights, j, row)} + {Operand('', '', 'bias', b)[j]}"
    return Working(entry, arithmetic, rf"\role{{output}}{{{number(y[row, j])}}}", y[row, j])


@dataclass(frozen=True)
class NeuronView:
    neuron: int
    neurons: int
    lively: list[int]
    """The neurons that this digit excites most."""
    lively_weights: Array
    weights: Array
    products: Array
    total: float
    bias: float
    y: float
    working: Working
    y_with_constant: float
    """From a layer with no bias, but one more weight and a last input of 1."""


def neuron(net: Network, digit: Pixels, j: int | None, bias: float | None) -> NeuronView:
    """Hidden neuron `j` (by default the most active), with its own bias or the one given."""
    params, lively = net.layers[0].params, most_active(net, digit)
    j = lively[0] if j is None else j % len(params["b"])
    x = net.prepare(digit[None]).reshape(1, -1).astype(np.float64)
    w = params["W"][:, [j]].astype(np.float64)
    b = np.array([params["b"][j] if bias is None else bias], np.float64)

    y, _ = Dense.of(w, b).forward(x)
    with_constant, _ = Dense.of(np.vstack([w, b]), np.zeros(1)).forward(np.hstack([x, [[1]]]))
    return NeuronView(
        j,
        len(params["b"]),
        lively,
        pictures(params["W"][:, lively]),
        pictures(w)[0],
        pictures(x.T * w)[0],
        dot(x, w)[0].item(),
        b.item(),
        y.item(),
        _working(x, w, b, y, 0, 0, r"\y"),
        with_constant.item(),
    )


@dataclass(frozen=True)
class ProductView:
    """A few rows and columns of the first layer's product. Row 0 is the digit being explained."""

    neurons: list[int]
    images: Array
    weights: Array
    y: Array
    workings: list[list[Working]]
    hidden: Array
    logits: Array
    """These two are the digit's own row, whole, at the next two stages."""
    prediction: int


def product(net: Network, digit: Pixels) -> ProductView:
    images = np.concatenate([digit[None], mnist.sample().values[: BATCH - 1]])
    record = backpropagate(net, images, np.zeros(BATCH, int), input_gradient=False)
    first, columns = record.layers[0], sorted(most_active(net, digit, COLUMNS))
    W, b, y = first.params["W"][:, columns], first.params["b"][columns], first.y[:, columns]
    workings = [
        [_working(first.x, W, b, y, row, k, rf"\y_{{{row},{j}}}") for k, j in enumerate(columns)]
        for row in range(BATCH)
    ]
    logits = record.logits[0]
    hidden = record.layers[1].y[0]
    return ProductView(
        columns, first.x, pictures(W), y, workings, hidden, logits, int(logits.argmax())
    )


@dataclass(frozen=True)
class Tastes:
    """What one hidden neuron responds to, among the test digits at hand."""

    neuron: int
    lively: list[int]
    lively_weights: Array
    weights: Array
    favourites: Pixels
    by_class: Array
    """For each class, the share of its digits that switch the neuron on."""
    share: float
    digits: int


def tastes(net: Network, digit: Pixels, j: int | None) -> Tastes:
    data, lively, W = mnist.sample(), most_active(net, digit), net.layers[0].params["W"]
    j = lively[0] if j is None else j % W.shape[1]
    activations = sample_activations(net)[:, j]
    on = activations > 0
    return Tastes(
        j,
        lively,
        pictures(W[:, lively]),
        pictures(W[:, [j]])[0],
        data.values[np.argsort(-activations, kind="stable")[:FAVOURITES]],
        np.bincount(data.known_labels, on) / np.bincount(data.known_labels),
        float(on.mean()),
        len(data),
    )
