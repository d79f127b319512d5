"""Γ: the way a neuron combines its inputs with its weights.

Each takes a batch `x` (samples, inputs) and weights `W` (inputs, neurons). It returns the result
`z` (samples, neurons) and its two derivatives, which carry the upstream gradient `G = ∂L/∂z` on to
`∂L/∂x` and `∂L/∂W`. They are separate because the first layer never needs `∂L/∂x`.
"""

from collections.abc import Callable
from typing import TypeAlias

from pynn.linalg import Array, column_sums, matmul

Derivative: TypeAlias = Callable[[Array], Array]
Combined: TypeAlias = tuple[Array, Derivative, Derivative]
Gamma: TypeAlias = Callable[[Array, Array], Combined]


def dot(x: Array, W: Array) -> Combined:
    """The weighted sum Σ xᵢwᵢ."""
    z = matmul(x, W)

    def to_x(G: Array) -> Array:
        return matmul(G, W.T)

    def to_W(G: Array) -> Array:
        return matmul(x.T, G)

    return z, to_x, to_W


def distance(x: Array, W: Array) -> Combined:
    """−½‖x − w‖²: highest, at zero, where the input equals the neuron's weights."""
    z = matmul(x, W) - 0.5 * (x * x).sum(axis=1, keepdims=True) - 0.5 * column_sums(W * W)

    def to_x(G: Array) -> Array:
        return matmul(G, W.T) - x * G.sum(axis=1, keepdims=True)

    def to_W(G: Array) -> Array:
        return matmul(x.T, G) - W * column_sums(G)

    return z, to_x, to_W


def pairwise(x: Array, W: Array) -> Combined:
    """The weighted sum, plus the product of every pair of its terms: Σ xᵢwᵢ + Σᵢ<ⱼ xᵢwᵢ·xⱼwⱼ."""
    x2, W2 = x * x, W * W
    s = matmul(x, W)
    z = s + 0.5 * (s * s - matmul(x2, W2))

    def to_x(G: Array) -> Array:
        return matmul(G * (1 + s), W.T) - x * matmul(G, W2.T)

    def to_W(G: Array) -> Array:
        return matmul(x.T, G * (1 + s)) - W * matmul(x2.T, G)

    return z, to_x, to_W


GAMMAS: dict[str, Gamma] = {"dot": dot, "distance": distance, "pairwise": pairwise}
