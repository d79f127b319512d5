"""pynn's own layers, loss and optimizer, behind the signatures that the exercises ask for."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from pynn import losses, optim
from pynn.layers import Dense, ReLU
from pynn.linalg import Array

Parts: TypeAlias = Mapping[str, Callable[..., Any]]
"""The functions that a network is made of, by their names in the exercises."""


def dense_forward(x: Array, W: Array, b: Array) -> Array:
    return Dense.of(W, b).forward(x)[0]


def dense_backward(x: Array, W: Array, G: Array) -> tuple[Any, Array, Array]:
    _, backward = Dense.of(W, np.zeros_like(W[0])).forward(x)
    dx, grads = backward(G)
    return dx, grads["W"], grads["b"]


def relu(x: Array) -> Array:
    return ReLU.function(x)


def relu_backward(x: Array, G: Array) -> Array:
    return ReLU.derivative(G, relu(x))


def sgd_step(w: Array, g: Array, lr: float) -> Array:
    return optim.sgd(w, g, lr, 1.0)


PARTS: Parts = {
    "dense_forward": dense_forward,
    "relu": relu,
    "relu_backward": relu_backward,
    "softmax": losses.softmax,
    "cross_entropy": losses.cross_entropy,
    "dense_backward": dense_backward,
    "sgd_step": sgd_step,
}


def forward(params: Sequence[Array], x: Array, parts: Parts = PARTS) -> tuple[Array, Array, Array]:
    """The hidden layer before and after ReLU, and the logits."""
    W1, b1, W2, b2 = params
    z = parts["dense_forward"](x, W1, b1)
    h = parts["relu"](z)
    return z, h, parts["dense_forward"](h, W2, b2)


def training_loop(
    params: Sequence[Array],
    batches: Iterable[tuple[Array, Array]],
    lr: float,
    parts: Parts = PARTS,
) -> Iterator[tuple[float, Sequence[Array]]]:
    """The parts, which may be a student's, joined up as the exercise asks."""
    for x, labels in batches:
        z, h, logits = forward(params, x, parts)
        loss, G = parts["cross_entropy"](logits, labels)
        dh, *second = parts["dense_backward"](h, params[2], G)
        _, *first = parts["dense_backward"](x, params[0], parts["relu_backward"](z, dh))
        params = [parts["sgd_step"](w, g, lr) for w, g in zip(params, first + second, strict=True)]
        yield loss, params
