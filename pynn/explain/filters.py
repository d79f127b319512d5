"""A convolutional network's first layer on a digit, pooling, and what moving the digit does."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pynn.data import mnist
from pynn.explain.case import Case, largest
from pynn.explain.walk import Working, windows, working
from pynn.layers import Conv, MaxPool, ReLU
from pynn.linalg import Array, Pixels
from pynn.losses import softmax
from pynn.network import Network

SHIFTS = range(-6, 7)
TRIAL_SHIFTS = (0, 2, 4)
TRIAL_DIGITS, DIGITS_A_SLICE = 200, 20


@dataclass(frozen=True)
class FilterView:
    filter: int
    filters: Array
    maps: Array
    """Each filter, and what it makes of the digit."""
    row: int
    column: int
    stride: int
    padding: int
    patch: Array
    working: Working
    active: Array
    pooled: Array
    """This filter's map after ReLU, and then after 2×2 pooling."""


def first_layer(net: Network, digit: Pixels) -> Case:
    """Just enough of the network for `filter_view`, which is much quicker than all of it."""
    return Case.of(Network(net.layers[0]), digit, 0, lambda y, _: (0.0, np.zeros_like(y)))


def filter_view(net: Network, digit: Pixels, f: int | None, place: int | None) -> FilterView:
    """Filter `f` at one flat `place` of its map. Each defaults to the clearest response."""
    [seen] = first_layer(net, digit).record.layers
    layer = seen.layer
    assert isinstance(layer, Conv)
    maps, filters = seen.y[0].transpose(2, 0, 1), seen.params["W"][:, :, 0].transpose(2, 0, 1)
    clarity = maps.max(axis=(1, 2)) - 3 * abs(seen.params["b"])  # a bias tints the whole map
    f = int(clarity.argmax()) if f is None else f % len(maps)
    active = ReLU.function(maps[f])
    place = largest(active)[0] if place is None else place % active.size
    under = windows.window_places(seen.x, filters.shape[1], layer.stride, layer.padding)[place]
    [slide] = windows.convolution(seen).forward
    return FilterView(
        f,
        filters,
        maps,
        place // maps.shape[2],
        place % maps.shape[2],
        layer.stride,
        layer.padding,
        np.where(under == windows.PADDING, 0, seen.x.ravel()[under]).reshape(filters.shape[1:]),
        working(slide, place * len(maps) + f),
        active,
        MaxPool(2).forward(active[None])[0][0, :, :, 0],
    )


def shifted(images: Pixels, by: int) -> Pixels:
    """Moved `by` pixels to the right. Ink that leaves the frame is lost."""
    width, room = images.shape[-1], abs(by)
    wide = np.pad(images, [(0, 0)] * (images.ndim - 1) + [(room, room)])
    return wide[..., room - by : room - by + width]


@dataclass(frozen=True)
class Contender:
    parameters: int
    chances: Array
    """The probability of the label, for each shift."""
    readings: list[int]


@dataclass(frozen=True)
class ShiftView:
    shifts: list[int]
    images: Pixels
    models: dict[str, Contender]


def shift_view(nets: dict[str, Network], digit: Pixels, label: int) -> ShiftView:
    images = np.stack([shifted(digit, by) for by in SHIFTS])
    models = {}
    for name, net in nets.items():
        chances = softmax(net(images))
        models[name] = Contender(net.size, chances[:, label], chances.argmax(1).tolist())
    return ShiftView(list(SHIFTS), images, models)


@dataclass(frozen=True)
class Trial:
    done: bool
    digits: int
    shifts: tuple[int, ...]
    accuracies: dict[str, list[float]]
    """For each shift that has been tried so far."""


def trial(nets: dict[str, Network]) -> Iterator[Trial]:
    data = mnist.sample()
    accuracies: dict[str, list[float]] = {name: [] for name in nets}
    for by in TRIAL_SHIFTS:
        right = dict.fromkeys(nets, 0)
        for start in range(0, TRIAL_DIGITS, DIGITS_A_SLICE):
            yield Trial(False, TRIAL_DIGITS, TRIAL_SHIFTS, accuracies)
            some = data.take(slice(start, start + DIGITS_A_SLICE))
            for name, net in nets.items():
                right[name] += int((net(shifted(some.values, by)).argmax(1) == some.labels).sum())
        for name, count in right.items():
            accuracies[name].append(count / TRIAL_DIGITS)
    yield Trial(True, TRIAL_DIGITS, TRIAL_SHIFTS, accuracies)
