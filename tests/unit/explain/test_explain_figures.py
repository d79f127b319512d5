import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pynn
from pynn.app import models
from pynn.app.explain import digit as digits
from pynn.app.explain import figures, sliced
from pynn.data import mnist
from pynn.explain import descent, filters
from tests.calculator import calculate

DIGIT, LABEL = mnist.sample().values[0], int(mnist.sample().labels[0])
BLANK = np.zeros((28, 28), np.uint8)
PAD = {"width": 400, "height": 300, "pen": 13}


def finish(job, *args):
    reply = job(True, *args)
    while not reply.done:
        reply = job(False, *args)
    return reply


def test_a_drawing_becomes_whole_grey_levels_and_is_labelled():
    found = digits.drawn([[(200, 40), (198, 150), (195, 260)]], PAD)
    assert (found.grey.dtype, found.grey.shape, found.label) == (np.uint8, (28, 28), 1)
    assert found.inputs == pytest.approx(found.grey / 255)


def test_the_examples_are_read_rightly_and_go_round():
    images, train, test = digits.gallery()
    assert (train, test) == (60_000, 10_000)
    labels = [digits.example(number).label for number in range(len(images))]
    assert models.get("mlp")(images).argmax(axis=1).tolist() == labels
    assert np.array_equal(digits.example(len(images)).grey, images[0])


@settings(max_examples=10)
@given(st.integers(0, 999), st.floats(-5, 5))
def test_a_neuron_is_products_plus_bias_and_the_bias_a_weight(j, bias):
    view = figures.neuron(DIGIT, j, bias)
    w = models.get("mlp").layers[0].params["W"][:, view.neuron]
    assert view.y == pytest.approx(DIGIT.ravel() / 255 @ w + bias, abs=1e-5)
    assert view.products.sum() == pytest.approx(view.total)
    assert view.y_with_constant == pytest.approx(view.y)


def test_each_cell_of_the_product_is_its_row_times_its_column():
    view = figures.product(DIGIT)
    biases = models.get("mlp").layers[0].params["b"][view.neurons]
    assert view.y == pytest.approx(
        np.tensordot(view.images, view.weights.T.swapaxes(0, 1)) + biases, abs=1e-4
    )
    worked = [[calculate(cell.arithmetic) for cell in row] for row in view.workings]
    assert np.array(worked) == pytest.approx(view.y, abs=0.02)


def test_a_neurons_favourites_excite_it_most():
    view = figures.tastes(DIGIT, None)
    scores = np.tensordot(mnist.sample().x, view.weights)
    assert np.tensordot(view.favourites[0] / 255, view.weights) == pytest.approx(scores.max())
    assert view.by_class.min() <= view.share <= view.by_class.max()


@pytest.mark.parametrize(
    ("name", "y", "slope"), [("relu", 0, 0), ("sigmoid", 0.5, 0.25), ("tanh", 0, 1)]
)
def test_the_functions_and_slopes_at_zero(name, y, slope):
    view = figures.bend(DIGIT, name, 0)
    assert (view.y, view.slope_there) == (y, slope)


def test_only_a_stack_without_activations_is_one_matrix():
    assert figures.collapse(DIGIT, False).gap < 1e-3
    assert figures.collapse(DIGIT, True).gap > 0.1


def test_zeros_leave_neurons_alike_and_he_keeps_the_signal():
    assert set(figures.first_pass(DIGIT, LABEL, "sigmoid", "zeros").distinct) == {1}
    starts = {
        name: figures.first_pass(DIGIT, LABEL, "relu", name) for name in ("tiny", "he", "huge")
    }
    growth = {name: view.signal[-1] / view.signal[0] for name, view in starts.items()}
    assert growth["tiny"] < 1e-5 and 0.2 < growth["he"] < 5 and growth["huge"] > 1e3


@settings(max_examples=10)
@given(st.lists(st.floats(-15, 15), min_size=10, max_size=10), st.integers(0, 9))
def test_dragged_logits_give_the_textbook_losses(logits, label):
    view = figures.losses(DIGIT, label, {str(j): x for j, x in enumerate(logits)}, 0)
    chance = math.exp(logits[label]) / sum(map(math.exp, logits))
    assert view.now.loss == pytest.approx(-math.log(chance), abs=1e-12)
    assert view.cross_entropy.slope == pytest.approx(chance - 1, abs=1e-12)
    misses = [(j == label) - 1 / (1 + math.exp(-x)) for j, x in enumerate(logits)]
    assert view.squared_error.loss == pytest.approx(sum(m * m for m in misses) / 2)


def test_only_the_naive_softmax_overflows():
    low, high = (figures.losses(DIGIT, LABEL, {}, lift).overflow for lift in (0, 120))
    assert low.naive == pytest.approx(low.safe) == pytest.approx(high.safe, abs=1e-4)
    assert math.isnan(high.naive)


@settings(max_examples=10)
@given(st.lists(st.floats(-4, 4), min_size=4, max_size=4), st.integers(0, 3), st.integers(0, 1))
def test_the_three_factors_are_the_textbooks(weights, which, target):
    view = figures.chain_rule(DIGIT, weights, which, target, 2)
    s = 1 / (1 + math.exp(-view.inputs @ weights))
    factors = [view.inputs[which], s * (1 - s), s - target]
    assert [link.slope for link in view.links] == pytest.approx(factors)
    assert (
        view.gradient == pytest.approx(math.prod(factors)) == pytest.approx(view.numeric, abs=1e-9)
    )


