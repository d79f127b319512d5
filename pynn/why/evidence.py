"""What speaks for a class and what against it, from the real backward pass."""

import numpy as np

from pynn.backprop import Record, backpropagate
from pynn.errors import PynnError
from pynn.layers import Sigmoid
from pynn.linalg import Array
from pynn.losses import one_hot, softmax
from pynn.network import Network


def trace(net: Network, pixels: Array, label: int, *, odds: bool = False) -> Record:
    """One pass for one input, whose "loss" is the class's logit or, with `odds`, ln(p / (1 − p)).

    The gradient of the probability p itself would vanish whenever the network is sure.
    """
    squashed = isinstance(net.layers[-1], Sigmoid)

    def score(outputs: Array, labels: Array) -> tuple[float, Array]:
        if not 0 <= label < outputs.shape[1]:
            raise PynnError(f"This network has no class number {label}.")
        logits = np.log(outputs) if squashed else outputs
        value, G = logits[0, label], one_hot(labels, logits)
        if odds:  # the logit less ln Σ exp of all the others
            rivals = np.where(G, -1e30, logits)
            shares = softmax(rivals)
            value, G = value - rivals.max() + np.log(shares.max()), G - shares
        return float(value), G / outputs if squashed else G

    with np.errstate(all="ignore"):
        return backpropagate(net, pixels[None], np.array([label]), score)


def saliency(net: Network, pixels: Array, label: int) -> Array:
    """For each pixel, how fast the class's log-odds rise as ink is added there."""
    dx = trace(net, pixels, label, odds=True).layers[0].dx
    assert dx is not None
    return (dx if net.scaling is None else dx / net.scaling[1]).reshape(pixels.shape)
