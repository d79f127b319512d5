"""Mistakes in the training loop, most of them as pynn's loop with one part bent."""

import functools
import itertools
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

import numpy as np

from pynn.errors import PynnError
from pynn.lab.calling import as_numbers
from pynn.lab.reference import PARTS, dense_backward, relu, relu_backward, training_loop
from pynn.lab.slips import Mistake, mistake
from pynn.linalg import Array
from pynn.losses import cross_entropy, softmax

ARRAYS = ("W1", "b1", "W2", "b2")
OUTPUTS = ("the loss", *(f"the change in {name}" for name in ("W2", "b2", "W1", "b1")))
"""In the order in which they are worked out, so that the first wrong one is nearest the cause."""


def unpacked(step: object) -> tuple[Array, list[Array]]:
    """The loss and the four arrays in what a loop has yielded."""
    match step:
        case [loss, [_, _, _, _] as params]:
            arrays = [as_numbers(w, name) for w, name in zip(params, ARRAYS, strict=True)]
            return as_numbers(loss, "loss").squeeze(), arrays
    raise PynnError("After each batch the loop should `yield loss, (W1, b1, W2, b2)`, not return.")


def outcome(loop: Callable[..., Any], *args: Any) -> tuple[Array, ...]:
    """`OUTPUTS`, once a loop has been through the batches."""
    *first, x, labels, lr = args
    batches = list(zip(x.copy(), labels.copy(), strict=True))
    steps = loop(tuple(w.copy() for w in first), batches, lr)
    taken = [unpacked(step) for step in itertools.islice(steps or [None], len(x) + 1)]
    if len(taken) != len(x):
        raise PynnError(
            f"The loop yields too {'few' if len(taken) < len(x) else 'many'} times. "
            "It should yield once for each batch, inside the `for`."
        )
    changes = []
    for name, before, after in zip(ARRAYS, first, taken[-1][1], strict=True):
        if after.shape not in (before.shape, (1, *before.shape)):
            raise PynnError(
                f"`{name}` comes back with shape {after.shape}, but began as {before.shape}. "
                "Yield the arrays in the order W1, b1, W2, b2, each stepped by its own gradient."
            )
        changes.append(after - before)
    return np.array([loss for loss, _ in taken]), *changes[2:], *changes[:2]


def _bent(**parts: Callable[..., Any]) -> Callable[..., Any]:
    return functools.partial(training_loop, parts={**PARTS, **parts})


def _early(params: Any, batches: Any, lr: float) -> Any:
    def backward(x: Array, W: Array, G: Array) -> tuple[Array, Array, Array]:
        return dense_backward(x, W - lr * dense_backward(x, W, G)[1], G)

    return _bent(dense_backward=backward)(params, batches, lr)


def _before_relu(params: Any, batches: Any, lr: float) -> Any:
    kept: list[Array] = []

    def remembering(z: Array) -> Array:
        kept.append(z)
        return relu(z)

    def backward(x: Array, W: Array, G: Array) -> tuple[Array, Array, Array]:
        return dense_backward(kept.pop() if kept else x, W, G)

    return _bent(relu=remembering, dense_backward=backward)(params, batches, lr)


def _forgetful(params: Any, batches: Any, lr: float) -> Any:
    return (next(training_loop(params, [batch], lr)) for batch in batches)


def _late(params: Any, batches: Any, lr: float) -> Iterator[Any]:
    for batch in batches:
        _, params = next(training_loop(params, [batch], lr))
        yield next(training_loop(params, [batch], lr))[0], params


_LOOPS: list[tuple[str, str, Callable[..., Any]]] = [
    (
        "no ReLU backward",
        "The gradient skips `relu_backward` on its way to the first layer.",
        _bent(relu_backward=lambda x, G: G),
    ),
    (
        "order",
        "The arguments of `relu_backward` are swapped: first its input, then the gradient.",
        _bent(relu_backward=lambda x, G: relu_backward(G, x)),
    ),
    ("no ReLU", "The forward pass skips `relu`.", _bent(relu=lambda x: x)),
    (
        "softmax twice",
        "Softmax is applied twice: `cross_entropy` takes the logits and applies it itself.",
        _bent(cross_entropy=lambda X, labels: cross_entropy(softmax(X), labels)),
    ),
    (
        "ReLU on logits",
        "ReLU is applied to the logits too. It belongs only between the two layers.",
        _bent(cross_entropy=lambda X, labels: cross_entropy(np.maximum(X, 0), labels)),
    ),
    (
        "step too early",
        "`W2` is stepped before the gradient has gone back through it. Take all gradients first.",
        _early,
    ),
    (
        "wrong input",
        "The second layer's backward pass needs that layer's input: the values after `relu`.",
        _before_relu,
    ),
    (
        "weights not kept",
        "Every batch starts again from the first weights. Carry each step's result on.",
        _forgetful,
    ),
    ("loss after step", "This is the loss after the step. Yield the one from before it.", _late),
]


def mistakes(output: int) -> list[Mistake]:
    def formula(loop: Callable[..., Any], a: SimpleNamespace) -> Array:
        return outcome(loop, *vars(a).values())[output]

    return [mistake(name, text, functools.partial(formula, loop)) for name, text, loop in _LOOPS]


SCALES = [
    mistake(
        "1/B twice",
        "1/B is applied twice: the gradient from `cross_entropy` holds it already.",
        lambda a: 1 / a.x.shape[1],
    ),
    mistake("1/B missing", "1/B is missing from the gradient.", lambda a: a.x.shape[1]),
    mistake("no rate", "The learning rate `lr` is not used.", lambda a: 1 / a.lr),
]
