"""What the editor is told about a recipe, and the files that go in and out."""

import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pynn
from pynn.app.data import dataset
from pynn.app.train import design, files, runs
from pynn.dataset import Dataset
from pynn.errors import PynnError
from pynn.modelfile import Saved
from pynn.presets import DEFAULT, PRESETS


def test_a_bare_address_is_the_default_preset_and_a_partial_one_takes_the_usual_settings():
    assert design.read("").recipe == str(DEFAULT.recipe)
    assert design.read("lr=0,5&DATA=XOR").recipe == str(pynn.Recipe(lr=0.5, data="xor"))


@pytest.mark.parametrize(
    ("query", "named"),
    [("lr=fast", "lr"), ("batch=0", "batch"), ("data=mnsit", "mnist?"), ("speed=3", "speed")],
)
def test_a_bad_setting_is_named_and_the_rest_can_still_be_edited(query, named):
    reading = design.read(f"epochs=7&{query}")
    assert named in reading.problem
    assert (reading.recipe, reading.settings["epochs"]) == ("", "7")


@given(st.text("netdsa=&:,%0129?lru", max_size=40))
def test_any_address_gives_a_recipe_or_a_problem(query):
    reading = design.read(query)
    assert bool(reading.recipe) != bool(reading.problem)
    if reading.recipe:
        assert design.read(reading.recipe) == reading
        assert design.plan(reading.recipe).layers


def test_shapes_and_parameters():
    planned = design.plan("net=conv:8:5,maxpool:2,dense:10&samples=100&batch=30&epochs=2")
    layers = [(layer.shape, layer.parameters) for layer in planned.layers]
    assert layers == [((24, 24, 8), 208), ((12, 12, 8), 0), ((10,), 11_530)]
    assert (planned.steps, planned.problem, planned.cautions) == (8, "", [])


def test_an_impossible_network_is_planned_up_to_its_fault():
    planned = design.plan("net=dense:20,conv:8:3,dense:10")
    assert [layer.shape for layer in planned.layers] == [(20,), None, None]
    assert "Layer 2" in planned.problem


@pytest.mark.parametrize(
    ("recipe", "cause"),
    [
        ("net=dense:6000,dense:6000,dense:10", "parameters"),
        ("net=conv:64:3,relu,dense:10&batch=5000", "a batch of 5,000"),
    ],
)
def test_a_run_too_large_for_a_tab_is_refused_before_it_is_built(recipe, cause):
    assert cause in design.plan(recipe).problem
    with pytest.raises(PynnError, match="too large for a tab"):
        runs.create("a", recipe)


def test_the_plane_keeps_its_recipe_from_set_to_set_but_does_not_take_mnist_s():
    xor = str(PRESETS["xor"].recipe)
    assert design.switch_data(xor, "moons") == xor.replace("data=xor", "data=moons")
    assert not design.plan(design.switch_data("", "moons")).problem
    assert design.switch_data(xor, "mnist") == str(DEFAULT.recipe)


def test_own_data_keeps_a_recipe_made_by_hand_if_it_fits(monkeypatch):
    table = Dataset(np.zeros((90, 4), np.float32), np.arange(90) % 3)
    monkeypatch.setattr(design, "dataset", lambda name: table)
    by_hand, preset, unfit = (
        pynn.Recipe.parse(design.switch_data(query, "iris.csv"))
        for query in ("net=dense:5,tanh,dense:10:distance&epochs=9", "", "net=conv:2:3,dense:10")
    )
    assert (by_hand.net, by_hand.epochs) == ("dense:5,tanh,dense:3:distance", 9)
    assert preset == unfit
    assert preset.plan(table)[-1].shape == (3,)


def test_a_model_saved_in_python_is_tested_on_mnist():
    net = pynn.load("mlp")
    content = Saved(net).to_bytes()
    recipe = files.identify(content, "mlp.npz", "xor")
    runs.create("a", recipe, content)
    while (progress := runs.advance("a", 0)).state == "unfinished":
        pass
    assert progress.total_steps == 0
    assert progress.accuracy == pynn.evaluate(net, dataset("mnist").test).accuracy


def test_a_model_for_other_data_says_what_it_takes():
    content = Saved(pynn.build("dense:10", (5,))).to_bytes()
    with pytest.raises(PynnError, match=r"m\.npz takes 5 inputs, but this data has 28×28"):
        runs.create("a", files.identify(content, "m.npz", "mnist"), content, "m.npz")


def test_curves_as_csv_keep_a_name_from_being_a_formula():
    curve = np.array([[10, 0.25, 1.5, 0.5]])
    text = files.curves([{"name": "=1+1", "training": curve, "test": curve[:0]}])
    assert list(csv.reader(io.StringIO(text))) == [
        ["run", "set", "step", "seconds", "loss", "accuracy"],
        ["'=1+1", "training", "10", "0.25", "1.5", "0.5"],
    ]
