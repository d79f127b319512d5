import numpy as np
import pytest

from pynn import PynnError, Recipe, evaluate
from pynn.data.toys import EXTENT, TOYS, built_in, toy


def accuracy(net, name, **settings):
    recipe = Recipe(net=net, data=name, **{"lr": 0.1, "batch": 16, "epochs": 10} | settings)
    data = built_in(recipe.data)
    return evaluate(recipe.start(data).finish(), data.test).accuracy


@pytest.mark.parametrize("name", TOYS)
def test_a_set_is_balanced_bounded_and_seeded(name):
    data = toy(name)
    assert data.x.shape == data.test.x.shape == (500, 2)
    assert np.bincount(data.labels).tolist() == [250, 250]
    assert np.abs(data.x).max() <= EXTENT
    assert not np.array_equal(data.x, data.test.x)
    assert np.array_equal(data.x, toy.__wrapped__(name).x)
    assert not np.array_equal(data.x, toy(name, seed=1).x)


@pytest.mark.parametrize("name", ["circles", "xor"])
@pytest.mark.parametrize("net", ["dense:2", "dense:8,dense:2"])
def test_weighted_sums_alone_fail(net, name):
    assert accuracy(net, name) < 0.7


def test_distance_solves_circles_with_no_activation():
    assert accuracy("dense:8:distance,dense:2", "circles") == 1


def test_pairwise_solves_xor_with_no_activation():
    assert accuracy("dense:8:pairwise,dense:2", "xor") >= 0.97


@pytest.mark.parametrize("name", TOYS)
def test_a_small_relu_network_solves_every_set(name):
    net = "dense:32,relu,dense:32,relu,dense:2"
    assert accuracy(net, name, optimizer="adam", lr=0.01, batch=32, epochs=40) > 0.95


def test_names_take_any_case_and_a_wrong_one_gets_a_suggestion():
    assert built_in(" XOR ") is built_in("xor")
    with pytest.raises(PynnError, match="Did you mean spirals"):
        built_in("spiral")
