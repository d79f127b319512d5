"""Training, one batch at a time."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn, TypeAlias

import numpy as np

from pynn.backprop import Record, backpropagate
from pynn.dataset import Dataset, as_inputs
from pynn.errors import Diverged, PynnError
from pynn.initial import Rng
from pynn.layers import Params
from pynn.linalg import Array
from pynn.losses import Loss, cross_entropy
from pynn.network import Network
from pynn.optim import SGD, Memory, Optimizer
from pynn.schedules import Schedule, constant

Augment: TypeAlias = Callable[[Array, Rng], Array]
Snapshot: TypeAlias = list[tuple[Params, Params]]

AUDIT_EVERY = 128
"""Steps between looks at every weight. A NaN nearly always shows in the very next loss anyway."""


@dataclass(slots=True)
class Step(Record):
    """The record of one batch, whose gradients have been applied."""

    index: int
    rate: float


class Run:
    """An iterator of steps. Each `next` learns from one batch; to pause is to stop asking.

    It raises `Diverged` if the numbers blow up.
    """

    def __init__(
        self,
        net: Network,
        data: Dataset,
        *,
        loss: Loss = cross_entropy,
        optimizer: Optimizer | None = None,
        schedule: Schedule = constant,
        epochs: int = 1,
        batch: int = 64,
        augment: Augment | None = None,
        rng: "Rng | int" = 0,
    ) -> None:
        if not len(data) or batch < 1:
            raise PynnError("Training needs some samples, and a batch of at least one.")
        data = data.with_classes(net.classes)
        outputs, highest = net(data.values[:1]).shape[1:], int(data.known_labels.max())
        if len(outputs) != 1 or outputs[0] <= highest:
            raise PynnError(f"The labels go up to {highest}, so end with dense:{highest + 1}.")
        net.input_shape = net.input_shape or data.shape
        if not net.classes and len(data.classes) == outputs[0]:
            net.classes = data.classes

        self.net, self.data, self.loss, self.optimizer = net, data, loss, optimizer or SGD()
        self.schedule, self.epochs, self.batch, self.augment = schedule, epochs, batch, augment
        self.steps_per_epoch = math.ceil(len(data) / batch)
        self.total_steps = epochs * self.steps_per_epoch
        self.steps = 0
        """Steps taken so far."""
        self._seed = int(np.random.default_rng(rng).integers(2**63, dtype=np.int64))
        self._rng = np.random.default_rng(self._seed)
        self._memory: dict[tuple[int, str], Memory] = {
            (index, name): tuple(np.zeros_like(w) for _ in range(self.optimizer.remembers))
            for index, layer in enumerate(net.layers)
            for name, w in layer.params.items()
        }
        self._order = -1, np.arange(0)
        self._previous = self._audited = self._snapshot()

    @property
    def samples(self) -> int:
        """Samples learnt from so far."""
        epoch, within = divmod(self.steps, self.steps_per_epoch)
        return epoch * len(self.data) + within * self.batch

    @property
    def done(self) -> bool:
        return self.steps >= self.total_steps

    def __iter__(self) -> "Run":
        return self

    @np.errstate(all="ignore")
    def __next__(self) -> Step:
        if self.done:
            raise StopIteration
        x, labels = self._next_batch()
        rate = self.optimizer.lr * self.schedule((self.steps + 0.5) / self.total_steps)
        before = self._snapshot()
        record = backpropagate(self.net, x, labels, self.loss, rng=self._rng, input_gradient=False)
        if not math.isfinite(record.loss):
            self._diverge()
        self._previous = before
        self.steps += 1
        self._update(record, rate)
        if self.done or self.steps % AUDIT_EVERY == 0:
            self.audit()
        return Step(record.loss, labels, record.layers, self.steps - 1, rate)

    def audit(self) -> None:
        """Look at every weight, and raise `Diverged` unless all are finite."""
        if not _finite(self._snapshot()):
            self._diverge()
        self._audited = self._snapshot()

    def finish(self) -> Network:
        """Take every step that is left."""
        for _ in self:
            pass
        return self.net

    def _next_batch(self) -> tuple[Array, Array]:
        epoch, within = divmod(self.steps, self.steps_per_epoch)
        if self._order[0] != epoch:  # seeded by the epoch, so that a checkpoint need not hold it
            shuffler = np.random.default_rng([self._seed, epoch + 1])
            self._order = epoch, shuffler.permutation(len(self.data))
        rows = self._order[1][within * self.batch : (within + 1) * self.batch]
        x = self.data.values.take(rows, axis=0)
        if self.augment:
            x = self.augment(as_inputs(x), self._rng)
        return x, self.data.known_labels.take(rows)

    def _update(self, record: Record, rate: float) -> None:
        for index, seen in enumerate(record.layers):
            params = {}
            for name, w in seen.params.items():
                keep = 1 - rate * self.optimizer.decay if name == "W" else 1.0
                memory = self._memory[index, name]
                new = self.optimizer.update(w, seen.grads[name], memory, rate, keep, self.steps)
                params[name], self._memory[index, name] = new[0], new[1:]
            seen.layer.params = params

    def _snapshot(self) -> Snapshot:
        return [(layer.params, layer.state) for layer in self.net.layers]

    def _diverge(self) -> NoReturn:
        good = self._previous if _finite(self._previous) else self._audited
        for layer, (params, state) in zip(self.net.layers, good, strict=True):
            layer.params, layer.state = params, state
        lr = self.optimizer.lr
        raise Diverged(
            f"Training diverged at step {self.steps + 1}: the numbers grew without bound. "
            f"Lower the learning rate from {lr:g}; try {lr / 10:g} or {lr / 100:g}."
        )

    def checkpoint(self) -> tuple[dict[str, Any], Params]:
        """All that `resume` needs besides the network: facts fit for JSON, and arrays."""
        facts = {"steps": self.steps, "seed": self._seed, "rng": self._rng.bit_generator.state}
        return facts, {
            f"optimizer.{index}.{name}.{slot}": array
            for (index, name), memory in self._memory.items()
            for slot, array in enumerate(memory)
        }

    def resume(self, facts: dict[str, Any], arrays: Params) -> None:
        """Go on exactly where a run with the same settings, and this network's weights, stopped."""
        self.steps, self._seed = facts["steps"], facts["seed"]
        self._rng.bit_generator.state = facts["rng"]
        self._memory = {
            (index, name): tuple(
                arrays[f"optimizer.{index}.{name}.{slot}"] for slot in range(len(memory))
            )
            for (index, name), memory in self._memory.items()
        }
        self._order = -1, np.arange(0)
        self._previous = self._audited = self._snapshot()


def _finite(snapshot: Snapshot) -> bool:
    return all(np.isfinite(a).all() for pair in snapshot for part in pair for a in part.values())


train = Run
"""`train(net, data, …)` starts a run. Nothing is learnt until its steps are asked for."""
