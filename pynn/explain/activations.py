"""The bends between layers: their shapes, life without them, and the first weights they need."""

import functools
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from pynn.architecture import build
from pynn.backprop import backpropagate
from pynn.explain.case import slopes
from pynn.explain.neurons import pictures
from pynn.explain.source import Excerpt, excerpt
from pynn.explain.walk.entrywise import NOTATION
from pynn.initial import Init, glorot, he, zeros
from pynn.layers import Dense, ReLU, Sigmoid, Tanh
from pynn.layers.activations import Activation
from pynn.linalg import Array, Pixels, matmul
from pynn.network import Network

Bend: TypeAlias = Literal["relu", "sigmoid", "tanh"]
BENDS: dict[Bend, Activation] = {"relu": ReLU(), "sigmoid": Sigmoid(), "tanh": Tanh()}
REACH = 5


@dataclass(frozen=True)
class BendView:
    function: str
    slope: str
    xs: Array
    ys: Array
    slopes: Array
    x: float
    y: float
    slope_there: float
    before: Array
    after: Array
    passing: Array
    """The digit's hidden layer before and after the function, and the slope at each neuron."""
    source: list[Excerpt]


def bend(net: Network, digit: Pixels, name: Bend, x: float) -> BendView:
    layer, notation = BENDS[name], NOTATION[type(BENDS[name])]
    xs = np.sort(np.append(np.linspace(-REACH, REACH, 101), 1e-9))  # both sides of ReLU's kink
    probe = np.array([x], np.float64)
    before = Network(net.layers[0])(digit[None])
    return BendView(
        notation.function.replace("#", r"\x"),
        notation.slope.replace("#", r"\y"),
        xs,
        layer.function(xs),
        slopes(layer, xs),
        x,
        layer.function(probe).item(),
        slopes(layer, probe).item(),
        before,
        layer.function(before),
        slopes(layer, before),
        [excerpt(layer.function, "return"), excerpt(layer.derivative, "return")],
    )


@dataclass(frozen=True)
class Collapse:
    shapes: list[tuple[int, ...]]
    """Of the two layers' weights, and of their product."""
    templates: Array
    stacked: Array
    merged: Array
    gap: float


def collapse(net: Network, digit: Pixels, bent: bool) -> Collapse:
    """The MLP, with or without its activation, beside the one layer that is its layers' product."""
    first, last = net.layers[0], net.layers[-1]
    W, (b, _) = matmul(first.params["W"], last.params["W"]), last.forward(first.params["b"][None])
    merged = Dense.of(W, b[0])
    stack = net if bent else Network(first, last)
    stacked, single = stack(digit[None])[0], Network(merged)(digit[None])[0]
    shapes = [layer.params["W"].shape for layer in (first, last, merged)]
    gap = float(np.abs(stacked - single).max())
    return Collapse(shapes, pictures(W), stacked, single, gap)


DEPTH, WIDTH = 8, 48
STARTS: dict[str, Init] = {
    "zeros": zeros,
    "tiny": lambda *fans: he(*fans) / 10,
    "glorot": glorot,
    "he": he,
    "huge": lambda *fans: he(*fans) * 4,
}


@dataclass(frozen=True)
class StartView:
    """An untrained stack, layer by layer. Sizes are root mean squares."""

    signal: list[float]
    gradient: list[float]
    distinct: list[int]
    """How many different values a layer's neurons have."""


@functools.lru_cache(maxsize=1)
def _untrained(name: Bend, start: str) -> Network:
    net = build(
        f"dense:{WIDTH},{name}," * DEPTH + "dense:10",
        (28, 28),
        rng=np.random.default_rng(0),
        init="he",
    )
    for layer in net.layers[::2]:
        W = layer.params["W"]
        layer.params["W"] = W * (STARTS[start](*W.shape) / he(*W.shape))
    return net.copy(np.float64)


def first_pass(digit: Pixels, label: int, name: Bend, start: str) -> StartView:
    layers = backpropagate(_untrained(name, start), digit[None], np.array([label])).layers
    sums = layers[: 2 * DEPTH : 2]
    return StartView(
        [float(np.sqrt(np.mean(seen.y**2))) for seen in sums],
        [float(np.sqrt(np.mean(seen.grads["W"] ** 2))) for seen in sums],
        [len(set(seen.y[0].tolist())) for seen in sums],
    )
