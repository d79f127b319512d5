import numpy as np
import pytest

import pynn
from pynn.app.lab import digits, gammas, work
from pynn.data import mnist
from pynn.modelfile import Saved
from tests.unit.lab.solutions import RIGHT

PAD = {"width": 400, "height": 300, "pen": 13}
WITHOUT_LOOP = {name: code for name, code in RIGHT.items() if name != "training-loop"}
UNTIDY = RIGHT | {
    "dense-backward": "def dense_backward(x, W, G):\n"
    "    return [G.dot(W.T), np.einsum('bi,bo->io', x, G), G.sum(0, keepdims=True)]",
    "relu": RIGHT["relu"].replace("np.maximum(x, 0)", "np.maximum(x, 0).tolist()"),
    "training-loop": RIGHT["training-loop"].replace("in batches", "in batches[: len(batches)]"),
}


@pytest.fixture(autouse=True)
def few_digits(monkeypatch):
    data = pynn.Dataset(mnist.sample().values, mnist.sample().labels, test=mnist.sample())
    monkeypatch.setattr(digits, "load_mnist", lambda: data)


def trained(code, lr=0.3):
    digits.start(code, hidden=32, lr=lr, epochs=8)
    while not ((progress := digits.advance()).done or progress.fault):
        pass
    return progress


@pytest.mark.parametrize("code", [RIGHT, WITHOUT_LOOP, UNTIDY, {"sgd": RIGHT["sgd"]}])
def test_right_code_learns_as_pynn_s_own_parts_do(code):
    own, pynn_s = trained(code), trained({})
    assert own.done and own.steps == own.total_steps
    np.testing.assert_allclose(own.loss[:, 2], pynn_s.loss[:, 2], rtol=0.02)
    assert own.accuracy[-1, 2] > 0.8


def test_it_is_the_student_s_code_that_trains_and_reads():
    assert trained(RIGHT | {"sgd": "def sgd_step(w, g, lr): return w"}).accuracy[-1, 2] < 0.3
    trained(WITHOUT_LOOP | {"cross-entropy": "", "softmax": "def softmax(X): return X * 0 + 7"})
    assert set(digits.read([[(200, 50), (200, 250)]], PAD).probabilities) == {7}


def test_the_network_reads_a_drawing_and_becomes_a_model():
    progress = trained(RIGHT)
    assert digits.read([[(205, 50), (195, 250)]], PAD).probabilities.argmax() == 1
    net = Saved.from_bytes(digits.model(), "mine").net
    assert pynn.evaluate(net, mnist.sample()).accuracy == pytest.approx(progress.accuracy[-1, 2])


def test_an_error_names_its_exercise_and_line():
    place = trained(RIGHT | {"relu": RIGHT["relu"].replace("G *", "g *")}).fault.trace[-1]
    assert (place.cell, place.line) == ("relu", 6)


def test_divergence_is_reported():
    assert "lower the learning rate" in trained(RIGHT, lr=1e30).fault.message


def test_only_what_is_written_counts_as_the_student_s():
    assert work.written({"relu": RIGHT["relu"], "sgd": ""}) == ["relu", "relu_backward"]


def test_a_gamma_of_squares_separates_circles_where_the_weighted_sum_cannot():
    accuracy = {e.name: e.accuracy for e in gammas.race(RIGHT, "circles", False).entrants}
    assert accuracy["dot"] < 0.7 < 0.95 < min(accuracy["yours"], accuracy["distance"])


def test_a_race_needs_a_gamma():
    assert "not written yet" in gammas.race({}, "xor", False).fault.message
