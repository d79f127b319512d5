"""Evening out the light, and deciding which pixels are ink."""

from dataclasses import dataclass

import numpy as np

from pynn.ink.photo.filters import (
    close,
    highest,
    lowest,
    soften,
    spread_tiles,
    tile_quantiles,
    without_glints,
)
from pynn.linalg import Array

FAINTEST = 14  # of 255: anything fainter than this is never ink
FAINT = 40  # of 255: anything fainter than this is doubtful
TILE = 56  # pixels: the grain is measured in squares of at least this size
CLOSE_CROP = 4 * TILE  # a smaller picture is likely to be cut out round its writing
EDGE = 0.36  # a stroke ends where it has faded to this share of the darkest ink nearby


@dataclass(frozen=True)
class Page:
    """A picture with its lighting taken out. Every array is uint8 (height, width)."""

    paper: Array  # each pixel as it would be with no ink on it; one such array for each colour
    darkness: Array  # how much of that light the ink takes away
    floor: Array  # darkness below this may be only the grain of the paper, or noise
    reach: int  # nothing wider than twice this is taken for a stroke
    ruling: float = 0  # how dark the rules were, if the paper is ruled


def even_light(planes: Array, pen_width: float) -> Page:
    """Compare each pixel of dark-on-light `planes` with the paper round it."""
    longest = max(planes.shape[1:])
    reach = int(max(2 * pen_width, longest / 60, min(longest / 12, 12), 1))
    if longest > 2 * TILE:
        planes = without_glints(planes)
    if pen_width >= 4:
        planes = soften(planes)
    papers = close(planes, reach)
    missing, paper = papers - planes, papers.max(axis=0)
    # Yellow ink takes away only blue light, so the colour that loses most counts for half.
    lost = missing.max(axis=0) * np.float32(0.5)
    lost += missing.sum(axis=0, dtype=np.uint16) * np.float32(0.5 / len(planes))
    dimmest = max(int(paper.max()) // 3, 40)  # dividing by less would only magnify noise
    lost *= 255
    lost /= np.maximum(paper, dimmest)
    darkness = lost.astype(np.uint8)
    if min(darkness.shape) < min(3.5 * pen_width, longest / 2):  # a 1, cropped with no margin
        return Page(papers, darkness, np.full_like(darkness, FAINTEST), reach)

    # The palest pixels of a tile are surely paper. In a close crop there may be few of them.
    size = max(5 * reach, TILE)
    low, usual = tile_quantiles(
        darkness, size, (0.05, 0.25) if longest > 2 * size else (0.02, 0.12)
    )
    floor = spread_tiles((5 * (usual - low).clip(max=51)).clip(FAINTEST), size, darkness.shape)
    usual = spread_tiles(usual, size, darkness.shape)
    darkness = np.maximum(darkness, usual) - usual

    if longest < CLOSE_CROP:  # light that fades towards the border would look like a stroke
        faint = darkness < int(0.3 * darkness.max())
        faint[reach:-reach, reach:-reach] = False
        # So would a bend in a shadow's edge, which the paper's outline cuts across.
        by_shadow = lowest(paper, reach) < 0.75 * highest(paper, reach)
        darkness[faint | (by_shadow & (darkness < 0.4 * np.quantile(darkness, 0.99)))] = 0
    return Page(papers, darkness, floor, reach)


def as_lit(planes: Array) -> Page:
    """The naive way, for comparison: one threshold for the whole picture, half way to black."""
    grey = planes.mean(axis=0).astype(np.uint8)
    darkness = grey.max() - grey
    darkness = np.where(darkness > max(darkness.max() // 2, FAINTEST), 255, 0).astype(np.uint8)
    return Page(np.full_like(planes, 255), darkness, np.full_like(grey, FAINTEST), 1)


def find_ink(page: Page) -> Array:
    """How full of ink each pixel is, 0 to 255, so that a faint stroke counts as much as a bold one.

    Ink is what stands out from the grain and is not much fainter than the darkest ink nearby.
    """
    nearby = np.maximum(highest(page.darkness, max(2, page.reach // 2)), 1)
    ink = (page.darkness * np.uint16(255) // nearby).astype(np.uint8)
    ink *= (page.darkness >= page.floor) & (ink >= int(255 * EDGE))
    return ink
