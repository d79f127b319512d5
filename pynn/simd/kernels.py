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
from pynn.simd.plans import Layout, plan_loop, plan_product

FOLDER = Path(__file__).parent
"""Where the site's build puts `relaxed.wasm` and `plain.wasm`."""

CACHE_LINE = 64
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


def _built_in(library: ctypes.CDLL, name: str) -> Any:
    wrap = ctypes.pythonapi.PyCFunction_NewEx
    wrap.restype = ctypes.py_object
    return wrap(ctypes.byref(_definition(library, name)), ctypes.py_object(None), None)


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
        probe = np.empty(1)
        if _address(probe) != probe.ctypes.data:
            raise RuntimeError("This NumPy does not lay out its arrays as the kernels expect.")
        self._library = ctypes.CDLL(str(FOLDER / ("relaxed.wasm" if relaxed else "plain.wasm")))
        self._maker = maker
        self._scratch = maker((DEPTH * SPAN + max(TILES),))()
        self._product: Callable[..., Any] = functools.lru_cache(256)(self._prepare_product)
        self._loop: Callable[..., Any] = functools.lru_cache(512)(self._prepare_loop)

    def _prepare_product(self, a: Layout, row_axes: int, transposed: bool, b: Layout) -> Any:
        if (planned := plan_product(a, row_axes, transposed, b)) is None:
            return None
        name, table, shape = planned
        if not name.startswith("tiles") and len(self._scratch) < (listed := 2 * b[2][0]):
            self._scratch = self._maker((listed,))()  # a strip lists a whole row of A
        return _built_in(self._library, name), table, self._maker(shape)

    def matmul(self, left: Array | Unfolded, b: Array) -> Array:
        """`left @ b`."""
        a, row_axes, transposed = left if isinstance(left, Unfolded) else (left, 1, False)
        prepared = (a is not left or a.ndim == 2) and self._product(
            (type(a), a.dtype, a.shape, a.strides),
            row_axes,
            transposed,
            (type(b), b.dtype, b.shape, b.strides),
        )
        if not prepared:
            return (left.copy() if isinstance(left, Unfolded) else left) @ b
        kernel, table, make = prepared
        kernel(a, b, c := make(), self._scratch, table)
        return c

    def _prepare_loop(self, formula: Callable[..., Any], in_place: bool, *layouts: Layout) -> Any:
        kinds, results = operands(formula), result_count(formula)
        arrays = len(kinds) - kinds.count("float")
        fresh = 0 if in_place else max(results, 1)
        table = plan_loop(layouts + layouts[:in_place], kinds[:arrays] + kinds[:in_place], fresh)
        if table is None or len(layouts) != arrays:
            return None
        kernel = _built_in(self._library, loop_name(formula))
        return kernel, table, self._maker(layouts[0][2]), results, len(kinds) - arrays

    def apply(
        self,
        formula: Callable[..., Any],
        arrays: tuple[Array, ...],
        numbers: tuple[float, ...] = (),
        in_place: bool = False,
    ) -> Any:
        """`formula(*arrays, *numbers)`. With `in_place`, the result overwrites the first array."""
        try:
            layouts = [(type(a), a.dtype, a.shape, a.strides) for a in arrays]
        except AttributeError:  # a plain number where an array may stand
            layouts = []
        prepared = layouts and self._loop(formula, in_place, *layouts)
        if not prepared or prepared[-1] != len(numbers):
            result = formula(*arrays, *numbers)
            if in_place:
                arrays[0][...] = result
            return result
        kernel, table, make, results, _ = prepared
        floats = numbers and map(float, numbers)
        if results:
            kernel(table, *arrays, *(outs := [make() for _ in range(results)]), *floats)
            return tuple(outs)
        kernel(table, *arrays, out := arrays[0] if in_place else make(), *floats)
        return out
