"""From the pixels as they are given to an opaque picture of a size that is quick to work on."""

import math

import numpy as np

from pynn.errors import PynnError
from pynn.ink.photo.filters import shrink
from pynn.ink.pictures import check_size
from pynn.linalg import Array

WORKING_PIXELS = 1600 * 1600
"""A larger picture is shrunk to at most this. A ballpoint's line on a whole page still shows."""


def _checked(pixels: object) -> Array:
    """The pixels as a view shaped (channels, height, width)."""
    wanted = "An image must be an array of uint8, shaped (height, width) or (height, width, 3 or 4)"
    if not hasattr(pixels, "__array_interface__"):
        raise PynnError(f"{wanted}, not a {type(pixels).__name__}.")
    array = np.asarray(pixels)
    if array.dtype != np.uint8:
        raise PynnError(f"{wanted}; this one holds {array.dtype}.")
    if array.ndim < 2 or array.shape[2:] not in ((), (1,), (3,), (4,)):
        raise PynnError(f"{wanted}; this one is shaped {array.shape}.")
    if array.size == 0:
        raise PynnError(f"The image has no pixels: it is shaped {array.shape}.")
    check_size(array.shape[1], array.shape[0], "The image")
    return np.atleast_3d(array).transpose(2, 0, 1)


def _on_a_ground(colours: Array, alpha: Array, factor: int) -> Array:
    """What is visible, shrunk and laid on white, or on black if it is itself nearly white."""
    cover = shrink(alpha, factor)
    visible = np.stack(
        [shrink((np.multiply(c, alpha, dtype=np.uint16) // 255).astype(np.uint8), factor)
         for c in colours]
    )  # fmt: skip
    if visible.sum(dtype=np.uint64) > 0.7 * 3 * cover.sum(dtype=np.uint64):
        return visible
    return visible + (255 - cover)


def prepare(pixels: object) -> tuple[Array, int]:
    """The picture as uint8 (1 or 3, height, width), and the factor by which it was shrunk."""
    planes = _checked(pixels)
    height, width = planes.shape[1:]
    factor = math.ceil(math.sqrt(height * width / WORKING_PIXELS))
    if factor > min(height, width):  # a strip too thin to shrink is too thin to write on
        return np.zeros((1, 1, 1), np.uint8), 1
    if len(planes) == 4 and planes[3].min() < 255:
        return _on_a_ground(planes[:3], planes[3], factor), factor
    return np.stack([shrink(plane, factor) for plane in planes[:3]]), factor
