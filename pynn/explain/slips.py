"""The usual mistakes, each made on purpose and then put to a gradient check."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pynn.architecture import build
from pynn.backprop import backpropagate
from pynn.data import mnist
from pynn.explain.case import largest, slopes
from pynn.explain.loss import EXAMPLE, EXAMPLE_LABELS
from pynn.gamma import Combined, dot
from pynn.gradcheck import relative_error, slope
from pynn.layers import Dense, ReLU
from pynn.linalg import Array, Pixels, matmul
from pynn.losses import Loss, cross_entropy, one_hot, softmax
from pynn.network import Network
from pynn.optim import multiplicative

TOLERANCE = 1e-5
BATCH = 3


@dataclass(frozen=True)
class Check:
    """One entry of a gradient, as the code claims it and as a finite difference measures it."""

    claimed: float
    measured: float
    passed: bool
    loss: float

    @classmethod
    def of(cls, claimed: Array, f: Callable[[], float], array: Array, flat: int) -> "Check":
        measured = slope(f, array.reshape(-1), (flat,))
        error = relative_error(claimed.flat[flat], np.array(measured))
        return cls(claimed.flat[flat], measured, error < TOLERANCE, f())


@dataclass(frozen=True)
class Slip:
    entry: str
    wrong: Check
    right: Check


@dataclass(frozen=True)
class Slips:
    tolerance: float
    batch: int
    found: dict[str, Slip]


def _misrounded(X: Array, labels: Array) -> tuple[float, Array]:
    sigma = np.trunc(100 * softmax(X)) / 100
    return cross_entropy(X, labels)[0], (sigma - one_hot(labels, X)) / len(X)


def _misplaced_bracket(X: Array, labels: Array) -> tuple[float, Array]:
    return cross_entropy(X, labels)[0], softmax(X) / len(X) - one_hot(labels, X)


def _log_of_logits(X: Array, labels: Array) -> tuple[float, Array]:
    losses = np.log(X.sum(axis=1)) - X[np.arange(len(X)), labels]
    return float(losses.mean()), cross_entropy(X, labels)[1]


def _unshifted(X: Array, labels: Array) -> tuple[float, Array]:
    powers = np.exp(X.astype(np.float32))
    sigma = powers / powers.sum(axis=1, keepdims=True)
    return cross_entropy(X, labels)[0], (sigma - one_hot(labels, X)) / len(X)


def _softmax_twice(X: Array, labels: Array) -> tuple[float, Array]:
    return cross_entropy(softmax(X), labels)


def _in_loss(wrong: Loss, row: int, column: int, logits: Array = EXAMPLE) -> Slip:
    X, labels = logits.copy(), EXAMPLE_LABELS[: len(logits)]

    def check(loss: Loss) -> Check:
        return Check.of(loss(X, labels)[1], lambda: loss(X, labels)[0], X, row * 3 + column)

    return Slip(rf"\X_{{{row},{column}}}", check(wrong), check(cross_entropy))


def _at_kink() -> Slip:
    def check(at: float, claimed: Array | None = None) -> Check:
        x = np.array([at])
        claimed = slopes(ReLU(), x) if claimed is None else claimed
        return Check.of(claimed, lambda: ReLU.function(x).item(), x, 0)

    return Slip(r"\x", check(0.0, np.ones(1)), check(0.01))


def _untransposed(x: Array, W: Array) -> Combined:
    z, _, to_W = dot(x, W)
    return z, lambda G: matmul(G, W), to_W


def _without_to_x(x: Array, W: Array) -> Combined:
    z, _, to_W = dot(x, W)
    return z, lambda G: np.zeros_like(x), to_W


@functools.cache
def _untrained() -> Network:
    """Its last layer is square, so that a missing transpose raises no error."""
    return build("dense:10,tanh,dense:10", (28, 28), rng=np.random.default_rng(0))


def _in_layers(digit: Pixels, label: int) -> dict[str, Slip]:
    others = mnist.sample().take(slice(BATCH - 1))
    x, labels = np.concatenate([digit[None], others.values]), np.append(label, others.known_labels)
    net = _untrained().copy(np.float64)
    first, _, last = backpropagate(net, x, labels).layers

    def slip(n: int, name: str, claimed: Array) -> Slip:
        seen = (first, last)[n]
        array, true = seen.params[name], seen.grads[name]
        [flat] = largest(true)
        wrong, right = (
            Check.of(each, lambda: cross_entropy(net(x), labels)[0], array, flat)
            for each in (claimed, true)
        )
        place = ",".join(map(str, np.unravel_index(flat, array.shape)))
        return Slip(rf"\{name}_{{{place}}}", wrong, right)

    def first_gradient(gamma: Callable[[Array, Array], Combined]) -> Array:
        broken = net.copy()
        assert isinstance(broken.layers[-1], Dense)
        broken.layers[-1].gamma = gamma
        return backpropagate(broken, x, labels).layers[0].grads["W"]

    W = last.params["W"]
    return {
        "bias-zero": slip(1, "b", 0 * last.dy.sum(axis=0)),
        "bias-mean": slip(1, "b", last.dy.mean(axis=0)),
        "wrong-axis": slip(0, "W", first_gradient(_untransposed)),
        "no-input-gradient": slip(0, "W", first_gradient(_without_to_x)),
        "multiplicative": slip(1, "W", W - multiplicative(W, last.grads["W"], 1.0, 1.0)),
    }


@np.errstate(all="ignore")
def slips(digit: Pixels, label: int) -> Slips:
    found = {
        "rounding": _in_loss(_misrounded, 1, 1),
        "bracket": _in_loss(_misplaced_bracket, 0, 1),
        "log-of-logits": _in_loss(_log_of_logits, 0, 1, EXAMPLE[:1]),
        "overflow": _in_loss(_unshifted, 0, 1, EXAMPLE + 90),
        "softmax-twice": _in_loss(_softmax_twice, 0, 1),
        "kink": _at_kink(),
    }
    return Slips(TOLERANCE, BATCH, found | _in_layers(digit, label))
