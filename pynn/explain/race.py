"""Gradient descent against the rules that multiply each step by the weight."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from pynn.architecture import build
from pynn.data import mnist
from pynn.errors import Diverged
from pynn.evaluation import evaluate
from pynn.explain.case import Case
from pynn.optim import SGD, Multiplicative, MultiplicativeAbs
from pynn.training import Run

RULES: dict[str, type[SGD]] = {
    "sgd": SGD,
    "multiplicative": Multiplicative,
    "multiplicative-abs": MultiplicativeAbs,
}
NET = "dense:32,relu,dense:10"
TRAIN, BATCH, EPOCHS = 400, 20, 20
STEPS_A_SLICE = 10


@dataclass
class Runner:
    rule: str
    steps: list[int]
    accuracies: list[float]
    flipped: float = 0.0
    """The share of weights whose sign is no longer the one they began with."""
    stuck: float = 1.0
    """The share of biases that are still exactly 0."""
    diverged: bool = False


@dataclass(frozen=True)
class Race:
    done: bool
    net: str
    trained_on: int
    tested_on: int
    total_steps: int
    runners: list[Runner]


def race(rate: float) -> Iterator[Race]:
    """Each rule trains the same first weights on the same batches."""
    data = mnist.sample()
    train, test = data.take(slice(TRAIN)), data.take(slice(TRAIN, None))
    first = build(NET, data.shape, rng=np.random.default_rng(0))
    runs = [
        Run(first.copy(), train, optimizer=rule(rate), epochs=EPOCHS, batch=BATCH)
        for rule in RULES.values()
    ]
    runners = [Runner(name, [0], [evaluate(first, test).accuracy]) for name in RULES]
    total = runs[0].total_steps
    for end in range(STEPS_A_SLICE, total + 1, STEPS_A_SLICE):
        for run, runner in zip(runs, runners, strict=True):
            if runner.diverged:
                continue
            try:
                list(islice(run, STEPS_A_SLICE))
            except Diverged:
                runner.diverged = True
            runner.steps.append(run.steps)
            runner.accuracies.append(evaluate(run.net, test).accuracy)
            now, was = run.net.layers[-1].params, first.layers[-1].params
            runner.flipped = float(np.mean(now["W"] * was["W"] < 0))
            runner.stuck = float(np.mean(now["b"] == 0))
        yield Race(end == total, NET, len(train), len(test), total, runners)


@dataclass(frozen=True)
class RuleMoves:
    """What each rule does to one weight."""

    kind: str
    weight: float
    gradient: float
    moves: dict[str, float]
    downhill: dict[str, bool]


def rule_moves(case: Case, rate: float) -> list[RuleMoves]:
    """The last layer's steepest positive and negative weights, and a weight of 0."""
    seen = case.record.layers[-1]
    W, G = seen.params["W"].ravel(), seen.grads["W"].ravel()
    positive, negative = (int((abs(G) * side).argmax()) for side in (W > 0, W < 0))
    w, g = np.array([W[positive], W[negative], 0]), G[[positive, negative, positive]]
    moves = {name: rule.rule(w, g, rate, 1.0) - w for name, rule in RULES.items()}
    return [
        RuleMoves(
            kind,
            w[k],
            g[k],
            {name: move[k] for name, move in moves.items()},
            {name: bool(move[k] * g[k] < 0) for name, move in moves.items()},
        )
        for k, kind in enumerate(("positive", "negative", "zero"))
    ]
