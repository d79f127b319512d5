"""One SIMD loop for each `@elementwise` formula.

Its arguments are the plan, the output arrays, and then the formula's own. The plan holds the length
of each axis, and for each input and then each output the bytes to move on by after each axis.
"""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from pynn.simd.layout import OUTER_AXES, loop_name, operands, result_count
from pynn.simd.tracing import trace
from pynn.simd.wat import Int, Kernel, load, splat


def _read(start: Int, offset: Int, kind: str, lanes: int) -> str:
    """Four numbers of an array, or one in every lane. `offset` counts four bytes to a number."""
    if kind == "Array":
        return (load if lanes == 4 else splat)(start + offset)
    packed = f"(v128.load{8 * lanes}_splat {start + offset.op('shr_u', 2)})"
    return f"(f32x4.convert_i32x4_s (i32x4.extend_low_i16x8_u (i16x8.extend_low_i8x16_u {packed})))"


def loop(formula: Callable[..., Any]) -> Kernel:
    f = Kernel(loop_name(formula))
    kinds = [kind for kind in operands(formula) if kind != "float"]
    if operands(formula)[: len(kinds)] != kinds:
        raise TypeError(f"{f.name} must take its arrays before its plain numbers.")
    outputs = max(result_count(formula), 1)
    arrays = outputs + len(kinds)
    plan, *given = (f.array(i) for i in range(1 + arrays))
    starts = given[outputs:] + given[:outputs]
    numbers = [f.number(1 + arrays + i) for i in range(operands(formula).count("float"))]

    @contextlib.contextmanager
    def axis(index: int) -> Iterator[None]:
        with f.loop(0, plan[index]):
            yield
            for i, start in enumerate(starts):
                f.set(start, start + plan[OUTER_AXES + 1 + i * OUTER_AXES + index])

    def work(offset: Int, lanes: int) -> None:
        inputs = [_read(s, offset, kind, lanes) for s, kind in zip(starts, kinds, strict=False)]
        results = trace(f, formula, inputs + numbers)
        store = "v128.store" if lanes == 4 else "v128.store32_lane 0"
        for start, result in zip(starts[len(kinds) :], results, strict=True):
            f.do(f"({store} {start + offset} {result})")

    length = f.integer(plan[OUTER_AXES] * 4)
    whole_vectors = f.integer(length.op("and", -16))
    with contextlib.ExitStack() as nest:
        for index in range(OUTER_AXES):
            nest.enter_context(axis(index))
        with f.loop(0, whole_vectors, 16) as offset:
            work(offset, lanes=4)
        with f.loop(whole_vectors, length, 4) as offset:
            work(offset, lanes=1)
    return f
