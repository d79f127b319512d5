"""The fast filters against slow, plain ones."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.lib.stride_tricks import sliding_window_view

from pynn.ink.photo.filters import close, highest, shrink
from pynn.ink.photo.regions import Regions

shapes = array_shapes(min_dims=2, max_dims=2, max_side=20)


@given(arrays(np.uint8, shapes), st.integers(1, 9))
def test_highest_is_the_maximum_of_each_window(image, reach):
    windows = sliding_window_view(np.pad(image, reach), (2 * reach + 1,) * 2)
    np.testing.assert_array_equal(highest(image, reach), windows.max(axis=(2, 3)))


def test_closing_fills_a_stroke_and_keeps_a_shadow():
    row = np.array([[200, 200, 200, 9, 9, 200, 200, 200, 90, 90, 90, 90, 90]], np.uint8)
    assert close(row, 1).tolist() == [[200] * 8 + [90] * 5]


@given(st.integers(1, 18), st.integers(0, 99))
def test_shrinking_averages_blocks(factor, seed):
    image = np.random.default_rng(seed).integers(200, 256, (41, 37), np.uint8)
    blocks = sliding_window_view(image, (factor, factor))[::factor, ::factor]
    np.testing.assert_array_equal(shrink(image, factor), blocks.sum(axis=(2, 3)) // factor**2)


def flood_fill(mask):
    left, regions = set(zip(*np.nonzero(mask), strict=True)), set()
    while left:
        region = [left.pop()]
        for y, x in region:
            touching = left & {(y + dy, x + dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1)}
            left -= touching
            region += touching
        regions.add(frozenset(region))
    return regions


@given(shapes, st.floats(0, 1), st.integers(0, 99))
def test_regions_are_those_of_a_flood_fill(shape, share, seed):
    mask = np.random.default_rng(seed).random(shape) < share
    found = Regions(mask)
    points = list(zip(found.ys, found.xs, strict=True))
    spans = zip(found.starts, found.area, strict=True)
    assert {frozenset(points[start : start + area]) for start, area in spans} == flood_fill(mask)
