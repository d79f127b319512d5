import itertools
import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pynn
from pynn.modelfile import Saved
from pynn.optim import OPTIMIZERS
from pynn.schedules import SCHEDULES

EVERYTHING = "conv:3:3:1:1,batchnorm,relu,maxpool:2,dropout:0.2,dense:6:pairwise,tanh,dense:3"


def stripes(count=90):
    """Noisy 6×6 images whose class is the third of them that is bright."""
    rng = np.random.default_rng(0)
    labels = np.arange(count) % 3
    bright = (np.arange(6) // 2 == labels[:, None])[:, :, None]
    return pynn.Dataset(
        (rng.integers(0, 90, (count, 6, 6)) + 160 * bright).astype(np.uint8), labels
    )


def assert_same(net, other):
    for name, array in net.arrays().items():
        assert_array_equal(array, other.arrays()[name], strict=True)


def two_updates(optimizer, gradients):
    w, memory = np.float32([2, -2, 0]), (np.zeros(3, np.float32),) * optimizer.remembers
    for t, g in enumerate(gradients, 1):
        w, *memory = optimizer.update(w, np.full(3, g, np.float32), memory, optimizer.lr, 1.0, t)
    return w


@pytest.mark.parametrize(
    ("optimizer", "expected"),
    [
        (pynn.SGD(0.1), [1.6, -2.4, -0.4]),
        (pynn.Momentum(0.1), [1.51, -2.49, -0.49]),  # velocity 1, then 3.9
        (pynn.Adam(0.1), np.array([2, -2, 0]) - 0.1 - 0.1 * (0.39 / 0.19) / (9.999 / 1.999) ** 0.5),
        (pynn.Multiplicative(0.1), [1.26, -1.26, 0]),  # the negative weight climbs; 0 stays
        (pynn.MultiplicativeAbs(0.1), [1.26, -2.86, 0]),
    ],
)
def test_each_rule_by_hand(optimizer, expected):
    assert_allclose(two_updates(optimizer, [1, 3]), expected, rtol=1e-5)


def test_weight_decay_shrinks_weights_but_not_biases():
    net = pynn.build("dense:3", (6, 6), rng=np.random.default_rng(0))
    net.layers[0].params["b"] = np.ones(3, np.float32)
    (seen,) = next(pynn.train(net, stripes(), optimizer=pynn.SGD(0.5, decay=0.1))).layers
    after = net.layers[0].params
    assert_allclose(after["W"], 0.95 * seen.params["W"] - 0.5 * seen.grads["W"], atol=1e-7)
    assert_allclose(after["b"], 1 - 0.5 * seen.grads["b"], atol=1e-7)


@pytest.mark.parametrize(
    ("name", "shares"),
    [
        ("constant", [1, 1, 1]),
        ("linear", [0.95, 0.45, 0.05]),
        ("cosine", [0.99384, 0.42178, 0.00616]),
        ("step", [1, 0.1, 0.01]),
        ("warmup", [0.5, 0.5, 0.05556]),
    ],
)
def test_schedules_set_each_steps_rate(name, shares):
    run = pynn.Recipe(net="dense:3", lr=0.2, batch=9, schedule=name).start(stripes())
    assert_allclose(np.array([step.rate for step in run])[[0, 5, 9]] / 0.2, shares, atol=1e-5)
    assert name in SCHEDULES


@pytest.mark.parametrize("loss", ["cross-entropy", "squared-error"])
@pytest.mark.parametrize(("optimizer", "lr"), [("sgd", 0.5), ("momentum", 0.1), ("adam", 0.03)])
def test_it_learns(optimizer, lr, loss):
    recipe = pynn.Recipe(
        "dense:8,relu,dense:3", loss=loss, optimizer=optimizer, lr=lr, batch=10, epochs=5
    )
    result = pynn.evaluate(recipe.start(stripes()).finish(), stripes(), pynn.losses.LOSSES[loss])
    assert result.accuracy == 1
    assert_array_equal(result.confusion, 30 * np.eye(3))


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_float32_stays_float32(optimizer):
    net = EVERYTHING.replace("tanh", "sigmoid,dense:4:distance,tanh")
    recipe = pynn.Recipe(net, optimizer=optimizer, decay=0.01, augment="affine,elastic,pen-width")
    run = recipe.start(stripes())
    step = next(run)
    arrays = [
        *run.net.arrays().values(),
        *run.checkpoint()[1].values(),
        run.net(np.ones((1, 6, 6))),
    ]
    for seen in step.layers:
        arrays += [seen.x, seen.y, seen.dy, *seen.grads.values()]
    assert {array.dtype for array in arrays} == {np.dtype(np.float32)}


def test_an_epoch_shows_each_sample_once_in_a_new_order():
    data = pynn.Dataset(np.arange(10, dtype=np.float32)[:, None], np.arange(10) % 2)
    run = pynn.Recipe(net="dense:2", batch=4, epochs=2, lr=0).start(data)
    seen = [(step.layers[0].x.ravel().tolist(), run.samples) for step in run]
    assert [samples for _, samples in seen] == [4, 8, 10, 14, 18, 20]
    order = [value for values, _ in seen for value in values]
    assert sorted(order[:10]) == sorted(order[10:]) == list(range(10))
    assert order[:10] != order[10:]


@pytest.mark.parametrize("pause", [1, 5, 6, 11])
def test_a_run_is_the_same_however_it_is_paused_watched_or_resumed(pause):
    recipe = pynn.Recipe(
        EVERYTHING,
        optimizer="adam",
        batch=16,
        epochs=2,
        schedule="warmup",
        augment="affine",
        samples=88,
    )
    run = recipe.start(stripes())
    for _ in itertools.islice(run, pause):
        pynn.evaluate(run.net, stripes(9))
    facts, arrays = run.checkpoint()
    saved = Saved.from_bytes(
        Saved(run.net, json.loads(json.dumps(facts)), arrays).to_bytes(), "run"
    )
    resumed = recipe.start(stripes(), saved.net)
    resumed.resume(saved.notes, saved.extra)
    straight = recipe.start(stripes()).finish()
    assert_same(run.finish(), straight)
    assert_same(resumed.finish(), straight)


def test_another_seed_gives_another_run():
    a, b = (pynn.Recipe(net="dense:3", seed=seed).start(stripes()).finish() for seed in (0, 1))
    assert not np.array_equal(a.arrays()["0.W"], b.arrays()["0.W"])


@pytest.mark.parametrize(
    "settings",
    [
        {"net": "dense:64,dense:64,dense:3", "lr": 10},
        {"net": "dense:8:pairwise,relu,dense:3:pairwise", "lr": 1e4, "optimizer": "momentum"},
        {"net": "dense:8,batchnorm,dense:8,dense:3", "lr": 1e9},
    ],
)
def test_a_run_that_blows_up_stops_with_finite_weights(settings):
    run = pynn.Recipe(**settings, batch=10, epochs=50).start(stripes())
    with pytest.raises(pynn.Diverged, match="learning rate"):
        run.finish()
    assert all(np.isfinite(array).all() for array in run.net.arrays().values())
    assert np.isfinite(run.net(stripes().values[:1])).any()


def test_initialisation_follows_the_activation():
    spec = "dense:300,batchnorm,relu,dense:100,tanh,dense:100"
    arrays = pynn.build(spec, (200,), rng=np.random.default_rng(0)).arrays()
    spreads = [arrays[name].std() for name in ("0.W", "3.W", "5.W")]
    assert_allclose(spreads, np.sqrt([2 / 200, 2 / 400, 2 / 200]), rtol=0.03)


def test_neurons_that_start_at_zero_stay_alike():
    net = pynn.Recipe("dense:4,sigmoid,dense:3", init="zeros", batch=10).start(stripes()).finish()
    W = net.arrays()["0.W"]
    assert W.any()
    assert_allclose(W, W[:, :1].repeat(4, axis=1), atol=1e-8)


def test_measurements_in_any_unit_are_standardised():
    data = stripes()
    table = pynn.Dataset(data.x.reshape(90, -1) * 1e4 + 5e4, data.labels, standardise=True)
    net = pynn.Recipe("dense:3", batch=10, epochs=2).start(table).finish()
    assert pynn.evaluate(Saved.from_bytes(Saved(net).to_bytes(), "m").net, table).accuracy == 1


def test_what_cannot_be_trained_or_run_says_why():
    net = pynn.build("dense:2", (6, 6))
    with pytest.raises(pynn.PynnError, match="dense:3"):
        pynn.train(net, stripes())
    with pytest.raises(pynn.PynnError, match="no labels"):
        pynn.train(net, pynn.Dataset(stripes().values))
    with pytest.raises(pynn.PynnError, match=r"\(n, 6, 6\), not \(6, 6\)"):
        net(np.zeros((6, 6)))
    with pytest.raises(pynn.PynnError, match="3 samples but 2 labels"):
        pynn.Dataset(np.zeros((3, 2)), np.arange(2))
    assert net(np.zeros((0, 6, 6))).shape == (0, 2)


def test_classes_are_matched_by_name():
    data = stripes()
    named = pynn.Dataset(data.values, data.labels, ("top", "middle", "low"))
    net = pynn.Recipe("dense:3", batch=10, epochs=5).start(named).finish()
    backwards = pynn.Dataset(data.values, 2 - data.labels, ("low", "middle", "top"))
    assert pynn.evaluate(net, backwards).accuracy == pynn.evaluate(net, data).accuracy == 1
    with pytest.raises(pynn.PynnError, match="class “side” that the model lacks"):
        pynn.evaluate(net, pynn.Dataset(data.values, data.labels, ("top", "side", "low")))
