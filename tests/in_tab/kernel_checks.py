"""The SIMD kernels against NumPy. `tests/e2e/test_runtime.py` runs these inside the browser.

The kernels work on raw memory. So every input lies among NaNs, which show any stray read, and every
output between guards, which show any stray write.
"""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pynn
from pynn import linalg
from pynn.app import all_requests
from pynn.layers.convolution import windows
from pynn.simd.kernels import CACHE_LINE, Kernels, maker
from pynn.simd.layout import DEPTH, SPAN, operands

all_requests()  # imports every formula that the page can reach
GUARD, MARGIN = np.float32(-7e37), 64
SIZES = [0, 1, 2, 3, 4, 5, 7, 8, 9, 10, 12, 13, 16, 17, 31, 32, 33, 40, 67]


class Guarded:
    """Makes the kernels' results and scratch space, each between guards."""

    def __init__(self):
        self.blocks, self.made = [], 0

    def __call__(self, shape):
        def make():
            self.blocks.append(np.full(math.prod(shape) + 2 * MARGIN, GUARD))
            self.made += 1
            return self.blocks[-1][MARGIN:-MARGIN].reshape(shape)

        return make

    def check(self):
        for block in self.blocks:
            assert (block[:MARGIN] == GUARD).all() and (block[-MARGIN:] == GUARD).all()


@pytest.fixture(params=["relaxed", "plain"])
def kernels(request):
    kernels = Kernels(request.param == "relaxed", guards := Guarded())
    yield kernels
    guards.check()


def scattered(values, rng):
    """The same values, laid out at random: transposed, reversed, with gaps, or plainly."""
    order = rng.permutation(values.ndim) if rng.random() < 0.4 else np.arange(values.ndim)
    steps = rng.choice([1, 1, 1, 1, 2, -1], values.ndim)
    shape, gap = np.array(values.shape)[order], rng.choice([0, 3])
    filler = np.nan if values.dtype.kind == "f" else 99
    room = shape * abs(steps) + gap
    block = np.full(room.prod() + 2 * MARGIN, filler, values.dtype)[MARGIN:-MARGIN].reshape(room)
    view = block[tuple(slice(None, None, step) for step in steps)][tuple(map(slice, shape))]
    view = view.transpose(np.argsort(order))
    view[...] = values
    return view


def whole_numbers(shape, rng, density=1.0):
    """Small enough that every sum of products is exact, in any order."""
    return (rng.integers(-4, 5, shape) * (rng.random(shape) < density)).astype(np.float32)


def check_product(kernels, left, matrix, b):
    made = kernels._maker.made
    assert_array_equal(kernels.matmul(left, b), matrix @ b, strict=True)
    assert (kernels._maker.made > made) == bool(matrix.size * b.size), "NumPy did a kernel's work"


def test_products_of_any_shape_stride_and_density(kernels):
    rng = np.random.default_rng(0)
    shapes = [rng.choice(SIZES, 3) for _ in range(700)]
    for k in (DEPTH - 1, DEPTH, DEPTH + 1, 2 * DEPTH + 3):
        shapes += [(m, k, n) for m in (1, 9) for n in (3, 10, 37, SPAN + 5)]
    for m, k, n in shapes:
        a = scattered(whole_numbers((m, k), rng, rng.choice([0, 0.2, 1, 1])), rng)
        check_product(kernels, a, a, scattered(whole_numbers((k, n), rng), rng))


def test_products_with_broadcast_and_very_long_factors(kernels):
    rng = np.random.default_rng(1)
    a = np.broadcast_to(whole_numbers((1, 9), rng), (6, 9))
    check_product(kernels, a, a, np.broadcast_to(whole_numbers((9, 1), rng), (9, 40)))
    a = np.ones((1, DEPTH * SPAN), np.float32)
    check_product(kernels, a, a, whole_numbers((DEPTH * SPAN, 5), rng))


def test_products_read_windows_where_they_lie(kernels):
    rng = np.random.default_rng(2)
    for _ in range(60):
        size, stride, channels, filters = rng.integers(1, 4, 4) * [1, 1, 1, rng.choice([1, 13])]
        images = scattered(whole_numbers((2, 6, 7, channels), rng, rng.choice([0.2, 1])), rng)
        patches = kernels.as_matrix(windows(images, size, stride), 3)
        for left in (patches, patches.T):
            matrix = left.copy()
            check_product(kernels, left, matrix, whole_numbers((matrix.shape[1], filters), rng))


def test_products_round_as_float32_does(kernels):
    rng = np.random.default_rng(3)
    a, b = rng.standard_normal((33, 300), np.float32), rng.standard_normal((300, 45), np.float32)
    assert_allclose(kernels.matmul(a, b), a.astype(float) @ b.astype(float), atol=1e-4)
    a[2, 5] = np.nan
    assert np.isnan(kernels.matmul(a * (a > 1), b)).any(axis=1).nonzero()[0].tolist() == [2]


def test_float64_products_of_any_shape_and_stride(kernels):
    rng = np.random.default_rng(6)
    for m, k, n in rng.choice(SIZES, (100, 3)):
        a, b = (scattered(whole_numbers(s, rng).astype(float), rng) for s in ((m, k), (k, n)))
        assert_array_equal(kernels.matmul(a, b), a @ b, strict=True)


