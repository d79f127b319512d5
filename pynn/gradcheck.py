"""Checking backpropagation against the definition of a derivative, in float64."""

from collections.abc import Callable

import numpy as np

from pynn.backprop import Record, backpropagate
from pynn.linalg import Array
from pynn.losses import Loss, cross_entropy
from pynn.network import Network

NUDGE = 1e-6


def slope(f: Callable[[], float], array: Array, index: tuple[int, ...], h: float = NUDGE) -> float:
    """The central difference of `f` as one entry of a float64 array that it reads is nudged."""
    kept = array[index]
    try:
        array[index] = kept + h
        above = f()
        array[index] = kept - h
        return (above - f()) / (2 * h)
    finally:
        array[index] = kept


def numeric_gradient(f: Callable[[], float], array: Array, h: float = NUDGE) -> Array:
    """`slope` for every entry of the array."""
    return np.array([slope(f, array, i, h) for i in np.ndindex(array.shape)]).reshape(array.shape)


def relative_error(a: Array, b: Array) -> float:
    """The largest gap between two gradients, as a share of their largest entry.

    Gradients below 1e-3 are compared as if they were that large: a central difference of a loss
    near 1 carries rounding errors of 1e-10, however small the slope.
    """
    return float(np.abs(a - b).max() / max(np.abs(a).max(), np.abs(b).max(), 1e-3))


def check_gradients(
    net: Network,
    x: Array,
    labels: Array,
    loss: Loss = cross_entropy,
    *,
    training: bool = True,
    entries: int = 40,
) -> dict[str, float]:
    """The relative error of the gradient of each array (`0.W`, …) and of the input (`x`).

    Up to `entries` entries of each are tried. Correct code stays below 1e-5; a slip shows as 1e-2
    or more. Entries whose nudge straddles a kink, as ReLU and pooling have, are passed over.
    """
    net = net.copy(np.float64)
    x = net.prepare(np.asarray(x)).copy()
    net.scaling = None

    def run() -> Record:  # the same seed each time, so that dropout silences the same values
        rng = np.random.default_rng(0) if training else None
        return backpropagate(net, x, labels, loss, rng=rng)

    record = run()
    pairs = {"x": (x, record.layers[0].dx)} | {
        f"{index}.{name}": (array, seen.grads[name])
        for index, seen in enumerate(record.layers)
        for name, array in seen.params.items()
    }
    errors = {}
    for name, (array, gradient) in pairs.items():
        assert gradient is not None
        analytic, numeric = [0.0], [0.0]
        for flat in np.random.default_rng(0).permutation(array.size)[:entries]:
            index = tuple(map(int, np.unravel_index(flat, array.shape)))
            estimate = _smooth_slope(lambda: run().loss, array, index)
            if estimate is not None:
                analytic.append(gradient[index])
                numeric.append(estimate)
        errors[name] = relative_error(np.array(analytic), np.array(numeric))
    return errors


def _smooth_slope(f: Callable[[], float], array: Array, index: tuple[int, ...]) -> float | None:
    """`slope`, or None where the slopes just to the left and just to the right disagree."""
    kept = array[index]
    sides = []
    for offset in (-NUDGE / 2, NUDGE / 2):
        array[index] = kept + offset
        sides.append(slope(f, array, index, NUDGE / 2))
    array[index] = kept
    left, right = sides
    smooth = abs(left - right) <= 1e-7 + 1e-4 * max(abs(left), abs(right))
    return (left + right) / 2 if smooth else None
