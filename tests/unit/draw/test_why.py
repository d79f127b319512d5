import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pynn
from pynn.data.mnist import sample
from pynn.why.blocks import blocks
from pynn.why.evidence import saliency, trace
from pynn.why.job import Job
from pynn.why.nearest import nearest
from pynn.why.neuron import neuron, tiled
from tests.unit.draw.writing import frame

SPECS = [
    "dense:10",
    "dropout:0.2,dense:12,tanh,dense:7:distance,sigmoid,dense:10:pairwise",
    "dense:9,batchnorm,relu,dense:10,sigmoid",
    "conv:3:5:2:1,tanh,maxpool:2,conv:4:3,batchnorm,relu,dense:10",
    "maxpool:4,conv:2:3:1:1,dense:10",
]


def network(spec):
    rng = np.random.default_rng(0)
    net = pynn.build(spec, (28, 28), rng=rng).copy(np.float64)
    net.assign({k: a + rng.uniform(0, 0.05, a.shape) for k, a in net.arrays().items()})
    return net


def picture():
    """With no two pixels equal, so that no maximum is tied."""
    return frame("7") * 0.5 + np.random.default_rng(1).uniform(0, 0.05, (28, 28))


def log_odds(net, pixels, label):
    p = net.probabilities(net(pixels[None]))[0]
    return np.log(p[label] / np.delete(p, label).sum())


@pytest.mark.parametrize("spec", SPECS)
def test_saliency_is_the_slope_of_the_log_odds(spec):
    net, pixels = network(spec), picture()
    net.scaling = np.full((28, 28), 0.1), np.full((28, 28), 2.0)
    nudge = np.random.default_rng(2).normal(0, 1e-6, (28, 28))
    rise = (log_odds(net, pixels + nudge, 3) - log_odds(net, pixels - nudge, 3)) / 2
    assert (saliency(net, pixels, 3) * nudge).sum() == pytest.approx(rise, rel=1e-4)
    assert trace(net, pixels, 3, odds=True).loss == pytest.approx(log_odds(net, pixels, 3))


def test_saliency_survives_a_network_that_is_certain():
    net = pynn.load("mlp").copy()
    net.layers[-1].params["W"] *= 100
    assert net.probabilities(net(frame("7")[None]))[0, 7] == 1
    gradient = saliency(net, frame("7"), 7)
    assert gradient.dtype == np.float32
    assert 1 < abs(gradient).max() < np.inf


def test_a_class_that_the_network_lacks_is_refused():
    with pytest.raises(pynn.PynnError, match="no class number 10"):
        saliency(network("dense:10"), picture(), 10)


@pytest.mark.parametrize("spec", SPECS[2:])
@given(data=st.data())
def test_a_neurons_inputs_weights_and_bias_make_its_sum(spec, data):
    block = data.draw(st.sampled_from(blocks(trace(network(spec), picture(), 0), (28, 28))))
    *place, unit = (data.draw(st.integers(0, size - 1)) for size in block.outputs.shape)
    found = neuron(block, unit, tuple(place) or None)
    if found.weights is None:
        assert found.values[0] == found.inputs.max()
    else:
        assert found.values[0] == pytest.approx((found.inputs * found.weights).sum() + found.bias)
    assert found.values[-1] == block.outputs[(*place, unit)]


def test_a_map_offers_its_most_active_neuron_and_refuses_those_it_lacks():
    block = blocks(trace(network(SPECS[3]), picture(), 0), (28, 28))[0]
    assert neuron(block, 1).values[-1] == block.outputs[..., 1].max()
    with pytest.raises(pynn.PynnError, match="no neuron 3"):
        neuron(block, 3)
    with pytest.raises(pynn.PynnError, match="no row 13"):
        neuron(block, 0, (13, 0))


@pytest.mark.parametrize(("block", "layer"), [(2, 3), (3, 6)])
def test_a_connections_influence_is_what_the_output_loses_when_it_is_weakened(block, layer):
    net, pixels = network(SPECS[3]), picture()
    before = trace(net, pixels, 2)
    found = blocks(before, (28, 28))[block]
    sources, targets = np.arange(found.inputs.shape[-1]), np.arange(found.units)
    influence = found.influence(sources, targets)
    source, target = np.unravel_index(abs(influence).argmax(), influence.shape)
    weaker = net.copy()
    W = weaker.layers[layer].params["W"]
    W.reshape(-1, len(sources), len(targets))[:, source, target] *= 1 - 1e-6
    lost = (before.loss - trace(weaker, pixels, 2).loss) / 1e-6
    assert influence[source, target] == pytest.approx(lost, rel=1e-4)


@given(st.lists(st.integers(1, 7), min_size=1, max_size=3).filter(lambda s: len(s) != 2))
def test_tiling_shows_every_number_once(shape):
    values = np.arange(np.prod(shape), dtype=np.float32).reshape(shape)
    sheet = tiled(values)
    assert sorted(sheet[~np.isnan(sheet)]) == list(values.ravel())
    if values.ndim == 3:
        assert (sheet[: shape[0], : shape[1]] == values[..., 0]).all()


def test_the_nearest_by_pixels_are_those_that_brute_force_finds():
    data, pixels = sample(), frame("4")
    found = nearest(pynn.load("mlp"), pixels, data).finish().by_pixels
    distances = np.linalg.norm(data.x - pixels, axis=(1, 2))
    assert list(found.rows) == list(np.argsort(distances)[:8])
    assert found.distances == pytest.approx(distances[found.rows], rel=1e-4)
    assert (found.images == data.values[found.rows]).all()
    assert (found.labels == data.labels[found.rows]).all()


@pytest.mark.parametrize("model", ["reader", "mlp"])
def test_an_image_is_its_own_nearest_and_the_network_groups_it_with_its_kind(model):
    data = sample()
    found = nearest(pynn.load(model), data.x[0], data, count=5).finish()
    assert found.by_pixels.rows[0] == found.by_features.rows[0] == 0
    assert list(found.by_features.labels) == [data.labels[0]] * 5


def test_a_job_can_be_done_a_piece_at_a_time():
    def work():
        yield 0.25
        yield 0.5
        return "done"

    job, seen = Job(work()), []
    for _ in range(4):
        job.advance(0)
        seen.append((job.share, job.result))
    assert seen == [(0.25, None), (0.5, None), (1, "done"), (1, "done")]
