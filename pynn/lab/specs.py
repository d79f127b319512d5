"""What each function is tried on. Every expected value comes from pynn's own layers."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np

from pynn.lab import reference
from pynn.lab.calling import CLOSELY, ROUGHLY, Case
from pynn.lab.dice import Dice
from pynn.lab.slips import Formula, Mistake, dense, entrywise, loop, loss
from pynn.lab.verdict import Slip
from pynn.linalg import Array

SIZES = ((2, 3, 4), (5, 4, 3), (1, 6, 2), (9, 2, 7))
"""Samples, inputs and neurons. No two are equal, so that no transpose can hide."""
SQUARES = ((3, 3, 3), (4, 4, 4))
"""For code whose shapes clash. On these it runs, and its numbers give the slip away."""


@dataclass(frozen=True)
class Output:
    name: str
    mistakes: Sequence[Mistake] = ()
    gradient_of: str = ""
    """The argument whose gradient it is, if any."""
    if_zero: str = "It is all zeros."


@dataclass(frozen=True)
class Trial:
    cases: list[Case]
    slip: Slip | None = None
    """What it means to fail here after passing the trials before."""
    advisory: bool = False
    """Whether failing it earns only a note."""


@dataclass(frozen=True)
class Spec:
    outputs: list[Output]
    trials: list[Trial]
    squares: Sequence[Case] = ()
    scales: Sequence[Mistake] = ()
    """Factors by which any output may be off."""
    loss: Formula | None = None
    """The L of which the outputs are gradients."""
    through: Callable[..., Any] | None = None
    """Calls a function that cannot simply be called, and gives its outputs in order of cause."""


def case(function: Callable[..., Any], tolerance: float = ROUGHLY, /, **args: Any) -> Case:
    result = function(*args.values())
    outputs = result if isinstance(result, tuple) else (result,)
    return Case(SimpleNamespace(**args), tuple(map(np.asarray, outputs)), tolerance)


def _cases(name: str, args: str, sizes: Sequence[tuple[int, int, int]] = SIZES) -> list[Case]:
    """A case for each size. The first, which is the one usually shown, has short numbers."""
    cases = []
    for index, (B, m, n) in enumerate(sizes):
        dice = Dice(index + 1)
        shapes = {"x": (B, m), "W": (m, n), "b": (n,), "X": (B, n)}
        shapes["G"] = (B, n) if "W" in args else (B, m)
        drawn = {arg: dice.signed(*shapes[arg]) for arg in args.split() if arg in shapes}
        values = {arg: a.round(1) if index == 0 else a * index for arg, a in drawn.items()}
        if "X" in values:  # gentle, so that a tiny ε inside a logarithm does no harm
            values["X"] = values["X"] / max(index, 1)
        if "labels" in args:  # the later batches lack the last class, as small real ones may
            values["labels"] = (np.arange(B) * 2 + 1) % (n - index // 2)
        cases.append(case(reference.PARTS[name], ROUGHLY if "X" in values else CLOSELY, **values))
    return cases


def _plain(name: str, args: str, *outputs: Output, **more: Any) -> Spec:
    trials = [Trial(_cases(name, args)), *more.pop("then", [])]
    return Spec(list(outputs), trials, _cases(name, args, SQUARES), **more)


def _extremes(name: str, **args: Array) -> list[Trial]:
    """Logits that are all huge, that differ hugely between rows, and within a row."""
    X = np.array([[1.0, 3.0, 2.0], [2.5, -2.0, 0.0]])
    function = reference.PARTS[name]
    overflow = Slip(
        "no shift by the maximum",
        "It overflows on large logits: there is no shift by the maximum. Subtract each row's "
        "maximum before `np.exp`; the probabilities stay the same.",
    )
    shared = Slip(
        "one shift for the batch",
        "A row far below the others underflows to 0/0. Shift each row by its own maximum "
        "(`axis=1`), not by one number for the whole batch.",
    )
    spread = Slip(
        "no shift by the maximum",
        "It overflows where one logit is far above the rest. Shift each row by its maximum: "
        "no other number is sure to be large enough.",
    )
    confident = Slip(
        "log of zero",
        "Where a probability rounds to 0, the loss comes out wrong. That is rare, and the fused "
        "form avoids it: ln Σ exp(X) − X[t], on the shifted logits.",
    )
    wide = [case(function, X=X * 1000, **args)]
    return [
        Trial([case(function, X=X + 1000, **args)], overflow),
        Trial([case(function, X=X + np.array([[1000], [-1000]]), **args)], shared),
        Trial(wide, confident, advisory=True) if args else Trial(wide, spread),
    ]


def _sgd() -> Spec:
    dice, cases = Dice(1), []
    for shape, lr in [((2, 3), 0.5), ((4,), 0.1), ((5, 2), 0.03), ((2, 3, 2), 1.5)]:
        w, g = dice.signed(2, *shape).round(1)
        cases.append(case(reference.sgd_step, CLOSELY, w=w, g=g, lr=lr))
    return Spec([Output("new_w", entrywise.SGD_W)], [Trial(cases)])


def _loop() -> Spec:
    def run(batches: int, seed: int, B: int, m: int, n: int, classes: int, lr: float) -> Case:
        dice = Dice(seed)
        return case(
            functools.partial(loop.outcome, reference.training_loop),
            W1=dice.signed(m, n) / 2,
            b1=dice.signed(n) / 4,
            W2=dice.signed(n, classes) / 2,
            b2=dice.signed(classes) / 4,
            x=dice.signed(batches, B, m),
            labels=dice.choice(range(classes), batches, B),
            lr=lr,
        )

    stuck = "It never changes. Keep what `sgd_step` returns, and yield the arrays after the step."
    later = Slip("later batches", "The first batch is right, so look at what carries over from it.")
    return Spec(
        [Output(name, loop.mistakes(i), if_zero=stuck) for i, name in enumerate(loop.OUTPUTS)],
        [
            Trial([run(1, 1, 5, 2, 4, 3, 0.5), run(1, 2, 3, 6, 5, 4, 0.2)]),
            Trial([run(3, 3, 5, 2, 4, 3, 0.5), run(4, 4, 2, 6, 5, 4, 0.2)], later),
        ],
        scales=loop.SCALES,
        through=loop.outcome,
    )


_BUILDERS: dict[str, Callable[[], Spec]] = {
    "dense_forward": lambda: _plain("dense_forward", "x W b", Output("y", dense.DENSE_Y)),
    "relu": lambda: _plain("relu", "x", Output("y", entrywise.RELU_Y)),
    "relu_backward": lambda: _plain(
        "relu_backward",
        "x G",
        Output("dx", entrywise.RELU_DX, "x"),
        scales=dense.DENSE_SCALES,
        loss=lambda a: (reference.relu(a.x) * a.G).sum(),
    ),
    "softmax": lambda: _plain(
        "softmax", "X", Output("P", loss.SOFTMAX_P), then=_extremes("softmax")
    ),
    "cross_entropy": lambda: _plain(
        "cross_entropy",
        "X labels",
        Output("loss", loss.LOSS),
        Output("G", loss.LOSS_G, "X"),
        then=_extremes("cross_entropy", labels=np.array([1, 2])),
        scales=loss.LOSS_SCALES,
        loss=lambda a: reference.PARTS["cross_entropy"](a.X, a.labels)[0],
    ),
    "dense_backward": lambda: _plain(
        "dense_backward",
        "x W G",
        Output("dx", dense.DENSE_DX, "x"),
        Output("dW", dense.DENSE_DW, "W"),
        Output(
            "db", dense.DENSE_DB, "b", "It is all zeros. ∂y/∂b is 1, not 0, so `G` gets through."
        ),
        scales=dense.DENSE_SCALES,
        loss=lambda a: (reference.dense_forward(a.x, a.W, a.b) * a.G).sum(),
    ),
    "sgd_step": _sgd,
    "training_loop": _loop,
}


@functools.cache
def spec_of(function: str) -> Spec:
    """For every function but Γ's two, whose expected values depend on the student's own code."""
    return _BUILDERS[function]()
