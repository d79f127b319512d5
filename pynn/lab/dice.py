"""Seeded numbers that are the same in every release, on every Python and every NumPy."""

import math
import random
from collections.abc import Sequence

import numpy as np

from pynn.linalg import Array


class Dice:
    """Built on `Random.random` alone, the one stream that Python promises never to change."""

    def __init__(self, seed: int) -> None:
        self._next = random.Random(seed).random

    def uniform(self, *shape: int) -> Array:
        """From 0 up to 1."""
        return np.array([self._next() for _ in range(math.prod(shape))]).reshape(shape)

    def choice(self, options: Sequence[float], *shape: int) -> Array:
        return np.array(options)[(self.uniform(*shape) * len(options)).astype(int)]

    def signed(self, *shape: int) -> Array:
        """Of either sign and from 0.1 to 2 in size, so never near ReLU's kink."""
        return self.choice([-1, 1], *shape) * (0.1 + 1.9 * self.uniform(*shape))
