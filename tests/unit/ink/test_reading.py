from dataclasses import replace

import numpy as np
import pytest

import pynn
from pynn.ink.reading import Reading, judge, reader
from pynn.ink.strokes import frame_strokes

SEVEN = frame_strokes([[(0, 0), (60, 0), (25, 100)]])
CROSS = frame_strokes([[(0, 0), (90, 90)], [(90, 0), (0, 90)]])


def answering(shares, *more_layers, classes=()):
    """A network whose logits are the logarithms of these shares, whatever it is shown."""
    layer = pynn.Dense(784, len(shares))
    layer.params = {"W": np.zeros_like(layer.params["W"]), "b": np.log(np.float32(shares))}
    return pynn.Network(layer, *more_layers, classes=classes)


def test_a_clear_digit_has_no_runner_up():
    (digit,) = judge([SEVEN], [(1, 2, 3, 4)])
    assert (digit.text, digit.runner_up, digit.box) == ("7", None, (1, 2, 3, 4))
    assert digit.confidence > 0.9
    assert digit.probabilities.sum() == pytest.approx(1)
    assert np.array_equal(digit.pixels, SEVEN)


def test_a_close_call_names_both_classes():
    (digit,) = judge([SEVEN], net=answering([0.05, 0.55, 0.4], classes=("cat", "dog", "fox")))
    assert (digit.text, digit.runner_up) == ("dog", "fox")
    assert digit.confidence == pytest.approx(0.55)


def test_a_network_with_no_idea_says_so():
    (digit,) = judge([SEVEN], net=answering([0.1] * 10))
    assert (digit.text, digit.runner_up) == ("?", None)


def test_low_logits_mean_junk_only_for_the_reader_and_its_copies():
    assert judge([CROSS], net=answering([1e-9, 1e-6]))[0].text == "1"
    for net in (reader(), reader().copy()):
        (digit,) = judge([CROSS], net=net)
        assert digit.text == "?"
        assert digit.confidence < 0.1


def test_spotting_junk_is_saved_with_a_network_and_does_not_follow_from_its_layers(tmp_path):
    spotter = answering([1e-9, 1e-6])
    spotter.spots_junk = True
    lookalike = pynn.build(reader().spec, (28, 28))
    lookalike.assign(reader().arrays())
    for net, refuses in ((spotter, True), (lookalike, False)):
        pynn.save(net, tmp_path / "model.npz")
        (digit,) = judge([CROSS], net=pynn.load(tmp_path / "model.npz"))
        assert (digit.text == "?") == refuses


def test_a_network_that_ends_in_a_sigmoid_is_judged_by_its_own_shares():
    (digit,) = judge([SEVEN], net=answering([1 / 9, 9], pynn.Sigmoid()))
    assert (digit.text, digit.confidence) == ("1", pytest.approx(0.9))


def test_a_blank_frame_and_a_broken_network_give_no_digit():
    assert judge([np.zeros((28, 28))], net=answering([0.01, 0.99]))[0].text == "?"
    (digit,) = judge([SEVEN], net=answering([np.inf, np.nan]))
    assert (digit.text, digit.confidence) == ("?", 0)


def test_a_network_for_other_data_is_refused():
    with pytest.raises(pynn.PynnError, match=r"takes a batch shaped \(n, 2\)"):
        judge([SEVEN], net=pynn.build("dense:3", (2,)))


def test_text_joins_lines():
    seven, cross = judge([SEVEN, CROSS])
    assert Reading((seven, cross, replace(seven, line=1))).text == "7?\n7"
    assert Reading(tuple(judge([]))).text == ""
