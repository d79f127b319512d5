"""Runs as the page drives them: in slices, watched, saved and resumed."""

import io
import itertools
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pynn
from pynn.app.data import dataset
from pynn.app.train import runs, session, watch
from pynn.app.train.curves import CAPACITY, Curve
from pynn.errors import PynnError
from pynn.modelfile import Saved

SAMPLE = Path(__file__).parents[2] / "samples" / "run-1.npz"
PLANE = "net=dense:8,batchnorm,tanh,dropout:0.1,dense:2&data=xor&optimizer=adam&lr=0.02&epochs=3"
DIGITS = "net=conv:2:5:3,relu,dense:10&optimizer=momentum&augment=affine&samples=300&epochs=2"


def finish(run):
    while (progress := runs.advance(run)).state == "unfinished":
        pass
    return progress


def go_to(run, step):
    while not (progress := runs.advance(run, step)).settled or progress.steps < step:
        pass
    return progress


def assert_same_weights(run, recipe):
    parsed = pynn.Recipe.parse(recipe)
    expected = parsed.start(dataset(parsed.data)).finish().arrays()
    for name, array in runs.get(run).run.net.arrays().items():
        np.testing.assert_array_equal(array, expected[name])


@given(st.integers(1, 3000))
def test_a_curve_stays_small_and_keeps_means_and_its_end(count):
    mean, last = Curve(1), Curve(1, average=False)
    for step in range(1, count + 1):
        mean.add(step, 0.0, float(step))
        last.add(step, 0.0, float(step))
    ends = mean.table[:, 0]
    assert min(count, CAPACITY // 2) <= len(ends) <= CAPACITY
    assert ends[-1] == count
    np.testing.assert_allclose(mean.table[:, 2], (np.r_[0, ends[:-1]] + 1 + ends) / 2)
    np.testing.assert_array_equal(last.table[:, 2], ends)


def test_a_step_is_one_batch_and_is_recorded_as_it_was():
    recipe = pynn.Recipe("dense:2", "moons", batch=48)
    expected = list(recipe.start(dataset("moons")))
    runs.create("a", str(recipe))
    assert go_to("a", 1).samples == 48
    training = finish("a").training
    np.testing.assert_allclose(training[:, 2], [step.loss for step in expected])
    np.testing.assert_allclose(training[:, 3], [step.accuracy for step in expected])


def test_the_last_test_is_of_the_whole_test_set():
    runs.create("a", "net=dense:10&samples=640")
    assert go_to("a", 3).tested < 10_000
    progress = finish("a")
    whole = pynn.evaluate(runs.get("a").run.net, dataset("mnist").test)
    assert (progress.state, progress.tested) == ("done", 10_000)
    assert progress.accuracy == whole.accuracy == progress.test[-1, 3]


@pytest.mark.parametrize("recipe", [PLANE, DIGITS])
def test_slicing_watching_and_resuming_change_nothing(recipe):
    runs.create("a", recipe)
    for step in (1, 4, 9):
        go_to("a", step)
        watch.health("a"), watch.mistakes("a"), watch.weights("a", 0, 0, 5)
        saved = runs.checkpoint("a")
        runs.close("a")
        resumed = runs.create("a", recipe, saved.content, "a.npz")
        assert (resumed.steps, resumed.seconds) == (step, saved.progress.seconds)
        np.testing.assert_array_equal(resumed.training, saved.progress.training)
    finish("a")
    assert_same_weights("a", recipe)


def test_testing_is_sliced_and_kept_to_its_share_of_the_time(monkeypatch):
    """On a clock that ticks once whenever it is read, which is once for a step or a chunk."""
    ticks = itertools.count()
    monkeypatch.setattr(session, "perf_counter", lambda: next(ticks) / 1000)
    runs.create("a", "net=dense:10&batch=16")
    while not runs.get("a").ended:
        before = next(ticks)
        runs.advance("a")
        assert next(ticks) - before < 50
    assert runs.advance("a").state == "unfinished"  # 79 chunks do not fit one slice
    progress = finish("a")
    assert 10 < len(progress.test) < 40
    assert progress.moment < progress.seconds / session.SHORTEST_LOOK + 3


def test_a_diverged_run_names_the_rate_and_can_be_saved_and_looked_at():
    recipe = "net=dense:64,dense:64,dense:10&lr=10"
    runs.create("a", recipe)
    progress = finish("a")
    assert progress.state == "diverged"
    assert "learning rate" in progress.failure
    assert sum(watch.health("a").layers[0].histogram) > 0
    assert watch.mistakes("a").confusion.sum() == 10_000
    runs.create("b", recipe, runs.checkpoint("a").content)
    assert finish("b").failure == progress.failure


def test_weights_that_overflow_in_the_last_step_are_never_saved():
    runs.create("a", "net=dense:2&data=xor")
    go_to("a", 2)
    layer = runs.get("a").run.net.layers[0]
    layer.params = layer.params | {"b": np.full(2, np.inf, np.float32)}
    net = Saved.from_bytes(runs.model("a"), "model").net
    assert np.isfinite(net.layers[0].params["b"]).all()
    assert finish("a").state == "diverged"


def test_a_download_opens_in_numpy_and_pynn_with_the_same_logits(tmp_path):
    runs.create("a", PLANE)
    finish("a")
    path = tmp_path / "run.npz"
    path.write_bytes(runs.checkpoint("a").content)
    with np.load(path) as file:
        assert file["0.W"].shape == (2, 8)
        assert not any(name.startswith("optimizer") for name in file)
    x = dataset("xor").x
    np.testing.assert_array_equal(pynn.load(path)(x), runs.get("a").run.net(x))


def test_the_stored_sample_of_format_1_goes_on_to_the_end():
    recipe = Saved.from_bytes(SAMPLE.read_bytes(), "sample").notes["recipe"]
    opened = runs.create("a", recipe, SAMPLE.read_bytes())
    assert (opened.steps, len(opened.training)) == (20, 20)
    assert finish("a").accuracy > 0.9


def tampered(change):
    with np.load(SAMPLE) as file:
        arrays = dict(file)
    description = json.loads(str(arrays["model"]))
    change(description["notes"], arrays)
    file = io.BytesIO()
    np.savez(file, **arrays | {"model": np.array(json.dumps(description))})
    return description["notes"]["recipe"], file.getvalue()


def test_a_run_from_a_newer_release_says_so():
    recipe, content = tampered(lambda notes, _: notes["run"].update(format=2))
    with pytest.raises(PynnError, match=r"new\.npz holds a run from a newer pynn"):
        runs.create("a", recipe, content, "new.npz")


def test_a_recipe_for_other_layers_is_damage():
    recipe, content = tampered(lambda notes, _: notes.update(recipe="net=dense:2&data=xor"))
    with pytest.raises(PynnError, match="not those of its recipe"):
        runs.create("a", recipe, content, "bad.npz")


@pytest.mark.parametrize("name", ["optimizer.0.W.1", "curve.training", "curve.gradients"])
def test_a_run_with_a_wrong_array_is_damaged(name):
    recipe, content = tampered(lambda _, arrays: arrays.update({name: np.ones((3, 7))}))
    with pytest.raises(PynnError, match="is damaged"):
        runs.create("a", recipe, content, "bad.npz")


@given(
    st.sampled_from(["format", "steps", "seed", "rng", "seconds", "failure", "curves"]),
    st.sampled_from([None, -1, 10**30, 1.5, "x", [], [[1]], {}, {"test": [0, 0]}, {"state": 1}]),
)
def test_any_damage_to_the_notes_is_refused_or_harmless(key, value):
    recipe, content = tampered(lambda notes, _: notes["run"].update({key: value}))
    try:
        runs.create("a", recipe, content, "bad.npz")
    except PynnError as error:
        assert "bad.npz" in str(error)
    else:
        assert finish("a").tested == 500
