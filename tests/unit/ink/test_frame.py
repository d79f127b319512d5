import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pynn.ink.frame import centre, fit, resize, to_frame
from pynn.ink.raster import along, rasterise

sides = st.integers(1, 90)


def middle_of_mass(frame):
    return (np.indices(frame.shape) * frame).sum(axis=(1, 2)) / frame.sum()


def test_shrinking_takes_the_mean_of_each_block():
    patch = np.arange(16, dtype=np.float32).reshape(4, 4)
    assert resize(patch, 2, 2).tolist() == [[2.5, 4.5], [10.5, 12.5]]


@given(sides, sides, sides, sides)
def test_an_even_grey_stays_even_at_any_size(height, width, new_height, new_width):
    resized = resize(np.full((height, width), 0.5, np.float32), new_height, new_width)
    assert resized.shape == (new_height, new_width)
    np.testing.assert_allclose(resized, 0.5, rtol=1e-5)


@given(sides, sides, st.integers(0, 30))
def test_any_patch_is_fitted_to_twenty_pixels_and_centred(height, width, margin):
    ink = np.random.default_rng(height).integers(100, 200, (height, width), np.uint8)
    frame = to_frame(np.pad(ink, ((margin, 0), (3, margin))))
    assert (frame.shape, frame.dtype, frame.max()) == ((28, 28), np.float32, 1)
    assert max(frame.any(axis=0).sum(), frame.any(axis=1).sum()) == 20
    assert abs(middle_of_mass(frame) - 14).max() <= 0.501


def test_centring_moves_lopsided_ink_without_changing_it():
    corner = np.zeros((40, 40))
    corner[:, :6] = corner[-6:] = 1
    fitted = fit(corner)
    assert abs(middle_of_mass(fitted) - 14).min() > 2
    assert abs(middle_of_mass(centre(fitted)) - 14).max() <= 0.5
    assert centre(fitted).sum() == pytest.approx(fitted.sum())


def test_blank_paper_is_a_blank_frame():
    assert not to_frame(np.zeros((5, 9))).any()


def test_points_along_a_stroke_are_evenly_spaced_and_keep_its_ends():
    points = along(np.array([(0, 0), (0, 0), (1, 0), (4, 0), (4, 2)]), 2)
    assert points.tolist() == [[0, 0], [2, 0], [4, 0], [4, 2]]


@given(st.lists(st.floats(-10, 38), min_size=4, max_size=4), st.floats(1, 8))
def test_a_line_is_inked_by_each_pixels_true_distance_from_it(ends, pen):
    a, b = np.reshape(ends, (2, 2))
    pixels = np.indices((28, 28))[::-1].transpose(1, 2, 0) + 0.5
    t = np.clip((pixels - a) @ (b - a) / ((b - a) @ (b - a) + 1e-12), 0, 1)
    distance = np.linalg.norm(pixels - a - t[..., None] * (b - a), axis=2)
    expected = np.clip(pen / 2 + 0.5 - distance, 0, 1)
    np.testing.assert_allclose(rasterise([np.array([a, b])], pen), expected, atol=0.18)
