"""What changes when Γ is swapped: a neuron's derivatives, and the shapes a layer can learn."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from pynn.architecture import build
from pynn.data.toys import toy
from pynn.explain.neurons import most_active, pictures
from pynn.explain.source import Excerpt, excerpt
from pynn.explain.walk.dense import NOTATION, SYMBOLS
from pynn.gamma import GAMMAS
from pynn.linalg import Array, Pixels
from pynn.network import Network
from pynn.optim import Adam
from pynn.training import Run, Step

NEURONS, POINTS, BATCH, EPOCHS = 4, 200, 50, 75
STEPS_A_SLICE = 6


@dataclass(frozen=True)
class GammaView:
    says: str
    forward: str
    by_weight: str
    by_input: str
    neuron: int
    weights: Array
    value: float
    weight_slopes: Array
    input_slopes: Array
    source: list[Excerpt]


def gamma_view(net: Network, digit: Pixels, name: str) -> GammaView:
    """The weights of the digit's most active hidden neuron, combined with it by this Γ."""
    gamma, [j] = GAMMAS[name], most_active(net, digit, 1)
    notation, w = NOTATION[gamma], net.layers[0].params["W"][:, [j]].astype(np.float64)
    z, to_x, to_W = gamma(net.prepare(digit[None]).reshape(1, -1).astype(np.float64), w)
    one = np.ones((1, 1))
    return GammaView(
        notation.says,
        notation.forward,
        notation.by_weight.format(**SYMBOLS),
        notation.by_input.format(**SYMBOLS),
        j,
        pictures(w)[0],
        z.item(),
        pictures(to_W(one))[0],
        pictures(to_x(one).T)[0],
        [excerpt(gamma, " z = ", " s = ", "return matmul")],
    )


def learn_plane(name: str, data: str, activation: str) -> Iterator[tuple[Run, Step]]:
    """A layer with this Γ, and an activation or "none", learns a 2-D set, a slice at a time."""
    bend = "" if activation == "none" else f"{activation},"
    net = build(f"dense:{NEURONS}:{name},{bend}dense:2", (2,), rng=np.random.default_rng(0))
    run = Run(net, toy(data, POINTS), optimizer=Adam(0.03), epochs=EPOCHS, batch=BATCH)
    while not run.done:
        *_, step = islice(run, STEPS_A_SLICE)
        yield run, step
