"""One description of a run, shared by the address bar, the command line, saved files and Python."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from typing import Any
from urllib.parse import parse_qsl, urlencode

import numpy as np

from pynn import architecture
from pynn.augment import AUGMENTATIONS, chain
from pynn.dataset import Dataset
from pynn.errors import PynnError
from pynn.initial import INITS
from pynn.losses import LOSSES
from pynn.network import Network
from pynn.optim import OPTIMIZERS
from pynn.parsing import choice, number, whole
from pynn.schedules import SCHEDULES
from pynn.training import Run


def _augmentations(text: str) -> str:
    names = [name for name in text.replace(",", " ").split() if name.lower() != "none"]
    chosen = {choice(name, "augmentation", AUGMENTATIONS) for name in names}
    return ",".join(name for name in AUGMENTATIONS if name in chosen) or "none"


_READERS: dict[str, Callable[[str], Any]] = {
    "net": lambda text: ",".join(architecture.split(text)),
    "data": str.strip,
    "loss": lambda text: choice(text, "loss", LOSSES),
    "optimizer": lambda text: choice(text, "optimizer", OPTIMIZERS),
    "lr": lambda text: number(text, "The learning rate (lr)", 0, 1e9),
    "batch": lambda text: whole(text, "batch", 1, 100_000),
    "epochs": lambda text: whole(text, "epochs", 1, 100_000),
    "seed": lambda text: whole(text, "seed", 0, 2**32 - 1),
    "schedule": lambda text: choice(text, "schedule", SCHEDULES),
    "decay": lambda text: number(text, "The weight decay (decay)", 0, 10),
    "init": lambda text: choice(text, "initialisation", ["auto", *INITS]),
    "augment": _augmentations,
    "samples": lambda text: whole(text, "samples", 0, 10**9),
}


@dataclass(frozen=True)
class Recipe:
    """Every setting is checked, and may be given as text. The same recipe gives the same run."""

    net: str = "dense:128,relu,dense:10"
    data: str = "mnist"
    loss: str = "cross-entropy"
    optimizer: str = "sgd"
    lr: float = None  # type: ignore[assignment]
    """Left out, it is the optimizer's usual rate."""
    batch: int = 64
    epochs: int = 1
    seed: int = 0
    schedule: str = "constant"
    decay: float = 0.0
    init: str = "auto"
    augment: str = "none"
    samples: int = 0
    """Train on this many samples, drawn by the seed. 0 means all of them."""

    def __post_init__(self) -> None:
        for name, read in _READERS.items():
            value = getattr(self, name)
            if name == "lr" and value is None:
                value = OPTIMIZERS[self.optimizer].lr
            object.__setattr__(self, name, read(str(value)))

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Recipe":
        """From settings by name. Those left out, or empty, take their defaults."""
        named = {choice(name, "setting", _READERS): value for name, value in settings.items()}
        return cls(**{name: value for name, value in named.items() if value not in ("", None)})

    @classmethod
    def parse(cls, text: str) -> "Recipe":
        """From `net=…&lr=…`, or from a whole link to the Train view."""
        pairs = parse_qsl(text.strip().rpartition("?")[2], keep_blank_values=True)
        settings = dict(pairs)
        for name, value in pairs:
            if settings[name] != value:
                raise PynnError(f"The recipe sets {name[:40]} twice, to different values.")
        return cls.of(settings)

    def __str__(self) -> str:
        """The text that `parse` reads. The last five settings show only where they are changed."""
        optional = ("schedule", "decay", "init", "augment", "samples")
        shown = {
            name: str(value).removesuffix(".0") if isinstance(value, float) else value
            for name, value in asdict(self).items()
            if name not in optional or value != getattr(Recipe, name)
        }
        return urlencode(shown, safe=":,")

    @property
    def layers(self) -> str:
        """`net`, ended with the sigmoid that squared error is measured on if it lacks one."""
        lacks = self.loss == "squared-error" and not self.net.endswith("sigmoid")
        return f"{self.net},sigmoid" if lacks else self.net

    def plan(self, data: Dataset) -> list[architecture.Planned]:
        """The layers' shapes and sizes, or the reason why this recipe cannot learn this data."""
        layers = architecture.plan(self.layers, data.shape)
        classes = len(data.classes)
        if data.known_labels.size and layers[-1].shape != (classes,):
            shape = "×".join(map(str, layers[-1].shape))
            raise PynnError(
                f"The network ends with {shape} outputs, but the data has {classes} classes. "
                f"End it with dense:{classes}."
            )
        if self.augment != "none" and len(data.shape) != 2:
            raise PynnError("Augmentation needs grey images; set augment to none for this data.")
        return layers

    def start(self, data: Dataset, net: Network | None = None) -> Run:
        """A run, before its first step, of a fresh network or of the one given."""
        self.plan(data)
        for_weights, for_samples, for_run = np.random.default_rng(self.seed).spawn(3)
        if 0 < self.samples < len(data):
            data = data.take(for_samples.permutation(len(data))[: self.samples])
        if net is None:
            net = architecture.build(self.layers, data.shape, rng=for_weights, init=self.init)
            if data.standardise:
                spread = data.x.std(axis=0)
                net.scaling = data.x.mean(axis=0), np.where(spread > 0, spread, np.float32(1))
        changes = [AUGMENTATIONS[name] for name in self.augment.split(",") if name != "none"]
        return Run(
            net,
            data,
            loss=LOSSES[self.loss],
            optimizer=OPTIMIZERS[self.optimizer](self.lr, decay=self.decay),
            schedule=SCHEDULES[self.schedule],
            epochs=self.epochs,
            batch=self.batch,
            augment=chain(changes) if changes else None,
            rng=for_run,
        )
