"""The forward and backward pass. Training, gradient checks and explanations all use this one."""

from dataclasses import dataclass

from pynn.initial import Rng
from pynn.layers import Layer, Mode, Params
from pynn.linalg import Array
from pynn.losses import Loss, cross_entropy
from pynn.network import Network


@dataclass(slots=True)
class LayerRecord:
    """What one layer saw and made in one pass. Nothing is copied for it."""

    layer: Layer
    params: Params
    """The parameters that the pass used, which is to say before any update."""
    x: Array
    y: Array
    dy: Array
    dx: Array | None
    """None only where the pass was told to skip the input's gradient."""
    grads: Params


@dataclass(slots=True)
class Record:
    """One whole pass."""

    loss: float
    labels: Array
    layers: list[LayerRecord]

    @property
    def logits(self) -> Array:
        return self.layers[-1].y

    @property
    def accuracy(self) -> float:
        return float((self.logits.argmax(axis=1) == self.labels).mean())


def backpropagate(
    net: Network,
    x: Array,
    labels: Array,
    loss: Loss = cross_entropy,
    *,
    rng: "Rng | None" = None,
    input_gradient: bool = True,
) -> Record:
    """Send a batch forward, and its loss's gradient back. With `rng`, layers act as in training."""
    mode, inner = Mode(rng, input_gradient), Mode(rng)
    x = net.prepare(x)
    tape = []
    for layer in net.layers:
        y, backward = layer.forward(x, mode)
        tape.append((layer, x, y, backward))
        x, mode = y, inner

    value, dy = loss(x, labels)

    records = []
    for layer, x, y, backward in reversed(tape):
        dx, grads = backward(dy)
        records.append(LayerRecord(layer, layer.params, x, y, dy, dx, grads))
        if dx is not None:
            dy = dx
    return Record(value, labels, records[::-1])
