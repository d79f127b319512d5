"""Evening out the light, and deciding which pixels are ink."""

from dataclasses import dataclass

import numpy as np

from pynn.ink.photo.filters import close, highest, soften, spread_tiles, tile_quantiles
from pynn.linalg import Array

FAINTEST = 14  # of 255: anything fainter than this is never ink
EDGE = 0.36  # a stroke ends where it has faded to this share of the darkest ink nearby


@dataclass(frozen=True)
class Page:
    """A picture with its lighting taken out. Every array is uint8 (height, width)."""

    paper: Array  # how bright each pixel would be with no ink on it
    darkness: Array  # how much of that light the ink takes away
    grain: Array  # how far `darkness` strays, near each pixel, where there is no ink
    reach: int  # nothing wider than twice this is taken for a stroke


def even_light(planes: Array, pen_width: float) -> Page:
    """Compare each pixel of dark-on-light `planes` with the paper round it."""
    longest = max(planes.shape[1:])
    reach = int(max(2 * pen_width, longest / 60, min(longest / 5, 12), 1))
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

    size = max(4 * reach, 48)
    low, usual = tile_quantiles(darkness, size, (0.1, 0.4))
    grain = spread_tiles(usual - low, size, darkness.shape)
    usual = spread_tiles(usual, size, darkness.shape)
    return Page(paper, np.maximum(darkness, usual) - usual, grain, reach)


def find_ink(page: Page) -> Array:
    """How full of ink each pixel is, 0 to 255, so that a faint stroke counts as much as a bold one.

    Ink is what stands out from the grain and is not much fainter than the darkest ink nearby.
    """
    floor = np.maximum(np.minimum(page.grain, 63) * 4, FAINTEST)
    nearby = np.maximum(highest(page.darkness, max(2, page.reach // 2)), 1)
    ink = (page.darkness * np.uint16(255) // nearby).astype(np.uint8)
    ink *= (page.darkness >= floor) & (ink >= int(255 * EDGE))
    return ink
