"""One training step of a tiny network, with numbers friendly enough to do by hand.

A seed, a size and a loss give the same sheet in every release, since links and printed keys rely
on it. So never change what is drawn here, or in what order, or which draws are turned down.
"""

from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import parse_qsl

import numpy as np

from pynn.lab import reference
from pynn.lab.dice import Dice
from pynn.linalg import Array
from pynn.losses import LOSSES, one_hot, softmax
from pynn.parsing import choice, whole

SIZES = {"small": (1, 2, 2, 2), "medium": (1, 3, 3, 2), "large": (2, 3, 4, 3)}
"""Samples, inputs, hidden neurons and classes."""
RATES = {"squared-error": 0.1, "cross-entropy": 0.5}
MAX_SEED = 2**32 - 1
PARAMS = ("W1", "b1", "W2", "b2")

Numbers = dict[str, Array]
Rounding = Callable[[Array], Array]


@dataclass(frozen=True)
class SheetChoice:
    seed: int = 1
    size: str = "small"
    loss: str = "squared-error"

    @classmethod
    def parse(cls, query: str) -> "SheetChoice":
        """From a link's `seed=7&size=small&loss=cross-entropy`."""
        given = {choice(k, "setting", ("seed", "size", "loss")): v for k, v in parse_qsl(query)}
        return cls(
            whole(given.get("seed", str(cls.seed)), "The seed", 0, MAX_SEED),
            choice(given.get("size", cls.size), "size", SIZES),
            choice(given.get("loss", cls.loss), "loss", RATES),
        )


def _exactly(array: Array) -> Array:
    return array


def solve(
    given: Numbers, loss: str, at_loss: Rounding = _exactly, after: Rounding = _exactly
) -> Numbers:
    """Every number of the sheet, by pynn's layers. The roundings are those a student may carry."""
    x, T, params = given["x"], given["T"], [given[name] for name in PARAMS]
    z, h, y = reference.forward(params, x)
    L, G = LOSSES[loss](y, T.argmax(axis=1))
    found = {"z": z, "h": h, "y": y}
    if loss == "cross-entropy":
        P = found["σ"] = softmax(y)
        L += float((T * np.log(P / at_loss(P))).sum()) / len(x)
    G = after(at_loss(G * len(x)) / len(x))
    dh, dW2, db2 = map(after, reference.dense_backward(h, given["W2"], G))
    dz = reference.relu_backward(z, dh)
    _, dW1, db1 = map(after, reference.dense_backward(x, given["W1"], dz))
    found |= {"L": np.array(L), "G": G, "dW2": dW2, "db2": db2, "dh": dh, "dz": dz}
    found |= {"dW1": dW1, "db1": db1}
    for name, w in zip(PARAMS, params, strict=True):
        found[f"new {name}"] = reference.sgd_step(w, found[f"d{name}"], RATES[loss])
    return found


def loss_after(given: Numbers, loss: str) -> float:
    found = solve(given, loss)
    return float(solve(given | {name: found[f"new {name}"] for name in PARAMS}, loss)["L"])


def _shows_relu(z: Array) -> bool:
    """Nothing on the kink or large, and for each sample most neurons firing but not all."""
    firing, neurons = (z > 0).sum(axis=1), z.shape[1]
    return bool(
        z.all() and z.max() < 4 and (2 * firing >= neurons).all() and (firing < neurons).all()
    )


def _instructive(given: Numbers, loss: str) -> bool:
    """Samples of different classes, small outputs that differ, few zeros, a step that helps."""
    if len(np.unique(given["x"], axis=0)) < len(given["x"]) or given["T"].sum(axis=0).max() > 1:
        return False
    y = reference.forward([given[name] for name in PARAMS], given["x"])[2]
    spreads = np.ptp(y, axis=1)
    if abs(y - 0.5).max() > 2 or spreads.max() > 2.5 or not spreads.all():
        return False
    found = solve(given, loss)
    if min(abs(found["G"]).min(), abs(found["dh"]).min()) < 0.04:
        return False
    return loss_after(given, loss) < float(found["L"]) - 0.001


def draw(sheet: SheetChoice) -> Numbers:
    """What the student is given: the batch, the targets and the first weights."""
    B, inputs, hidden, classes = SIZES[sheet.size]
    dice, halves = Dice(sheet.seed), (-1, -0.5, 0.5, 1)
    while True:
        x = np.array([-2.0, -1, 1, 2])[dice.uniform(B, 4).argsort()[:, :inputs]]  # no repeats
        W1, b1 = (
            dice.choice((-1.0, 0, 1, -1, 1, 2), inputs, hidden),
            dice.choice((-1.0, 0, 1), hidden),
        )
        for _ in range(8 * _shows_relu(x @ W1 + b1)):  # a good first layer deserves a few tries
            T = one_hot(dice.choice(range(classes), B), np.zeros((B, classes)))
            W2, b2 = dice.choice(halves, hidden, classes), dice.choice((0, *halves), classes)
            given = {"x": x, "T": T, "W1": W1, "b1": b1, "W2": W2, "b2": b2}
            if _instructive(given, sheet.loss):
                return given
