"""Recipes that each teach one thing. Every figure in a lesson is checked by a test."""

import math
from dataclasses import dataclass, replace

from pynn.dataset import Dataset
from pynn.recipe import Recipe


@dataclass(frozen=True)
class Contrast:
    """The runs that make a lesson's point: its recipe with each of these values of one setting."""

    label: str
    setting: str
    values: tuple[str, ...]


@dataclass(frozen=True)
class Preset:
    title: str
    lesson: str
    recipe: Recipe
    contrast: Contrast | None = None


DEFAULT = Preset(
    "Quick start",
    "Two hidden layers learn to read 98% of digits that they have never seen.",
    Recipe(
        "dense:192,relu,dense:96,relu,dense:10",
        optimizer="adam",
        lr=0.01,
        batch=256,
        epochs=5,
        schedule="warmup",
        decay=0.05,
    ),
)
ON_A_PLANE = Recipe(
    "dense:16,relu,dense:16,relu,dense:2", "spirals", optimizer="adam", lr=0.02, batch=32, epochs=30
)

_LINEAR = "dense:64,dense:64,dense:10"


def _each_gamma(*names: str) -> Contrast:
    nets = (f"dense:8:{name},dense:2".replace(":dot", "") for name in names)
    return Contrast("Compare each Γ", "net", tuple(nets))


PRESETS: dict[str, Preset] = {
    "quick": DEFAULT,
    "cnn": Preset(
        "Convolutional network",
        "Small filters slide over the image and find strokes wherever they are. That reaches 99%.",
        Recipe(
            "conv:16:5:2,relu,conv:32:3:2,relu,dense:128,relu,dense:10",
            optimizer="adam",
            lr=0.008,
            batch=128,
            epochs=5,
            schedule="warmup",
            decay=0.05,
            augment="affine",
        ),
    ),
    "relu": Preset(
        "ReLU and cross-entropy",
        "The textbook network, with plain gradient descent, passes 90% in a single epoch.",
        Recipe(),
        Contrast("Compare optimizers", "optimizer", ("sgd", "momentum", "adam")),
    ),
    "sigmoid": Preset(
        "Sigmoid and squared error",
        "The classic neuron passes 90%, but its gradients are so small that it needs a rate of 3.",
        Recipe("dense:30,sigmoid,dense:10,sigmoid", loss="squared-error", lr=3, batch=32, epochs=2),
        Contrast("Compare rates", "lr", ("0.1", "3")),
    ),
    "linear": Preset(
        "No activation",
        "Without activations three layers are one weighted sum, and stay under 93% as one does.",
        Recipe(_LINEAR, epochs=2, schedule="linear"),
        Contrast(
            "Compare with one layer and ReLU",
            "net",
            (_LINEAR, "dense:10", "dense:64,relu,dense:64,relu,dense:10"),
        ),
    ),
    "zeros": Preset(
        "Zero initialisation",
        "With every weight at zero no gradient gets through, so the network can only guess.",
        Recipe("dense:64,relu,dense:10", init="zeros"),
        Contrast("Compare with random weights", "init", ("zeros", "auto")),
    ),
    "too-fast": Preset(
        "Too high a rate",
        "Each step overshoots by more than the last, until the numbers overflow.",
        Recipe(_LINEAR, lr=10),
        Contrast("Compare rates", "lr", ("10", "0.001", "0.1")),
    ),
    "vanishing": Preset(
        "Vanishing gradients",
        "Each sigmoid shrinks the gradient, so the first of six layers hardly learns. See Layers.",
        Recipe("dense:32,sigmoid," * 5 + "dense:10"),
        Contrast(
            "Compare with ReLU",
            "net",
            tuple(f"dense:32,{bend}," * 5 + "dense:10" for bend in ("sigmoid", "relu")),
        ),
    ),
    "overfit": Preset(
        "Overfitting 500 samples",
        "It learns all 500 by heart, yet reads under 90% of new digits, and its test loss rises.",
        Recipe(lr=0.3, batch=50, epochs=100, samples=500),
        Contrast("Compare with augmentation", "augment", ("none", "affine")),
    ),
    "multiplicative": Preset(
        "Multiplicative rules",
        "Scaling each step by its weight fails. By the weight's size it learns, but SGD wins.",
        Recipe("dense:32,relu,dense:10", optimizer="multiplicative"),
        Contrast("Compare the rules", "optimizer", ("multiplicative", "multiplicative-abs", "sgd")),
    ),
    "spirals": Preset(
        "Spirals",
        "Each ReLU folds the plane once. Two layers of folds are enough to follow a spiral.",
        ON_A_PLANE,
    ),
    "circles": Preset(
        "Circles: Γ as distance",
        "With no activation, weighted sums cannot ring a disc. Neurons that measure distance can.",
        Recipe("dense:8:distance,dense:2", "circles", batch=16, epochs=10),
        _each_gamma("dot", "pairwise", "distance"),
    ),
    "xor": Preset(
        "XOR: Γ as pairwise products",
        "With no activation, weighted sums cannot learn XOR. Neurons that multiply inputs can.",
        Recipe("dense:8:pairwise,dense:2", "xor", batch=16, epochs=10),
        _each_gamma("dot", "distance", "pairwise"),
    ),
}


def starter(name: str, data: Dataset) -> Recipe:
    """A recipe that does fairly well on most data: about 2,000 steps, and at least 3 epochs."""
    inputs, batch = math.prod(data.shape), 64 if len(data) > 2000 else 16
    hidden = 32 if inputs < 32 else 128
    recipe = Recipe(f"dense:{hidden},relu,dense:{len(data.classes)}", name, optimizer="adam")
    return replace(
        recipe,
        lr=0.01 if inputs < 32 else 0.003 if inputs < 2000 else 0.0005,
        batch=batch,
        epochs=min(max(2000 * batch // len(data), 3), 100),
        schedule="warmup",
    )
