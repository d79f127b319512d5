"""The pictures that are generated to train on, beside MNIST's."""

import numpy as np

from pynn.augment import elastic, pen_width
from pynn.dataset import Dataset, as_inputs
from pynn.initial import Rng
from pynn.ink.frame import SIZE, centre, to_frame
from pynn.ink.raster import PEN, fitted, rasterise
from pynn.linalg import Array
from pynn.pretrain.hand import write_digit
from pynn.pretrain.junk import scribble

JUNK = 10
"""The label of ink that is no digit."""


def _blurred(frame: Array, spread: float) -> Array:
    places = np.arange(SIZE)
    weights = np.exp(-(((places[:, None] - places) / spread) ** 2) / 2)
    weights /= weights.sum(axis=1, keepdims=True)
    return weights @ frame @ weights.T


def _mottle(rng: Rng, grain: float) -> Array:
    """Smooth noise with a spread of 1."""
    noise = _blurred(rng.standard_normal((SIZE, SIZE)), grain)
    return noise / noise.std()


def scanned(frame: Array, rng: Rng) -> Array:
    """As if on paper: ink that fades and skips, a soft or a harsh lens, and perhaps a speck."""
    pressure = _mottle(rng, rng.uniform(1, 3))
    frame = frame * np.clip(1 + pressure * rng.uniform(0, 0.35), 0.05, 1.2)
    if rng.random() < 0.15:
        top, left = rng.integers(3, SIZE - 4, 2)
        frame[top : top + rng.integers(1, 3), left : left + rng.integers(1, 3)] += rng.random()
    frame = _blurred(frame, rng.uniform(0.2, 0.8))
    frame = np.minimum(frame / frame.max() * rng.uniform(0.9, 1.5), 1) ** rng.uniform(0.7, 1.4)
    return frame * (frame > 0.04)


def _picture(strokes: list[Array], rng: Rng, paper: float, widest: float) -> Array:
    """As the pad draws it, or with the chance `paper` as a scan of some other pen."""
    on_pad = rng.random() >= paper
    pen = PEN if on_pad else rng.triangular(0.8, 2.1, widest)
    frame = rasterise(fitted(strokes, pen)[0], pen)
    return centre(frame if on_pad else scanned(frame, rng))


def _pasted(mnist: Dataset, rng: Rng) -> Array:
    """Junk in MNIST's own ink, lest that ink alone pass for a digit: pairs, pile-ups and blots."""
    first, second, third = as_inputs(mnist.values[rng.integers(len(mnist), size=3)])
    kind = rng.random()
    if kind < 0.75:
        return to_frame(np.hstack([image[:, image.any(axis=0)] for image in (first, second)]))
    if kind < 0.87:
        return to_frame(np.maximum(np.maximum(first.T, second[::-1]), third.T[::-1]))
    blot = _mottle(rng, rng.uniform(0.5, 5))
    middle = np.hypot(*(np.indices(first.shape) - 13.5) * rng.uniform(0.9, 1.3, (2, 1, 1)))
    return to_frame(np.clip(blot * rng.uniform(0, 1.2) + (11 - middle) / 2, 0, 1))


def _worn(image: Array, other: Array, rng: Rng) -> Array:
    """A digit with one mishap, or two."""
    for mishap in rng.choice(6, rng.integers(1, 3), replace=False):
        rows, columns = np.indices(image.shape) - rng.uniform(7, 21, (2, 1, 1))
        if mishap == 0:  # a shaky hand
            image = np.clip(elastic(image[None], rng, 1.5)[0] * 1.4 - 0.2, 0, 1)
        elif mishap == 1:  # a broad pen
            image = np.clip(_blurred(image, rng.uniform(0.6, 1)) * rng.uniform(2, 3) - 0.3, 0, 1)
        elif mishap == 2:  # a pen that is running dry
            image = scanned(pen_width(image[None], rng)[0], rng)
        elif mishap == 3:  # a fold in the paper
            angle = rng.uniform(0, np.pi)
            across = abs(rows * np.cos(angle) + columns * np.sin(angle))
            image = image * np.clip(across - rng.uniform(0, 0.8), 0, 1)
        elif mishap == 4:  # a spot that took no ink
            image = image * np.clip(np.hypot(rows, columns) - rng.uniform(1.5, 3), 0, 1)
        else:  # a scrap of the digit next to it
            scrap = other * (np.hypot(rows, columns) < rng.uniform(1.5, 3))
            image = np.maximum(image, np.roll(scrap, rng.integers(-5, 6, 2), (0, 1)))
    return image


def wear(count: int, mnist: Dataset, rng: Rng) -> Dataset:
    """MNIST's digits the worse for wear. Without them, an odd but real digit is taken for junk."""
    chosen = mnist.take(np.arange(count) % len(mnist))
    images = np.empty_like(chosen.values)
    for index, values in enumerate(chosen.values):
        other = mnist.values[rng.integers(len(mnist))]
        images[index] = np.rint(_worn(as_inputs(values), as_inputs(other), rng) * 255)
    return Dataset(images, chosen.known_labels)


def generate(digits: int, junk: int, mnist: Dataset, rng: Rng) -> Dataset:
    """This many synthetic digits, followed by this many pictures labelled `JUNK`."""
    labels = np.concatenate([np.arange(digits) % 10, np.full(junk, JUNK)])
    images = np.empty((len(labels), SIZE, SIZE), np.uint8)
    for index, label in enumerate(labels):
        if label != JUNK:
            frame = _picture(write_digit(label, rng), rng, paper=0.5, widest=4.2)
        elif rng.random() < 0.05:
            frame = _pasted(mnist, rng)
        else:  # under a broad pen a scribble runs together, and could be anyone's bold digit
            frame = _picture(scribble(rng), rng, paper=0.25, widest=3.0)
        images[index] = np.rint(frame * 255)
    return Dataset(images, labels)
