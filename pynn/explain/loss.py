"""From logits to one number that says how wrong they are."""

from dataclasses import dataclass

import numpy as np

from pynn.explain.source import Excerpt, excerpt
from pynn.layers import Sigmoid
from pynn.linalg import Array
from pynn.losses import cross_entropy, one_hot, softmax, squared_error

EXAMPLE = np.array([[-1.0, 3, 2], [2, -2, 0]])
EXAMPLE_LABELS = np.array([1, 0])
"""A batch small enough to check by hand."""
REACH = 15
"""Logits can be dragged this far from 0, or further if the network's own are."""


@dataclass(frozen=True)
class Scored:
    """A batch of logits under softmax and cross-entropy."""

    logits: Array
    powers: Array
    totals: Array
    probabilities: Array
    targets: Array
    losses: list[float]
    loss: float
    gradient: Array


def scored(X: Array, labels: Array) -> Scored:
    loss, G = cross_entropy(X, labels)
    each = [cross_entropy(X[[row]], labels[[row]])[0] for row in range(len(X))]
    powers = np.exp(X)
    totals = powers.sum(axis=1)
    return Scored(X, powers, totals, softmax(X), one_hot(labels, X), each, loss, G)


@dataclass(frozen=True)
class Rival:
    """One loss as the true class's logit moves, and where it stands now."""

    losses: list[float]
    loss: float
    slope: float


@dataclass(frozen=True)
class Overflow:
    """Softmax in float32 after `lift` is added to every logit, for the largest of them."""

    logit: float
    power: float
    naive: float
    safe: float
    limit: float
    """The logit whose exponential is the largest float32."""


@dataclass(frozen=True)
class LossView:
    label: int
    reach: float
    now: Scored
    chances: Array
    surprises: Array
    """The curve of −ln."""
    sweep: Array
    cross_entropy: Rival
    squared_error: Rival
    overflow: Overflow
    example: Scored
    source: list[Excerpt]


def _squashed_error(X: Array, labels: Array) -> tuple[float, Array]:
    s, backward = Sigmoid().forward(X)
    loss, G = squared_error(s, labels)
    return loss, np.asarray(backward(G)[0])


@np.errstate(all="ignore")
def _overflow(logits: Array, lift: float) -> Overflow:
    X = (logits + lift).astype(np.float32)
    powers, top = np.exp(X), X.argmax()
    limit = np.log(np.finfo(np.float32).max)
    return Overflow(
        X[top], powers[top], powers[top] / powers.sum(), softmax(X[None])[0, top], limit
    )


def loss_view(own: Array, edits: dict[str, float], label: int, lift: float) -> LossView:
    """For a network's `own` logits, with those named in `edits` replaced."""
    X, labels = own.astype(np.float64)[None], np.array([label])
    reach = float(max(REACH, np.ceil(np.abs(X).max())))
    for place, value in edits.items():
        X[0, int(place)] = value
    sweep = np.linspace(-reach, reach, 61)
    swept = np.repeat(X, len(sweep), axis=0)
    swept[:, label] = sweep

    rivals = []
    for loss in (cross_entropy, _squashed_error):
        value, G = loss(X, labels)
        rivals.append(Rival([loss(row[None], labels)[0] for row in swept], value, G[0, label]))
    now = scored(X, labels)
    chances = np.geomspace(min(0.005, now.probabilities[0, label]), 1, 120)
    return LossView(
        label,
        reach,
        now,
        chances,
        -np.log(chances),
        sweep,
        rivals[0],
        rivals[1],
        _overflow(X[0], lift),
        scored(EXAMPLE, EXAMPLE_LABELS),
        [excerpt(cross_entropy, "_exponentials", "loss =")],
    )
