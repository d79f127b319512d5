"""Layers that look at an image through a small window.

Images are (samples, height, width, channels); grey ones may leave the last axis out.
"""

import functools
from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import as_strided

from pynn.errors import PynnError
from pynn.initial import Init, Rng, first_weights, he
from pynn.layers.base import INFERENCE, Backward, Layer, Mode, Params
from pynn.linalg import Array, add, add_to, as_matrix, column_sums, elementwise, matmul


def positions(length: int, size: int, stride: int) -> int:
    """How many times a window of `size` fits along `length`, moving by `stride`."""
    return (length - size) // stride + 1


def windows(images: Array, size: int, stride: int) -> Array:
    """A view of every window: (samples, down, across, size, size, channels). Nothing is copied."""
    n, height, width, channels = images.shape
    if size > min(height, width):
        raise PynnError(f"A {size}×{size} window does not fit a {height}×{width} image.")
    sample, row, column, channel = images.strides
    down, across = positions(height, size, stride), positions(width, size, stride)
    return as_strided(
        images,
        (n, down, across, size, size, channels),
        (sample, row * stride, column * stride, row, column, channel),
    )


def taps(view: Array) -> Iterator[Array]:
    """For each place in the window, what lies under it at every position of the window."""
    size = view.shape[3]
    return (view[:, :, :, i, j] for i in range(size) for j in range(size))


def with_channels(x: Array) -> Array:
    if x.ndim not in (3, 4):
        raise PynnError(f"conv and maxpool take images, but a sample has shape {x.shape[1:]}.")
    return x[..., None] if x.ndim == 3 else x


class Conv(Layer):
    """A small dense layer applied to every window. `W` is (size, size, channels, filters)."""

    def __init__(
        self,
        channels: int,
        filters: int,
        size: int,
        *,
        stride: int = 1,
        padding: int = 0,
        rng: "Rng | None" = None,
        init: Init = he,
    ) -> None:
        spread = init(size * size * channels, size * size * filters)
        W = first_weights((size, size, channels, filters), spread, rng)
        super().__init__(W=W, b=np.zeros(filters, np.float32))
        self.stride, self.padding = stride, padding

    def forward(self, x: Array, mode: Mode = INFERENCE) -> tuple[Array, Backward]:
        W, b = self.params["W"], self.params["b"]
        size, _, channels, filters = W.shape
        images = with_channels(x)
        n, height, width, given = images.shape
        if given != channels:
            raise PynnError(f"{self.spec} takes {channels} channels, but was given {given}.")
        p = self.padding
        inside = np.s_[:, p : p + height, p : p + width]
        padded = images
        if p:
            padded = np.zeros((n, height + 2 * p, width + 2 * p, channels), x.dtype)
            padded[inside] = images
        view = windows(padded, size, self.stride)
        patches = as_matrix(view, 3)  # one window to a row
        y = add(matmul(patches, W.reshape(-1, filters)), b)

        def backward(dy: Array) -> tuple[Array | None, Params]:
            G = dy.reshape(-1, filters)
            grads = {"W": matmul(patches.T, G).reshape(W.shape), "b": column_sums(G)}
            if not mode.need_dx:
                return None, grads
            # A pixel lies in many windows, and collects its share of the gradient from each.
            dx = np.zeros(padded.shape, dy.dtype)
            tap_weights = W.reshape(-1, channels, filters)
            for under, w in zip(taps(windows(dx, size, self.stride)), tap_weights, strict=True):
                add_to(under, matmul(G, w.T).reshape(under.shape))
            return dx[inside].reshape(x.shape), grads

        return y.reshape(*view.shape[:3], filters), backward

    @property
    def spec(self) -> str:
        size, _, _, filters = self.params["W"].shape
        plain = (self.stride, self.padding) == (1, 0)
        return f"conv:{filters}:{size}" + ("" if plain else f":{self.stride}:{self.padding}")


@elementwise
def _larger(a: Array, b: Array) -> Array:
    return np.maximum(a, b)


@elementwise
def _claim(x: Array, y: Array, unclaimed: Array) -> tuple[Array, Array]:
    """The gradient that goes to `x` if it is the maximum, and what is left for the others."""
    mine = unclaimed * (x == y)
    return mine, unclaimed - mine


class MaxPool(Layer):
    """The largest value of each size×size block. Rows and columns left over are dropped."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.size = size

    def forward(self, x: Array, mode: Mode = INFERENCE) -> tuple[Array, Backward]:
        images = with_channels(x)
        candidates = list(taps(windows(images, self.size, self.size)))
        y = functools.reduce(_larger, candidates)

        def backward(dy: Array) -> tuple[Array, Params]:
            # Only the maximum reached the output; in a tie, the first takes the whole gradient.
            dx = np.zeros(images.shape, dy.dtype)
            places = taps(windows(dx, self.size, self.size))
            for place, candidate in zip(places, candidates, strict=True):
                mine, dy = _claim(candidate, y, dy)
                add_to(place, mine)
            return dx.reshape(x.shape), {}

        return y, backward

    @property
    def spec(self) -> str:
        return f"maxpool:{self.size}"
