"""Mistakes in the dense layer, forward and backward."""

import itertools
from collections.abc import Iterator
from types import SimpleNamespace

import numpy as np

from pynn.lab.slips import Mistake, mistake
from pynn.linalg import Array


def _factor(a: SimpleNamespace, text: str) -> Array:
    array = getattr(a, text.removesuffix(".T"))
    return array.T if text.endswith(".T") else array


def _products(right: str) -> Iterator[Mistake]:
    """Every product of two of x, W and G, but for the right one."""
    wanted = [text.removesuffix(".T") for text in right.split(" @ ")]
    for pair in sorted(itertools.permutations("xWG", 2), key=lambda pair: list(pair) != wanted):
        for left, other in itertools.product(*([name, f"{name}.T"] for name in pair)):
            if list(pair) == wanted:
                slip = "transpose", "a transpose is missing, or is on the wrong factor."
            elif set(pair) == set(wanted):
                slip = "transpose", "the factors are swapped. Look at their order and transposes."
            else:
                slip = "wrong factor", f"but this gradient is made of {' and '.join(wanted)}."
            if f"{left} @ {other}" != right:
                yield mistake(
                    slip[0],
                    f"It equals `{left} @ {other}`{',' if slip[1][:3] == 'but' else ':'} {slip[1]}",
                    lambda a, p=left, q=other: _factor(a, p) @ _factor(a, q),  # type: ignore[misc]
                )


def _first_row(matrix: Array) -> Array:
    return np.vstack([matrix[:1], np.zeros_like(matrix[1:])])


_EARLY = "Only the first sample's row is filled in. Is the `return` inside the loop?"
_ENTRYWISE = "It multiplies entry by entry with `*`, where the matrix product `@` belongs."
_LAST = "Only the last term of the sum counts. In a loop, add with `+=`: `=` overwrites."
_FIRST = "Only the first sample counts. Every sample of the batch adds its share."
_BATCH_SUM = "It sums over the samples before multiplying. Multiply first, then sum."

