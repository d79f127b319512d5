"""A Γ has no model answer, so a student's is checked against itself."""

from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

import numpy as np

from pynn.errors import PynnError
from pynn.gradcheck import numeric_gradient
from pynn.lab.calling import Case, call
from pynn.lab.diagnosis import agrees
from pynn.lab.dice import Dice
from pynn.lab.slips import Mistake, dense, mistake
from pynn.lab.specs import SIZES, SQUARES, Output, Spec, Trial, case
from pynn.linalg import Array

Forward = Callable[[Array, Array], Array]


def _arrays(sizes: tuple[tuple[int, int, int], ...]) -> Iterator[tuple[Array, Array, Array]]:
    for seed, (B, m, n) in enumerate(sizes):
        dice = Dice(seed)
        yield dice.signed(B, m) / 2, dice.signed(m, n) / 2, dice.signed(B, n)


def guarded(function: Callable[..., Any]) -> Forward:
    """The student's forward pass, which raises unless it gives one finite number a neuron."""

    def forward(x: Array, W: Array) -> Array:
        result = call(function, Case(SimpleNamespace(x=x, W=W)), ["z"])
        if result.error:
            raise result.error
        z, shape = result.outputs[0], (len(x), W.shape[1])
        if isinstance(z, str):
            raise PynnError(z)
        if result.changed:
            raise PynnError(f"It modifies its input `{result.changed[0]}` in place. Use a copy.")
        if z.shape != shape:
            raise PynnError(f"`z` has the wrong shape: {z.shape}, not (B, neurons) = {shape}.")
        if not np.isfinite(z).all():
            raise PynnError("`z` holds NaN or infinity. Inputs and weights can be negative.")
        return z

    return forward


def examine(forward: Forward) -> list[str]:
    """Raises unless this is a way for a neuron to combine inputs and weights. Returns notes."""
    x, W, _ = list(_arrays(SIZES))[1]
    z = forward(x, W)
    other_x, other_W = np.vstack([x[:1], 0.3 - x[1:]]), np.hstack([W[:, :1], 0.3 - W[:, 1:]])
    moved_x, moved_W = forward(other_x, W), forward(x, other_W)
    demands = {
        "It gives different answers to the same question.": agrees(forward(x, W), z),
        "`z` does not depend on the inputs `x`.": not agrees(moved_x, z),
        "`z` does not depend on the weights `W`, so nothing can be learnt.": not agrees(moved_W, z),
        "One sample's row of `z` depends on the other samples. Is a sum over the wrong axis?": (
            agrees(moved_x[0], z[0])
        ),
        "One neuron's column of `z` depends on other neurons. Is a sum over the wrong axis?": (
            agrees(moved_W[:, 0], z[:, 0])
        ),
    }
    for complaint, met in demands.items():
        if not met:
            raise PynnError(complaint)
    for x_, W_, _ in _arrays(SIZES):
        forward(x_, W_)
    plain = "This Γ is the plain weighted sum, so it can only draw straight lines. Try bending it."
    return [plain] if agrees(z, x @ W) else []


def backward_spec(forward: Forward) -> Spec:
    """The expected gradients are finite differences of the student's own forward pass."""

    def slopes(x: Array, W: Array, G: Array) -> tuple[Array, ...]:
        return tuple(numeric_gradient(lambda: (forward(x, W) * G).sum(), a) for a in (x, W))

    def cases(sizes: tuple[tuple[int, int, int], ...]) -> list[Case]:
        return [case(slopes, x=x, W=W, G=G) for x, W, G in _arrays(sizes)]

    ordinary, squares = cases(SIZES), cases(SQUARES)
    without_G = {
        id(c.args): slopes(c.args.x, c.args.W, c.args.G * 0 + 1) for c in ordinary + squares
    }

    def mistakes(output: int) -> list[Mistake]:
        return [
            mistake(
                "weighted sum's gradient",
                "That is the gradient of the plain weighted sum. Your Γ has another.",
                lambda a: (a.G @ a.W.T, a.x.T @ a.G)[output],
            ),
            mistake(
                "no G",
                "`G` is left out. The chain rule multiplies each ∂z by its entry of `G`.",
                lambda a: without_G[id(a)][output],
            ),
        ]

    outputs = [Output("dx", mistakes(0), "x"), Output("dW", mistakes(1), "W")]
    return Spec(outputs, [Trial(ordinary)], squares, dense.DENSE_SCALES)
