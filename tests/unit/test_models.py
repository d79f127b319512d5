"""The shipped models, and the code that makes them."""

from dataclasses import replace

import numpy as np
import pytest

import pynn
from pynn.ink.raster import bounds
from pynn.ink.reading import judge
from pynn.ink.strokes import frame_strokes
from pynn.modelfile import SHIPPED
from pynn.pretrain import __main__ as command
from pynn.pretrain.digits import STYLES
from pynn.pretrain.junk import KINDS
from pynn.pretrain.material import JUNK, generate, wear
from pynn.pretrain.plans import PLANS
from pynn.pretrain.shipping import folded, without_last_class
from pynn.pretrain.sketch import sketch

rng = np.random.default_rng
TINY = replace(
    PLANS["reader"],
    net="conv:4:5:3,batchnorm,relu,dropout:0.1,dense:11",
    repeats=1,
    worn=8,
    digits=20,
    junk=12,
    epochs=2,
    batch=16,
)


@pytest.fixture(scope="module")
def few():
    return pynn.load_mnist().take(slice(48))


@pytest.mark.parametrize(("name", "accuracy"), [("reader", 0.996), ("mlp", 0.985)])
def test_a_shipped_model_is_small_accurate_and_of_its_plan(name, accuracy):
    net = pynn.load(name)
    assert sum(path.stat().st_size for path in (SHIPPED / name).glob("*.npy")) <= 1_000_000
    planned = PLANS[name].finished(pynn.build(PLANS[name].net, (28, 28)))
    assert (net.spec, net.spots_junk) == (planned.spec, planned.spots_junk)
    assert net.classes == tuple("0123456789")
    result = pynn.evaluate(net, pynn.load_mnist().test)
    assert (result.logits.shape, result.logits.dtype) == ((10_000, 10), np.float32)
    assert result.accuracy >= accuracy


def test_the_reader_keeps_its_accuracy_when_a_question_mark_counts_as_wrong():
    test = pynn.load_mnist().test
    texts = np.array([digit.text for digit in judge(test.x)])
    assert (texts == test.labels.astype(str)).mean() >= 0.996


def test_the_notation():
    line, hook = sketch("0,0 10,0 ; (0,5|0,5) 10,5! 10,20:30", rng(0))
    assert line.tolist() == [[0, 0], [10, 0]]
    assert hook[0].tolist() == [0, 5]
    assert 20 <= hook[-1, 1] <= 30
    assert (np.isclose(hook[:, 1], 5) | np.isclose(hook[:, 0], 10)).all()  # straight, to a corner
    assert bounds(sketch("0,5 10,5 10,25", rng(0))).right > 10.5  # a curve swings wide
    assert {sketch("(1,0|(2,0|3,0))", rng(seed))[0][0, 0] for seed in range(30)} == {1, 2, 3}


@pytest.mark.parametrize("digit", range(10))
def test_the_reader_knows_every_style(digit):
    for style in STYLES[digit]:
        frames = [frame_strokes(sketch(style, rng(seed))) for seed in range(5)]
        assert [d.text for d in judge(frames)].count(str(digit)) >= 4, style


@pytest.mark.parametrize("kind", KINDS)
def test_the_reader_refuses_every_kind_of_junk(kind):
    frames = [frame_strokes(kind(rng(seed))) for seed in range(20)]
    assert [digit.text for digit in judge(frames)].count("?") >= 15


def test_material_is_seeded_and_labelled(few):
    made = generate(30, 40, few, rng(5))
    assert np.array_equal(made.values, generate(30, 40, few, rng(5)).values)
    assert np.bincount(made.labels).tolist() == [3] * JUNK + [40]
    assert made.values.dtype == np.uint8
    assert made.values.max(axis=(1, 2)).min() > 150


def test_worn_digits_are_changed_but_still_themselves(few):
    worn = wear(2 * len(few), few, rng(1))
    assert np.array_equal(worn.values, wear(2 * len(few), few, rng(1)).values)
    assert worn.labels.tolist() == 2 * few.labels.tolist()
    assert (worn.values[: len(few)] != few.values).any(axis=(1, 2)).mean() > 0.8
    assert pynn.evaluate(pynn.load("mlp"), worn).accuracy > 0.85


def test_shipping_keeps_the_answers(few):
    net = TINY.start(TINY.material(few)).finish()
    logits = net(few.x)
    assert folded(net).spec == "conv:4:5:3:0,relu,dense:11"
    np.testing.assert_allclose(folded(net)(few.x), logits, atol=1e-4)
    measured_from_junk = logits[:, :JUNK] - logits[:, JUNK:]
    np.testing.assert_allclose(without_last_class(net)(few.x), measured_from_junk, atol=1e-4)


def test_an_interrupted_run_resumes_to_the_same_weights(few, tmp_path, monkeypatch):
    whole = command.pretrain(TINY, few, tmp_path)
    starts = []

    def interrupted_once(run, initial, **_):
        starts.append(initial)
        for step in run:
            yield step
            if run.steps == 7 and len(starts) == 1:
                raise KeyboardInterrupt

    monkeypatch.setattr(command, "CHECKPOINT_EVERY", 3)
    monkeypatch.setattr(command, "tqdm", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        command.pretrain(TINY, few, tmp_path)
    resumed = command.pretrain(TINY, few, tmp_path)
    assert starts == [0, 6]
    assert all(np.array_equal(a, whole.arrays()[name]) for name, a in resumed.arrays().items())
    assert not list(tmp_path.iterdir())
