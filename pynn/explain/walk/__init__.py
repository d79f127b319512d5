"""A recorded pass as a list of operations, forwards and then backwards, each with its working."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from pynn import losses
from pynn.backprop import LayerRecord, Record
from pynn.explain.case import Case, largest
from pynn.explain.source import Excerpt, excerpt
from pynn.explain.tex import Operand, number
from pynn.explain.walk import dense, ends, entrywise, windows
from pynn.explain.walk.operation import Operation, Passes
from pynn.layers import BatchNorm, Conv, Dense, Dropout, MaxPool
from pynn.linalg import Array

Phase: TypeAlias = Literal["forward", "backward", "update"]

LAYERS: dict[type, Callable[[LayerRecord], Passes]] = {
    Dense: dense.operations,
    Conv: windows.convolution,
    MaxPool: windows.pooling,
    Dropout: entrywise.dropout,
    BatchNorm: entrywise.batch_norm,
} | dict.fromkeys(entrywise.NOTATION, entrywise.activation)
LOSSES: dict[losses.Loss, Callable[[Record], Passes]] = {
    losses.cross_entropy: ends.cross_entropy,
    losses.squared_error: ends.squared_error,
}


@dataclass(frozen=True)
class Stop:
    title: str
    phase: Phase
    layer: int
    """Counted from 0. The loss comes after the last layer."""


@dataclass(frozen=True)
class Working:
    """One entry of a result: its name, the arithmetic, and its value in the record."""

    entry: str
    arithmetic: str
    answer: str
    value: float


@dataclass(frozen=True)
class Walk:
    layers: list[str]
    stops: list[Stop]
    at: int
    says: str
    formulas: list[str]
    operands: list[Operand]
    result: Operand
    index: int
    working: Working
    source: list[Excerpt]


def operations(case: Case, rate: float) -> list[tuple[Stop, Operation]]:
    record = case.record
    parts = [LAYERS[type(seen.layer)](seen) for seen in record.layers]
    numbered = list(enumerate([*parts, LOSSES[case.loss](record)]))
    found = [(Stop(o.title, "forward", n), o) for n, part in numbered for o in part.forward]
    found += [(Stop(o.title, "backward", n), o) for n, p in numbered[::-1] for o in p.backward]
    for n, seen in list(enumerate(record.layers))[::-1]:
        if seen.params:
            return [*found, (Stop("Update", "update", n), ends.update(seen, rate))]
    return found


def working(operation: Operation, index: int) -> Working:
    result = operation.result
    shape = result.values.shape
    places = np.unravel_index(index, shape)[len(shape) > 1 and shape[0] == 1 :]
    below = f"_{{{','.join(map(str, places))}}}" if result.role != "loss" else ""
    symbol = result.symbol
    entry = f"{symbol[:-1]}{below}}}" if symbol.startswith(r"\grad") else symbol + below
    value = float(result.values.flat[index])
    answer = rf"\role{{{result.role}}}{{{number(value)}}}"
    return Working(entry, operation.work(index), answer, value)


def drawable(values: Array) -> Array:
    """Large tensors are only ever drawn, so they travel to the page at half the size."""
    return values if values.size <= 10_000 else values.astype(np.float32)


def _telling(operation: Operation, phase: Phase) -> int:
    """The entry most worth working out: the highest output, or the steepest gradient."""
    if phase == "forward":
        return int(operation.result.values.argmax())
    return largest((operation.result if phase == "backward" else operation.operands[-1]).values)[0]


def walk(case: Case, at: int, index: int | None = None, rate: float = 0.1) -> Walk:
    """Operation number `at`, worked for one entry of its result."""
    with np.errstate(all="ignore"):
        stops, found = zip(*operations(case, rate), strict=True)
        at = max(0, min(at, len(stops) - 1))
        operation = found[at]
        if index is None or not 0 <= index < operation.result.values.size:
            index = _telling(operation, stops[at].phase)
        worked = working(operation, index)
        *operands, result = (
            replace(tensor, values=drawable(tensor.values))
            for tensor in (*operation.operands, operation.result)
        )
    return Walk(
        [layer.spec for layer in case.net.layers],
        list(stops),
        at,
        operation.says,
        operation.formulas,
        operands,
        result,
        index,
        worked,
        [excerpt(*code) for code in operation.code],
    )
