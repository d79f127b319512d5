"""One neuron's arithmetic, on the numbers of one pass."""

import math
from dataclasses import dataclass

import numpy as np

from pynn.errors import PynnError
from pynn.layers import Conv, Dense, MaxPool
from pynn.layers.convolution import windows
from pynn.linalg import Array
from pynn.why.blocks import Block


@dataclass(frozen=True)
class Neuron:
    inputs: Array
    """What it sees: a vector, or (height, width, channels)."""
    weights: Array | None
    """Shaped like `inputs`. A pooling neuron has none, and no bias."""
    bias: float | None
    values: list[float]
    """What each layer of the block made of it: first the sum, and last the activation."""
    place: tuple[int, int] | None
    """Its row and column, if it lies in a feature map."""


def neuron(block: Block, unit: int, place: tuple[int, int] | None = None) -> Neuron:
    """In a feature map, the neuron at `place` or else the most active one."""
    if not 0 <= unit < block.units:
        raise PynnError(f"This layer has no neuron {unit}.")
    layer, params, inputs = block.head.layer, block.head.params, block.inputs
    if isinstance(layer, Dense):
        place = None
    else:
        plane = block.outputs[..., unit]
        row, column = place or divmod(int(plane.argmax()), plane.shape[1])
        if not (0 <= row < plane.shape[0] and 0 <= column < plane.shape[1]):
            raise PynnError(f"This feature map has no row {row}, column {column}.")
        place = row, column
        if isinstance(layer, Conv):
            padded = np.pad(inputs, [(layer.padding, layer.padding)] * 2 + [(0, 0)])
            inputs = windows(padded[None], len(params["W"]), layer.stride)[0, row, column]
        elif isinstance(layer, MaxPool):
            inputs = windows(inputs[None], layer.size, layer.size)[0, row, column]
            inputs = inputs[..., unit : unit + 1]
    return Neuron(
        inputs,
        params["W"][..., unit].reshape(inputs.shape) if params else None,
        float(params["b"][unit]) if params else None,
        [float(seen.y[(0, *(place or ()), unit)]) for seen in block.records],
        place,
    )


def tiled(values: Array) -> Array:
    """A vector, or the channels of (height, width, channels), as one picture. Gaps are NaN."""
    tiles = values.reshape(1, 1, -1) if values.ndim == 1 else values
    height, width, count = tiles.shape
    across = math.ceil(math.sqrt(count))
    down = math.ceil(count / across)
    gap = int(height * width > 1)
    sheet = np.full((down * across, height + gap, width + gap), np.nan, np.float32)
    sheet[:count, :height, :width] = tiles.transpose(2, 0, 1)
    sheet = sheet.reshape(down, across, height + gap, -1).swapaxes(1, 2)
    sheet = sheet.reshape(down * (height + gap), -1)
    return sheet[: len(sheet) - gap, : sheet.shape[1] - gap]
