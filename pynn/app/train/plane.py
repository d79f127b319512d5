"""What a network makes of every point of a plane, for data with two inputs and two classes."""

import math
from dataclasses import dataclass

import numpy as np

from pynn.dataset import Dataset
from pynn.layers import Activation, Dense
from pynn.linalg import Array
from pynn.network import Network

MAX_POINTS = 500
MAX_NEURONS = 16
MAX_LAYERS = 6


@dataclass(frozen=True)
class PlanePoints:
    places: Array
    """(n, 2): how far across and how far down the map each point lies, from 0 to 1."""
    labels: Array


@dataclass(frozen=True)
class NeuronMaps:
    layer: str
    neurons: int
    maps: Array
    """(neurons shown, size, size)."""


def is_planar(data: Dataset) -> bool:
    return data.shape == (2,) and len(data.classes) == 2


def _frame(data: Dataset) -> tuple[Array, Array]:
    """The map's top left corner, and the way from there to the opposite one."""
    low, high = data.x.min(axis=0), data.x.max(axis=0)
    margin = np.where(high > low, (high - low) * 0.06, 1)
    low, high = low - margin, high + margin
    return np.array([low[0], high[1]]), (high - low) * (1, -1)


def points(data: Dataset) -> PlanePoints:
    corner, diagonal = _frame(data)
    shown = data.take(np.linspace(0, len(data) - 1, min(len(data), MAX_POINTS)).astype(np.intp))
    return PlanePoints(((shown.x - corner) / diagonal).astype(np.float32), shown.known_labels)


def grid(data: Dataset, size: int = 64) -> Array:
    """The middle of each cell of a size×size map of this data, row by row from the top: (n, 2)."""
    corner, diagonal = _frame(data)
    down, across = (np.indices((size, size)).reshape(2, -1) + 0.5) / size
    return (corner + np.stack([across, down], axis=1) * diagonal).astype(np.float32)


def boundary(shares: Array) -> Array:
    """A map from the two classes' probabilities on a `grid`: −1 for the first, +1 the second."""
    size = math.isqrt(len(shares))
    return (shares[:, 1] - shares[:, 0]).reshape(size, size).astype(np.float32)


def neuron_maps(net: Network, places: Array) -> list[NeuronMaps]:
    """Each hidden layer's outputs on a `grid`: after its activation, where it has one."""
    size, y = math.isqrt(len(places)), net.prepare(places)
    last = max((i for i, layer in enumerate(net.layers) if isinstance(layer, Dense)), default=0)
    found: list[NeuronMaps] = []
    for layer in net.layers[:last]:
        y, _ = layer.forward(y)
        maps = y[:, :MAX_NEURONS].T.reshape(-1, size, size)
        if isinstance(layer, Dense):
            found.append(NeuronMaps(layer.spec, y.shape[1], maps))
        elif found and isinstance(layer, Activation):
            found[-1] = NeuronMaps(f"{found[-1].layer}, {layer.spec}", y.shape[1], maps)
    return found[:MAX_LAYERS]