DENSE_Y = [
    mistake("no bias", "The bias `b` is never added.", lambda a: a.x @ a.W),
    mistake("sign", "The bias has the wrong sign: it is subtracted.", lambda a: a.x @ a.W - a.b),
    mistake("bias", "The bias is multiplied in. It should be added.", lambda a: a.x @ a.W * a.b),
    mistake(
        "bias",
        "The bias is added once for every input. Add it once, outside the innermost loop.",
        lambda a: a.x @ a.W + len(a.W) * a.b,
    ),
    mistake("bias", "The bias is added before the product.", lambda a: (a.x + a.b) @ a.W),
    mistake(
        "wrong axis",
        "The biases run along the wrong axis: one for each sample, not for each neuron.",
        lambda a: a.x @ a.W + a.b[:, None],
    ),
    mistake("transpose", "`W` needs no transpose here.", lambda a: a.x @ a.W.T + a.b),
    mistake("transpose", "`x` needs no transpose here.", lambda a: a.x.T @ a.W + a.b),
    mistake("order", "The factors are swapped: `W @ x` is not `x @ W`.", lambda a: a.W @ a.x + a.b),
    mistake(
        "transpose",
        "It equals `W.T @ x + b`, which takes samples as columns. Here they are rows.",
        lambda a: a.W.T @ a.x + a.b,
    ),
    mistake("* for @", _ENTRYWISE, lambda a: a.x * a.W + a.b),
    mistake("one sample", _EARLY, lambda a: _first_row(a.x @ a.W + a.b)),
    mistake(
        "shared rows",
        "Every row is the last sample's. `[[0] * n] * B` is one list B times; use `np.zeros`.",
        lambda a: np.tile(a.x[-1] @ a.W + a.b, (len(a.x), 1)),
    ),
    mistake("= for +=", _LAST, lambda a: np.outer(a.x[:, -1], a.W[-1]) + a.b),
    mistake(
        "mean for sum",
        "It takes the mean of the products, where their sum belongs.",
        lambda a: a.x @ a.W / len(a.W) + a.b,
    ),
    mistake(
        "activation",
        "ReLU is applied as well. That is a layer of its own.",
        lambda a: np.maximum(a.x @ a.W + a.b, 0),
    ),
]
DENSE_DX = [
    *_products("G @ W.T"),
    mistake("* for @", _ENTRYWISE, lambda a: a.G * a.W.T),
    mistake("* for @", _ENTRYWISE, lambda a: a.G * a.W),
    mistake("one sample", _EARLY, lambda a: _first_row(a.G @ a.W.T)),
    mistake("= for +=", _LAST, lambda a: np.outer(a.G[:, -1], a.W[:, -1])),
    mistake(
        "activation",
        "ReLU's mask is applied as well. That belongs to a layer of its own.",
        lambda a: a.G @ a.W.T * (a.x > 0),
    ),
    mistake("input", "It is `x` itself, not the gradient by `x`.", lambda a: a.x),
    mistake("no W", "It is just `G`. On its way back it passes through `W`.", lambda a: a.G),
    mistake(
        "transpose",
        "`reshape` is not a transpose: it keeps the numbers in their old order. Use `.T`.",
        lambda a: a.G @ a.W.reshape(a.W.shape[::-1]),
    ),
]
DENSE_DW = [
    *_products("x.T @ G"),
    mistake("* for @", _ENTRYWISE, lambda a: a.x.T * a.G),
    mistake("* for @", _ENTRYWISE, lambda a: a.x * a.G),
    mistake("= for +=", _LAST, lambda a: np.outer(a.x[-1], a.G[-1])),
    mistake("one sample", _FIRST, lambda a: np.outer(a.x[0], a.G[0])),
    mistake("input", "It is `W` itself, not the gradient by `W`.", lambda a: a.W),
    mistake(
        "step taken",
        "That is `W` after a step. Return the gradient; the step comes later.",
        lambda a: a.W - a.x.T @ a.G,
    ),
    mistake("sum too early", _BATCH_SUM, lambda a: np.outer(a.x.sum(0), a.G.sum(0))),
    mistake(
        "no sum",
        "It keeps one gradient for each sample. Add them up over the batch.",
        lambda a: a.x[:, :, None] * a.G[:, None, :],
    ),
    mistake(
        "transpose",
        "`reshape` is not a transpose: it keeps the numbers in their old order. Use `.T`.",
        lambda a: a.x.reshape(a.x.shape[::-1]) @ a.G,
    ),
]
DENSE_DB = [
    mistake(
        "wrong axis",
        "It sums over the wrong axis, the neurons. Sum over the samples, with `axis=0`.",
        lambda a: a.G.sum(axis=1),
    ),
    mistake(
        "wrong axis",
        "It sums all of `G` into one number. Sum along one axis only, with `axis=0`.",
        lambda a: a.G.sum(),
    ),
    mistake("no sum", "It is `G` itself. Sum it over the samples of the batch.", lambda a: a.G),
    mistake("max for sum", "It takes the maximum, where the sum belongs.", lambda a: a.G.max(0)),
    mistake("one sample", _FIRST, lambda a: a.G[0]),
    mistake("= for +=", _LAST, lambda a: a.G[-1]),
    mistake("wrong factor", "It sums `x`. A bias's gradient comes from `G`.", lambda a: a.x.sum(0)),
    mistake(
        "no G",
        "That is ∂y/∂b, which is 1. The chain rule multiplies it by `G`.",
        lambda a: np.ones(a.G.shape[1]),
    ),
]

DENSE_SCALES = [
    mistake(
        "mean for sum",
        "It is divided by the batch size B: a mean where a sum belongs. `G` already holds 1/B, "
        "so that is 1/B applied twice.",
        lambda a: 1 / len(a.G),
    ),
    mistake(
        "times B",
        "It is multiplied by the batch size B, which undoes the 1/B that `G` holds.",
        lambda a: len(a.G),
    ),
    mistake(
        "mean for sum",
        "It is divided by the number of neurons: a mean where a sum belongs.",
        lambda a: 1 / a.G.shape[1],
    ),
    mistake(
        "mean for sum",
        "It is divided by the number of inputs. Nothing is averaged here: it is a plain sum.",
        lambda a: 1 / a.x.shape[1],
    ),
    mistake(
        "mean for sum",
        "It is divided by the number of entries in `G`: a mean where a sum belongs.",
        lambda a: 1 / a.G.size,
    ),
    mistake(
        "mean for sum",
        "It is divided by the batch size twice over, as by a mean and then 1/B. Take a plain sum.",
        lambda a: 1 / len(a.G) ** 2,
    ),
]
