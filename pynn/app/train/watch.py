"""Looks inside a run. The page asks only for what is on screen."""

import math
from dataclasses import dataclass

import numpy as np

from pynn import architecture
from pynn.app import request
from pynn.app.train import plane, runs
from pynn.app.train.session import typical_size
from pynn.dataset import as_inputs
from pynn.diagnosis import dead_neurons
from pynn.linalg import Array, Shape

MAX_CHANNELS = 16
MAX_SIDE = 128
BINS = 31
SAMPLES = 20


@dataclass(frozen=True)
class WeightPictures:
    shape: Shape
    """Of the layer's whole `W`."""
    neurons: int
    first: int
    tiles: Array | None
    """One picture for each neuron or filter from `first` on, where the layer sees an image."""
    channels: int
    matrix: Array | None
    """Otherwise the top left of `W`."""


@dataclass(frozen=True)
class LayerHealth:
    place: int
    spec: str
    weight_size: float
    limit: float
    histogram: list[int]
    """Counts in even bins from −limit to +limit."""
    neurons: int
    dead: int | None
    """None where no activation follows."""


@dataclass(frozen=True)
class NetworkHealth:
    layers: list[LayerHealth]
    gradients: Array
    """Rows of step, seconds and the size of each layer's gradient."""
    probed: int


@dataclass(frozen=True)
class TestSample:
    row: int
    values: Array
    """A grey picture, or a list of features."""
    label: int
    prediction: int
    confidence: float


@dataclass(frozen=True)
class Mistakes:
    confusion: Array
    tested: int
    matching: int
    samples: list[TestSample]


@dataclass(frozen=True)
class PlaneMaps:
    boundary: Array
    hidden: list[plane.NeuronMaps]
    points: plane.PlanePoints


def _mosaic(images: Array) -> Array:
    """From (n, channels, height, width) to one picture each, with the channels in a grid."""
    n, channels, height, width = images.shape
    if channels == 1:
        return images[:, 0]
    across = math.ceil(math.sqrt(channels))
    down = math.ceil(channels / across)
    cells = np.zeros((n, down * across, height + 1, width + 1), images.dtype)
    cells[:, :channels, :height, :width] = images
    rows = cells.reshape(n, down, across, height + 1, width + 1).swapaxes(2, 3)
    return rows.reshape(n, down * (height + 1), -1)[:, :-1, :-1]


@request
def weights(run: str, place: int, first: int, count: int) -> WeightPictures:
    """The weights of the layer at this place, laid out as the input that they multiply."""
    session = runs.get(run)
    with session.watched():
        net, data = session.run.net, session.run.data
        W = net.layers[place].params["W"]
        inputs = [data.shape, *(p.shape for p in architecture.plan(net.spec, data.shape))]
        seen = W.shape[:-1] if W.ndim == 4 else inputs[place]
        neurons, channels = W.shape[-1], math.prod(seen[2:])
        if len(seen) == 1:
            return WeightPictures(W.shape, neurons, 0, None, 0, W[:MAX_SIDE, :MAX_SIDE])
        images = W.reshape(*seen[:2], channels, neurons)[..., :MAX_CHANNELS, first : first + count]
        every = math.ceil(max(seen[:2]) / MAX_SIDE)
        tiles = _mosaic(images[::every, ::every].transpose(3, 2, 0, 1))
        return WeightPictures(W.shape, neurons, first, tiles, channels, None)


@request
def health(run: str) -> NetworkHealth:
    session = runs.get(run)
    with session.watched():
        net, probe = session.run.net, session.probe
        dead, layers = dead_neurons(net, probe), []
        for place in session.weighted:
            layer = net.layers[place]
            W = layer.params["W"]
            some = np.nan_to_num(W.ravel()[:: W.size // 20_000 | 1].astype(np.float64))
            limit = float(abs(some).max()) or 1.0
            bins = ((some / limit + 1) * (BINS / 2)).astype(np.intp).clip(0, BINS - 1)
            counts = np.bincount(bins, minlength=BINS).tolist()
            silent = int(dead[place].sum()) if place in dead else None
            size = typical_size(some)
            layers.append(LayerHealth(place, layer.spec, size, limit, counts, W.shape[-1], silent))
        return NetworkHealth(layers, session.curves["gradients"].table, len(probe))


def _displayed(sample: Array) -> Array:
    values = as_inputs(sample)
    return values.mean(axis=2) if values.ndim == 3 else values


@request
def mistakes(run: str, cell: tuple[int, int] | None = None) -> Mistakes | None:
    """The latest test's confusion matrix, and the samples in one cell of it or else the mistakes.

    Those on which the true class got the least probability come first.
    """
    session = runs.get(run)
    if (evaluation := session.evaluation) is None:
        return None
    with session.watched():
        labels, predictions = evaluation.labels, evaluation.predictions
        wanted = (labels == cell[0]) & (predictions == cell[1]) if cell else labels != predictions
        found = np.flatnonzero(wanted)
        shares = session.run.net.probabilities(evaluation.logits[found].astype(np.float64))
        shown = SAMPLES if len(session.test.shape) > 1 else SAMPLES // 2
        order = shares[np.arange(len(found)), labels[found]].argsort(kind="stable")[:shown]
        samples = [
            TestSample(row, _displayed(session.test.values[row]), labels[i], predictions[i], share)
            for i, row, share in zip(
                found[order], session.tested[found[order]], shares[order].max(axis=1), strict=True
            )
        ]
        return Mistakes(evaluation.confusion, len(labels), len(found), samples)


@request
def maps(run: str) -> PlaneMaps:
    """The decision boundary, and what each hidden neuron adds to it."""
    session = runs.get(run)
    with session.watched():
        net, data = session.run.net, session.run.data
        size = max(8, math.isqrt(session.affordable(64 * 64)))
        boundary = plane.boundary(net.probabilities(net(plane.grid(data, size))))
        hidden = plane.neuron_maps(net, plane.grid(data, min(size, 24)))
        return PlaneMaps(boundary, hidden, plane.points(data))


@dataclass(frozen=True)
class LabelledSample:
    sample: Array
    label: int


@request
def example(run: str) -> LabelledSample:
    """One test sample, for Explain to follow through this run's network."""
    test = runs.get(run).test
    return LabelledSample(test.values[0], test.known_labels[0])
