"""Points on a plane, in two classes that no straight line separates.

With only two inputs, everything a network has learnt can be drawn as a map.
"""

import functools
from collections.abc import Callable

import numpy as np

from pynn.data.mnist import load_mnist
from pynn.dataset import Dataset
from pynn.initial import Rng
from pynn.linalg import Array
from pynn.parsing import choice

EXTENT = 2.0
"""Both coordinates of every point lie between −EXTENT and EXTENT."""


def _polar(radius: Array | float, angle: Array) -> Array:
    return np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=1)


def _circles(labels: Array, rng: Rng) -> Array:
    """A disc inside a ring."""
    u = rng.random(len(labels))
    radius = np.where(labels, 1.25 + 0.5 * u, 0.75 * np.sqrt(u))
    return _polar(radius, rng.uniform(0, 2 * np.pi, len(labels)))


def _xor(labels: Array, rng: Rng) -> Array:
    """Class 1 where exactly one coordinate is positive."""
    side = rng.choice([-1, 1], len(labels))
    signs = np.stack([side, np.where(labels, -side, side)], axis=1)
    return signs * rng.uniform(0.1, 1.8, signs.shape)


def _moons(labels: Array, rng: Rng) -> Array:
    """Two half circles, each reaching into the other."""
    upper = _polar(1.15, rng.uniform(0, np.pi, len(labels))) - (0.575, 0.3)
    return np.where(labels[:, None], -upper, upper)


def _spirals(labels: Array, rng: Rng) -> Array:
    """Two arms of one and a half turns each."""
    along = np.sqrt(rng.uniform(0.01, 1, len(labels)))
    return _polar(1.8 * along, 3 * np.pi * along + np.pi * labels)


TOYS: dict[str, Callable[[Array, Rng], Array]] = {
    "circles": _circles,
    "xor": _xor,
    "moons": _moons,
    "spirals": _spirals,
}
BUILT_IN = ("mnist", *TOYS)


@functools.lru_cache(maxsize=len(TOYS))
def toy(name: str, samples: int = 500, noise: float = 0.05, seed: int = 0) -> Dataset:
    """A 2-D set with `samples` points to train on, and as many again in its `.test`."""
    shape = TOYS[choice(name, "2-D data set", TOYS)]
    rng = np.random.default_rng(seed)
    labels = np.arange(samples, dtype=np.int32) % 2

    def points() -> Array:
        scattered = shape(labels, rng) + rng.normal(0, noise, (samples, 2))
        return scattered.clip(-EXTENT, EXTENT).astype(np.float32)

    return Dataset(points(), labels, test=Dataset(points(), labels))


def is_built_in(name: str) -> bool:
    """Whether a recipe's `data` is a plain word, rather than the name of a file."""
    return name.strip().isalnum()


def built_in(name: str) -> Dataset:
    """The data set that a recipe's `data` names: MNIST, or one of the 2-D sets."""
    name = choice(name, "data set", BUILT_IN)
    return load_mnist() if name == "mnist" else toy(name)
