"""Rules that turn a gradient into new weights.

An optimizer holds only its settings. What it remembers about each array is kept by the run.
In every rule `keep` is the share of a weight that survives weight decay: 1 − rate · decay.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, dataclass
from typing import ClassVar, TypeAlias

import numpy as np

from pynn.linalg import Array, elementwise

Memory: TypeAlias = tuple[Array, ...]


@dataclass(frozen=True)
class Optimizer(ABC):
    lr: float = 0.1
    _: KW_ONLY
    decay: float = 0.0
    remembers: ClassVar[int] = 0
    """How many arrays of memory, starting at zero, the rule keeps for each array of weights."""

    @abstractmethod
    def update(
        self, w: Array, g: Array, memory: Memory, rate: float, keep: float, t: int
    ) -> tuple[Array, ...]:
        """The new weights, followed by the new memory. `t` counts steps from 1."""


def _flush(x: Array) -> Array:
    """Zero for what has all but faded away. Processors are very slow on subnormal numbers."""
    return x * (abs(x) > 1e-30)


@elementwise
def sgd(w: Array, g: Array, rate: float, keep: float) -> Array:
    return keep * w - rate * g


@elementwise
def momentum(
    w: Array, g: Array, v: Array, rate: float, keep: float, beta: float
) -> tuple[Array, Array]:
    v = _flush(beta * v + g)
    return keep * w - rate * v, v


@elementwise
def adam(
    w: Array, g: Array, m: Array, v: Array, rate: float, keep: float, epsilon: float
) -> tuple[Array, Array, Array]:
    m = _flush(Adam.BETA1 * m + (1 - Adam.BETA1) * g)
    v = _flush(Adam.BETA2 * v + (1 - Adam.BETA2) * g * g)
    return keep * w - rate * m / (np.sqrt(v) + epsilon), m, v


@elementwise
def multiplicative(w: Array, g: Array, rate: float, keep: float) -> Array:
    return keep * w - rate * w * g


@elementwise
def multiplicative_abs(w: Array, g: Array, rate: float, keep: float) -> Array:
    return keep * w - rate * abs(w) * g


@dataclass(frozen=True)
class SGD(Optimizer):
    """A step straight down the gradient."""

    rule: ClassVar = staticmethod(sgd)

    def update(
        self, w: Array, g: Array, memory: Memory, rate: float, keep: float, t: int
    ) -> tuple[Array, ...]:
        return (self.rule(w, g, rate, keep),)


@dataclass(frozen=True)
class Multiplicative(SGD):
    """An experiment, and not gradient descent: negative weights climb and zeros never move."""

    rule: ClassVar = staticmethod(multiplicative)


@dataclass(frozen=True)
class MultiplicativeAbs(SGD):
    """An experiment: it does go downhill, but a weight can hardly ever change its sign."""

    rule: ClassVar = staticmethod(multiplicative_abs)


@dataclass(frozen=True)
class Momentum(Optimizer):
    """A rolling ball: the step is a velocity, which each gradient pushes."""

    lr: float = 0.02
    beta: float = 0.9
    remembers: ClassVar[int] = 1

    def update(
        self, w: Array, g: Array, memory: Memory, rate: float, keep: float, t: int
    ) -> tuple[Array, ...]:
        return momentum(w, g, memory[0], rate, keep, self.beta)


@dataclass(frozen=True)
class Adam(Optimizer):
    """Each weight's mean gradient `m`, divided by its typical size √v."""

    lr: float = 0.001
    remembers: ClassVar[int] = 2
    BETA1: ClassVar[float] = 0.9
    BETA2: ClassVar[float] = 0.999
    EPSILON: ClassVar[float] = 1e-8

    def update(
        self, w: Array, g: Array, memory: Memory, rate: float, keep: float, t: int
    ) -> tuple[Array, ...]:
        # Both means start at zero and so run low at first. These two factors make up for it.
        low_m, low_v = 1 - self.BETA1**t, math.sqrt(1 - self.BETA2**t)
        m, v = memory
        return adam(w, g, m, v, rate * low_v / low_m, keep, self.EPSILON * low_v)


OPTIMIZERS: dict[str, type[Optimizer]] = {
    "sgd": SGD,
    "momentum": Momentum,
    "adam": Adam,
    "multiplicative": Multiplicative,
    "multiplicative-abs": MultiplicativeAbs,
}
