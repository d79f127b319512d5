"""Judging the calls of one trial: which outputs are wrong, and how to show it."""

import copy
from collections.abc import Sequence
from types import SimpleNamespace

import numpy as np

from pynn.gradcheck import NUDGE, numeric_gradient, relative_error
from pynn.lab.calling import Call, Case
from pynn.lab.diagnosis import agrees, diagnose, fitted
from pynn.lab.specs import Spec
from pynn.lab.verdict import Comparison, Finding, Slip
from pynn.linalg import Array

SHOWN = 12
"""The most rows and columns of an array that a comparison holds."""

SOME_SHAPES = Slip(
    "only some inputs",
    "It is right on some other inputs. Does the code assume a size, such as a batch of one?",
)


def changed_inputs(function: str, calls: Sequence[Call]) -> list[Finding]:
    for call in calls:
        if call.changed:
            names = " and ".join(f"`{name}`" for name in call.changed)
            text = (
                "A changed input: `-=`, `*=` and `a[…] = …` write in place, into the caller's own "
                "array, which is still needed. Make a new array, or work on a `.copy()`."
            )
            return [
                Finding(f"`{function}` modifies its input {names}.", [Slip("changed input", text)])
            ]
    return []


def is_right(call: Call, output: int) -> bool:
    actual, case = call.outputs[output], call.case
    return not isinstance(actual, str) and agrees(actual, case.expected[output], case.tolerance)


def wrong_output(spec: Spec, output: int, calls: Sequence[Call]) -> Finding | None:
    """What is wrong with one output, shown on the first case where it is."""
    shown = next((call for call in calls if not is_right(call, output)), None)
    if shown is None:
        return None
    actual, expected = shown.outputs[output], shown.case.expected[output]
    if isinstance(actual, str):
        return Finding(actual, [])
    answers = [(c.case, a) for c in calls if not isinstance(a := c.outputs[output], str)]
    slips = diagnose(spec, output, answers)
    if not slips and any(is_right(call, output) for call in calls):
        slips = [SOME_SHAPES]

    name, actual = spec.outputs[output].name, fitted(actual, expected)
    subject = name[0].upper() + name[1:] if " " in name else f"`{name}`"
    wrong, evidence = None, ""
    if actual.shape == expected.shape:
        problem, gap = f"{subject} is wrong.", np.nan_to_num(abs(actual - expected), nan=np.inf)
        wrong = _matrix(gap > shown.case.tolerance * max(abs(expected).max(), 1e-3))
        evidence = _evidence(spec, output, shown.case, actual, int(gap.argmax()))
    else:
        problem = f"{subject} has the wrong shape: {actual.shape}, not {expected.shape}."
    matrices = _matrix(expected), _matrix(actual)
    comparison = Comparison(*matrices, expected.shape, actual.shape, wrong, evidence)
    return Finding(problem, slips, comparison, inputs=inputs_of(shown.case))


def inputs_of(case: Case) -> dict[str, Array]:
    return {name: _matrix(np.asarray(value)) for name, value in vars(case.args).items()}


def _matrix(array: Array) -> Array:
    columns = array.shape[-1] if array.ndim else 1
    return array.reshape(array.size // max(columns, 1), columns)[:SHOWN, :SHOWN]


def _finite_differences(spec: Spec, output: int, case: Case) -> Array | None:
    name, loss = spec.outputs[output].gradient_of, spec.loss
    if not name:
        return None
    if loss is None:  # Γ's expected values are finite differences already
        return case.expected[output]
    args = SimpleNamespace(**copy.deepcopy(vars(case.args)))
    if hasattr(args, "W"):  # the backward pass is not given the bias, and any will do
        args.b = np.zeros(args.W.shape[1])
    return numeric_gradient(lambda: loss(args), getattr(args, name))


def _evidence(spec: Spec, output: int, case: Case, actual: Array, flat: int) -> str:
    slopes = _finite_differences(spec, output, case)
    if slopes is None:
        return ""
    index = ", ".join(str(i) for i in np.unravel_index(flat, actual.shape))
    entry = f"{spec.outputs[output].gradient_of}[{index}]"
    return (
        f"Finite differences: nudging `{entry}` by {NUDGE:.6f} moves L at a slope of "
        f"{slopes.flat[flat]:.4g}. Your gradient says {actual.flat[flat]:.4g}."
    ).replace(" -", " −")


def gap_to_finite_differences(spec: Spec, call: Call) -> float | None:
    """The largest relative error among a passing call's gradients. None if it has none."""
    gaps = [
        relative_error(fitted(np.asarray(actual), slopes), slopes)
        for output, actual in enumerate(call.outputs)
        if (slopes := _finite_differences(spec, output, call.case)) is not None
    ]
    return max(gaps, default=None)
