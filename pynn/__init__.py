"""pynn: neural networks in plain NumPy, small enough to read and fast enough to play with."""

import importlib
from typing import TYPE_CHECKING, Any

from pynn.architecture import build
from pynn.backprop import backpropagate
from pynn.data.mnist import load_mnist
from pynn.dataset import Dataset
from pynn.errors import Diverged, PynnError
from pynn.evaluation import evaluate
from pynn.gamma import distance, dot, pairwise
from pynn.gradcheck import check_gradients
from pynn.initial import glorot, he
from pynn.ink.strokes import read_strokes
from pynn.layers import BatchNorm, Conv, Dense, Dropout, Layer, MaxPool, ReLU, Sigmoid, Tanh
from pynn.losses import cross_entropy, softmax, squared_error
from pynn.modelfile import load, save
from pynn.network import Network
from pynn.optim import SGD, Adam, Momentum, Multiplicative, MultiplicativeAbs
from pynn.recipe import Recipe
from pynn.training import train

if TYPE_CHECKING:
    from pynn.data.reader import load_dataset
    from pynn.ink.photo import read_image

_ON_DEMAND = {"load_dataset": "pynn.data.reader", "read_image": "pynn.ink.photo"}
"""Imported when first used, so that the page does not wait for them to read its first digit."""


def __getattr__(name: str) -> Any:
    if name not in _ON_DEMAND:
        raise AttributeError(f"module 'pynn' has no attribute {name!r}")
    return getattr(importlib.import_module(_ON_DEMAND[name]), name)


__all__ = [
    "SGD",
    "Adam",
    "BatchNorm",
    "Conv",
    "Dataset",
    "Dense",
    "Diverged",
    "Dropout",
    "Layer",
    "MaxPool",
    "Momentum",
    "Multiplicative",
    "MultiplicativeAbs",
    "Network",
    "PynnError",
    "ReLU",
    "Recipe",
    "Sigmoid",
    "Tanh",
    "backpropagate",
    "build",
    "check_gradients",
    "cross_entropy",
    "distance",
    "dot",
    "evaluate",
    "glorot",
    "he",
    "load",
    "load_dataset",
    "load_mnist",
    "pairwise",
    "read_image",
    "read_strokes",
    "save",
    "softmax",
    "squared_error",
    "train",
]
