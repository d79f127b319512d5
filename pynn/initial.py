"""How widely a layer's first weights are spread: a standard deviation from its fan-in and fan-out.

Too narrow and the signal fades from layer to layer; too wide and it explodes.
"""

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from pynn.linalg import Array, Shape

Init: TypeAlias = Callable[[int, int], float]
Rng: TypeAlias = "np.random.Generator"  # quoted: importing np.random would slow the page's start


def he(fan_in: int, fan_out: int) -> float:
    """For a layer before ReLU, which silences half of the signal."""
    return math.sqrt(2 / fan_in)


def glorot(fan_in: int, fan_out: int) -> float:
    """For a layer before sigmoid, tanh or the loss."""
    return math.sqrt(2 / (fan_in + fan_out))


def zeros(fan_in: int, fan_out: int) -> float:
    """Fails: neurons that start alike get the same gradient, and so stay alike."""
    return 0.0


INITS: dict[str, Init] = {"he": he, "glorot": glorot, "zeros": zeros}


def first_weights(shape: Shape, spread: float, rng: "Rng | None") -> Array:
    """Normal float32 weights. Without `rng` they differ on every call."""
    if spread == 0:
        return np.zeros(shape, np.float32)
    return np.random.default_rng(rng).standard_normal(shape, np.float32) * spread
