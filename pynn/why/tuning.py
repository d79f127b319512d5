"""Teaching a copy of a network someone's own digits, without its forgetting everyone else's."""

from dataclasses import dataclass

import numpy as np

from pynn.augment import affine
from pynn.dataset import Dataset, as_inputs
from pynn.errors import PynnError
from pynn.ink.reading import judge, reader
from pynn.layers import Sigmoid
from pynn.linalg import Array
from pynn.losses import Loss, cross_entropy, squared_error
from pynn.network import Network
from pynn.optim import Adam
from pynn.schedules import warmup
from pynn.training import Run
from pynn.why.job import Job, Work

BATCH = 32
OWN = 8
"""Of each batch, about this many are drawings. The rest, from MNIST, keep the old skill alive."""
RATE = 5e-4
FEWEST_STEPS, MOST_STEPS = 120, 1_000
TEST_DIGITS = 2_000
"""MNIST's accuracy is measured on this many test digits, evenly spread over the set."""


@dataclass(frozen=True)
class Score:
    """How many were read correctly. A `?` counts as wrong."""

    before: int
    after: int
    total: int


@dataclass(frozen=True)
class Tuned:
    net: Network
    drawings: Score
    mnist: Score


def _against_none(X: Array, labels: Array) -> tuple[float, Array]:
    """Cross-entropy with the reader's eleventh class, "not a digit", whose logit is always 0."""
    loss, G = cross_entropy(np.concatenate([X, np.zeros_like(X[:, :1])], axis=1), labels)
    return loss, G[:, :-1].copy()


def _loss(net: Network) -> Loss:
    if isinstance(net.layers[-1], Sigmoid):
        return squared_error
    return _against_none if net.spec == reader().spec else cross_entropy


def _mixed(drawings: Dataset, mnist: Dataset, steps: int, rng: np.random.Generator) -> Dataset:
    own = drawings.take(np.resize(rng.permutation(len(drawings)), steps * OWN))
    others = mnist.take(rng.integers(len(mnist), size=steps * (BATCH - OWN)))
    return Dataset(
        np.concatenate([own.values, others.values]),
        np.concatenate([own.known_labels, others.known_labels]),
    )


def _tune(net: Network, drawings: Dataset, mnist: Dataset, seed: int) -> Work[Tuned]:
    rng = np.random.default_rng(seed)
    held_back = mnist.test or mnist
    test = held_back.take(slice(None, None, max(len(held_back) // TEST_DIGITS, 1)))
    steps = min(max(2 * len(drawings), FEWEST_STEPS), MOST_STEPS)
    run = Run(
        net.copy(),
        _mixed(drawings, mnist, steps, rng),
        loss=_loss(net),
        optimizer=Adam(RATE),
        schedule=warmup,
        batch=BATCH,
        augment=affine,
        rng=rng,
    )
    step_cost = 3 * BATCH  # learning from a sample takes about three times as long as reading it
    done, effort = 0, steps * step_cost + 2 * (len(drawings) + len(test))

    def correct(model: Network, data: Dataset) -> Work[int]:
        nonlocal done
        right = 0
        for start in range(0, len(data), BATCH):
            part = data.take(slice(start, start + BATCH))
            digits = judge(as_inputs(part.values), net=model)
            right += sum(d.text == str(k) for d, k in zip(digits, part.known_labels, strict=True))
            done += len(part)
            yield done / effort
        return right

    for _ in run:
        done += step_cost
        yield done / effort
    scores = []
    for data in (drawings, test):
        before = yield from correct(net, data)
        after = yield from correct(run.net, data)
        scores.append(Score(before, after, len(data)))
    return Tuned(run.net, *scores)


def fine_tune(net: Network, drawings: Dataset, mnist: Dataset, seed: int = 0) -> Job[Tuned]:
    """The training of a copy of `net` on labelled uint8 drawings, mixed with MNIST."""
    if not len(drawings):
        raise PynnError("Keep at least one drawing to fine-tune on.")
    outputs = net(drawings.values[:1]).shape[1]
    if outputs != 10 or net.classes not in ((), tuple("0123456789")):
        raise PynnError("This model's classes are not the digits 0 to 9, so MNIST cannot tune it.")
    return Job(_tune(net, drawings, mnist, seed))
