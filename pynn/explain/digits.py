"""Where the digit being explained comes from: the pad, or MNIST's test set."""

import functools
from dataclasses import dataclass

import numpy as np

from pynn.data import mnist
from pynn.dataset import as_inputs
from pynn.ink.strokes import Pad, Strokes, stage_pictures
from pynn.linalg import Array, Pixels
from pynn.losses import softmax
from pynn.network import Network

CANDIDATES = 200
EXAMPLES = 15


@dataclass(frozen=True)
class Specimen:
    grey: Pixels
    """28×28 grey levels, from 0 to 255."""
    inputs: Array
    """The same, as the network takes them."""
    label: int
    stages: dict[str, Array]
    """How a drawing was brought into MNIST's frame. A test image has none."""


@functools.lru_cache(maxsize=1)
def examples(net: Network) -> list[int]:
    """Test images that `net` reads rightly but least surely: they have gradients worth seeing."""
    data = mnist.sample().take(slice(CANDIDATES))
    chances = softmax(net(data.values))[np.arange(len(data)), data.known_labels]
    return np.argsort(np.where(chances > 0.5, chances, 2), kind="stable")[:EXAMPLES].tolist()


def example(net: Network, number: int) -> Specimen:
    data, row = mnist.sample(), examples(net)[number % EXAMPLES]
    return Specimen(data.values[row], as_inputs(data.values[row]), int(data.known_labels[row]), {})


def drawn(reader: Network, strokes: Strokes, pad: Pad) -> Specimen:
    """All the ink as one digit, labelled with what `reader` makes of it."""
    stages = stage_pictures(strokes, pad)
    grey = np.rint(255 * stages["centre"].clip(0, 1)).astype(np.uint8)
    return Specimen(grey, as_inputs(grey), int(reader(grey[None]).argmax()), stages)
