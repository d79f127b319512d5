"""A network small enough to have every number on screen, and to work through by hand."""

from dataclasses import dataclass

import numpy as np

from pynn.architecture import build
from pynn.explain.case import Case
from pynn.explain.update import step_all
from pynn.linalg import Array
from pynn.losses import one_hot
from pynn.network import Network
from pynn.parsing import choice


def network(arrays: dict[str, Array], activation: str) -> Network:
    """Two dense layers with these arrays (`0.W`, `0.b`, `2.W`, `2.b`) round an activation."""
    (inputs, hidden), outputs = arrays["0.W"].shape, len(arrays["2.b"])
    bend = choice(activation, "activation", ("relu", "sigmoid", "tanh"))
    net = build(f"dense:{hidden},{bend},dense:{outputs}", (inputs,), init="zeros")
    net.assign(arrays)
    net.classes = tuple(map(str, range(outputs)))
    return net


@dataclass(frozen=True)
class Ledger:
    """Everything that the pass worked out. Lists have one entry for each layer."""

    outputs: list[Array]
    arriving: list[Array]
    input_gradient: Array
    gradients: dict[str, Array]
    probabilities: Array
    targets: Array
    loss: float
    after: dict[str, Array]
    """The arrays after one step."""


@np.errstate(all="ignore")
def ledger(case: Case, rate: float) -> Ledger:
    layers = case.record.layers
    return Ledger(
        [seen.y for seen in layers],
        [seen.dy for seen in layers],
        np.asarray(layers[0].dx),
        {f"{n}.{name}": g for n, seen in enumerate(layers) for name, g in seen.grads.items()},
        case.net.probabilities(case.record.logits),
        one_hot(case.labels, case.record.logits),
        case.record.loss,
        step_all(case, rate).arrays(),
    )
