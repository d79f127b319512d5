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

from pynn.linalg import Array
from pynn.simd.layout import DEPTH, PAYLOAD, SPAN, TILES, loop_name, operands, result_count
from pynn.simd.plans import Layout, plan_loop, plan_product

FOLDER = Path(__file__).parent
"""Where the site's build puts `relaxed.wasm` and `plain.wasm`."""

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


class Kernels:
    as_matrix = Unfolded

    def __init__(self, relaxed: bool) -> None:
        probe = np.empty(1)
        if ctypes.c_size_t.from_address(id(probe) + PAYLOAD).value != probe.ctypes.data:
            raise RuntimeError("This NumPy does not lay out its arrays as the kernels expect.")
        self._library = ctypes.CDLL(str(FOLDER / ("relaxed.wasm" if relaxed else "plain.wasm")))
        self._scratch = np.empty(DEPTH * SPAN + max(TILES), _FLOAT)
        self._product: Callable[..., Any] = functools.lru_cache(256)(self._prepare_product)
        self._loop: Callable[..., Any] = functools.lru_cache(512)(self._prepare_loop)

    def _prepare_product(self, a: Layout, row_axes: int, transposed: bool, b: Layout) -> Any:
        if (planned := plan_product(a, row_axes, transposed, b)) is None:
            return None
        name, table, shape = planned
        if not name.startswith("tiles") and len(self._scratch) < 2 * b[2][0]:
            self._scratch = np.empty(2 * b[2][0], _FLOAT)  # a strip lists a whole row of A
        return _built_in(self._library, name), table, shape

    def matmul(
        self, left: Array | Unfolded, b: Array, new: Callable[..., Array] = np.empty
    ) -> Array:
        """`left @ b`, in a contiguous array made by `new`."""
        a, row_axes, transposed = left if isinstance(left, Unfolded) else (left, 1, False)
        prepared = (a is not left or a.ndim == 2) and self._product(
            (type(a), a.dtype, a.shape, a.strides),
            row_axes,
            transposed,
            (type(b), b.dtype, b.shape, b.strides),
        )
        if not prepared:
            return (left.copy() if isinstance(left, Unfolded) else left) @ b
        function, table, shape = prepared
        c = new(shape, _FLOAT)
        function(a, b, c, self._scratch, table)
        return c

    def _prepare_loop(self, formula: Callable[..., Any], in_place: bool, *layouts: Layout) -> Any:
        kinds, results = operands(formula), result_count(formula)
        arrays = len(kinds) - kinds.count("float")
        fresh = 0 if in_place else max(results, 1)
        table = plan_loop(layouts + layouts[:in_place], kinds[:arrays] + kinds[:in_place], fresh)
        if table is None or len(layouts) != arrays:
            return None
        return _built_in(self._library, loop_name(formula)), table, results

    def apply(
        self,
        formula: Callable[..., Any],
        arrays: tuple[Array, ...],
        numbers: tuple[float, ...],
        new: Callable[..., Array] | None = np.empty,
    ) -> Any:
        """`formula(*arrays, *numbers)`, in arrays made by `new`, or with None over the first."""
        try:
            layouts = [(type(a), a.dtype, a.shape, a.strides) for a in arrays]
        except AttributeError:  # a plain number where an array may stand
            layouts = []
        if not (prepared := layouts and self._loop(formula, new is None, *layouts)):
            result = formula(*arrays, *numbers)
            if new is None:
                arrays[0][...] = result
            return result
        function, table, results = prepared
        first = arrays[0]
        if not results:
            out = first if new is None else new(first.shape, _FLOAT)
            function(table, *arrays, out, *map(float, numbers))
            return out
        assert new is not None
        outs = tuple([new(first.shape, _FLOAT) for _ in range(results)])
        function(table, *arrays, *outs, *map(float, numbers))
        return outs
