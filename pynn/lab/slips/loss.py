"""Mistakes in softmax and cross-entropy."""

import itertools
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

import numpy as np

from pynn.lab.slips import Mistake, mistake
from pynn.lab.verdict import Slip
from pynn.linalg import Array
from pynn.losses import cross_entropy, one_hot, softmax


def _softmaxes() -> Iterator[Mistake]:
    """Softmax with its maximum, its sum or both taken along the wrong axis."""
    down = "is taken over the wrong axis, down the columns. Each row is one sample: use `axis=1`."
    whole = "is taken over the whole batch, with no axis. Each row has its own: use `axis=1`."
    flat = "lacks `keepdims=True`, so it is spread along the wrong axis."
    ways: list[tuple[dict[str, Any], tuple[str, str] | None]] = [
        ({"axis": 1, "keepdims": True}, None),
        ({"axis": 0}, ("wrong axis", down)),
        ({}, ("wrong axis", whole)),
        ({"axis": 1}, ("no keepdims", flat)),
    ]
    for (peak, first), (total, second) in itertools.product([*ways[:2], ways[3]], ways):

        def formula(a: SimpleNamespace, peak: Any = peak, total: Any = total) -> Array:
            e = np.exp(a.X - a.X.max(**peak))
            return e / e.sum(**total)

        named = {"Softmax": first} if first == second else {"The maximum": first, "The sum": second}
        if slips := [Slip(way[0], f"{what} {way[1]}") for what, way in named.items() if way]:
            yield Mistake(formula, tuple(slips))
    for total, slip in ways[1:]:  # with no shift at all, or with one for the whole batch
        assert slip
        yield mistake(
            slip[0],
            f"The sum {slip[1]}",
            lambda a, total=total: np.exp(a.X) / np.exp(a.X).sum(**total),  # type: ignore[misc]
        )


def _shifted(a: SimpleNamespace) -> Array:
    return a.X - a.X.max(axis=1, keepdims=True)


def _shares(values: Array) -> Array:
    return values / values.sum(axis=1, keepdims=True)


_UNDIVIDED = "The powers of e are never divided by their row's total."
_WRONG_SOFTMAXES = list(_softmaxes())
SOFTMAX_P = [
    *_WRONG_SOFTMAXES,
    mistake("not normalised", _UNDIVIDED, lambda a: np.exp(_shifted(a))),
    mistake("not normalised", _UNDIVIDED, lambda a: np.exp(a.X)),
    mistake("no exp", "`np.exp` is missing.", lambda a: _shares(a.X)),
    mistake("no exp", "`np.exp` is missing.", lambda a: _shares(_shifted(a))),
    mistake("sign", "The logits have the wrong sign: the lowest wins.", lambda a: softmax(-a.X)),
    mistake("log", "Those are the probabilities' logarithms.", lambda a: np.log(softmax(a.X))),
    mistake("sigmoid", "That is a sigmoid of each logit.", lambda a: 1 / (1 + np.exp(-a.X))),
    mistake(
        "shift too late",
        "The maximum is subtracted after `np.exp`. Subtract it from the logits, before.",
        lambda a: _shares(np.exp(a.X) - a.X.max(1, keepdims=True)),
    ),
    mistake(
        "divided by the maximum",
        "The logits are divided by their maximum, which changes the answer. Subtract it.",
        lambda a: softmax(a.X / a.X.max(1, keepdims=True)),
    ),
    mistake(
        "half shifted",
        "The maximum is subtracted above the fraction line but not below it.",
        lambda a: np.exp(_shifted(a)) / np.exp(a.X).sum(1, keepdims=True),
    ),
]

_PROBABILITIES = [
    *_WRONG_SOFTMAXES,
    mistake(
        "softmax twice",
        "Softmax is applied twice. `X` holds logits, so apply it once.",
        lambda a: softmax(softmax(a.X)),
    ),
    mistake("no softmax", "`X` is taken for probabilities. It holds logits.", lambda a: a.X),
]


def _true(P: Array, a: SimpleNamespace) -> Array:
    return P[np.arange(len(P)), a.labels]


def _through(wrong: Mistake, then: Callable[[Array, SimpleNamespace], Any]) -> Mistake:
    return Mistake(lambda a: then(wrong.formula(a), a), wrong.slips)


