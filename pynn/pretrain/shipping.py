"""From the network that was trained to the smaller, equivalent one that is shipped."""

import numpy as np

from pynn.layers import BatchNorm, Dropout, Layer
from pynn.network import Network


def folded(net: Network) -> Network:
    """Without dropout, and with each batch normalisation worked into the conv or dense before it.

    Once training is over it only scales and shifts each feature, which weights and a bias can do.
    """
    layers: list[Layer] = []
    for layer in net.copy().layers:
        if isinstance(layer, BatchNorm):
            gain = layer.params["scale"] / np.sqrt(layer.state["var"] + layer.EPSILON)
            W, b = layers[-1].params["W"], layers[-1].params["b"]
            shifted = (b - layer.state["mean"]) * gain + layer.params["shift"]
            layers[-1].params = {"W": W * gain, "b": shifted}
        elif not isinstance(layer, Dropout):
            layers.append(layer)
    return Network(*layers, input_shape=net.input_shape, classes=net.classes)


def without_last_class(net: Network) -> Network:
    """One output fewer, with the others measured from it.

    Softmax sees only differences, so nothing is lost: the last class's logit is now always zero.
    """
    shorter = net.copy()
    last = shorter.layers[-1]
    last.params = {name: a[..., :-1] - a[..., -1:] for name, a in last.params.items()}
    shorter.classes, shorter.spots_junk = net.classes[:-1], True
    return shorter