def test_what_no_kernel_covers_is_left_to_numpy(kernels):
    a = np.ones((2, 3), np.float32)
    for left, right in [(a, a.T.astype(float)), (a.astype(">f4"), a.T), (a[0], a.T), (a, a[0])]:
        assert_array_equal(kernels.matmul(left, right), left @ right, strict=True)
    masked = np.ma.masked_array(a, a > 0)
    assert kernels.apply(linalg.add.__wrapped__, (a, masked)).mask.all()
    with pytest.raises(ValueError, match="mismatch"):
        kernels.matmul(a, a)
    add = linalg.add.__wrapped__
    for other in (2, np.float32(2), a.astype(float), np.ones((4, 2, 3), np.float32)):
        assert_array_equal(kernels.apply(add, (a, other)), a + other, strict=True)
    with pytest.raises(ValueError, match="broadcast"):
        kernels.apply(add, (a, a.T))


@pytest.mark.parametrize("formula", linalg.FORMULAS, ids=lambda f: f.__qualname__)
def test_every_formula_on_any_shape_and_stride(kernels, formula):
    rng, kinds, by_kernel = np.random.default_rng(4), operands(formula), 0
    for _ in range(25):
        shape = (*rng.integers(1, 4, rng.integers(0, 4)), rng.choice(SIZES))
        arrays = []
        for kind in kinds[: len(kinds) - kinds.count("float")]:
            own = shape[rng.integers(len(shape)) :] if arrays and rng.random() < 0.3 else shape
            values = rng.integers(0, 256, own, np.uint8)
            if kind == "Array":  # on a coarse grid, so that comparisons meet ties
                values = (values // 16).astype(np.float32) / 4 - rng.choice([0, 2]).item()
            arrays.append(scattered(values, rng))
        numbers = tuple(rng.uniform(0.1, 0.9, kinds.count("float")).tolist())
        made = kernels._maker.made
        actual = kernels.apply(formula, (*arrays, *numbers))
        expected = formula(*arrays, *numbers)
        for got, wanted in zip(
            *(r if isinstance(r, tuple) else [r] for r in (actual, expected)), strict=True
        ):
            assert_allclose(got, np.broadcast_to(wanted, got.shape), rtol=2e-5, atol=1e-6)
        by_kernel += kernels._maker.made > made
    assert by_kernel > 15


def test_gathering_from_any_place_inside_or_beyond(kernels):
    rng, by_kernel = np.random.default_rng(7), 0
    wild = np.iinfo(np.int32)
    for _ in range(200):
        values = scattered(rng.standard_normal(rng.choice(SIZES[1:]), np.float32), rng)
        choices = np.int32([wild.min, *range(-3, len(values) + 3), 2**30, wild.max])
        places = scattered(rng.choice(choices, rng.choice(SIZES, rng.integers(1, 3))), rng)
        made = kernels._maker.made
        expected = values[places.clip(0, len(values) - 1)]
        assert_array_equal(kernels.gather(values, places), expected, strict=True)
        by_kernel += kernels._maker.made > made
    assert by_kernel > 40
    with pytest.raises(IndexError, match="empty"):
        kernels.gather(np.float32([]), np.int32([0]))


def test_a_plain_number_may_be_of_any_type(kernels):
    w = np.arange(6, dtype=np.float32)
    for rate in (2.0, 2, np.float32(2), np.float64(2), np.array(2), np.int8(2), 2.0):
        assert_array_equal(kernels.apply(pynn.optim.sgd.__wrapped__, (w, w, rate, 1.0)), -w)


def test_adding_in_place_touches_only_the_view(kernels):
    rng = np.random.default_rng(5)
    for _ in range(40):
        block = whole_numbers((2, 7, 7, rng.choice(SIZES)), rng)
        expected, part = block.copy(), np.s_[:, 1 :: rng.integers(1, 4), 2 :: rng.integers(1, 4)]
        addend = scattered(whole_numbers(block[part].shape, rng), rng)
        expected[part] += addend
        kernels.apply(linalg.add.__wrapped__, (block[part], addend), in_place=True)
        assert_array_equal(block, expected)


@pytest.mark.parametrize("layer", [pynn.ReLU, pynn.Sigmoid, pynn.Tanh])
def test_activations_over_their_whole_range(kernels, layer):
    sizes = np.float32([0, *np.geomspace(1e-20, 1e20, 500), *np.linspace(0, 100, 4000), np.inf])
    x, formula = np.concatenate([sizes, -sizes, [np.float32("nan")]]), layer.function.__wrapped__
    assert_allclose(kernels.apply(formula, (x,)), formula(x), rtol=2e-6, atol=1e-30)


def test_a_run_is_the_same_with_and_without_the_kernels(kernels):
    net = "conv:5:3:1:1,batchnorm,relu,maxpool:2,conv:8:3:2,tanh,dropout:0.1,dense:40,relu,dense:10"
    recipe, losses = (
        pynn.Recipe(net, optimizer="momentum", batch=8, samples=40, augment="affine"),
        [],
    )
    original = linalg._kernels
    try:
        for choice in (kernels, None):
            linalg.accelerate(choice)
            losses.append([step.loss for step in recipe.start(pynn.data.mnist.sample())])
    finally:
        linalg.accelerate(original)
    assert_allclose(*losses, rtol=1e-4)


def test_large_results_start_on_a_cache_line():
    results = [maker((200, 100 + extra))() for extra in range(8)]
    assert {result.ctypes.data % CACHE_LINE for result in results} == {0}
    assert all(result.flags.c_contiguous and result.flags.writeable for result in results)
