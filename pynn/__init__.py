"""pynn: neural networks in plain NumPy, small enough to read and fast enough to play with."""

from pynn.architecture import build
from pynn.backprop import backpropagate
from pynn.data.mnist import load_mnist
from pynn.dataset import Dataset
from pynn.errors import Diverged, PynnError
from pynn.evaluation import evaluate
from pynn.gamma import distance, dot, pairwise
from pynn.gradcheck import check_gradients
from pynn.initial import glorot, he
from pynn.layers import BatchNorm, Conv, Dense, Dropout, Layer, MaxPool, ReLU, Sigmoid, Tanh
from pynn.losses import cross_entropy, softmax, squared_error
from pynn.modelfile import load, save
from pynn.network import Network
from pynn.optim import SGD, Adam, Momentum, Multiplicative, MultiplicativeAbs
from pynn.recipe import Recipe
from pynn.training import train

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
    "load_mnist",
    "pairwise",
    "save",
    "softmax",
    "squared_error",
    "train",
]
