"""What a network makes of some frames: digits, close calls, and ink that is no digit."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pynn.ink.frame import SIZE
from pynn.linalg import Array
from pynn.losses import softmax
from pynn.modelfile import load
from pynn.network import Network

UNKNOWN = "?"
MIN_CONFIDENCE = 0.3
"""Below this, the best class is no answer."""
NOT_A_DIGIT = -3.0
"""The logit that the reader's ten must beat. It learnt against 0. This is more lenient, since
in coarse ink a blot or a gap can make a digit look like junk. Clearer ink adds `doubt`."""
CLOSE_CALL = 0.2
"""The second class is worth naming once it is this likely, as a share of the first."""


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True, eq=False)
class Digit:
    text: str
    """The name of the likeliest class, or `?`."""
    confidence: float
    """The chance that the ink is a digit at all, and the likeliest one. It is low for a `?`."""
    probabilities: Array
    """One for each class, adding up to 1."""
    runner_up: str | None
    """The second class, if it is a close call."""
    box: Box
    """Where the ink is, in the units that it came in."""
    pixels: Array
    """The 28×28 float32 input that the network was given."""
    line: int = 0


@dataclass(frozen=True)
class Reading:
    digits: tuple[Digit, ...] = ()
    """In reading order: line by line, from left to right."""

    @property
    def text(self) -> str:
        """Lines joined by a newline; empty where there is no ink."""
        lines: dict[int, str] = {}
        for digit in self.digits:
            lines[digit.line] = lines.get(digit.line, "") + digit.text
        return "\n".join(lines.values())

    def __str__(self) -> str:
        return self.text


@functools.cache
def reader() -> Network:
    """The shipped `reader`, loaded once and shared. Train only a `.copy()` of it."""
    return load("reader")


def _weigh(frames: Array, net: Network, doubt: ArrayLike) -> tuple[Array, Array]:
    """Each frame's probabilities, and the chance that it is a digit at all."""
    outputs = net(frames)
    with np.errstate(all="ignore"):
        probabilities = np.nan_to_num(net.probabilities(outputs))
        if not net.spots_junk:
            return probabilities, np.ones(len(frames), np.float32)
        with_none = np.column_stack(
            [outputs, np.full(len(frames), doubt, outputs.dtype) + NOT_A_DIGIT]
        )
        return probabilities, np.nan_to_num(1 - softmax(with_none)[:, -1])


def judge(
    frames: Sequence[Array] | Array,
    boxes: Sequence[Sequence[float]] | None = None,
    net: Network | None = None,
    doubt: ArrayLike = 0.0,
) -> list[Digit]:
    """A `Digit` for each 28×28 frame, by any network that takes such frames or by the reader.

    `doubt`, for all frames or for each, is added to the reader's logit for "not a digit".
    """
    if not len(frames):
        return []
    net = net or reader()
    pixels = np.asarray(frames, np.float32)
    probabilities, is_digit = _weigh(pixels, net, doubt)
    names = net.classes or tuple(map(str, range(probabilities.shape[1])))
    digits = []
    for index, shares in enumerate(probabilities):
        best, *others = np.argsort(-shares, kind="stable")[:2]
        confidence = float(shares[best] * is_digit[index])
        known = confidence >= MIN_CONFIDENCE and is_digit[index] >= 0.5 and pixels[index].any()
        close = [names[i] for i in others if known and shares[i] >= CLOSE_CALL * shares[best]]
        digits.append(
            Digit(
                text=names[best] if known else UNKNOWN,
                confidence=confidence,
                probabilities=shares,
                runner_up=close[0] if close else None,
                box=Box(*map(float, (0, 0, SIZE, SIZE) if boxes is None else boxes[index])),
                pixels=pixels[index],
            )
        )
    return digits
