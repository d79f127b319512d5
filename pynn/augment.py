"""Random changes that leave a digit the same digit, so that a network never sees one image twice.

Each takes float32 images (n, height, width) and a random generator.
"""

from collections.abc import Iterable

import numpy as np

from pynn.initial import Rng
from pynn.linalg import Array, elementwise, gather, matmul
from pynn.training import Augment


@elementwise
def _in_frame(position: Array, last: float) -> tuple[Array, Array]:
    """The framed image's row or column at or before this position, and how far past it that is."""
    inside = np.minimum(np.maximum(position + 1, 0), last)
    whole = np.floor(inside)
    return whole, inside - whole


@elementwise
def _blend(a: Array, b: Array, c: Array, d: Array, across: Array, down: Array) -> Array:
    top, bottom = a + (b - a) * across, c + (d - c) * across
    return top + (bottom - top) * down


def _framed(images: Array, after: int = 1) -> Array:
    """The images with a blank border: one pixel before each axis, and `after` behind it."""
    n, height, width = images.shape
    framed = np.zeros((n, height + 1 + after, width + 1 + after), images.dtype)
    framed[:, 1:-after, 1:-after] = images
    return framed


def resample(images: Array, ys: Array, xs: Array) -> Array:
    """The images' values at these fractional rows and columns; blank beyond their edges."""
    n, height, width = images.shape
    framed = _framed(images, after=2)
    (top, down), (left, across) = _in_frame(ys, height + 1.0), _in_frame(xs, width + 1.0)
    row = width + 3
    at = (top * row + left).astype(np.intp) + (np.arange(n) * framed[0].size)[:, None, None]
    flat = framed.ravel()
    a, b, c, d = (gather(flat[offset:], at) for offset in (0, 1, row, row + 1))
    return _blend(a, b, c, d, across, down)


def _grid(images: Array) -> tuple[Array, Array]:
    ys, xs = np.indices(images.shape[1:], np.float32)
    return ys, xs


def affine(images: Array, rng: Rng, strength: float = 1.0) -> Array:
    """Turn by up to 12°, slant, stretch by up to 12% and shift by up to 5% of the size."""
    n, height, width = images.shape
    limits = np.array([0.21, 0.15, 0.12, 0.12, 0.05 * height, 0.05 * width]) * strength
    turn, slant, tall, wide, down, across = (rng.uniform(-1, 1, (n, 6)) * limits).T
    cos, sin = np.cos(turn), np.sin(turn)
    middle_y, middle_x = (height - 1) / 2, (width - 1) / 2
    to_y = np.stack([cos * (1 + tall), sin * (1 + tall), middle_y + down], axis=1)
    to_x = np.stack([(slant - sin) * (1 + wide), cos * (1 + wide), middle_x + across], axis=1)
    ys, xs = _grid(images)
    places = np.stack([ys - middle_y, xs - middle_x, np.ones_like(xs)]).reshape(3, -1)
    ys, xs = (matmul(to.astype(np.float32), places).reshape(images.shape) for to in (to_y, to_x))
    return resample(images, ys, xs)


def elastic(images: Array, rng: Rng, strength: float = 1.0) -> Array:
    """Wobble, as a hand does: a 4×4 grid of knots each pulls the pixels round it its own way."""
    n, height, width = images.shape
    ys, xs = _grid(images)
    knot_y, knot_x = np.indices((4, 4), np.float32).reshape(2, -1, 1, 1) / 3
    reach = np.exp(-((ys / height - knot_y) ** 2 + (xs / width - knot_x) ** 2) / 0.05)
    pulls = rng.standard_normal((2 * n, 16), np.float32) * (0.035 * strength * max(height, width))
    dy, dx = matmul(pulls, reach.reshape(16, -1)).reshape(2, *images.shape)
    return resample(images, ys + dy, xs + dx)


@elementwise
def _spread(x: Array, up: Array, down: Array, left: Array, right: Array, amount: Array) -> Array:
    thick = np.maximum(np.maximum(np.maximum(up, down), np.maximum(left, right)), x)
    thin = np.minimum(np.minimum(np.minimum(up, down), np.minimum(left, right)), x)
    return x + np.maximum(amount, 0) * (thick - x) + np.minimum(amount, 0) * (x - thin)


def pen_width(images: Array, rng: Rng, strength: float = 1.0) -> Array:
    """A thicker or a thinner pen."""
    framed = _framed(images)
    amount = rng.uniform(-0.4 * strength, 0.6 * strength, (len(images), 1, 1)).astype(np.float32)
    up, down = framed[:, :-2, 1:-1], framed[:, 2:, 1:-1]
    left, right = framed[:, 1:-1, :-2], framed[:, 1:-1, 2:]
    return _spread(images, up, down, left, right, np.broadcast_to(amount, images.shape).copy())


AUGMENTATIONS: dict[str, Augment] = {"affine": affine, "elastic": elastic, "pen-width": pen_width}


def chain(changes: Iterable[Augment]) -> Augment:
    """One change after another."""
    steps = tuple(changes)

    def apply(images: Array, rng: Rng) -> Array:
        for change in steps:
            images = change(images, rng)
        return images

    return apply
