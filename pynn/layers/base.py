"""What every layer is."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from pynn.initial import Rng
from pynn.linalg import Array

Params: TypeAlias = dict[str, Array]
Backward: TypeAlias = Callable[[Array], tuple[Array | None, Params]]
"""From ∂L/∂y to ∂L/∂x and the gradient of each parameter."""


class Mode(NamedTuple):
    """What a pass is for."""

    rng: "Rng | None" = None
    """Given only in training, where dropout and batch normalisation behave differently."""
    need_dx: bool = True
    """False where nothing below this layer learns, so that `backward` may skip ∂L/∂x."""


INFERENCE = Mode()


class Layer(ABC):
    """A function of a batch, with one sample per row, that knows its own derivative.

    Arrays in `params` and `state` are replaced, never changed in place, so whoever holds on to one
    keeps the numbers of that moment.
    """

    def __init__(self, **params: Array) -> None:
        self.params: Params = params
        """What the optimizer learns."""
        self.state: Params = {}
        """What is saved with the layer but has no gradient."""

    @abstractmethod
    def forward(self, x: Array, mode: Mode = INFERENCE) -> tuple[Array, Backward]:
        """The output `y`, and the function that carries a gradient back through this very call."""

    @property
    def spec(self) -> str:
        """The layer as a recipe writes it, such as `dense:128`."""
        return type(self).__name__.lower()

    def __repr__(self) -> str:
        return f"<{self.spec}>"
