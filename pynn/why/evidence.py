"""What speaks for a class and what against it, from the real backward pass."""

import numpy as np

from pynn.backprop import Record, backpropagate
from pynn.errors import PynnError
from pynn.layers import Sigmoid
from pynn.linalg import Array
from pynn.losses import softmax
from pynn.network import Network


def trace(net: Network, pixels: Array, label: int) -> Record:
    """One pass for one input. Its "loss" is the class's log-odds, ln(p / (1 − p)).

    The gradient of p itself would vanish whenever the network is sure, as it mostly is.
    """
    squashed = isinstance(net.layers[-1], Sigmoid)

    def log_odds(outputs: Array, _: Array) -> tuple[float, Array]:
        if not 0 <= label < outputs.shape[1]:
            raise PynnError(f"This network has no class number {label}.")
        logits = np.log(outputs) if squashed else outputs
        rivals = logits.copy()
        rivals[0, label] = -1e30
        shares = softmax(rivals)
        G = -shares
        G[0, label] = 1
        value = float(logits[0, label] - rivals.max() + np.log(shares.max()))
        return value, G / outputs if squashed else G

    with np.errstate(all="ignore"):
        return backpropagate(net, pixels[None], np.array([label]), log_odds)


def saliency(net: Network, pixels: Array, label: int) -> Array:
    """For each pixel, how fast the class's log-odds rise as ink is added there."""
    dx = trace(net, pixels, label).layers[0].dx
    assert dx is not None
    return (dx if net.scaling is None else dx / net.scaling[1]).reshape(pixels.shape)
