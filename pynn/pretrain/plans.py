"""The recipe of each shipped model, and the run that follows it."""

from dataclasses import dataclass

import numpy as np

from pynn.architecture import build
from pynn.augment import affine, elastic, pen_width
from pynn.dataset import Dataset
from pynn.initial import Rng
from pynn.linalg import Array
from pynn.network import Network
from pynn.optim import Adam
from pynn.pretrain.material import generate, wear
from pynn.pretrain.shipping import folded, without_last_class
from pynn.schedules import warmup
from pynn.training import Run


@dataclass(frozen=True)
class Plan:
    net: str
    repeats: int
    """How many times an epoch holds each of MNIST's digits."""
    worn: int
    """How many more of them it holds, each damaged in some way."""
    digits: int
    """How many synthetic digits it holds."""
    junk: int
    """How many pictures of no digit. With any, `net` ends in an eleventh output for them."""
    epochs: int
    lr: float
    decay: float
    distortion: float
    """The strength of augmentation. It eases to half of this over the last third of the run."""
    batch: int = 128
    seed: int = 0

    def material(self, mnist: Dataset) -> Dataset:
        rng = np.random.default_rng([self.seed, 0])
        made = [generate(self.digits, self.junk, mnist, rng), wear(self.worn, mnist, rng)]
        parts = [mnist] * self.repeats + made
        return Dataset(
            np.concatenate([part.values for part in parts]),
            np.concatenate([part.known_labels for part in parts]),
        )

    def start(self, material: Dataset) -> Run:
        def augment(images: Array, rng: Rng) -> Array:
            ease = min(1, 0.5 + 1.5 * (1 - run.steps / run.total_steps))
            return _distorted(images, rng, self.distortion * ease)

        rng = np.random.default_rng([self.seed, 1])
        run = Run(
            build(self.net, material.shape, rng=rng),
            material,
            optimizer=Adam(self.lr, decay=self.decay),
            schedule=warmup,
            epochs=self.epochs,
            batch=self.batch,
            augment=augment,
            rng=rng,
        )
        return run

    def finished(self, net: Network) -> Network:
        """The trained network as it is shipped: ten outputs, and weights of half precision."""
        return (without_last_class(folded(net)) if self.junk else folded(net)).copy(np.float16)


def _distorted(images: Array, rng: Rng, strength: float) -> Array:
    """Each resampling blurs a little, so an eighth of the batch is spared both and stays sharp."""
    eighth = len(images) // 8
    images = images.copy()
    images[eighth:] = affine(images[eighth:], rng, strength)
    images[4 * eighth :] = elastic(images[4 * eighth :], rng, strength)
    images[::2] = pen_width(images[::2], rng, strength)
    return images


PLANS = {
    "mlp": Plan(
        "dense:256,relu,dense:10",
        repeats=3,
        worn=0,
        digits=60_000,
        junk=0,
        epochs=20,
        lr=0.003,
        decay=0.05,
        distortion=0.7,
    ),
    "reader": Plan(
        "conv:32:5:2:2,batchnorm,relu,conv:48:3:1:1,batchnorm,relu,conv:64:3,batchnorm,relu,"
        "conv:96:3:2:1,batchnorm,relu,conv:128:3,batchnorm,relu,conv:160:3,batchnorm,relu,"
        "dense:128,batchnorm,relu,dropout:0.2,dense:11",
        repeats=7,
        worn=180_000,
        digits=240_000,
        junk=170_000,
        epochs=7,
        lr=0.004,
        decay=0.08,
        distortion=1.15,
    ),
}
