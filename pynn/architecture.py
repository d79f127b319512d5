"""From text such as `dense:128,relu,dense:10` to a network.

`plan` works out every shape and size without allocating anything, so an impossible or enormous
network is refused before it is built. To add a layer, give it an entry in `KINDS`.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from pynn.errors import PynnError
from pynn.gamma import GAMMAS
from pynn.initial import INITS, Init, Rng, glorot, he
from pynn.layers import BatchNorm, Conv, Dense, Dropout, Layer, MaxPool, ReLU, Sigmoid, Tanh
from pynn.layers.convolution import positions
from pynn.linalg import Shape
from pynn.network import Network
from pynn.parsing import choice, number, quote, whole

MAX_LAYERS = 100
MAX_PARAMETERS = 50_000_000
MAX_VALUES = 2_000_000
"""The most numbers that one layer may make from one sample."""


@dataclass(frozen=True)
class Planned:
    """A layer that could be built."""

    shape: Shape
    """What it makes from one sample."""
    parameters: int
    make: Callable[["Rng | None", Init], Layer]
    kind: str = ""
    spec: str = ""


def _dense(shape: Shape, neurons: str, gamma: str = "dot") -> Planned:
    inputs, n = math.prod(shape), whole(neurons, "the number of neurons", 1, 100_000)
    combine = GAMMAS[choice(gamma, "Γ", GAMMAS)]
    return Planned(
        (n,),
        (inputs + 1) * n,
        lambda rng, init: Dense(inputs, n, rng=rng, gamma=combine, init=init),
    )


def _slide(shape: Shape, size: int, stride: int, padding: int = 0) -> tuple[int, int, int]:
    """How many positions a window has down and across, and how many channels it sees."""
    if len(shape) not in (2, 3):
        raise PynnError(f"it needs an image, but gets a flat list of {math.prod(shape)} numbers.")
    height, width = shape[0] + 2 * padding, shape[1] + 2 * padding
    if size > min(height, width):
        raise PynnError(
            f"its {size}×{size} window does not fit the {height}×{width} image it gets."
        )
    return positions(height, size, stride), positions(width, size, stride), math.prod(shape[2:])


def _conv(
    shape: Shape, filters: str, kernel: str, stride: str = "1", padding: str = "0"
) -> Planned:
    n, size = whole(filters, "the number of filters", 1, 4096), whole(kernel, "the kernel", 1, 64)
    step, border = whole(stride, "the stride", 1, 64), whole(padding, "the padding", 0, size)
    down, across, channels = _slide(shape, size, step, border)
    return Planned(
        (down, across, n),
        (size * size * channels + 1) * n,
        lambda rng, init: Conv(channels, n, size, stride=step, padding=border, rng=rng, init=init),
    )


def _maxpool(shape: Shape, size: str) -> Planned:
    n = whole(size, "the block size", 1, 64)
    return Planned(_slide(shape, n, n), 0, lambda *_: MaxPool(n))


def _dropout(shape: Shape, share: str) -> Planned:
    p = number(share, "the share dropped", 0, 0.99)
    return Planned(shape, 0, lambda *_: Dropout(p))


def _batchnorm(shape: Shape) -> Planned:
    features = 1 if len(shape) == 2 else shape[-1]  # a grey image has one channel
    return Planned(shape, 2 * features, lambda *_: BatchNorm(features))


def _plain(layer: type[Layer]) -> Callable[[Shape], Planned]:
    return lambda shape: Planned(shape, 0, lambda *_: layer())


KINDS: dict[str, tuple[str, Callable[..., Planned]]] = {
    "dense": ("dense:NEURONS[:GAMMA]", _dense),
    "conv": ("conv:FILTERS:KERNEL[:STRIDE[:PADDING]]", _conv),
    "maxpool": ("maxpool:SIZE", _maxpool),
    "relu": ("relu", _plain(ReLU)),
    "sigmoid": ("sigmoid", _plain(Sigmoid)),
    "tanh": ("tanh", _plain(Tanh)),
    "dropout": ("dropout:SHARE", _dropout),
    "batchnorm": ("batchnorm", _batchnorm),
}
"""For each kind of layer, how it is written and how it is planned."""


def split(spec: str) -> list[str]:
    """The layers' own texts, without spaces or capitals."""
    layers = [text for text in "".join(spec.lower().split()).split(",") if text]
    if not 1 <= len(layers) <= MAX_LAYERS:
        raise PynnError(f"A network needs 1 to {MAX_LAYERS} layers, not {len(layers)}.")
    return layers


def plan_layer(text: str, shape: Shape) -> Planned:
    """One layer, for samples of this shape."""
    name, *arguments = text.split(":")
    kind = choice(name, "layer", KINDS)
    form, planner = KINDS[kind]
    if not form.partition("[")[0].count(":") <= len(arguments) <= form.count(":"):
        raise PynnError(f"write it as {form}.")
    planned = planner(shape, *arguments)
    if (values := math.prod(planned.shape)) > MAX_VALUES:
        raise PynnError(f"it makes {values:,} numbers a sample; the limit is {MAX_VALUES:,}.")
    return replace(planned, kind=kind, spec=text)


def plan(spec: str, shape: Shape) -> list[Planned]:
    """Every layer, for samples of this shape."""
    layers = []
    for place, text in enumerate(split(spec), 1):
        try:
            layers.append(plan_layer(text, shape))
        except PynnError as error:
            raise PynnError(f"Layer {place}, {quote(text)}: {error}") from None
        shape = layers[-1].shape
    if (total := sum(layer.parameters for layer in layers)) > MAX_PARAMETERS:
        raise PynnError(f"This network has {total:,} parameters; the limit is {MAX_PARAMETERS:,}.")
    return layers


def build(spec: str, shape: Shape, *, rng: "Rng | None" = None, init: str = "auto") -> Network:
    """A fresh network. `auto` starts a layer with He's spread before a ReLU, else with Glorot's."""
    planned = plan(spec, shape)
    layers = []
    for index, layer in enumerate(planned):
        later = (p.kind for p in planned[index + 1 :])
        following = next((k for k in later if k not in ("batchnorm", "maxpool", "dropout")), None)
        automatic = he if following == "relu" else glorot
        layers.append(layer.make(rng, automatic if init == "auto" else INITS[init]))
    return Network(*layers, input_shape=tuple(shape))
