"""How wrong a batch of outputs is.

A loss takes outputs (B, classes) and B labels, and returns the mean loss and its gradient `G`.
The division by B happens here and nowhere else: layers only ever sum over the batch.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from pynn.linalg import Array, elementwise

Loss: TypeAlias = Callable[[Array, Array], tuple[float, Array]]


def one_hot(labels: Array, like: Array) -> Array:
    """The targets `T`: 1 in each row's labelled column and 0 elsewhere."""
    T = np.zeros(like.shape, like.dtype)
    T[np.arange(len(T)), labels] = 1
    return T


@elementwise
def _exp(x: Array) -> Array:
    return np.exp(x)


def _exponentials(X: Array) -> tuple[Array, Array, Array]:
    """Each row less its own maximum, so that nothing overflows; e to that; and the rows' sums."""
    shifted = X - X.max(axis=1, keepdims=True)
    e = _exp(shifted)
    return shifted, e, e.sum(axis=1, keepdims=True)


def softmax(X: Array) -> Array:
    """σ: each row of logits as probabilities."""
    _, e, total = _exponentials(np.asarray(X))
    return e / total


@elementwise
def _gradient(sigma: Array, T: Array, B: float) -> Array:
    return (sigma - T) / B


def cross_entropy(X: Array, labels: Array) -> tuple[float, Array]:
    """Softmax and −ln σₜ in one: ln Σ exp(X) − Xₜ. It takes logits, never probabilities."""
    B = len(X)
    shifted, e, total = _exponentials(X)
    target = np.arange(B), labels
    loss = float((np.log(total[:, 0]) - shifted[target]).sum()) / B
    T = np.zeros(X.shape, e.dtype)
    T[target] = 1
    return loss, _gradient(e / total, T, float(B))


def squared_error(s: Array, labels: Array) -> tuple[float, Array]:
    """½ Σ (t − s)², for a network that ends in a sigmoid."""
    B = len(s)
    miss = s - one_hot(labels, s)
    return 0.5 * float((miss * miss).sum()) / B, miss / B


LOSSES: dict[str, Loss] = {"cross-entropy": cross_entropy, "squared-error": squared_error}
