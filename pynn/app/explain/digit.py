"""The digit that every chapter is about."""

import numpy as np

from pynn.app import models, request
from pynn.data import mnist
from pynn.explain import digits
from pynn.ink.strokes import Pad
from pynn.linalg import Array


@request
def drawn(strokes: list[list[tuple[float, float]]], pad: dict[str, float]) -> digits.Specimen:
    return digits.drawn(models.get("reader"), strokes, Pad(**pad))


@request
def example(number: int) -> digits.Specimen:
    return digits.example(models.get("mlp"), number)


@request
def gallery() -> tuple[Array, int, int]:
    """Every example, and how many digits MNIST has to train on and to test on."""
    images = mnist.sample().values[np.array(digits.examples(models.get("mlp")))]
    (train, *_), _, (test, *_), _ = mnist.FILES.values()
    return images, train, test
