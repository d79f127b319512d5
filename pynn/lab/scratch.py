"""The scratch page: any Python, with `show` and `plot` for looking at arrays."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

import pynn
from pynn.errors import PynnError
from pynn.lab.cells import Cell
from pynn.lab.containment import Printer
from pynn.lab.exercises import SCRATCH
from pynn.lab.faults import Fault, attempt
from pynn.lab.products import Products
from pynn.lab.program import Program
from pynn.linalg import Array

MAX_FIGURES = 40
MAX_PICTURES = 40
"""In one figure."""
MAX_SIDE = 512
MAX_PIXELS = 500_000
"""In one figure. Larger pictures are thinned."""
MAX_CURVES = 8
MAX_POINTS = 2000
"""On one curve. Longer ones are thinned."""


@dataclass(frozen=True)
class ScratchCurve:
    label: str
    x: Array
    y: Array


@dataclass(frozen=True)
class ScratchOutput:
    """Printed text, or a figure under that text as its title."""

    text: str = ""
    pictures: Array | None = None
    """(pictures, height, width)."""
    curves: list[ScratchCurve] = field(default_factory=list)
    note: str = ""
    fault: Fault | None = None


def _numbers(values: ArrayLike, function: str) -> Array:
    array = np.asarray(values)
    if array.dtype.kind not in "biuf" or not array.size:
        raise PynnError(f"{function} takes an array of real numbers that is not empty.")
    return array


def pictures(values: ArrayLike, title: str) -> ScratchOutput:
    array = _numbers(values, "show")
    shape = array.shape
    if array.ndim in (1, 2) and shape[-1] == 784:
        array = array.reshape(-1, 28, 28)
    if array.ndim > 3:
        raise PynnError(f"show takes a vector, a matrix or a stack of matrices, not {shape}.")
    stack = array.reshape((1,) * (3 - array.ndim) + array.shape)
    shown = stack[:MAX_PICTURES]
    every = math.ceil(max(max(shown.shape[1:]) / MAX_SIDE, math.sqrt(shown.size / MAX_PIXELS)))
    notes = [f"shape {shape}"]
    notes += [f"the first {MAX_PICTURES}"] * (len(stack) > MAX_PICTURES)
    notes += [f"one row and column in {every}"] * (every > 1)
    thinned = shown[:, ::every, ::every].astype(np.float32)
    return ScratchOutput(title, pictures=thinned, note=", ".join(notes))


def curves(named: dict[str, ArrayLike], x: ArrayLike | None, title: str) -> ScratchOutput:
    if not 1 <= len(named) <= MAX_CURVES:
        raise PynnError(f"plot takes 1 to {MAX_CURVES} curves, as in plot(y) or plot(a=y1, b=y2).")
    found, note = [], ""
    for label, values in named.items():
        y = np.atleast_1d(_numbers(values, "plot").squeeze())
        along = np.arange(len(y)) if x is None else _numbers(x, "plot").ravel()
        if y.ndim > 1:
            raise PynnError(f"plot takes one list of numbers for each curve, not shape {y.shape}.")
        if len(along) != len(y) or not np.isfinite(along).all():
            raise PynnError(f"plot needs a finite x for each of the curve's {len(y)} values.")
        every = math.ceil(len(y) / MAX_POINTS)
        kept = np.argsort(along, kind="stable")[::every]
        note = f"one point in {every}" if every > 1 else note
        found.append(ScratchCurve(label, along[kept].astype(float), y[kept].astype(float)))
    return ScratchOutput(title, curves=found, note=note)


def run(cells: Sequence[Cell], sink: Callable[[ScratchOutput], object]) -> Fault | None:
    """Run the scratch cell. What it prints and shows goes to the sink as it comes."""
    (cell,) = (cell for cell in cells if cell.name == SCRATCH)
    program = Program(cells, fast=Products(narrow=False))
    printer = Printer(lambda text: sink(ScratchOutput(text)))
    figures = 0

    def add(make: Callable[[], ScratchOutput]) -> None:
        nonlocal figures
        figures += 1
        printer.flush()
        if figures <= MAX_FIGURES:
            sink(make())
        elif figures == MAX_FIGURES + 1:
            sink(ScratchOutput(f"[Only the first {MAX_FIGURES} figures are shown.]\n"))

    def show(array: ArrayLike, title: str = "") -> None:
        """A matrix as a picture, or a stack of them. Rows of 784 are taken for digits."""
        add(lambda: pictures(array, str(title)[:200]))

    def plot(
        *ys: ArrayLike, x: ArrayLike | None = None, title: str = "", **named: ArrayLike
    ) -> None:
        """Lists of numbers as curves: `plot(y)`, `plot(y, x=x)` or `plot(train=a, test=b)`."""
        unnamed = {f"curve {count}": y for count, y in enumerate(ys, 1)}
        add(lambda: curves(unnamed | named, x, str(title or ", ".join(named))[:200]))

    def go() -> None:
        wants = "mnist" in cell.names.read - cell.names.bound
        data = {"mnist": pynn.load_mnist()} if wants else {}
        try:
            program.run(cell, __name__="__main__", pynn=pynn, show=show, plot=plot, **data)
        except SystemExit as end:
            if end.code:
                raise PynnError(f"The code called exit({end.code!r}).").with_traceback(
                    end.__traceback__
                ) from None

    fault = attempt(go, program, printer)
    printer.finish()
    program.forget()
    return fault
