"""The training images that are most like an input."""

from dataclasses import dataclass

import numpy as np

from pynn.dataset import Dataset
from pynn.layers import Dense
from pynn.linalg import Array, Pixels, elementwise, matmul
from pynn.network import Network
from pynn.why.job import Job, Work

SHORTLIST = 200
"""The network looks at only this many images, the nearest by pixels. All would take a minute."""


@dataclass(frozen=True)
class Neighbours:
    """The nearest comes first."""

    rows: Array
    images: Array
    labels: Array
    distances: Array


@dataclass(frozen=True)
class Nearest:
    by_pixels: Neighbours
    by_features: Neighbours
    """Nearest in what the network's last dense layer is given, which is all that it decides by."""


@elementwise
def _squared_gap(images: Pixels, pixels: Array) -> Array:
    gap = images.astype(np.float32) * (1 / 255) - pixels
    return gap * gap


def _features(net: Network, images: Array) -> Array:
    last = max((i for i, layer in enumerate(net.layers) if isinstance(layer, Dense)), default=0)
    x = net.prepare(images)
    for layer in net.layers[:last]:
        x, _ = layer.forward(x)
    return x.reshape(len(x), -1)


def _search(net: Network, pixels: Array, data: Dataset, count: int) -> Work[Nearest]:
    def neighbours(rows: Array, squares: Array) -> Neighbours:
        best = np.argsort(squares, kind="stable")[:count]
        rows = rows[best]
        return Neighbours(rows, data.values[rows], data.known_labels[rows], np.sqrt(squares[best]))

    images, flat = data.values.reshape(len(data), -1), pixels.astype(np.float32).ravel()
    ones = np.ones((1, len(flat)), np.float32)
    squares = np.empty(len(data), np.float32)
    for start in range(0, len(data), 250):
        part = slice(start, start + 250)
        squares[part] = matmul(_squared_gap(images[part], flat), ones.T)[:, 0]
        yield 0.5 * start / len(data)
    listed = min(max(SHORTLIST, count), len(data))
    rows = np.argpartition(squares, listed - 1)[:listed]

    own, gaps = _features(net, pixels[None]), []
    for start in range(0, listed, 20):
        gaps.append(((_features(net, data.values[rows[start : start + 20]]) - own) ** 2).sum(1))
        yield 0.5 + 0.5 * start / listed
    return Nearest(neighbours(rows, squares[rows]), neighbours(rows, np.concatenate(gaps)))


def nearest(net: Network, pixels: Array, data: Dataset, count: int = 8) -> Job[Nearest]:
    """A search of labelled uint8 images for those nearest to `pixels`, which are in 0..1."""
    return Job(_search(net, pixels, data, count))
