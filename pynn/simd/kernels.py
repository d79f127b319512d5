"""Calling the kernels from Python in the tab.

A training step makes dozens of calls, so each must be cheap: what depends only on the arrays'
layout is remembered, and each kernel is wrapped as a built-in, which Python calls ten times faster
than a `ctypes` function.
"""

import ctypes
import functools
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pynn.linalg import Array, Shape
from pynn.simd.layout import DEPTH, PAYLOAD, SPAN, TILES, loop_name, operands, result_count
from pynn.simd.plans import plan_gather, plan_loop, plan_product

FOLDER = Path(__file__).parent
"""Where the site's build puts `relaxed.wasm` and `plain.wasm`."""

CACHE_LINE = 64
MOST_PLANS = 512
_FLOAT = np.dtype(np.float32)


class _MethodDef(ctypes.Structure):
    """C's `PyMethodDef`."""

    FASTCALL = 0x80
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("function", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


@functools.cache  # for good: Python keeps a bare pointer to the definition
def _definition(library: ctypes.CDLL, name: str) -> _MethodDef:
    return _MethodDef(
        name.encode(), ctypes.cast(library[name], ctypes.c_void_p), _MethodDef.FASTCALL
    )


def _built_in(library: ctypes.CDLL, name: str, self: object = None) -> Any:
    wrap = ctypes.pythonapi.PyCFunction_NewEx
    wrap.restype = ctypes.py_object
    return wrap(ctypes.byref(_definition(library, name)), ctypes.py_object(self), None)


class Unfolded(NamedTuple):
    """An array read as a matrix where it lies. Its first `row_axes` axes count the rows."""

    array: Array
    row_axes: int
    transposed: bool = False

    @property
    def T(self) -> "Unfolded":
        return Unfolded(self.array, self.row_axes, not self.transposed)

    def copy(self) -> Array:
        shape, split = self.array.shape, self.row_axes
        matrix = self.array.reshape(math.prod(shape[:split]), math.prod(shape[split:]))
        return matrix.T if self.transposed else matrix


def _without_kernel(a: Array, b: Array) -> Array:
    """Mostly for float64. Without BLAS `@` walks down B's columns, while `einsum` follows memory
    and is up to seven times faster."""
    matrices = a.ndim == b.ndim == 2 and a.shape[1] == len(b)
    return np.einsum("ik,kj->ij", a, b) if matrices else a @ b


def _address(array: Array) -> int:
    return ctypes.c_size_t.from_address(id(array) + PAYLOAD).value


def maker(shape: Shape) -> Callable[[], Array]:
    """What makes each result of this shape. Large ones start on a cache line: NumPy aligns to only
    eight bytes, and vectors that straddle two lines slow a product by an eighth."""
    size = 4 * math.prod(shape)

    def aligned() -> Array:
        block = np.empty(size + CACHE_LINE, np.uint8)
        return np.ndarray(shape, _FLOAT, block, -_address(block) % CACHE_LINE)

    return aligned if size > 2**16 else functools.partial(np.empty, shape, _FLOAT)


class Kernels:
    as_matrix = Unfolded

    def __init__(
        self, relaxed: bool, maker: Callable[[Shape], Callable[[], Array]] = maker
    ) -> None:
        self._library = ctypes.CDLL(str(FOLDER / ("relaxed.wasm" if relaxed else "plain.wasm")))
        self._maker = maker
        self._scratch = maker((DEPTH * SPAN + max(TILES),))()
        self._plans: dict[tuple[Any, ...], tuple[Any, ...]] = {}
        probe = np.empty((16, 256), _FLOAT)  # room for the fingerprint of any formula's arrays
        if _address(probe) != probe.ctypes.data:
            raise RuntimeError("This NumPy does not lay out its arrays as the kernels expect.")
        self._fingerprint = _built_in(self._library, "fingerprint", probe)
        self._gather = _built_in(self._library, "gather")

    def _remember(self, key: tuple[Any, ...], arrays: tuple[Array, ...], *plan: Any) -> Any:
        if len(self._plans) >= MOST_PLANS:
            self._plans.clear()
        # The key holds the dtypes' addresses, so they are kept alive lest others take their place.
        self._plans[key] = (*plan, [getattr(array, "dtype", None) for array in arrays])
        return self._plans[key]

    def _plan_product(self, a: Array, row_axes: int, transposed: bool, b: Array) -> Any:
        if (planned := plan_product(a, row_axes, transposed, b)) is None:
            return None, None, None
        name, table, shape = planned
        if not name.startswith("tiles") and len(self._scratch) < 2 * len(b):
            self._scratch = self._maker((2 * len(b),))()  # a strip lists a whole row of A
        return _built_in(self._library, name), table, self._maker(shape)

    def matmul(self, left: Array | Unfolded, b: Array) -> Array:
        """`left @ b`."""
        a, row_axes, transposed = left if isinstance(left, Unfolded) else (left, 0, False)
        key = self._fingerprint(a, b), row_axes, transposed
        kernel, table, make, _ = self._plans.get(key) or self._remember(
            key, (a, b), *self._plan_product(a, row_axes, transposed, b)
        )
        if kernel is None:
            return _without_kernel(left.copy() if isinstance(left, Unfolded) else left, b)
        kernel(a, b, c := make(), self._scratch, table)
        return c

    def gather(self, values: Array, places: Array) -> Array:
        """`values.take(places, mode="clip")`."""
        if (table := plan_gather(values, places)) is None:
            return values.take(places, mode="clip")
        self._gather(values, places, picked := self._maker(places.shape)(), table)
        return picked

    def _plan_loop(self, formula: Callable[..., Any], args: tuple[Any, ...], in_place: bool) -> Any:
        kinds, results = [k for k in operands(formula) if k != "float"], result_count(formula)
        arrays, fresh = args[: len(kinds)], 0 if in_place else max(results, 1)
        table = plan_loop(arrays + arrays[:in_place], kinds + kinds[:in_place], fresh)
        if table is None or len(args) != len(operands(formula)):
            return None, None, None, None, None
        kernel = _built_in(self._library, loop_name(formula))
        numbers = args[len(arrays) :]  # the kernel reads each straight from a Python float
        to_convert = 0 if all(type(number) is float for number in numbers) else len(numbers)
        return kernel, table, self._maker(arrays[0].shape), results, to_convert

    def apply(
        self, formula: Callable[..., Any], args: tuple[Any, ...], in_place: bool = False
    ) -> Any:
        """`formula(*args)`. With `in_place`, the result overwrites the first array."""
        key = self._fingerprint(*args), formula, in_place
        kernel, table, make, results, to_convert, _ = self._plans.get(key) or self._remember(
            key, args, *self._plan_loop(formula, args, in_place)
        )
        if kernel is None:
            result = formula(*args)
            if in_place:
                args[0][...] = result
            return result
        if to_convert:
            args = *args[:-to_convert], *map(float, args[-to_convert:])
        if results:
            kernel(table, *(outs := [make() for _ in range(results)]), *args)
            return tuple(outs)
        kernel(table, out := args[0] if in_place else make(), *args)
        return out
