"""Figures that are answered at once. `digit` is always 28×28 grey levels."""

from pynn.app import models, request
from pynn.explain import activations, chain, descent, filters, gammas, loss, neurons, race, slips
from pynn.explain.case import Case
from pynn.linalg import Array


@request
def neuron(digit: Array, neuron: int | None, bias: float | None) -> neurons.NeuronView:
    return neurons.neuron(models.get("mlp"), digit, neuron, bias)


@request
def product(digit: Array) -> neurons.ProductView:
    return neurons.product(models.get("mlp"), digit)


@request
def tastes(digit: Array, neuron: int | None) -> neurons.Tastes:
    return neurons.tastes(models.get("mlp"), digit, neuron)


@request
def bend(digit: Array, name: activations.Bend, x: float) -> activations.BendView:
    return activations.bend(models.get("mlp"), digit, name, x)


@request
def collapse(digit: Array, bent: bool) -> activations.Collapse:
    return activations.collapse(models.get("mlp"), digit, bent)


@request
def first_pass(
    digit: Array, label: int, name: activations.Bend, start: str
) -> activations.StartView:
    return activations.first_pass(digit, label, name, start)


@request
def losses(digit: Array, label: int, edits: dict[str, float], lift: float) -> loss.LossView:
    return loss.loss_view(models.get("mlp")(digit[None])[0], edits, label, lift)


@request
def chain_rule(
    digit: Array, weights: list[float], which: int, target: int, rate: float
) -> chain.ChainView:
    return chain.chain(digit, weights, which, target, rate)


@request
def roll(
    digit: Array, label: int, start: tuple[float, float], rate: float, batch: int, schedule: str
) -> descent.Roll:
    valley = descent.Valley(models.get("mlp"), digit, label)
    return descent.roll(valley, start, rate, batch, schedule)


@request
def gamma(digit: Array, name: str) -> gammas.GammaView:
    return gammas.gamma_view(models.get("mlp"), digit, name)


@request
def rule_moves(digit: Array, label: int, rate: float) -> list[race.RuleMoves]:
    return race.rule_moves(Case.of(models.get("mlp"), digit, label), rate)


@request
def filter_at(digit: Array, filter: int | None, place: int | None) -> filters.FilterView:
    return filters.filter_view(models.get("reader"), digit, filter, place)


@request
def shifts(digit: Array, label: int) -> filters.ShiftView:
    return filters.shift_view({name: models.get(name) for name in models.SHIPPED}, digit, label)


@request
def checks(digit: Array, label: int) -> slips.Slips:
    return slips.slips(digit, label)
