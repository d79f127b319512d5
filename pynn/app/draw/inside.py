"""Inside the network, for one input: its layers lit up, one neuron, and the pixels that count."""

from dataclasses import dataclass
from typing import Literal, TypedDict

import numpy as np

from pynn.app import models, request
from pynn.ink.frame import SIZE
from pynn.layers import Conv, Dense
from pynn.linalg import Array
from pynn.why.blocks import Block, blocks, strongest
from pynn.why.evidence import saliency, trace
from pynn.why.neuron import neuron, tiled

SHOWN = 8
"""Units drawn for a closed layer: those that matter most to the answer."""
CLASSES_SHOWN = 10
PAGE = 96
"""Units drawn at once for an open layer."""
LINKS = 20
"""Connections drawn between two layers."""


class OpenLayer(TypedDict):
    layer: int
    page: int


class ChosenNeuron(TypedDict):
    layer: int
    unit: int
    place: tuple[int, int] | None


@dataclass(frozen=True)
class LitLayer:
    specs: list[str]
    shape: tuple[int, ...]
    kind: Literal["maps", "weights", "values", "classes"]
    """What stands for a unit: its feature map, its weights, its activation or its probability."""
    units: list[int]
    pages: int
    levels: Array
    """Each unit's activation or probability; for a feature map, its highest activation."""
    pictures: Array | None
    links: list[tuple[int, int, float]]
    """A unit of the layer before, a unit here, and what that connection adds to the answer."""


@dataclass(frozen=True)
class LitNeuron:
    layer: int
    unit: int
    place: tuple[int, int] | None
    map: Array | None
    shape: tuple[int, ...]
    """Of its inputs. They, the weights and their products are each tiled into one picture."""
    inputs: Array
    weights: Array | None
    products: Array | None
    gamma: str
    combined: float
    """Γ of the inputs and weights: the sum before the bias is added."""
    bias: float | None
    values: list[float]
    importance: float
    sources: list[tuple[int, float]]
    """Its strongest connections from the layer before."""


@dataclass(frozen=True)
class LitNetwork:
    layers: list[LitLayer]
    neuron: LitNeuron | None


@dataclass(frozen=True)
class PixelEvidence:
    label: int
    gradient: Array
    ink: Array
    """The gradient times the input: what the ink that is there contributes."""
    totals: tuple[float, float]
    """The ink's contributions for, and against."""


def _links(block: Block, sources: Array, targets: Array) -> list[tuple[int, int, float]]:
    influence = block.influence(sources, targets).ravel()
    return [
        (int(sources[i // len(targets)]), int(targets[i % len(targets)]), float(influence[i]))
        for i in strongest(influence, LINKS)
        if abs(influence[i]) > 0
    ]


def _lit(block: Block, units: Array, sources: Array, shares: Array | None) -> LitLayer:
    kind: Literal["maps", "weights", "values", "classes"] = "values"
    levels, pictures = block.outputs.take(units, -1), None
    if shares is not None:
        kind, levels = "classes", shares[units]
    elif levels.ndim == 3:
        kind, pictures = "maps", levels.transpose(2, 0, 1)
        levels = levels.max(axis=(0, 1))
    elif block.inputs.shape == (SIZE, SIZE, 1):
        kind, pictures = "weights", block.head.params["W"].T[units].reshape(-1, SIZE, SIZE)
    return LitLayer(
        [seen.layer.spec for seen in block.records],
        block.outputs.shape,
        kind,
        units.tolist(),
        -(-block.units // PAGE),
        levels,
        pictures,
        _links(block, sources, units),
    )


def _lit_neuron(block: Block, chosen: ChosenNeuron) -> LitNeuron:
    unit, layer = chosen["unit"], block.head.layer
    found = neuron(block, unit, chosen["place"])
    weights = found.weights
    gamma = layer.gamma.__name__ if isinstance(layer, Dense) else "dot"
    links = _links(block, np.arange(block.inputs.shape[-1]), np.array([unit]))
    return LitNeuron(
        layer=chosen["layer"],
        unit=unit,
        place=found.place,
        map=block.outputs[..., unit] if found.place else None,
        shape=found.inputs.shape,
        inputs=tiled(found.inputs),
        weights=None if weights is None else tiled(weights),
        products=None if weights is None else tiled(found.inputs * weights),
        gamma=gamma if isinstance(layer, Dense | Conv) else "max",
        combined=found.values[0] - (found.bias or 0),
        bias=found.bias,
        values=found.values,
        importance=float(block.importance()[unit]),
        sources=[(source, value) for source, _, value in links[:4]],
    )


@request
def network(
    model: str,
    pixels: Array,
    label: int,
    opened: OpenLayer | None = None,
    chosen: ChosenNeuron | None = None,
) -> LitNetwork:
    """What each layer does with this input, and how much each part adds to the class `label`."""
    net = models.get(model)
    record = trace(net, pixels, label)
    found = blocks(record, (SIZE, SIZE))
    layers, detail, sources = [], None, np.zeros(1, np.intp)
    with np.errstate(all="ignore"):
        for index, block in enumerate(found):
            shares = net.probabilities(record.logits)[0] if block is found[-1] else None
            weight = block.importance() if shares is None else shares.copy()
            if shares is not None:
                weight[label] = np.inf
            if chosen and chosen["layer"] == index:
                detail = _lit_neuron(block, chosen)
                weight[chosen["unit"]] = np.inf
            if opened and opened["layer"] == index:
                units = np.arange(block.units)[opened["page"] * PAGE :][:PAGE]
            else:
                units = np.sort(strongest(weight, SHOWN if shares is None else CLASSES_SHOWN))
            layers.append(_lit(block, units, sources, shares))
            sources = units
    return LitNetwork(layers, detail)


@request
def evidence(model: str, pixels: Array, label: int) -> PixelEvidence:
    gradient = saliency(models.get(model), pixels, label)
    ink = gradient * pixels
    return PixelEvidence(
        label, gradient, ink, (float(ink[ink > 0].sum()), float(ink[ink < 0].sum()))
    )
