"""A network as people draw it: rows of neurons, with connections between them."""

from dataclasses import dataclass

import numpy as np

from pynn.backprop import LayerRecord, Record
from pynn.layers import Conv, Dense, MaxPool
from pynn.linalg import Array, column_sums, multiply


@dataclass(frozen=True)
class Block:
    """A layer that makes new neurons, and the layers after it that only bend or scale each one.

    A `unit` is one neuron of a dense layer, or one whole feature map.
    """

    records: list[LayerRecord]
    inputs: Array
    """What it was given: a vector, or (height, width, channels)."""

    @property
    def head(self) -> LayerRecord:
        return self.records[0]

    @property
    def outputs(self) -> Array:
        """(units,) or (height, width, units)"""
        return self.records[-1].y[0]

    @property
    def units(self) -> int:
        return self.outputs.shape[-1]

    def importance(self) -> Array:
        """For each unit, about how much the traced score would lose if it fell silent."""
        last = self.records[-1]
        return column_sums(multiply(last.y, last.dy).reshape(-1, self.units))

    def influence(self, sources: Array, targets: Array) -> Array:
        """The same for the weights from each of these units of the block before to these here."""
        if "W" not in self.head.params:  # pooling joins each map to its own smaller copy
            return (sources[:, None] == targets) * self.importance()[targets]
        W, dW = (
            arrays["W"].reshape(-1, self.inputs.shape[-1], self.units).take(sources, 1)
            for arrays in (self.head.params, self.head.grads)
        )
        return (W.take(targets, 2) * dW.take(targets, 2)).sum(axis=0)


def blocks(record: Record, shape: tuple[int, int]) -> list[Block]:
    """The blocks of a pass that was given one grey image of this shape."""
    found: list[Block] = []
    for seen in record.layers:
        if isinstance(seen.layer, Conv | Dense | MaxPool):
            found.append(Block([seen], seen.x[0] if found else seen.x.reshape(*shape, 1)))
        elif found:
            found[-1].records.append(seen)
    return found


def strongest(values: Array, count: int) -> Array:
    """The places in a vector of its `count` values furthest from zero, the furthest first."""
    return np.argsort(-np.abs(values), kind="stable")[:count]
