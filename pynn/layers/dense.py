"""The fully connected layer."""

import math

import numpy as np

from pynn.errors import PynnError
from pynn.gamma import Gamma, dot
from pynn.initial import Init, Rng, first_weights, he, zeros
from pynn.layers.base import INFERENCE, Backward, Layer, Mode, Params
from pynn.linalg import Array, add, column_sums


class Dense(Layer):
    """y = Γ(x, W) + b, with one column of `W` for each neuron. Each sample is flattened first."""

    def __init__(
        self,
        inputs: int,
        neurons: int,
        *,
        rng: "Rng | None" = None,
        gamma: Gamma = dot,
        init: Init = he,
    ) -> None:
        W = first_weights((inputs, neurons), init(inputs, neurons), rng)
        super().__init__(W=W, b=np.zeros(neurons, np.float32))
        self.gamma = gamma

    @classmethod
    def of(cls, W: Array, b: Array) -> "Dense":
        """A layer with these very arrays."""
        layer = cls(1, 1, init=zeros)
        layer.params = {"W": W, "b": b}
        return layer

    def forward(self, x: Array, mode: Mode = INFERENCE) -> tuple[Array, Backward]:
        W, b = self.params["W"], self.params["b"]
        if (size := math.prod(x.shape[1:])) != len(W):
            raise PynnError(f"{self.spec} takes {len(W)} numbers a sample, but was given {size}.")
        z, to_x, to_W = self.gamma(x.reshape(len(x), size), W)
        y = add(z, b)

        def backward(G: Array) -> tuple[Array | None, Params]:
            dx = to_x(G).reshape(x.shape) if mode.need_dx else None
            return dx, {"W": to_W(G), "b": column_sums(G)}

        return y, backward

    @property
    def spec(self) -> str:
        gamma = "" if self.gamma is dot else f":{self.gamma.__name__}"
        return f"dense:{len(self.params['b'])}{gamma}"
