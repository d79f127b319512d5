"""Teaching a copy of a network someone's own digits, without its forgetting everyone else's."""

from dataclasses import dataclass

import numpy as np

from pynn.augment import affine
from pynn.dataset import Dataset, as_inputs
from pynn.errors import PynnError
from pynn.initial import Rng
from pynn.ink.reading import NOT_A_DIGIT, UNKNOWN, judge
from pynn.ink.strokes import frame_strokes
from pynn.layers import Layer, Mode, Sigmoid
from pynn.layers.base import INFERENCE, Backward
from pynn.linalg import Array
from pynn.losses import cross_entropy, squared_error
from pynn.network import Network
from pynn.optim import Adam
from pynn.schedules import warmup
from pynn.training import Run
from pynn.why.job import Job, Work

BATCH = 32
OWN, JUNK = 6, 4
"""Of each batch, about this many are drawings, and for the reader scribbles. The rest is MNIST."""
SCRIBBLE_BATCHES = 20
RATE = 6e-4
FEWEST_STEPS, MOST_STEPS = 100, 1_000
TEST_DIGITS = 2_000
"""MNIST's accuracy is measured on this many test digits, evenly spread over the set."""
AS_ON_THE_PAD = -NOT_A_DIGIT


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


class _NotADigit(Layer):
    """Puts back the reader's eleventh class, whose logit is always 0."""

    def forward(self, x: Array, mode: Mode = INFERENCE) -> tuple[Array, Backward]:
        y = np.concatenate([x, np.zeros_like(x[:, :1])], axis=1)
        return y, lambda dy: (dy[:, :-1].copy(), {})


def _wander(rng: Rng) -> Array:
    """A stroke that is angular or smooth, and straight or coiled."""
    bends = rng.normal(0, rng.uniform(0.3, 2.5), rng.integers(1, 8))
    pieces = rng.choice([1, 6])
    heading = rng.uniform(0, 2 * np.pi) + np.cumsum(np.repeat(bends / pieces**0.7, pieces))
    moves = np.stack([np.cos(heading), np.sin(heading)], axis=1) / pieces
    points = np.cumsum(np.vstack([[0, 0], moves]), axis=0)
    return points - points.mean(axis=0) + rng.normal(0, 0.3, 2)


def _scribbles(net: Network, rng: Rng) -> Dataset:
    """Those of a batch of random scribbles that the network reads as `?`."""
    drawn = [[_wander(rng) for _ in range(rng.integers(1, 4))] for _ in range(BATCH // 2)]
    frames = np.array([frame_strokes(strokes) for strokes in drawn])
    frames = frames[
        [digit.text == UNKNOWN for digit in judge(frames, net=net, doubt=AS_ON_THE_PAD)]
    ]
    return Dataset(np.rint(frames * 255).astype(np.uint8), np.full(len(frames), 10))


def _joined(parts: list[Dataset]) -> Dataset:
    return Dataset(
        np.concatenate([part.values for part in parts]),
        np.concatenate([part.known_labels for part in parts]),
    )


def _draw(data: Dataset, count: int, rng: Rng) -> Dataset:
    """This many samples, with none repeated before all have been used."""
    return data.take(np.resize(rng.permutation(len(data)), count if len(data) else 0))


def _tune(net: Network, drawings: Dataset, mnist: Dataset, seed: int) -> Work[Tuned]:
    rng = np.random.default_rng(seed)
    held_back = mnist.test or mnist
    test = held_back.take(slice(None, None, max(len(held_back) // TEST_DIGITS, 1)))
    steps = min(FEWEST_STEPS + 4 * len(drawings), MOST_STEPS)
    twin = learner = net.copy()
    parts = [_draw(drawings, steps * OWN, rng)]
    if net.spots_junk:  # shown only digits, it would soon take anything for one
        learner = Network(*twin.layers, _NotADigit(), input_shape=net.input_shape)
        junk = []
        for _ in range(SCRIBBLE_BATCHES):
            junk.append(_scribbles(net, rng))
            yield 0.0
        parts.append(_draw(_joined(junk), steps * JUNK, rng))
    parts.append(_draw(mnist, steps * BATCH - sum(map(len, parts)), rng))
    run = Run(
        learner,
        _joined(parts),
        loss=squared_error if isinstance(net.layers[-1], Sigmoid) else cross_entropy,
        optimizer=Adam(RATE),
        schedule=warmup,
        batch=BATCH,
        augment=affine,
        rng=rng,
    )
    step_cost = 3 * BATCH  # learning from a sample takes about three times as long as reading it
    done, effort = 0, steps * step_cost + 2 * (len(drawings) + len(test))

    def correct(model: Network, data: Dataset, doubt: float) -> Work[int]:
        nonlocal done
        right = 0
        for start in range(0, len(data), BATCH):
            part = data.take(slice(start, start + BATCH))
            digits = judge(as_inputs(part.values), net=model, doubt=doubt)
            right += sum(d.text == str(k) for d, k in zip(digits, part.known_labels, strict=True))
            done += len(part)
            yield done / effort
        return right

    for _ in run:
        done += step_cost
        yield done / effort
    scores = []
    for data, doubt in ((drawings, AS_ON_THE_PAD), (test, 0.0)):
        before = yield from correct(net, data, doubt)
        after = yield from correct(twin, data, doubt)
        scores.append(Score(before, after, len(data)))
    return Tuned(twin, *scores)


def fine_tune(net: Network, drawings: Dataset, mnist: Dataset, seed: int = 0) -> Job[Tuned]:
    """The training of a copy of `net` on labelled uint8 drawings, mixed with MNIST."""
    if not len(drawings):
        raise PynnError("Keep at least one drawing to fine-tune on.")
    outputs = net(drawings.values[:1]).shape[1]
    if outputs != 10 or net.classes not in ((), tuple("0123456789")):
        raise PynnError("This model's classes are not the digits 0 to 9, so MNIST cannot tune it.")
    return Job(_tune(net, drawings, mnist, seed))
