"""A student's Γ against the built-in ones: the same small network, seed and batches for each."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pynn.dataset import Dataset
from pynn.gamma import GAMMAS, Combined, Gamma
from pynn.initial import glorot
from pynn.lab import own_gamma
from pynn.lab.own_network import in_float32
from pynn.lab.program import Program
from pynn.layers import Dense, Tanh
from pynn.linalg import Array
from pynn.network import Network
from pynn.optim import Adam
from pynn.training import Run

NEURONS = 12
EPOCHS = 80


def _as_gamma(forward: Callable[..., Any], backward: Callable[..., Any]) -> Gamma:
    def yours(x: Array, W: Array) -> Combined:
        def gradients(G: Array) -> Any:
            return in_float32(lambda: tuple(backward(x, W, G)))

        return in_float32(forward, x, W), lambda G: gradients(G)[0], lambda G: gradients(G)[1]

    return yours


def entrants(program: Program, data: Dataset, tanh: bool) -> dict[str, Run]:
    """A run for each Γ, before its first step. Call this, and step them, inside `contained`."""
    forward, backward = program.function("gamma_forward"), program.function("gamma_backward")
    own_gamma.examine(own_gamma.guarded(forward))
    runs = {}
    for name, gamma in {"yours": _as_gamma(forward, backward), **GAMMAS}.items():
        rng = np.random.default_rng(0)
        hidden = Dense(2, NEURONS, rng=rng, gamma=gamma, init=glorot)
        net = Network(hidden, *[Tanh()] * tanh, Dense(NEURONS, 2, rng=rng, init=glorot))
        runs[name] = Run(net, data, optimizer=Adam(0.03), epochs=EPOCHS, batch=50)
    return runs
