"""Each preset does what its lesson says."""

import functools
from dataclasses import replace

import pytest

from pynn.app.train import design, runs, watch
from pynn.presets import PRESETS


@functools.cache
def outcome(recipe):
    runs.create("preset", str(recipe))
    while (progress := runs.advance("preset")).state == "unfinished":
        pass
    return progress


def result(name):
    return outcome(PRESETS[name].recipe)


def contrast(name):
    """The test accuracy of each run that the preset's button compares."""
    preset = PRESETS[name]
    changes = ({preset.contrast.setting: value} for value in preset.contrast.values)
    return [outcome(replace(preset.recipe, **change)).accuracy for change in changes]


def kinds(name):
    return [hint.kind for hint in result(name).hints]


@pytest.mark.parametrize("name", PRESETS)
def test_every_run_of_a_preset_fits_in_a_tab(name):
    recipe, compared = PRESETS[name].recipe, PRESETS[name].contrast
    others = [replace(recipe, **{compared.setting: v}) for v in compared.values] if compared else []
    assert not any(design.plan(str(run)).problem for run in [recipe, *others])


@pytest.mark.parametrize(
    ("name", "least"),
    [("quick", 0.98), ("cnn", 0.99), ("relu", 0.90), ("sigmoid", 0.90), ("spirals", 0.98)],
)
def test_accuracy(name, least):
    assert result(name).accuracy >= least
    assert kinds(name) == []


def test_sigmoid_needs_a_high_rate():
    low, high = contrast("sigmoid")
    assert low < 0.9 < high


def test_no_activation_is_no_better_than_one_layer():
    three, one, bent = contrast("linear")
    assert max(three, one) < 0.93 < bent


def test_zeros_can_only_guess():
    zeros, random = contrast("zeros")
    assert zeros < 0.12 < 0.9 < random
    assert "start at zero" in result("zeros").hints[0].text


def test_too_high_a_rate_diverges():
    assert result("too-fast").state == "diverged"


def test_gradients_vanish_through_sigmoids():
    runs.create("deep", str(PRESETS["vanishing"].recipe))
    while runs.advance("deep", 200).steps < 200:
        pass
    first, *_, last = watch.health("deep").gradients[-1, 2:]
    assert first < last / 100
    sigmoid, relu = contrast("vanishing")
    assert sigmoid < 0.3 < 0.85 < relu
    assert "sigmoid" in result("vanishing").hints[0].text


def test_500_samples_are_learnt_by_heart():
    run = result("overfit")
    assert run.training[-1, 3] == 1
    assert run.accuracy < 0.9
    assert run.test[-2, 2] > run.test[:-1, 2].min()  # the last point is of other samples
    assert kinds("overfit") == ["overfitting"]
    plain, augmented = contrast("overfit")
    assert augmented > plain + 0.02


def test_multiplicative_rules_lose_to_sgd():
    printed, repaired, sgd = contrast("multiplicative")
    assert printed < 0.6 < 0.75 < repaired < sgd


def test_the_gamma_table():
    dot, _, distance = contrast("circles")
    assert dot < 0.65 < 0.99 < distance
    dot, _, pairwise = contrast("xor")
    assert dot < 0.65 < 0.97 < pairwise
