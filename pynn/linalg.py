"""The one seam where speed enters.

Natively everything here is plain NumPy, whose `@` runs on BLAS. NumPy in the browser has neither
BLAS nor SIMD, so there `accelerate` routes the same calls to the kernels of `pynn.simd`.
"""

import functools
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, cast

import numpy as np

if TYPE_CHECKING:
    from pynn.simd.kernels import Kernels

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]
Pixels: TypeAlias = np.ndarray[Any, np.dtype[np.uint8]]
Shape: TypeAlias = tuple[int, ...]
Formula = TypeVar("Formula", bound=Callable[..., Any])

FORMULAS: list[Callable[..., Any]] = []
"""Every function marked `@elementwise`. The site's build turns each one into a SIMD loop."""

_kernels: "Kernels | None" = None


def accelerate(kernels: "Kernels | None") -> None:
    """Send float32 arithmetic to these kernels from now on, or with None back to NumPy."""
    global _kernels
    _kernels = kernels


def backend() -> str:
    """What does the arithmetic: "simd" or "numpy"."""
    return "numpy" if _kernels is None else "simd"


def matmul(a: Array, b: Array) -> Array:
    """The matrix product: (m, k) and (k, n) give (m, n)."""
    return a @ b if _kernels is None else _kernels.matmul(a, b)


def as_matrix(a: Array, row_axes: int) -> Array:
    """`a` as a left factor for `matmul`, its first `row_axes` axes merged into rows.

    The SIMD kernel reads overlapping windows where they lie, which saves the copy that `reshape`
    makes. So use the result only as `matmul(result, …)` or `matmul(result.T, …)`.
    """
    if _kernels is not None and a.dtype == np.float32:
        return cast(Array, _kernels.as_matrix(a, row_axes))
    return a.reshape(math.prod(a.shape[:row_axes]), math.prod(a.shape[row_axes:]))


def gather(values: Array, places: Array) -> Array:
    """`values[places]` for a row of numbers. A place beyond either end counts as that end."""
    if _kernels is None:
        return values.take(places, mode="clip")
    return _kernels.gather(values, places)


def column_sums(a: Array) -> Array:
    """(m, n) gives (n,). A product with a row of ones is several times faster than `sum(0)`."""
    return matmul(_ones(len(a), a.dtype), a)[0]


@functools.lru_cache(32)
def _ones(length: int, dtype: np.dtype[Any]) -> Array:
    return np.ones((1, length), dtype)


def elementwise(formula: Formula) -> Formula:
    """Mark a function whose result at each position depends only on its inputs at that position.

    Natively it runs as written. In the browser it is one SIMD loop with no temporary arrays, traced
    from this same function. Its first argument has the shape of the result. Arrays, annotated
    `Array` or `Pixels`, come before plain numbers, annotated `float`.
    """
    FORMULAS.append(formula)

    @functools.wraps(formula)
    def run(*args: Any) -> Any:
        return formula(*args) if _kernels is None else _kernels.apply(formula, args)

    return cast(Formula, run)


@elementwise
def add(a: Array, b: Array) -> Array:
    return a + b


@elementwise
def multiply(a: Array, b: Array) -> Array:
    return a * b


def add_to(target: Array, a: Array) -> None:
    """`target += a`, for a target that is a view into a larger array."""
    if _kernels is None:
        target += a
    else:
        _kernels.apply(add.__wrapped__, (target, a), in_place=True)  # type: ignore[attr-defined]
