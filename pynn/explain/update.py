"""One weight under the microscope: its gradient, a check of it, and a step against it."""

import copy
import math
from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from pynn.errors import PynnError
from pynn.explain.case import Case, largest, slopes
from pynn.explain.walk import LAYERS, Working, drawable, working
from pynn.gamma import dot
from pynn.gradcheck import slope
from pynn.layers import Dense
from pynn.layers.activations import Activation
from pynn.linalg import Array
from pynn.losses import cross_entropy, softmax
from pynn.network import Network
from pynn.optim import sgd

NUDGE = 1e-5
CURVE_POINTS = 25


class Place(TypedDict):
    array: str
    """Such as `0.W`."""
    index: int | None
    """A flat position. None means the entry with the largest gradient."""


@dataclass(frozen=True)
class Factor:
    symbol: str
    meaning: str
    value: float


@dataclass(frozen=True)
class WeightStep:
    arrays: dict[str, str]
    """Each array's name, and the layer that it belongs to."""
    array: str
    index: int
    gradients: Array
    factors: list[Factor]
    """Empty for a weight that is used in many places, whose gradient is a sum of products."""
    working: Working
    gradient: float
    nudge: float
    numeric: float
    rate: float
    before: float
    after: float
    loss_before: float
    loss_after: float
    loss_after_all: float
    """Had every parameter taken its step."""
    weights: Array
    losses: Array
    """The loss at each of `weights`, with all else held still."""
    probabilities: Array


def step_all(case: Case, rate: float) -> Network:
    """The network after every parameter has taken one step."""
    net = copy.copy(case.net)
    net.layers = [copy.copy(layer) for layer in net.layers]
    for layer, seen in zip(net.layers, case.record.layers, strict=True):
        layer.params = {k: sgd(w, seen.grads[k], rate, 1.0) for k, w in seen.params.items()}
    return net


def step_one(case: Case, place: Place, rate: float) -> Network:
    """The network after this one parameter has taken a step."""
    n, name, index = _locate(case, place)
    net = case.net.copy()
    w = net.layers[n].params[name]
    w.flat[index] = sgd(w.flat[index], case.record.layers[n].grads[name].flat[index], rate, 1.0)
    return net


def _locate(case: Case, place: Place | None) -> tuple[int, str, int]:
    """The layer, the array's name and the flat position. By default, the steepest weight."""
    gradients = {
        f"{n}.{name}": gradient
        for n, seen in enumerate(case.record.layers)
        for name, gradient in seen.grads.items()
    }
    if not gradients:
        raise PynnError("This network has no weights to update.")
    if place is None or place["array"] not in gradients:
        steepest = max(gradients, key=lambda k: (k.endswith("W"), np.abs(gradients[k]).max()))
        place = Place(array=steepest, index=None)
    gradient, index = gradients[place["array"]], place["index"]
    if index is None or not 0 <= index < gradient.size:
        [index] = largest(gradient)
    layer, name = place["array"].split(".")
    return int(layer), name, index


def _factors(case: Case, n: int, name: str, index: int) -> list[Factor]:
    """The chain from a dense layer's parameter to the loss, each link from a real backward pass."""
    seen, *later = case.record.layers[n:]
    if not isinstance(seen.layer, Dense):
        return []
    j = index % seen.y.size
    only_j = (np.arange(seen.y.size) == j).astype(seen.y.dtype)[None]
    local = seen.layer.forward(seen.x)[1](only_j)[1][name].flat[index]
    plain = ". That is just the input that it multiplies" if seen.layer.gamma is dot else ""
    why = ". For a bias, that is 1" if name == "b" else plain
    last = Factor(
        r"\dd{\y}{\w}", rf"how fast the weight moves its neuron's output $\y${why}", local
    )
    if not (later and isinstance(later[0].layer, Activation)):
        why = "handed back by the layers after it" if later else "that the loss starts with"
        meaning = rf"how fast the neuron's output $\y$ moves the loss: the $\G$ {why}"
        return [Factor(r"\grad{y}", meaning, seen.dy[0, j]), last]
    bend = slopes(later[0].layer, seen.y)[0, j]
    return [
        Factor(r"\grad{s}", r"how fast the activation $\s$ moves the loss", later[0].dy[0, j]),
        Factor(r"\dd{\s}{\y}", rf"the slope of {later[0].layer.spec} at $\y$", bend),
        last,
    ]


def _loss(case: Case, outputs: Array) -> float:
    """ln(1 + tiny) rounds the tiny part away, and `logaddexp` keeps it for a nudge to measure."""
    outputs = outputs.astype(np.float64)
    if case.loss is cross_entropy:
        return float(np.logaddexp.reduce(outputs[0] - outputs[0, case.label]))
    return case.loss(outputs, case.labels)[0]


def _losses(case: Case, tail: Network, x: Array, name: str, index: int, at: Array) -> Array:
    """The loss at several values of one entry in the first layer of `tail`, which is changed."""
    found = []
    for value in at:
        tail.layers[0].params[name].flat[index] = value
        found.append(_loss(case, tail(x)))
    return np.array(found)


def _reach(loss: float, gradient: float, step: float) -> float:
    """How far each way to draw the loss: past the step, and near enough to see the tangent tilt."""
    near = np.fmin(1, 2 * np.divide(loss, abs(gradient)))
    return 2.0 ** math.ceil(math.log2(np.fmax(near, 1.2 * abs(step)).clip(0.1, 1e30)))


@np.errstate(all="ignore")
def weight_step(case: Case, place: Place | None, rate: float) -> WeightStep:
    record = case.record
    n, name, index = _locate(case, place)
    seen = record.layers[n]
    before, gradient = float(seen.params[name].flat[index]), float(seen.grads[name].flat[index])
    after = float(sgd(np.array(before), np.array(gradient), rate, 1.0))

    tail = Network(*case.net.layers[n:]).copy()  # the layers before this one do not feel the weight
    entries = tail.layers[0].params[name].reshape(-1)
    numeric = slope(lambda: _loss(case, tail(seen.x)), entries, (index,), NUDGE)
    [loss_after] = _losses(case, tail, seen.x, name, index, np.array([after]))
    loss = _loss(case, record.logits)
    reach = _reach(loss, gradient, after - before)
    weights = before + np.linspace(-reach, reach, CURVE_POINTS)

    backward = LAYERS[type(seen.layer)](seen).backward
    operation = next(o for o in backward if o.result.values is seen.grads[name])
    return WeightStep(
        {f"{k}.{p}": s.layer.spec for k, s in enumerate(record.layers) for p in s.params},
        f"{n}.{name}",
        index,
        drawable(seen.grads[name]),
        _factors(case, n, name, index),
        working(operation, index),
        gradient,
        NUDGE,
        numeric,
        rate,
        before,
        after,
        loss,
        loss_after,
        _loss(case, step_all(case, rate)(case.sample[None])),
        weights,
        _losses(case, tail.copy(np.float32), seen.x, name, index, weights),  # only drawn
        (softmax if case.loss is cross_entropy else case.net.probabilities)(record.logits)[0],
    )
