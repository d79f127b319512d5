"""The looks inside a run show the run's own numbers."""

from unittest import mock

import numpy as np
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

import pynn
from pynn.app.data import dataset
from pynn.app.train import plane, runs, watch
from pynn.diagnosis import cautions, dead_neurons
from pynn.errors import PynnError


def trained(recipe):
    runs.create("a", recipe)
    while runs.advance("a").state == "unfinished":
        pass
    return runs.get("a").run.net


def test_weights_are_laid_out_as_the_input_that_they_multiply():
    net = trained("net=conv:4:5:3,conv:3:2,dense:6,dense:10&samples=64")
    first, second, third, last = (layer.params["W"] for layer in net.layers)
    np.testing.assert_array_equal(watch.weights("a", 0, 1, 2).tiles[1], first[:, :, 0, 2])
    np.testing.assert_array_equal(watch.weights("a", 1, 0, 9).tiles[2, 3:, :2], second[:, :, 2, 2])
    by_channel = third[:, 5].reshape(7, 7, 3)
    np.testing.assert_array_equal(watch.weights("a", 2, 0, 9).tiles[5, :7, 8:], by_channel[..., 1])
    np.testing.assert_array_equal(watch.weights("a", 3, 0, 9).matrix, last)


LAYERS = (
    "dense:3 dense:4:distance dense:2:pairwise conv:2:2 maxpool:2 relu tanh batchnorm dropout:0.5"
)


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(LAYERS.split()), max_size=4),
    st.sampled_from([(2,), (1,), (5, 4), (4, 4, 3)]),
    st.sampled_from([1, 2, 15]),
    st.sampled_from(["lr=0.1", "lr=1e9", "loss=squared-error", "init=zeros&batch=1", "samples=1"]),
)
def test_any_network_on_any_data_can_be_run_watched_and_saved(layers, shape, classes, setting):
    values = np.random.default_rng(0).normal(size=(30, *shape)).astype(np.float32)
    labels = np.arange(30) % classes
    data = pynn.Dataset(values, labels, test=pynn.Dataset(values, labels))
    recipe = f"net={','.join(layers)},dense:{classes}&epochs=10&{setting}"
    with mock.patch.object(runs, "dataset", lambda name: data):
        try:
            net = trained(recipe)
        except PynnError:
            reject()
        for place in runs.get("a").weighted:
            pictures = watch.weights("a", place, 0, 50)
            assert pictures.shape == net.layers[place].params["W"].shape
        assert len(watch.health("a").layers) == len(runs.get("a").weighted)
        assert watch.mistakes("a").confusion.sum() == 30
        if plane.is_planar(data):
            assert watch.maps("a").boundary.shape == (64, 64)
        saved = runs.checkpoint("a")
        assert runs.create("b", recipe, saved.content).steps == saved.progress.steps


def test_gradient_sizes_and_histograms():
    recipe = pynn.Recipe("dense:8,relu,dense:2", "moons")
    *_, last = recipe.start(dataset("moons"))
    net = trained(str(recipe))
    health = watch.health("a")
    sizes = [np.sqrt(np.mean(last.layers[place].grads["W"] ** 2)) for place in (0, 2)]
    np.testing.assert_allclose(health.gradients[-1, 2:], sizes, rtol=1e-5)
    layer = health.layers[0]
    counts, _ = np.histogram(net.layers[0].params["W"], watch.BINS, (-layer.limit, layer.limit))
    assert layer.histogram == counts.tolist()
    assert health.layers[1].dead is None


@pytest.mark.parametrize(("activation", "bias"), [("relu", -99), ("sigmoid", 99), ("tanh", -99)])
def test_dead_neurons_are_those_that_no_gradient_gets_through(activation, bias):
    net = pynn.build(f"dense:3,{activation},dense:2", (2,), rng=np.random.default_rng(0))
    net.layers[0].params["b"] = np.array([0, bias, 0], np.float32)
    assert dead_neurons(net, dataset("xor").x)[0].tolist() == [False, True, False]


def test_a_cell_of_the_confusion_matrix_opens_its_samples_worst_first():
    net, test = trained("net=dense:10&samples=2000"), dataset("mnist").test
    found = watch.mistakes("a", (4, 9))
    assert found.matching == found.confusion[4, 9] > watch.SAMPLES
    rows = [sample.row for sample in found.samples]
    shares = pynn.softmax(net(test.values[rows]))
    assert set(test.labels[rows]) == {4}
    assert set(shares.argmax(axis=1)) == {9}
    assert (np.diff(shares[:, 4]) > -1e-6).all()
    np.testing.assert_array_equal(found.samples[0].values, test.x[rows[0]])
    assert watch.mistakes("a").matching == 10_000 - np.trace(found.confusion)


def test_the_boundary_under_each_point_is_the_answer_for_that_point():
    trained("net=dense:20,relu,dense:4,dense:2&data=moons&optimizer=adam&lr=0.03&epochs=20")
    maps = watch.maps("a")
    across, down = (maps.points.places * len(maps.boundary)).astype(int).T
    assert ((maps.boundary[down, across] > 0) == maps.points.labels).mean() > 0.98
    shown = [(layer.layer, layer.neurons, len(layer.maps)) for layer in maps.hidden]
    assert shown == [("dense:20, relu", 20, plane.MAX_NEURONS), ("dense:4", 4, 4)]


@pytest.mark.parametrize(
    ("recipe", "words"),
    [
        ("net=dense:8:distance,relu,dense:2", "distance is never positive"),
        ("net=dense:8,dropout:0.1,dense:2", "no activation"),
        ("net=dense:2,sigmoid", "raw scores"),
        ("init=zeros", "start at zero"),
        ("optimizer=multiplicative", "experiment"),
        ("net=dense:8,batchnorm,relu,dense:2&batch=1", "more than one sample"),
        ("lr=0", "learning rate of 0"),
    ],
)
def test_cautions(recipe, words):
    (caution,) = cautions(pynn.Recipe.parse(recipe))
    assert words in caution.text


@pytest.mark.parametrize(
    ("recipe", "kind", "words"),
    [
        ("net=dense:32,relu,dense:10&lr=0.00001", "stalled", "learning rate of 0.0001"),
        ("net=dense:32,relu,dense:10&lr=5", "stalled", "neurons are dead"),
        ("net=dense:32,tanh,dense:10&lr=100", "unstable", "Lower the learning rate"),
        ("net=dense:8:distance,relu,dense:2&data=circles&epochs=20", "stalled", "Remove the ReLU"),
        ("net=dense:2&data=circles&epochs=20", "stalled", "Add an activation"),
    ],
)
def test_hints_name_the_cause(recipe, kind, words):
    trained(f"{recipe}&samples=10000")
    (hint,) = runs.get("a").hints
    assert hint.kind == kind
    assert words in hint.text
