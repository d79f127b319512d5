"""Small image filters in plain NumPy. Each works on the last two axes, (…, height, width)."""

import numpy as np

from pynn.linalg import Array


def shrink(image: Array, factor: int) -> Array:
    """Each factor × factor block of a uint8 image becomes its mean. Leftover edges are cut off."""
    if factor == 1:
        return image
    height, width = (side // factor * factor for side in image.shape[-2:])
    wide_enough = np.uint16 if factor <= 16 else np.uint32
    rows: Array = image[..., :height:factor, :width].astype(wide_enough)
    for i in range(1, factor):
        rows += image[..., i:height:factor, :width]
    blocks = rows[..., ::factor].copy()
    for i in range(1, factor):
        blocks += rows[..., i::factor]
    blocks //= factor * factor
    return blocks.astype(np.uint8)


def _pad(image: Array, reach: int) -> Array:
    return np.pad(image, [(0, 0)] * (image.ndim - 2) + [(reach, reach)] * 2, mode="edge")


def soften(image: Array) -> Array:
    """A uint8 image blurred by the weights 1, 2, 1 along each axis."""
    padded = _pad(image, 1).astype(np.uint16)
    pairs = padded[..., 1:, :] + padded[..., :-1, :]
    rows = pairs[..., 1:, :] + pairs[..., :-1, :]
    pairs = rows[..., 1:] + rows[..., :-1]
    return ((pairs[..., 1:] + pairs[..., :-1]) >> 4).astype(np.uint8)


def without_glints(image: Array) -> Array:
    """Take out whatever is bright and only one pixel wide."""
    for pick, ends in ((np.minimum, (0, 1)), (np.maximum, (1, 0))):
        image = np.pad(image, [(0, 0)] * (image.ndim - 2) + [ends] * 2, mode="edge")
        image = pick(image[..., 1:, :], image[..., :-1, :])
        image = pick(image[..., 1:], image[..., :-1])
    return image


def _slide(pick: np.ufunc, image: Array, reach: int) -> Array:
    """`pick` over a square window. Each pass doubles the window, so a wide one costs little."""
    image, size, covered = _pad(image, reach), 2 * reach + 1, 1
    while covered < size:
        step = min(covered, size - covered)
        image = pick(image[..., step:, :], image[..., :-step, :])
        image = pick(image[..., step:], image[..., :-step])
        covered += step
    return image


def highest(image: Array, reach: int) -> Array:
    """The highest value within `reach` pixels of each pixel."""
    return _slide(np.maximum, image, reach)


def lowest(image: Array, reach: int) -> Array:
    """The lowest value within `reach` pixels of each pixel."""
    return _slide(np.minimum, image, reach)


def close(image: Array, reach: int) -> Array:
    """Fill in whatever is dark and at most 2 × `reach` wide. Wider things keep their outline."""
    return lowest(highest(image, reach), reach)


def tile_quantiles(image: Array, size: int, shares: tuple[float, ...]) -> Array:
    """For each tile of size × size, the values that these shares of its pixels lie below.

    The result is (shares, tiles down, tiles across), from about 16 × 16 samples of each tile.
    """
    ys, xs = (
        np.minimum(np.arange(0, side, size), max(side - size, 0))[:, None]
        + np.linspace(0, min(size, side) - 1, 16).astype(np.intp)
        for side in image.shape
    )
    samples = image[ys[:, None, :, None], xs[None, :, None, :]].reshape(len(ys), len(xs), -1)
    ranks = [int(share * 255) for share in shares]
    return np.sort(samples, kind="stable")[..., ranks].transpose(2, 0, 1)


def spread_tiles(tiles: Array, size: int, shape: tuple[int, ...]) -> Array:
    """One value for each tile becomes one for each pixel."""
    return tiles.repeat(size, axis=1)[:, : shape[1]].repeat(size, axis=0)[: shape[0]]
