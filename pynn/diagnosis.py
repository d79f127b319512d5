"""Plain words about a run: what to beware of before it starts, and what ails it as it goes."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pynn.evaluation import Evaluation
from pynn.layers import Activation
from pynn.linalg import Array
from pynn.network import Network
from pynn.recipe import Recipe

PATIENCE = 100
"""Steps before a run is judged."""
ACTIVATIONS = ("relu", "sigmoid", "tanh")


@dataclass(frozen=True)
class Caution:
    """Something in a recipe that is allowed, but is seldom what was meant."""

    text: str
    layer: int | None = None


@dataclass(frozen=True)
class Hint:
    kind: Literal["stalled", "unstable", "overfitting"]
    text: str


def _layer_caution(spec: str, following: str, loss: str) -> str | None:
    if spec.endswith(":distance") and following == "relu":
        return (
            "distance is never positive, so the ReLU after it outputs only zeros and passes no "
            "gradient back. Remove the ReLU, or use sigmoid or tanh."
        )
    bends = spec.endswith((":distance", ":pairwise"))
    next_bends = following.endswith((":distance", ":pairwise"))
    if all(s.startswith(("dense", "conv")) for s in (spec, following)) and not bends | next_bends:
        return "no activation follows, so this layer and the next can do no more than one could."
    if spec in ACTIVATIONS and not following and loss == "cross-entropy":
        return f"cross-entropy takes raw scores, and a last {spec} limits them. Remove it."
    return None


def cautions(recipe: Recipe) -> list[Caution]:
    specs = recipe.net.split(",")
    found = []
    for place, spec in enumerate(specs):
        later = (s for s in specs[place + 1 :] if not s.startswith("dropout"))
        if text := _layer_caution(spec, next(later, ""), recipe.loss):
            found.append(Caution(f"Layer {place + 1}: {text}", place))
    if recipe.init == "zeros" and sum(s.startswith(("dense", "conv")) for s in specs) > 1:
        text = "Neurons that all start at zero get the same gradient, so they stay alike."
        found.append(Caution(f"{text} Set the initialisation to auto."))
    if recipe.optimizer == "multiplicative":
        text = "This rule is an experiment, not gradient descent: negative weights move uphill."
        found.append(Caution(f"{text} Compare it with SGD."))
    if recipe.batch == 1 and "batchnorm" in specs:
        found.append(Caution("Batch normalisation needs a batch of more than one sample."))
    if recipe.lr == 0:
        found.append(Caution("With a learning rate of 0 no weight ever changes."))
    return found


def dead_neurons(net: Network, x: Array) -> dict[int, Array]:
    """For the place of each layer with an activation, which of its neurons or filters are dead.

    A dead one's activation is flat on every one of these samples, so no gradient reaches it.
    """
    dead, y, owner = {}, net.prepare(x), None
    for place, layer in enumerate(net.layers):
        y, _ = layer.forward(y)
        if "W" in layer.params:
            owner = place
        elif isinstance(layer, Activation) and owner is not None:
            slopes = layer.derivative(np.ones_like(y), y).reshape(-1, y.shape[-1])
            dead[owner], owner = ~(slopes.max(axis=0) > 1e-3), None
    return dead


def _why_stalled(recipe: Recipe, net: Network, probe: Array) -> str:
    if found := cautions(recipe):
        return found[0].text
    for place, dead in dead_neurons(net, probe).items():
        if dead.mean() > 0.5:
            return (
                f"In layer {place + 1}, {dead.sum()} of {dead.size} neurons are dead, as happens "
                f"when steps are too large. Lower the learning rate; try {recipe.lr / 10:g}."
            )
    if probe[0].size == 2 and not any(name in recipe.net for name in ACTIVATIONS):
        return "This network cannot bend its boundary enough. Add an activation, or try another Γ."
    if recipe.net.count("sigmoid") > 2:
        return "Each sigmoid shrinks the gradient at least fourfold. Use ReLU, or fewer layers."
    return f"Try a learning rate of {recipe.lr * 10:g}, more epochs or a larger network."


def diagnose(
    recipe: Recipe, net: Network, losses: Array, accuracies: Array, test: Evaluation, probe: Array
) -> list[Hint]:
    """From the training curves so far, the latest test, and a few samples to try the neurons on."""
    third = len(losses) // 3
    if third < 3:
        return []
    loss, earlier = np.median(losses[-third:]), np.median(losses[-2 * third : -third])
    accuracy = accuracies[-third:].mean()
    guessing = np.bincount(test.labels).max() / len(test.labels)
    learnt = (accuracy - guessing) / (1 - guessing) if guessing < 1 else 1
    classes = test.logits.shape[1]
    untrained = np.log(classes) if recipe.loss == "cross-entropy" else classes / 8

    if learnt < 0.45 and loss > 0.9 * earlier:
        if loss > 1.1 * untrained and loss > losses[0] and not cautions(recipe):
            text = "The loss is higher than at the start: each step overshoots."
            return [Hint("unstable", f"{text} Lower the learning rate; try {recipe.lr / 10:g}.")]
        cause = _why_stalled(recipe, net, probe)
        return [Hint("stalled", f"Learning has stalled at {accuracy:.0%}. {cause}")]
    if accuracy - test.accuracy > max(0.05, 4 / len(test.labels)) and test.loss > 2 * loss:
        text = (
            f"Overfitting: {accuracy:.0%} right on the training samples, but {test.accuracy:.0%} "
            "on new ones. Use more samples, augmentation, dropout or weight decay."
        )
        return [Hint("overfitting", text)]
    return []
