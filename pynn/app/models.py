"""The models that this worker knows by name: the shipped ones, and any that the page hands over."""

from dataclasses import dataclass

from pynn import modelfile
from pynn.app import request
from pynn.errors import PynnError
from pynn.ink.reading import reader
from pynn.modelfile import Saved
from pynn.network import Network

SHIPPED = ("reader", "mlp")

_models: dict[str, Saved] = {}


@dataclass(frozen=True)
class ModelFacts:
    net: str
    input: tuple[int, ...]
    classes: tuple[str, ...]
    parameters: int


def saved(name: str) -> Saved:
    """The model with its notes, such as the recipe that it was trained by."""
    if name not in _models:
        if name not in SHIPPED:
            raise PynnError("That model is no longer loaded. Choose it again.")
        _models[name] = Saved(reader() if name == "reader" else modelfile.load(name))
    return _models[name]


def get(name: str) -> Network:
    """The model itself, shared by every view: `copy` it before changing it."""
    return saved(name).net


@request
def put(name: str, content: bytes, file: str = "The model") -> ModelFacts:
    """Keep the model in this `.npz` under `name`. A bad file leaves the earlier one in place."""
    _models[name] = Saved.from_bytes(content, file)
    return describe(name)


@request
def describe(name: str) -> ModelFacts:
    net = get(name)
    return ModelFacts(net.spec, net.input_shape or (), net.classes, net.size)


@request
def forget(name: str) -> None:
    _models.pop(name, None)
