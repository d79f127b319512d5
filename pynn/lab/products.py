"""Sends a student's matrix products through `linalg.matmul`.

NumPy in the browser has no BLAS, so there a plain `x @ W` would be many times slower than pynn's
own layers. The student's code is compiled with `a @ b` turned into a call of `product`, and with
whatever is called as `dot`, `matmul` or `einsum` passed through `quickened` first.
"""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pynn.linalg import matmul

NAME = "__products__"
"""The global under which the rewritten code finds its `Products`."""

_TWO_MATRICES = re.compile(r"(\w\w),(\w\w)->(\w)(\w)")


@dataclass(frozen=True)
class Products:
    narrow: bool
    """Whether float64 may be narrowed. In training, one `np.eye` would otherwise slow it all."""

    def _suits(self, *factors: Any) -> bool:
        types = ("float32", "float64") if self.narrow else ("float32",)
        matrices = all(type(a) is np.ndarray and a.ndim == 2 and a.dtype in types for a in factors)
        return matrices and len(factors) == 2 and factors[0].shape[1] == factors[1].shape[0]

    def product(self, a: Any, b: Any) -> Any:
        if not self._suits(a, b):
            return a @ b
        return matmul(a.astype(np.float32, copy=False), b.astype(np.float32, copy=False))

    def quickened(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*args: Any, **options: Any) -> Any:
            factors = () if options else _factors(function, args)
            return self.product(*factors) if self._suits(*factors) else function(*args, **options)

        return call


def _factors(function: Any, args: tuple[Any, ...]) -> tuple[Any, ...]:
    """The left and right factor, if this call is a matrix product."""
    if function is np.dot or function is np.matmul:
        return args
    if type(owner := getattr(function, "__self__", None)) is np.ndarray:
        return owner, *args
    if function is np.einsum and [type(arg) for arg in args] == [str, np.ndarray, np.ndarray]:
        match = _TWO_MATRICES.fullmatch(args[0].replace(" ", ""))
        inner = set(match[1] + match[2]) - {match[3], match[4]} if match else ()
        if match and len(inner) == 1 and match[3] != match[4]:
            views = {match[1]: args[1], match[1][::-1]: args[1].T}
            views |= {match[2]: args[2], match[2][::-1]: args[2].T}
            (k,) = inner
            return views.get(match[3] + k), views.get(k + match[4])
    return ()


class Rewriter(ast.NodeTransformer):
    def _call(self, method: str, *args: ast.expr) -> ast.Call:
        function = ast.Attribute(ast.Name(NAME, ast.Load()), method, ast.Load())
        return ast.Call(function, list(args), [])

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if not isinstance(node.op, ast.MatMult):
            return node
        return ast.copy_location(self._call("product", node.left, node.right), node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", None)
        if name in ("dot", "matmul", "einsum"):
            node.func = self._call("quickened", node.func)
        return node
