import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pynn
from pynn.app import handle, models
from pynn.app.explain import passes
from pynn.app.wire import encode
from pynn.architecture import KINDS
from pynn.data import mnist
from pynn.explain import tex, update, walk
from pynn.explain.case import MAX_PARAMETERS, Case
from pynn.gamma import GAMMAS
from pynn.losses import LOSSES
from pynn.modelfile import Saved
from tests.calculator import calculate

NETS = [
    "dense:7,relu,dense:3",
    "dense:6:distance,tanh,dropout:0.5,dense:5:pairwise,batchnorm,dense:3,sigmoid",
    "batchnorm,conv:3:3:2:1,batchnorm,relu,conv:2:2,maxpool:2,dense:3",
    "maxpool:4,conv:2:1,sigmoid,dense:3",
]


def case_of(spec, seed=0):
    rng = np.random.default_rng(seed)
    net = pynn.build(spec, (9, 9), rng=rng)
    net.assign({k: a + rng.uniform(0.01, 0.1, a.shape) for k, a in net.arrays().items()})
    return Case.of(net, rng.random((9, 9)) * 0.3, seed % 3)


def subject(model="mlp", row=0, label=3, loss=None):
    return {"model": model, "sample": mnist.sample().values[row], "label": label, "loss": loss}


def test_the_networks_here_cover_all_that_pynn_can_build():
    assert all(any(name in spec for spec in NETS) for name in {*KINDS, *GAMMAS} - {"dot"})
    assert {case_of(spec).loss for spec in NETS} == set(LOSSES.values())


@pytest.mark.parametrize("spec", NETS)
@settings(max_examples=8)
@given(seed=st.integers(0, 1000))
def test_the_printed_arithmetic_gives_the_recorded_number(spec, seed):
    for _, operation in walk.operations(case_of(spec, seed), 0.1):
        values = operation.result.values
        for index in {seed % values.size, int(abs(values).argmax())}:
            worked = walk.working(operation, index)
            assert worked.value == values.flat[index]
            close = pytest.approx(worked.value, abs=5e-3 * abs(values).max() + 5e-4)
            assert calculate(worked.arithmetic) == close, operation.title
            assert calculate(worked.answer) == pytest.approx(worked.value, rel=1e-3)


@pytest.mark.parametrize("spec", NETS)
def test_every_operation_points_at_real_lines_of_source(spec):
    case = case_of(spec)
    for at in range(len(walk.operations(case, 0.1))):
        for found in walk.walk(case, at).source:
            lines = (Path(pynn.__file__).parent.parent / found.file).read_text("utf-8").split("\n")
            assert found.lit, f"operation {at} finds nothing in {found.file}"
            for line in found.lit:
                assert found.lines[line - found.first].strip() == lines[line - 1].strip()


def test_the_walk_goes_out_and_back_and_clamps_its_position():
    found = walk.walk(case_of(NETS[0]), 99, index=10**6)
    assert [(stop.phase[0], stop.layer) for stop in found.stops] == [
        *zip("fffff", (0, 1, 2, 3, 3), strict=True),
        *zip("bbbbbbbb", (3, 2, 2, 2, 1, 0, 0, 0), strict=True),
        ("u", 2),
    ]
    assert found.at == 13


@given(st.floats(-1e12, 1e12, allow_subnormal=False))
def test_a_printed_number_reads_back(value):
    assert calculate(tex.factor(value)) == pytest.approx(value, rel=1e-3)


def test_a_number_close_to_one_keeps_its_distance_from_one():
    output = tex.Operand("y", "output", "output", np.array([1 - 1.234e-7]))
    assert 1 - calculate(output[0]) == pytest.approx(1.234e-7, rel=1e-3)


