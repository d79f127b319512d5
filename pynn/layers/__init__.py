"""The layers. Each `forward` returns its output together with its own `backward`."""

from pynn.layers.activations import Activation, ReLU, Sigmoid, Tanh
from pynn.layers.base import INFERENCE, Backward, Layer, Mode, Params
from pynn.layers.convolution import Conv, MaxPool
from pynn.layers.dense import Dense
from pynn.layers.regularisers import BatchNorm, Dropout

__all__ = [
    "INFERENCE",
    "Activation",
    "Backward",
    "BatchNorm",
    "Conv",
    "Dense",
    "Dropout",
    "Layer",
    "MaxPool",
    "Mode",
    "Params",
    "ReLU",
    "Sigmoid",
    "Tanh",
]
