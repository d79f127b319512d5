"""Working out, once for each layout of arrays, which kernel to call and the table that steers it.

The kernels trust these tables with raw memory. Whatever they do not cover gets None, and NumPy.
"""

import math

import numpy as np

from pynn.linalg import Array, Shape
from pynn.simd.layout import OUTER_AXES, PROBES, STRIPS, TILES


def _holds(array: Array, dtype: type) -> bool:
    return type(array) is np.ndarray and array.dtype == dtype


def _offsets(shape: Shape, strides: Shape) -> Array:
    """The byte offset of every position along these axes, in row order."""
    offsets = np.zeros(1, np.int32)
    for length, stride in zip(shape, strides, strict=True):
        offsets = (offsets[:, None] + np.arange(length, dtype=np.int32) * stride).ravel()
    return offsets


def _break_even(columns: Array, n: int) -> float:
    """The share of non-zeros in A below which skipping the zeros is quicker; fitted to timings.

    A non-zero costs twice what it does in a tile. Finding it costs more, spread over C's n columns:
    least where a row of A lies in one piece, and most where it is too scattered for the cache.
    """
    in_one_piece = columns[1] - columns[0] == 4
    return 0.55 - (10 if in_one_piece else 20 if len(columns) <= 512 else 55) / n


def plan_product(
    a: Array, row_axes: int, transposed: bool, b: Array
) -> tuple[str, Array, Shape] | None:
    """The kernel's name, its table, and the shape of the result. With `row_axes` 0, `a` must be a
    matrix already."""
    if not (_holds(a, np.float32) and _holds(b, np.float32)):
        return None
    if b.ndim != 2 or not (row_axes or a.ndim == 2):
        return None
    shape, strides, row_axes = a.shape, a.strides, row_axes or 1
    rows = _offsets(shape[:row_axes], strides[:row_axes])
    columns = _offsets(shape[row_axes:], strides[row_axes:])
    if transposed:
        rows, columns = columns, rows
    m, (k, n) = len(rows), b.shape
    if len(columns) != k or m * k * n == 0:
        return None

    def registers(width: int) -> float:  # worked on, wasted ones included; a narrow tile is slower
        height = TILES[width]
        return math.ceil(n / width) * math.ceil(m / height) * height * (width + (width == 4) * 2)

    tile = min((8, 12, 4), key=registers)
    strip = next((width for width in STRIPS if width <= n and b.strides[1] == 4), 0)
    name, sparse_below = f"tiles_{tile}", 0
    if strip and min(m, k) <= 2:  # too little work to repay the packing of B
        name = f"strips_{strip}"
    elif strip == STRIPS[0] and (share := _break_even(columns, n)) > 0:
        name, sparse_below = f"either_{tile}", round(share * PROBES)
    head = np.array([m, k, n, *b.strides, sparse_below], np.int32)
    return name, np.concatenate([head, rows, columns]), (m, n)


def plan_gather(values: Array, places: Array) -> Array | None:
    """The table for picking from one row of numbers. Neither array may have gaps."""
    if not (_holds(values, np.float32) and _holds(places, np.int32)):
        return None
    if values.strides != (4,) or not len(values) or not places.flags.c_contiguous:
        return None
    return np.array([len(values), places.size], np.int32)


def _broadcast(array: Array, shape: Shape) -> Shape | None:
    """The strides with which an array repeats itself to fill this shape, if it can."""
    missing = len(shape) - array.ndim
    own = list(zip(array.shape, array.strides, shape[missing:], strict=False))
    if missing < 0 or any(length not in (1, wanted) for length, _, wanted in own):
        return None
    return (0,) * missing + tuple(0 if length == 1 else stride for length, stride, _ in own)


def plan_loop(arrays: tuple[Array, ...], kinds: list[str], fresh: int) -> Array | None:
    """The table for a loop over these arrays, and then `fresh` new ones shaped like the first."""
    dtypes = [np.uint8 if kind == "Pixels" else np.float32 for kind in kinds]
    if len(arrays) != len(kinds) or not all(map(_holds, arrays, dtypes)):
        return None
    shape = arrays[0].shape
    strides = [s for array in arrays if (s := _broadcast(array, shape)) is not None]
    if len(strides) < len(arrays) or not shape:
        return None
    strides += [tuple(4 * math.prod(shape[i + 1 :]) for i in range(len(shape)))] * fresh

    # From the inside out, merge each axis that simply carries on where the one inside it ends.
    axes = [(1, [array.itemsize for array in arrays] + [4] * fresh)]
    for length, *steps in reversed(list(zip(shape, *strides, strict=True))):
        inner_length, inner_steps = axes[0]
        if steps == [inner_length * step for step in inner_steps]:
            axes[0] = (length * inner_length, inner_steps)
        elif length != 1:
            axes.insert(0, (length, steps))
    if len(axes) > OUTER_AXES + 1:
        return None
    axes = [(1, [0] * len(strides))] * (OUTER_AXES + 1 - len(axes)) + axes

    table = [length for length, _ in axes]
    for i in range(len(strides)):  # an axis moves on by its stride, less the way its inside went
        gone = [length * steps[i] for length, steps in axes[1:-1]] + [0]
        table += [steps[i] - inside for (_, steps), inside in zip(axes, gone, strict=False)]
    return np.array(table, np.int32)
