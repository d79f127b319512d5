"""Running a NumPy formula on stand-ins for arrays, which write down each operation as SIMD."""

import math
from collections.abc import Callable
from typing import Any

from numpy.lib.mixins import NDArrayOperatorsMixin

from pynn.simd.wat import Kernel, constant

ARITHMETIC = {
    "add": "add",
    "subtract": "sub",
    "multiply": "mul",
    "divide": "div",
    "negative": "neg",
    "absolute": "abs",
    "sqrt": "sqrt",
    "floor": "floor",
    "maximum": "max",
    "minimum": "min",
}
COMPARISONS = {
    "greater": "gt",
    "greater_equal": "ge",
    "less": "lt",
    "less_equal": "le",
    "equal": "eq",
}


class Lanes(NDArrayOperatorsMixin):
    """Four floats of an array. The result of a comparison is 1 or 0."""

    def __init__(self, kernel: Kernel, value: str, constants: Callable[[float], str]) -> None:
        self.kernel, self.constants = kernel, constants
        self.text = kernel.vector(value)

    def then(self, instruction: str, *inputs: Any) -> "Lanes":
        texts = (x.text if isinstance(x, Lanes) else self.constants(float(x)) for x in inputs)
        return Lanes(self.kernel, f"({instruction} {' '.join(texts)})", self.constants)

    def astype(self, _: object) -> "Lanes":
        return self

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> "Lanes":
        name = ufunc.__name__ if method == "__call__" and not options else f"{ufunc.__name__}(…)"
        if name in ("maximum", "minimum") and not isinstance(inputs[1], Lanes):
            return self.then(
                f"f32x4.p{ARITHMETIC[name]}", *inputs
            )  # quicker; keeps the first's NaN
        if name in ARITHMETIC:
            return self.then(f"f32x4.{ARITHMETIC[name]}", *inputs)
        if name in COMPARISONS:
            return self.then("v128.and", self.then(f"f32x4.{COMPARISONS[name]}", *inputs), 1)
        if name in ("exp", "tanh"):
            return (_exp if name == "exp" else _tanh)(self)
        raise TypeError(f"An @elementwise formula cannot use np.{name}.")


def _exp(x: Any) -> Any:
    """eˣ = 2ⁿ·eʳ with n whole and r small. Below 1e-30 it gives 0, to keep clear of subnormals."""
    inside = x.then("f32x4.pmin", x.then("f32x4.pmax", x, -70), 89)
    rounder = 1.5 * 2**23 + 127  # adding this rounds n, and leaves 2ⁿ's exponent in the last bits
    shifted = inside * math.log2(math.e) + rounder
    n = shifted - rounder
    ln2_head = 355 / 512  # so short that its product with n is exact
    r = inside - n * ln2_head - n * (math.log(2) - ln2_head)
    series = 1 / math.factorial(6)
    for power in reversed(range(6)):
        series = series * r + 1 / math.factorial(power)
    two_to_n = Lanes(x.kernel, f"(i32x4.shl {shifted.text} (i32.const 23))", x.constants)
    return series * two_to_n * (x > -69)


def _tanh(x: Any) -> Any:
    """Near 0 the usual formula loses digits, so there a short series takes over."""
    x2 = x * x
    series = x * (1 + x2 * (-1 / 3 + x2 * (2 / 15 - x2 * (17 / 315))))
    return x.then("v128.bitselect", series, 1 - 2 / (_exp(x + x) + 1), x.then("f32x4.lt", x2, 0.04))


def trace(kernel: Kernel, formula: Callable[..., Any], inputs: list[str]) -> list[str]:
    """Write the formula's work on these vectors into the kernel, and return its results."""
    results = formula(*(Lanes(kernel, value, constant) for value in inputs))
    return [lanes.text for lanes in (results if isinstance(results, tuple) else (results,))]
