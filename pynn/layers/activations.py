"""The bends between layers. Without them any stack of weighted sums is one weighted sum."""

from abc import abstractmethod

import numpy as np

from pynn.layers.base import INFERENCE, Backward, Layer, Mode
from pynn.linalg import Array, elementwise


class Activation(Layer):
    """One function applied to every number. Each slope here can be had from the output alone."""

    @staticmethod
    @abstractmethod
    def function(x: Array) -> Array: ...

    @staticmethod
    @abstractmethod
    def derivative(dy: Array, y: Array) -> Array:
        """∂L/∂x: the upstream gradient times the slope."""

    def forward(self, x: Array, mode: Mode = INFERENCE) -> tuple[Array, Backward]:
        y = self.function(x)
        return y, lambda dy: (self.derivative(dy, y), {})


class ReLU(Activation):
    """max(x, 0). At the kink the slope is taken to be 0."""

    @staticmethod
    @elementwise
    def function(x: Array) -> Array:
        return np.maximum(x, 0)

    @staticmethod
    @elementwise
    def derivative(dy: Array, y: Array) -> Array:
        return dy * (y > 0)


class Sigmoid(Activation):
    """1 / (1 + e⁻ˣ), between 0 and 1."""

    @staticmethod
    @elementwise
    def function(x: Array) -> Array:
        return 1 / (1 + np.exp(np.minimum(-x, 50)))  # the cap keeps exp from overflowing

    @staticmethod
    @elementwise
    def derivative(dy: Array, y: Array) -> Array:
        return dy * y * (1 - y)


class Tanh(Activation):
    """The hyperbolic tangent, between −1 and 1."""

    @staticmethod
    @elementwise
    def function(x: Array) -> Array:
        return np.tanh(x)

    @staticmethod
    @elementwise
    def derivative(dy: Array, y: Array) -> Array:
        return dy * (1 - y * y)
