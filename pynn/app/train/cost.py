"""What a recipe will cost, worked out before anything is built."""

import math

from pynn.architecture import Planned
from pynn.dataset import Dataset
from pynn.errors import PynnError
from pynn.optim import OPTIMIZERS
from pynn.recipe import Recipe

MAX_MEMORY = 1_000_000_000
"""Bytes. Browsers give a tab's Python 2 to 4 GB at most, and the data needs room too."""


def products(layers: list[Planned]) -> int:
    """About how many multiplications one sample takes. A filter is used at every position."""
    return sum(p.parameters * math.prod(p.shape[:-1]) + 10 * math.prod(p.shape) for p in layers)


def samples(recipe: Recipe, data: Dataset) -> int:
    """How many the run trains on."""
    return min(recipe.samples or len(data), len(data))


def memory(recipe: Recipe, data: Dataset) -> int:
    """About how many bytes the run needs at its peak, or the reason why a tab cannot hold it."""
    layers, remembers = recipe.plan(data), OPTIMIZERS[recipe.optimizer].remembers
    parameters = sum(layer.parameters for layer in layers)
    # Weights: new, old and last audited; two steps' gradients; the optimizer's memory, new and old;
    # and three copies of a checkpoint on its way to the page.
    for_weights = 4 * parameters * (5 + 2 * remembers + 3 * (1 + remembers))
    # Each sample's values and their gradients, in this step and the last; and conv's windows.
    values = sum(math.prod(shape) for shape in (data.shape, *(layer.shape for layer in layers)))
    windows = sum(products([layer]) // layer.shape[-1] for layer in layers if layer.kind == "conv")
    batch = min(recipe.batch, samples(recipe, data))
    total = for_weights + 4 * batch * (4 * values + windows)
    if total > MAX_MEMORY:
        cause, advice = (
            (f"its {parameters:,} parameters", "Use fewer neurons or filters")
            if for_weights > total / 2
            else (f"a batch of {batch:,}", "Use a smaller batch")
        )
        raise PynnError(
            f"This run is too large for a tab: it needs about {total / 1e6:,.0f} MB, mostly for "
            f"{cause}, and the limit is {MAX_MEMORY / 1e6:,.0f} MB. {advice}, or run it with "
            "pynn train on the command line."
        )
    return total
