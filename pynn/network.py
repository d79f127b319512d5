"""A stack of layers."""

import copy
import math

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from pynn.dataset import as_inputs
from pynn.errors import PynnError
from pynn.layers import Layer, Params, Sigmoid
from pynn.linalg import Array, Shape
from pynn.losses import softmax

CHUNK = 128
"""Samples that go through at once when only the answers are wanted. This bounds the memory used."""


class Network:
    def __init__(
        self,
        *layers: Layer,
        input_shape: Shape | None = None,
        classes: tuple[str, ...] = (),
        scaling: tuple[Array, Array] | None = None,
    ) -> None:
        self.layers = list(layers)
        self.input_shape = input_shape
        """The shape of one sample. Training fills it in, and `classes`, from the data."""
        self.classes = classes
        """The name of each output."""
        self.scaling = scaling
        """The mean and spread of each input, for measurements that come in arbitrary units."""
        self.spots_junk = False
        """Whether it learnt one more class, "none of these", and its logits are measured from that
        one's. Then an input is junk when all of them are low; otherwise their level means nothing.
        """

    def __call__(self, x: ArrayLike) -> Array:
        """The last layer's outputs (the logits), one row for each sample."""
        samples = np.atleast_1d(x)
        outputs = []
        with np.errstate(over="ignore", invalid="ignore"):
            for start in range(0, max(len(samples), 1), CHUNK):
                y = self.prepare(samples[start : start + CHUNK])
                for layer in self.layers:
                    y, _ = layer.forward(y)
                outputs.append(y)
        return np.concatenate(outputs)

    def prepare(self, x: Array) -> Array:
        """A batch as the first layer takes it: in the network's own type, shape and scale."""
        if x.shape[1:] != self.input_shape:
            shape = self.input_shape or x.shape[1:]
            if x.ndim < 2 or math.prod(x.shape[1:]) != math.prod(shape):
                wanted = ", ".join(map(str, self.input_shape or ("inputs",)))
                raise PynnError(f"This network takes a batch shaped (n, {wanted}), not {x.shape}.")
            x = x.reshape(len(x), *shape)
        x = as_inputs(x).astype(self.dtype, copy=False)
        return x if self.scaling is None else (x - self.scaling[0]) / self.scaling[1]

    def probabilities(self, outputs: Array) -> Array:
        """Outputs as shares of 1: by softmax, unless a last sigmoid has squashed them already."""
        if isinstance(self.layers[-1], Sigmoid):
            return outputs / outputs.sum(axis=1, keepdims=True)
        return softmax(outputs)

    @property
    def spec(self) -> str:
        """The layers as a recipe writes them."""
        return ",".join(layer.spec for layer in self.layers)

    @property
    def dtype(self) -> np.dtype[np.floating]:
        for layer in self.layers:
            for array in layer.params.values():
                return array.dtype
        return np.dtype(np.float32)

    @property
    def size(self) -> int:
        """How many numbers it learns."""
        return sum(array.size for layer in self.layers for array in layer.params.values())

    def arrays(self) -> Params:
        """Every layer's arrays, under names such as `0.W`."""
        return {
            f"{index}.{name}": array
            for index, layer in enumerate(self.layers)
            for name, array in (layer.params | layer.state).items()
        }

    def assign(self, arrays: Params) -> None:
        """Take over arrays named as by `arrays`."""
        for index, layer in enumerate(self.layers):
            layer.params = {name: arrays[f"{index}.{name}"] for name in layer.params}
            layer.state = {name: arrays[f"{index}.{name}"] for name in layer.state}

    def copy(self, dtype: DTypeLike | None = None) -> "Network":
        """A network to experiment on, in float64 if asked; this one stays as it is."""
        twin = copy.copy(self)
        twin.layers = [copy.copy(layer) for layer in self.layers]
        twin.assign({name: a.astype(dtype or a.dtype) for name, a in self.arrays().items()})
        return twin

    def __repr__(self) -> str:
        return f"<Network {self.spec}>"
