import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pynn.augment import AUGMENTATIONS, affine, chain, elastic, pen_width, resample

every_change = pytest.mark.parametrize("change", AUGMENTATIONS.values(), ids=AUGMENTATIONS)
rng = np.random.default_rng


def bars(n=200):
    images = np.zeros((n, 28, 28), np.float32)
    images[:, 5:23, 12:16] = 1
    return images


def middles(images):
    return np.einsum("nyx,ayx->na", images, np.indices((28, 28))) / images.sum((1, 2))[:, None]


def test_resampling_blends_neighbours_and_is_blank_outside():
    image = np.float32([[[1, 2], [3, 4]]])
    ys, xs = np.float32([[[0, 0.5, 1, -0.5, 9, -9]]]), np.float32([[[1, 0.5, 0.25, 0, 0, 1]]])
    assert resample(image, ys, xs).tolist() == [[[2, 2.5, 3.25, 0.5, 0, 0]]]


@every_change
@given(n=st.integers(1, 4), height=st.integers(1, 30), width=st.integers(1, 30))
def test_shape_type_and_range_are_kept_and_the_input_is_left_alone(change, n, height, width):
    images = rng(0).random((n, height, width), np.float32)
    before = images.copy()
    changed = change(images, rng(1))
    assert (changed.shape, changed.dtype) == (images.shape, np.float32)
    assert -1e-6 <= changed.min() <= changed.max() <= 1 + 1e-6
    assert np.array_equal(images, before)


@every_change
def test_the_seed_decides_and_each_image_gets_its_own_change(change):
    first = change(bars(2), rng(1))
    assert np.array_equal(first, change(bars(2), rng(1)))
    assert not np.array_equal(first, change(bars(2), rng(2)))
    assert not np.array_equal(first[0], first[1])


@every_change
def test_no_strength_is_no_change(change):
    images = rng(0).random((3, 9, 14), np.float32)
    np.testing.assert_allclose(change(images, rng(1), 0), images, atol=1e-5)


@pytest.mark.parametrize("change", [affine, elastic])
def test_ink_is_moved_a_little_and_to_no_side_in_particular(change):
    moves = middles(change(bars(), rng(0))) - 13.5
    assert 0.3 < moves.std() < 1.5
    assert abs(moves.mean(axis=0)).max() < 0.25


def test_the_pen_gets_both_thicker_and_thinner_in_place():
    changed = pen_width(bars(), rng(0))
    ink = changed.sum(axis=(1, 2)) / bars(1).sum()
    assert 0.7 < ink.min() < 0.9
    assert 1.2 < ink.max() < 1.5
    np.testing.assert_allclose(middles(changed), 13.5, atol=1e-3)


def test_a_chain_applies_its_changes_in_order():
    generator = rng(3)
    by_hand = pen_width(affine(bars(2), generator), generator)
    assert np.array_equal(chain([affine, pen_width])(bars(2), rng(3)), by_hand)