_LABELS = [
    mistake(
        "off by one", "The labels are lowered by 1. They count from 0.", lambda a: a.labels - 1
    ),
    mistake(
        "prediction for label",
        "The predicted class stands in for the true one. Use `labels`, not `argmax`.",
        lambda a: a.X.argmax(axis=1),
    ),
]


def _binary(a: SimpleNamespace) -> Array:
    P = softmax(a.X)
    return -np.log(np.where(one_hot(a.labels, P), P, 1 - P)).sum() / len(P)


LOSS = [
    *(_through(t, lambda t, a: cross_entropy(a.X, t)[0]) for t in _LABELS),
    mistake(
        "binary",
        "That is the two-class formula, with its (1 − T) ln(1 − P). Only the true class counts.",
        _binary,
    ),
    *(_through(P, lambda P, a: -np.log(_true(P, a)).mean()) for P in _PROBABILITIES),
    mistake(
        "no mean",
        "That is one loss for each sample. Return their mean.",
        lambda a: -np.log(_true(softmax(a.X), a)),
    ),
    mistake("no log", "The logarithm is missing.", lambda a: -_true(softmax(a.X), a).mean()),
    mistake(
        "log of mean",
        "It takes the logarithm of the mean. Take each sample's logarithm first.",
        lambda a: -np.log(_true(softmax(a.X), a).mean()),
    ),
    *(
        mistake(
            "log base",
            f"The logarithm is to base {base}. Use the natural one, `np.log`.",
            lambda a, base=base: -np.log(_true(softmax(a.X), a)).mean() / np.log(base),  # type: ignore[misc]
        )
        for base in (2, 10)
    ),
    mistake(
        "indexing",
        "`P[:, labels]` takes every label's column from every row. Use `P[np.arange(B), labels]`.",
        lambda a: -np.log(softmax(a.X)[:, a.labels]).mean(),
    ),
    mistake(
        "half shifted",
        "The maximum is subtracted inside ln Σ exp, but not from the true class's logit.",
        lambda a: (np.log(np.exp(_shifted(a)).sum(1)) - _true(a.X, a)).mean(),
    ),
]
LOSS_G = [
    *(_through(t, lambda t, a: cross_entropy(a.X, t)[1]) for t in _LABELS),
    mistake(
        "true class only",
        "Only the true class has a gradient. The other logits move the loss too, through the sum.",
        lambda a: cross_entropy(a.X, a.labels)[1] * one_hot(a.labels, a.X),
    ),
    *(_through(P, lambda P, a: (P - one_hot(a.labels, P)) / len(P)) for P in _PROBABILITIES),
    mistake(
        "1/B on one term",
        "Only the probabilities are divided by B. Subtract the 1 first: (σ − 1)/B, not σ/B − 1.",
        lambda a: softmax(a.X) / len(a.X) - one_hot(a.labels, a.X),
    ),
    mistake(
        "no target",
        "1 is never subtracted at each row's true class.",
        lambda a: softmax(a.X) / len(a.X),
    ),
    mistake(
        "indexing",
        "1 is subtracted from every class. Subtract it only at each row's true class.",
        lambda a: (softmax(a.X) - 1) / len(a.X),
    ),
    mistake(
        "indexing",
        "`G[:, labels]` changes every label's column in every row. Use `G[np.arange(B), labels]`.",
        lambda a: (softmax(a.X) - one_hot(a.labels, a.X).max(0)) / len(a.X),
    ),
    mistake(
        "labels for targets",
        "The class numbers themselves are subtracted. Subtract 1 in the column that each names.",
        lambda a: (softmax(a.X) - a.labels[:, None]) / len(a.X),
    ),
    mistake(
        "wrong variable",
        "That is the gradient by the probabilities. Carry it on through softmax to the logits.",
        lambda a: -one_hot(a.labels, a.X) / softmax(a.X) / len(a.X),
    ),
]

LOSS_SCALES = [
    mistake(
        "1/B missing",
        "1/B is missing: this is for the sum over the batch, but the loss is the mean.",
        lambda a: len(a.X),
    ),
    mistake("1/B twice", "1/B is applied twice.", lambda a: 1 / len(a.X)),
    mistake(
        "mean for sum",
        "It takes the mean over the classes too. Sum over classes; average only over samples.",
        lambda a: 1 / a.X.shape[1],
    ),
    mistake(
        "wrong axis",
        "It is divided by the number of classes, not by the batch size B.",
        lambda a: len(a.X) / a.X.shape[1],
    ),
]
