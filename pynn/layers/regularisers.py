"""Layers that behave one way in training and another afterwards."""

import numpy as np

from pynn.layers.base import INFERENCE, Backward, Layer, Mode, Params
from pynn.linalg import Array, column_sums, elementwise, multiply


@elementwise
def _dropout_mask(draws: Array, p: float, boost: float) -> Array:
    return (draws >= p).astype(np.float32) * boost


class Dropout(Layer):
    """In training, silences each value with probability `p` and scales the rest up to match."""

    def __init__(self, p: float) -> None:
        super().__init__()
        self.p = p

    def forward(self, x: Array, mode: Mode = INFERENCE) -> tuple[Array, Backward]:
        if mode.rng is None:
            return x, lambda dy: (dy, {})
        draws = mode.rng.random(x.size, np.float32).reshape(x.shape)
        mask = _dropout_mask(draws, self.p, 1 / (1 - self.p))
        return multiply(x, mask), lambda dy: (multiply(dy, mask), {})

    @property
    def spec(self) -> str:
        return f"dropout:{self.p:g}"


@elementwise
def _scale_and_shift(x: Array, scale: Array, shift: Array) -> Array:
    return x * scale + shift


@elementwise
def _centre(x: Array, mean: Array) -> Array:
    return x - mean


@elementwise
def _through_statistics(dy: Array, centred: Array, gain: Array, tilt: Array, lift: Array) -> Array:
    return (dy - lift - centred * tilt) * gain


class BatchNorm(Layer):
    """Gives each feature (the last axis) mean 0 and variance 1, then a learnt scale and shift.

    Training uses the batch's own statistics, and keeps running averages of them for later.
    """

    EPSILON = 1e-5
    MOMENTUM = 0.1

    def __init__(self, features: int) -> None:
        super().__init__(scale=np.ones(features, np.float32), shift=np.zeros(features, np.float32))
        self.state = {"mean": np.zeros(features, np.float32), "var": np.ones(features, np.float32)}

    def forward(self, x: Array, mode: Mode = INFERENCE) -> tuple[Array, Backward]:
        scale, shift = self.params["scale"], self.params["shift"]
        rows = x.reshape(-1, len(scale))
        n, training = len(rows), mode.rng is not None
        mean = column_sums(rows) / n if training else self.state["mean"]
        centred = _centre(rows, mean)
        var = column_sums(multiply(centred, centred)) / n if training else self.state["var"]
        if training:
            self.state = {
                name: self.state[name] + self.MOMENTUM * (now - self.state[name])
                for name, now in (("mean", mean), ("var", var))
            }
        std = np.sqrt(var + self.EPSILON)
        y = _scale_and_shift(centred, scale / std, shift)

        def backward(dy: Array) -> tuple[Array, Params]:
            G = dy.reshape(rows.shape)
            dscale, dshift = column_sums(multiply(G, centred)) / std, column_sums(G)
            if training:  # each x also moved the batch's variance (the tilt) and mean (the lift)
                dx = _through_statistics(G, centred, scale / std, dscale / (n * std), dshift / n)
            else:
                dx = multiply(G, scale / std)
            return dx.reshape(x.shape), {"scale": dscale, "shift": dshift}

        return y.reshape(x.shape), backward
