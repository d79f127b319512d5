"""Reading handwritten numbers in photos and scans.

A `look` finds the ink, through the modules light, ruling and sifting, and `choosing` takes the best
of several looks. `digits` sorts the ink into lines and digits, through layout, segmenting and
clutter. `scenery` knows a blank page, and `framing` makes each digit an input.
"""

from collections.abc import Collection

import numpy as np

from pynn.ink.frame import SIZE
from pynn.ink.photo.choosing import Picture
from pynn.ink.photo.framing import frame_mark
from pynn.ink.photo.look import Photo
from pynn.ink.photo.marks import Doubt, join
from pynn.ink.photo.prepare import prepare
from pynn.ink.reading import Reading
from pynn.linalg import Array
from pynn.network import Network
from pynn.parsing import choice

__all__ = ["LONGEST_SIDE", "STAGES", "Photo", "examine", "frame_picture", "read_image"]

LONGEST_SIDE = 1600
"""Scaling a larger photo down to this, before it is read, loses nothing that is used."""
STAGES = ("light", "pen", "centre")
"""Those that can be skipped: even out the light, even out the pen's width, centre by mass."""


def examine(pixels: Array, skip: Collection[str] = ()) -> Photo:
    """Find the ink in uint8 pixels, leaving out the `STAGES` named in `skip`."""
    skipped = {choice(name, "stage", STAGES) for name in skip}
    return Picture(*prepare(pixels), skipped).best_look()


def read_image(pixels: Array, net: Network | None = None) -> Reading:
    """Read the numbers in uint8 pixels, shaped (h, w) or (h, w, 3 or 4). Boxes are in pixels.

    `net` is any network that takes 28×28 images; left out, it is the shipped reader.
    """
    return examine(pixels).read(net)


def frame_picture(pixels: Array) -> Array:
    """A picture of one digit, of any size and colours, as a 28×28 float32 input."""
    marks = examine(pixels).marks
    marks = [mark for mark in marks if mark.doubt < Doubt.STRONG] or marks
    return frame_mark(join(marks)) if marks else np.zeros((SIZE, SIZE), np.float32)