def test_the_valley_is_the_whole_mlps_own_loss():
    mlp = models.get("mlp").copy()
    valley = descent.Valley(mlp, DIGIT, LABEL)
    images = np.concatenate([DIGIT[None], mnist.sample().values[: descent.DIGITS - 1]])
    mlp.layers[-1].params["W"][valley.neurons, LABEL] = valley.low
    loss, _ = pynn.cross_entropy(mlp(images), valley.labels)
    assert finish(sliced.surface, DIGIT, LABEL).losses[-1, 0] == pytest.approx(loss, rel=1e-3)


def test_the_ball_rolls_down_and_small_batches_stagger():
    smooth, noisy = (figures.roll(DIGIT, LABEL, (0, 0), 0.1, n, "linear") for n in (200, 2))
    assert (np.diff(smooth.losses) < 0).all() and (np.diff(smooth.rates) < 0).all()
    assert not np.allclose(smooth.path, noisy.path, atol=1e-3)


@pytest.mark.parametrize(
    ("gamma", "data", "activation", "learns"),
    [
        ("dot", "circles", "none", False),
        ("distance", "circles", "none", True),
        ("dot", "xor", "none", False),
        ("pairwise", "xor", "none", True),
        ("distance", "circles", "relu", False),
    ],
)
def test_what_each_gamma_can_learn(gamma, data, activation, learns):
    plane = finish(sliced.plane, gamma, data, activation)
    assert plane.accuracy > 0.95 if learns else plane.accuracy < 0.7
    assert plane.gradient.any() == (activation != "relu")


def test_distance_has_opposite_slopes():
    view = figures.gamma(DIGIT, "distance")
    assert view.weight_slopes == pytest.approx(DIGIT / 255 - view.weights, abs=1e-6)
    assert view.input_slopes == pytest.approx(-view.weight_slopes)


def test_the_multiplicative_rule_loses_the_race_and_why():
    sgd, times, repaired = finish(sliced.race, 0.1).runners
    assert sgd.accuracies[-1] > repaired.accuracies[-1] > times.accuracies[-1]
    assert (repaired.flipped, repaired.stuck, sgd.stuck) == (0, 1, 0)
    downhill = [list(v.downhill.values()) for v in figures.rule_moves(DIGIT, 3, 0.1)]
    assert downhill == [[True, True, True], [True, False, True], [True, False, False]]


def test_a_job_that_is_over_begins_again():
    last = finish(sliced.plane, "dot", "xor", "none")
    assert sliced.plane(False, "dot", "xor", "none").steps < last.steps


@settings(max_examples=10)
@given(st.integers(0, 99), st.integers(0, 999))
def test_a_window_times_its_filter_is_the_map(f, place):
    view = figures.filter_at(DIGIT, f, place)
    bias = models.get("reader").layers[0].params["b"][view.filter]
    y = (view.patch * view.filters[view.filter]).sum() + bias
    assert view.maps[view.filter, view.row, view.column] == pytest.approx(y) == view.working.value
    assert view.pooled[2, 1] == view.active[4:6, 2:4].max()


def test_shifting_loses_ink_at_the_edge():
    row = np.array([[1, 2, 3]], np.uint8)
    assert [filters.shifted(row, by)[0].tolist() for by in (1, -2)] == [[0, 1, 2], [3, 0, 0]]
    view = figures.shifts(DIGIT, LABEL)
    chance = pynn.softmax(models.get("mlp")(DIGIT[None]))[0, LABEL]
    assert view.models["mlp"].chances[view.shifts.index(0)] == pytest.approx(chance)


def test_the_trial_counts_right_answers(monkeypatch):
    monkeypatch.setattr(filters, "TRIAL_DIGITS", 40)
    expected = pynn.evaluate(models.get("mlp"), mnist.sample().take(slice(40))).accuracy
    assert finish(sliced.trial).accuracies["mlp"][0] == expected


@settings(max_examples=10)
@given(st.integers(0, 499), st.integers(0, 9))
def test_every_slip_fails_and_every_correction_passes(row, label):
    found = figures.checks(mnist.sample().values[row], label).found
    assert {(slip.wrong.passed, slip.right.passed) for slip in found.values()} == {(False, True)}


def test_the_slips_give_the_known_wrong_numbers():
    found = figures.checks(DIGIT, LABEL).found
    assert found["bracket"].wrong.claimed == pytest.approx(-0.6393, abs=1e-4)
    assert found["bracket"].right.claimed == pytest.approx(-0.1393, abs=1e-4)
    assert found["softmax-twice"].wrong.loss == pytest.approx(0.698, abs=1e-3)
    assert found["softmax-twice"].right.loss == pytest.approx(0.234747, abs=1e-6)
    assert found["kink"].wrong.measured == pytest.approx(0.5)


def test_blank_paper_divides_nothing_by_zero():
    assert figures.chain_rule(BLANK, [1, 1, 1, 0], 0, 1, 2).gradient == 0
    assert np.isfinite(figures.roll(BLANK, 0, (0, 0), 5, 200, "constant").path).all()
    assert not figures.filter_at(BLANK, None, None).patch.any()