@pytest.mark.parametrize("spec", NETS)
@settings(max_examples=4)
@given(seed=st.integers(0, 1000), rate=st.floats(1e-3, 1))
def test_any_weight_has_factors_a_check_and_a_step(spec, seed, rate):
    case = case_of(spec, seed)
    for array in update.weight_step(case, None, rate).arrays:
        place = {"array": array, "index": seed % case.net.arrays()[array].size}
        step = update.weight_step(case, place, rate)
        assert step.numeric == pytest.approx(step.gradient, rel=1e-4, abs=1e-8)
        assert step.after == step.before - rate * step.gradient
        if step.factors:
            assert np.prod([f.value for f in step.factors]) == pytest.approx(step.gradient)
        moved = Case.of(update.step_one(case, place, rate), case.sample, case.label)
        assert moved.record.loss == pytest.approx(step.loss_after, rel=1e-12)
        assert step.losses[len(step.losses) // 2] == pytest.approx(step.loss_before, rel=1e-4)


def test_the_default_weight_is_the_steepest():
    case = case_of(NETS[0])
    steepest = max(abs(seen.grads["W"]).max() for seen in case.record.layers if seen.grads)
    assert abs(update.weight_step(case, None, 0.1).gradient) == steepest


@pytest.mark.parametrize("model", models.SHIPPED)
def test_steps_add_up_and_leave_the_model_alone(model):
    kept = {name: array.copy() for name, array in models.get(model).arrays().items()}
    _, first = passes.weight(subject(model), [], None, 0.01)
    place = {"array": first.array, "index": first.index}
    moves = [{"place": place, "label": 3, "rate": 0.01}]
    _, second = passes.weight(subject(model), moves, place, 0.01)
    assert (second.before, second.loss_before) == pytest.approx((first.after, first.loss_after))

    moves = [*moves, {"place": None, "label": 3, "rate": 0.01}]
    _, third = passes.weight(subject(model), moves, place, 0.01)
    assert third.loss_before == pytest.approx(second.loss_after_all)
    assert passes.weight(subject(model), [], None, 0.01)[1].before == first.before
    assert passes.weight(subject(model), moves, place, 0.01)[1].before == third.before
    assert all(np.array_equal(models.get(model).arrays()[name], a) for name, a in kept.items())


@pytest.mark.parametrize("model", models.SHIPPED)
def test_the_surest_digit_still_passes_its_check(model):
    net, images = models.get(model), mnist.sample().values[:100]
    logits = net(images)
    row = np.diff(np.sort(logits))[:, -1].argmax()
    step = update.weight_step(Case.of(net, images[row], logits[row].argmax()), None, 0.1)
    assert 0 < step.loss_before < 1e-4
    assert step.numeric == pytest.approx(step.gradient, rel=1e-3, abs=0)


def test_a_loss_near_the_last_digit_of_1_still_has_its_slope_measured():
    net = pynn.Network(pynn.Dense(1, 2))
    net.assign({"0.W": np.array([[35.0, 0]]), "0.b": np.zeros(2)})
    step = update.weight_step(Case.of(net, np.ones(1), 0), {"array": "0.W", "index": 1}, 0.1)
    found = step.loss_before, step.gradient, step.numeric
    assert found == pytest.approx([np.exp(-35)] * 3, rel=1e-6, abs=0)


def test_squared_error_brings_its_sigmoid():
    setting, found, _ = passes.operation(subject(loss="squared-error"), 0, None, 0.1)
    assert (setting.loss, found.layers[-1]) == ("squared-error", "sigmoid")
    assert models.get("mlp").layers[-1].spec != "sigmoid"


@pytest.mark.parametrize(
    ("recipe", "loss"),
    [("loss=cross-entropy", "cross-entropy"), (None, "squared-error"), ("x=", "squared-error")],
)
def test_a_run_keeps_the_loss_of_its_recipe(recipe, loss):
    net = case_of(NETS[1]).net
    models.put("run", Saved(net.copy(np.float32), {"recipe": recipe}).to_bytes())
    asked = {"model": "run", "sample": np.ones(net.input_shape), "label": 0, "loss": None}
    assert passes.weight(asked, [], None, 0.1)[0].loss == loss
    models.forget("run")


def test_the_tiny_network_by_hand():
    arrays = {"0.W": [[1, -1]], "0.b": [0, 0], "2.W": [[0, 0], [5, 5]], "2.b": [0, 0]}
    model = {"arrays": {k: np.array(a, float) for k, a in arrays.items()}, "activation": "relu"}
    asked = {"model": model, "sample": np.array([2.0]), "label": 0, "loss": None}
    _, _, ledger = passes.operation(asked, 0, None, 0.1)
    assert ledger.loss == pytest.approx(np.log(2))
    assert ledger.gradients["2.W"].tolist() == [[-1, 1], [0, 0]]
    assert ledger.after["2.W"].tolist() == [[0.1, -0.1], [5, 5]]
    model["arrays"]["0.W"][0, 0] = 1e308  # it overflows, and each step shows that
    assert all(
        "NaN" in passes.operation(asked, at, None, 0.1)[1].working.answer for at in range(2, 9)
    )


def test_too_large_a_network_is_refused():
    net = pynn.Network(pynn.Dense(1, 1))
    net.layers[0].params["W"] = np.broadcast_to(np.float32(0), (MAX_PARAMETERS, 1))
    with pytest.raises(pynn.PynnError, match="Explain shows up to"):
        Case.of(net, np.zeros(1), 0)


def test_a_wild_rate_gives_numbers_and_no_fault():
    moves = [{"place": None, "label": n % 10, "rate": 1e100} for n in range(5)]
    asked = {"subject": subject(), "moves": moves, "place": None, "rate": 1e100}
    assert "value" in json.loads(handle("explain.passes.weight", *encode(asked))[0])
