"""From wrong numbers to the slip that would give them."""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from pynn.gradcheck import relative_error
from pynn.lab.calling import ROUGHLY, Case
from pynn.lab.specs import Spec
from pynn.lab.verdict import Slip
from pynn.linalg import Array

SIGN = Slip("sign", "The sign is wrong: every entry is negated.")
TRANSPOSED = Slip("transpose", "It is transposed: rows and columns have changed places.")
RESHAPED = Slip("transpose", "It is the transpose, forced into shape. `reshape` is not `.T`.")
NOT_FINITE = Slip(
    "not finite",
    "It holds NaN or infinity. Look for 0/0, the logarithm or root of a negative, or an overflow.",
)

Answers: TypeAlias = Sequence[tuple[Case, Array]]
Guess: TypeAlias = Callable[[int], Array]
"""A possible answer to the case with this index."""


def fitted(actual: Array, expected: Array) -> Array:
    """An answer without the leading axes of length 1 that `keepdims` leaves on a sum."""
    spare = actual.ndim - expected.ndim
    kept = expected.ndim < 2 and actual.shape == (1,) * spare + expected.shape
    return actual.reshape(expected.shape) if kept else actual


def agrees(actual: Array, expected: Array, tolerance: float = ROUGHLY) -> bool:
    actual = fitted(actual, expected)
    return actual.shape == expected.shape and relative_error(actual, expected) <= tolerance


def _alike(a: Array, b: Array) -> bool:
    return agrees(a.squeeze(), b.squeeze())


def _guesses(spec: Spec, output: int, cases: Sequence[Case]) -> Iterator[tuple[list[Slip], Guess]]:
    """The right answers and then the usual wrong ones, to this output and to each of the others."""
    names = [each.name for each in spec.outputs]
    orders: dict[int, list[Slip]] = {output: []}
    for k, name in enumerate([] if spec.through else names):
        text = f"This is what `{name}` should hold. Return them in the order {', '.join(names)}."
        orders.setdefault(k, [Slip("order", text)])
    for k, order in orders.items():
        yield order, [case.expected[k] for case in cases].__getitem__
    for k, order in orders.items():
        for wrong in spec.outputs[k].mistakes:
            formula = functools.cache(lambda i, f=wrong.formula: np.asarray(f(cases[i].args)))
            yield [*order, *wrong.slips], formula


def _scalings(spec: Spec, answers: Answers, guess: Guess) -> list[Slip] | None:
    """The sign and factor that turn a guess into every answer, or None if there are none."""
    ratios = []
    for index, (case, actual) in enumerate(answers):
        guessed = guess(index)
        if guessed.squeeze().shape != actual.squeeze().shape:
            return None
        size = float((guessed * guessed).sum())
        ratio = float(np.vdot(guessed, actual)) / size if size else 1.0
        if not ratio or not _alike(actual / ratio, guessed):
            return None
        if size:
            ratios.append((case, ratio))
    if len({ratio < 0 for _, ratio in ratios}) != 1:
        return None
    sign, first = [SIGN] * (ratios[0][1] < 0), abs(ratios[0][1])

    def fits(factor: Callable[..., float]) -> bool:
        return all(abs(abs(r) / factor(case.args) - 1) < 10 * ROUGHLY for case, r in ratios)

    if fits(lambda _: 1):
        return sign
    for scale in spec.scales:
        if fits(scale.formula):
            return [*scale.slips, *sign]
    if len(ratios) > 1 and fits(lambda _: first):
        return [Slip("factor", f"Every entry is {first:.4g} times what it should be."), *sign]
    return None


def _explanations(spec: Spec, output: int, answers: Answers) -> Iterator[list[Slip]]:
    for slips, guess in _guesses(spec, output, [case for case, _ in answers]):
        for turn, turned in (([], guess), ([TRANSPOSED], lambda i, g=guess: g(i).T)):
            try:
                scalings = _scalings(spec, answers, turned)
            except (ValueError, IndexError):  # this mistake does not even run on these shapes
                break
            if scalings is not None:
                yield [*slips, *turn, *scalings]


def diagnose(spec: Spec, output: int, answers: Answers) -> list[Slip]:
    """The fewest slips that account for the answers to all of the cases at once."""
    if not all(np.isfinite(actual).all() for _, actual in answers):
        return [NOT_FINITE]
    if not any(actual.any() for _, actual in answers):
        return [Slip("zeros", spec.outputs[output].if_zero)]
    pairs = [(actual, case.expected[output]) for case, actual in answers]
    if all(agrees(actual, expected, 10 * ROUGHLY) for actual, expected in pairs):
        return [Slip("nearly", "It is very nearly right. Is something rounded, or an ε added?")]
    if all(agrees(actual.ravel(), expected.ravel()) for actual, expected in pairs):
        return [Slip("shape", "The numbers are right; only the shape is not.")]
    if slips := min(_explanations(spec, output, answers), key=len, default=None):
        return slips
    if any(fitted(actual, expected).shape != expected.shape for actual, expected in pairs):
        return []
    shift = float((pairs[0][0] - pairs[0][1]).mean())
    likenesses: dict[Slip, Callable[[Array], Array]] = {
        RESHAPED: lambda right: right.T.reshape(right.shape),
        Slip("offset", f"Every entry is off by the same {shift:.4g}."): lambda right: right + shift,
        Slip("integers", "The fractions are cut off, as in an array of integers."): np.trunc,
        Slip("abs", "The minus signs are lost, as by `abs`."): np.abs,
        Slip("clipped", "Its negative entries are 0, as after a ReLU."): lambda right: right.clip(
            0
        ),
    }
    return [s for s, f in likenesses.items() if all(agrees(a, f(right)) for a, right in pairs)][:1]
