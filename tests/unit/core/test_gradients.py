"""Every layer, Γ and loss against finite differences."""

import numpy as np
import pytest

import pynn
from pynn.gamma import GAMMAS
from pynn.gradcheck import numeric_gradient, relative_error
from pynn.layers import Mode
from pynn.losses import LOSSES

LAYERS = [
    *(f"dense:4:{gamma}" for gamma in GAMMAS),
    "relu",
    "sigmoid",
    "tanh",
    "conv:3:3",
    "conv:2:3:2",
    "conv:2:3:2:1",
    "conv:2:2:3:2",
    "conv:4:1",
    "maxpool:2",
    "maxpool:3",
    "dropout:0.4",
    "batchnorm",
]


@pytest.mark.parametrize("training", [False, True])
@pytest.mark.parametrize("shape", [(5, 4), (4, 5, 2)])
@pytest.mark.parametrize("spec", LAYERS)
def test_layer_backward_matches_finite_differences(spec, shape, training):
    rng = np.random.default_rng(1)
    layer = pynn.build(spec, shape, rng=rng).layers[0]
    layer.params = {name: rng.normal(size=p.shape) for name, p in layer.params.items()}
    layer.state = {name: rng.uniform(0.5, 2, s.shape) for name, s in layer.state.items()}
    x = rng.normal(size=(2, *shape))

    def forward():
        return layer.forward(x, Mode(np.random.default_rng(2) if training else None))

    y, backward = forward()
    dy = rng.normal(size=y.shape)
    dx, grads = backward(dy)

    assert grads.keys() == layer.params.keys()
    for array, gradient in [(x, dx), *((layer.params[name], g) for name, g in grads.items())]:
        numeric = numeric_gradient(lambda: (forward()[0] * dy).sum(), array)
        assert gradient.shape == array.shape
        assert relative_error(gradient, numeric) < 1e-6


@pytest.mark.parametrize("loss", LOSSES.values())
@pytest.mark.parametrize("batch", [1, 5])
def test_loss_gradient_matches_finite_differences(loss, batch):
    rng = np.random.default_rng(batch)
    X, labels = rng.normal(size=(batch, 4)), rng.integers(4, size=batch)
    numeric = numeric_gradient(lambda: loss(X, labels)[0], X)
    assert relative_error(loss(X, labels)[1], numeric) < 1e-7


@pytest.mark.parametrize("seed", range(6))
def test_random_networks_pass_the_gradient_check(seed):
    rng = np.random.default_rng(seed)
    front = ["conv:2:3:1:1", *rng.choice(["relu", "tanh", "maxpool:2", "batchnorm"], 2)]
    back = [f"dense:5:{rng.choice(list(GAMMAS))}", rng.choice(["tanh", "dropout:0.3"]), "dense:3"]
    net = pynn.build(",".join(front + back), (6, 5), rng=rng)
    loss = list(LOSSES.values())[seed % 2]
    errors = pynn.check_gradients(
        net, rng.random((4, 6, 5)), np.array([0, 2, 1, 2]), loss, entries=8
    )
    assert {"x", "0.W", "0.b", "5.W"} <= errors.keys()
    assert max(errors.values()) < 1e-5


def test_the_check_finds_a_slip_and_leaves_the_network_alone():
    class Halved(pynn.Tanh):
        derivative = staticmethod(lambda dy, y: dy * (1 - y * y) / 2)

    rng = np.random.default_rng(0)
    net = pynn.Network(pynn.Dense(3, 4, rng=rng), Halved(), pynn.Dense(4, 2, rng=rng))
    before = net.arrays()
    errors = pynn.check_gradients(net, rng.normal(size=(5, 3)), np.array([0, 1, 1, 0, 1]))
    assert errors["0.W"] == pytest.approx(0.5)
    assert errors["2.W"] < 1e-6
    assert all(array is before[name] for name, array in net.arrays().items())


def test_the_check_steps_round_the_kink():
    net = pynn.build("relu,dense:2", (3,), rng=np.random.default_rng(0))
    assert pynn.check_gradients(net, np.array([[0.0, 1.0, -1.0]]), np.array([1]))["x"] < 1e-6


def test_each_gamma_is_what_its_definition_says():
    rng = np.random.default_rng(0)
    x, W = rng.normal(size=(3, 4)), rng.normal(size=(4, 2))
    terms = x[:, :, None] * W
    pairs = sum(terms[:, i] * terms[:, j] for i in range(4) for j in range(i))
    np.testing.assert_allclose(pynn.dot(x, W)[0], terms.sum(1))
    np.testing.assert_allclose(pynn.distance(x, W)[0], -0.5 * ((x[:, :, None] - W) ** 2).sum(1))
    np.testing.assert_allclose(pynn.pairwise(x, W)[0], terms.sum(1) + pairs)
