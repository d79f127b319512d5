"""A network made of a student's own functions, trained on digits."""

import functools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from pynn.dataset import Dataset, as_inputs
from pynn.errors import PynnError
from pynn.initial import glorot
from pynn.lab import reference
from pynn.lab.cells import Cell, home
from pynn.lab.products import Products
from pynn.lab.program import Program
from pynn.lab.slips.loop import unpacked
from pynn.layers import Dense, ReLU
from pynn.linalg import Array
from pynn.network import Network

BATCH = 100
EXAMS = 24
"""How often in a run it is tested, on every tenth test digit. The last test takes them all."""

_FAST = Products(narrow=True)


class Reading(NamedTuple):
    kind: Literal["loss", "accuracy", "busy"]
    value: float = 0.0


def in_float32(function: Callable[..., Any], *args: Any) -> Any:
    """A call's results as float32 arrays, though they came as lists or in float64."""
    result = function(*args)
    if isinstance(result, tuple):
        return tuple(np.asarray(each, np.float32) for each in result)
    return np.asarray(result, np.float32)


def _several(function: Callable[..., Any], *args: Any) -> Any:
    """For a function whose results may come in a list, and its last with `keepdims`."""
    *results, last = in_float32(lambda: tuple(function(*args)))
    return *results, last.reshape(-1) if len(results) == 2 else last


@dataclass(frozen=True)
class _Batches(Sequence[tuple[Array, Array]]):
    """A list of batches, each made only when it is asked for."""

    data: Dataset
    rows: list[Array]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return _Batches(self.data, self.rows[index])
        batch = self.data.take(self.rows[index])
        return as_inputs(batch.values).reshape(len(batch), -1), batch.known_labels


class OwnNetwork:
    """Dense, ReLU, dense. Whatever the student has not written yet, pynn's own part does."""

    def __init__(self, cells: Sequence[Cell], data: Dataset, hidden: int, lr: float, epochs: int):
        self.program = Program(cells, fast=_FAST)
        self.data, self.lr = data, lr
        rng = np.random.default_rng(0)
        first = Dense(math.prod(data.shape), hidden, rng=rng)
        second = Dense(hidden, len(data.classes), rng=rng, init=glorot)
        self.params: Sequence[Array] = [*first.params.values(), *second.params.values()]
        self._parts = dict(reference.PARTS)
        orders = [rng.permutation(len(data)) for _ in range(epochs)]
        starts = range(0, len(data), BATCH)
        self._batches = _Batches(data, [o[at : at + BATCH] for o in orders for at in starts])
        self.steps, self.total_steps = 0, len(self._batches)

    def _loop(self) -> Callable[..., Any]:
        cells = self.program.cells
        for name in self._parts:
            if home(cells, name):
                tidy = _several if name in ("cross_entropy", "dense_backward") else in_float32
                self._parts[name] = functools.partial(tidy, self.program.function(name))
        if (cell := home(cells, "training_loop")) is None:
            return functools.partial(reference.training_loop, parts=self._parts)
        lent = {name: part for name, part in self._parts.items() if name not in cell.names.defined}
        return Program(cells, lent, _FAST).function("training_loop")

    def train(self) -> Iterator[Reading]:
        """Runs the student's code, so take its steps inside `contained`."""
        test = self.data.test or self.data
        every = math.ceil(self.total_steps / EXAMS)
        for step in self._loop()(tuple(self.params), self._batches, self.lr) or [None]:
            loss, params = unpacked(step)
            self.steps += 1
            if loss.ndim or not np.isfinite(loss):
                raise PynnError(
                    f"At step {self.steps} the loss is not a finite number. Check the exercises; "
                    "if they all pass, lower the learning rate."
                )
            self.params = params
            yield Reading("loss", float(loss))
            due = self.steps in (1, 10, 30) or self.steps % every == 0  # it learns fastest at first
            if due and self.steps < self.total_steps:
                yield from self._exam(test.take(slice(None, None, 10)))
        yield from self._exam(test)

    def _exam(self, test: Dataset) -> Iterator[Reading]:
        right = 0
        for start in range(0, len(test), 2 * BATCH):
            chunk = test.take(slice(start, start + 2 * BATCH))
            right += int((self.logits(chunk.values).argmax(axis=1) == chunk.labels).sum())
            yield Reading("busy")
        yield Reading("accuracy", right / len(test))

    def logits(self, images: Array) -> Array:
        x = as_inputs(images).reshape(len(images), -1)
        return reference.forward(self.params, x, self._parts)[2]

    def probabilities(self, images: Array) -> Array:
        return self._parts["softmax"](self.logits(images))

    def as_network(self) -> Network:
        """The same weights in pynn's own layers."""
        W1, b1, W2, b2 = (w.astype(np.float32) for w in self.params)
        layers = Dense.of(W1, b1.ravel()), ReLU(), Dense.of(W2, b2.ravel())
        return Network(*layers, input_shape=self.data.shape, classes=self.data.classes)
