"""Small cases worked on paper, and the slips that textbooks make, each shown to be one."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pynn
from pynn.gradcheck import numeric_gradient
from pynn.layers import Mode

X, TARGETS = np.array([[-1.0, 3, 2], [2, -2, 0]]), np.array([1, 0])


def network(spec, shape, **arrays):
    net = pynn.build(spec, shape, init="zeros")
    given = {name[1:].replace("_", "."): np.array(a, np.float32) for name, a in arrays.items()}
    net.assign(net.arrays() | given)
    return net


def test_one_whole_step():
    # x = (1, 2). Hidden sums (2, −1), so ReLU gives (2, 0). Logits (1, 1), so σ = (½, ½).
    net = network(
        "dense:2,relu,dense:2",
        (2,),
        _0_W=[[1, 1], [0.25, -1]],
        _0_b=[0.5, 0],
        _2_W=[[1, -0.5], [3, 4]],
        _2_b=[-1, 2],
    )
    data = pynn.Dataset(np.float32([[1, 2]]), np.array([0]), ("a", "b"))
    step = next(pynn.train(net, data, optimizer=pynn.SGD(0.1)))
    first, relu, last = step.layers
    assert_array_equal(first.y, [[2, -1]])
    assert_array_equal(relu.y, [[2, 0]])
    assert_array_equal(step.logits, [[1, 1]])
    assert step.loss == pytest.approx(np.log(2))
    assert_allclose(last.dy, [[-0.5, 0.5]])
    assert_allclose(last.grads["W"], [[-1, 1], [0, 0]])
    assert_allclose(last.dx, [[-0.75, 0.5]])
    assert_allclose(first.dy, [[-0.75, 0]])
    assert_allclose(first.grads["W"], [[-0.75, 0], [-1.5, 0]])
    assert_array_equal(first.params["W"], [[1, 1], [0.25, -1]])
    assert_allclose(net.layers[0].params["W"], [[1.075, 1], [0.4, -1]], rtol=1e-6)
    assert_allclose(net.layers[2].params["b"], [-0.95, 1.95], rtol=1e-6)


def test_the_chain_rule_on_one_sigmoid_neuron():
    # y = 0, s = ½, t = 1: dE/ds = −½, ds/dy = ¼, dy/dw = the input.
    net = network("dense:1,sigmoid", (2,), _0_W=[[1], [-0.5]])
    record = pynn.backpropagate(net, np.float32([[1, 2]]), np.array([0]), pynn.squared_error)
    assert record.loss == pytest.approx(0.125)
    assert_allclose(record.layers[0].grads["W"], [[-0.125], [-0.25]])
    assert_allclose(record.layers[0].grads["b"], [-0.125])  # a weight on a constant 1


def test_convolution_and_pooling():
    image = np.arange(9, dtype=np.float32).reshape(1, 3, 3)
    net = network("conv:1:2", (3, 3), _0_W=[[[[1]], [[2]]], [[[0]], [[-1]]]], _0_b=[10])
    assert_array_equal(net(image)[0, :, :, 0], [[8, 10], [14, 16]])
    y, backward = pynn.MaxPool(2).forward(np.float32([[[5, 5, 9], [1, 5, 9], [9, 9, 9]]]))
    assert y.ravel().tolist() == [5]
    assert_array_equal(backward(np.ones_like(y))[0], [[[1, 0, 0], [0, 0, 0], [0, 0, 0]]])


def test_batch_normalisation_and_dropout_act_only_in_training():
    training, x = Mode(np.random.default_rng(0)), np.float32([[1], [5]])
    norm = pynn.BatchNorm(1)
    assert_allclose(norm.forward(x, training)[0], [[-1], [1]], rtol=1e-5)
    assert_allclose([norm.state["mean"], norm.state["var"]], [[0.3], [1.3]], rtol=1e-6)
    assert_allclose(norm.forward(x)[0], (x - 0.3) / np.sqrt(1.3), rtol=1e-5)
    ones = np.ones((100, 100), np.float32)
    dropped = pynn.Dropout(0.75).forward(ones, training)[0]
    assert set(np.unique(dropped)) == {0, 4}
    assert dropped.mean() == pytest.approx(1, abs=0.06)
    assert pynn.Dropout(0.75).forward(ones)[0] is ones


def test_softmax_and_loss_of_the_worked_example():
    rows = [[0.01321, 0.72140, 0.26539], [0.86681, 0.01588, 0.11731]]
    assert_allclose(pynn.softmax(X), rows, atol=5e-6)
    assert pynn.cross_entropy(X, TARGETS)[0] == pytest.approx(0.234747, abs=5e-7)
    assert_array_equal(pynn.softmax(X).argmax(1), X.argmax(1))


def test_the_whole_gradient_is_divided_by_the_batch_size():
    G = pynn.cross_entropy(X, TARGETS)[1]
    assert G[0, 1] == pytest.approx(-0.1393, abs=5e-5)
    assert pynn.softmax(X)[0, 1] / 2 - 1 == pytest.approx(-0.6393, abs=5e-5)
    assert_allclose(G, (pynn.softmax(X) - np.eye(3)[TARGETS]) / 2)


def test_the_loss_adds_up_exponentials_and_takes_logits():
    loss, at_target = pynn.cross_entropy(X, TARGETS)[0], X[[0, 1], TARGETS]
    assert loss == pytest.approx((np.log(np.exp(X).sum(1)) - at_target).mean())
    assert loss == pytest.approx(-np.log(pynn.softmax(X)[[0, 1], TARGETS]).mean())
    assert pynn.cross_entropy(pynn.softmax(X), TARGETS)[0] == pytest.approx(0.698, abs=5e-4)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_softmax_survives_huge_logits(dtype):
    huge = np.array([[1000, 0], [-1000, -1001]], dtype)
    assert_allclose(pynn.softmax(huge), [[1, 0], [0.7310586, 0.2689414]], atol=1e-6)
    loss, G = pynn.cross_entropy(huge, np.array([1, 0]))
    assert loss == pytest.approx((1000 + 0.3132617) / 2)
    assert G.dtype == dtype
    assert np.isfinite(G).all()


def test_softmax_takes_whole_numbers_in_lists():
    assert_allclose(pynn.softmax([[1000, 0], [-1000, -1001]])[:, 0], [1, 0.7310586], atol=1e-6)


def test_float32_overflows_at_89():
    with np.errstate(over="ignore"):
        assert np.isfinite(np.exp(np.float32([88, 89]))).tolist() == [True, False]


def test_dense_gradients_sum_over_samples_and_over_outputs():
    rng = np.random.default_rng(0)
    net = pynn.build("dense:3", (4,), rng=rng).copy(np.float64)
    x = rng.normal(size=(2, 4))
    (seen,) = pynn.backpropagate(net, x, TARGETS).layers
    W, G = seen.params["W"], seen.dy
    slopes = numeric_gradient(lambda: pynn.cross_entropy(net(x), TARGETS)[0], seen.params["b"])
    assert_allclose(seen.y, x @ W + seen.params["b"])
    assert_allclose(slopes, G.sum(0), rtol=1e-6)  # neither zero nor the mean
    assert_allclose(seen.grads["b"], G.sum(0))
    assert_allclose(seen.grads["W"], x.T @ G)
    assert_allclose(seen.dx, sum(np.outer(G[:, output], W[:, output]) for output in range(3)))


def test_relu_has_slope_zero_at_its_kink():
    y, backward = pynn.ReLU().forward(np.float32([[-2, 0, 3]]))
    assert y.tolist() == [[0, 0, 3]]
    assert backward(np.float32([[7, 7, 7]]))[0].tolist() == [[0, 0, 7]]


def test_without_activations_a_stack_is_one_matrix():
    rng = np.random.default_rng(0)
    net, x = pynn.build("dense:5,dense:4,dense:3", (6,), rng=rng), rng.normal(size=(2, 6))
    A, B, C = (layer.params["W"] for layer in net.layers)
    assert_allclose(net(x), x @ (A @ B @ C), atol=1e-5)


def test_grey_levels_are_divided_by_255():
    assert_allclose(pynn.Dataset(np.uint8([[0, 51, 255]])).x, [[0, 0.2, 1]], rtol=1e-6)
    assert pynn.Dataset(np.uint8([[255]])).x.max() == 1
