"""Giving loaded data to a model that was trained earlier."""

import math
from dataclasses import replace

from pynn.dataset import Dataset
from pynn.errors import PynnError
from pynn.modelfile import Saved
from pynn.parsing import quote


def fit_to(model: Saved, data: Dataset, columns: list[str]) -> Dataset:
    """The data with its columns in the order that the model learnt them, if both have names."""
    learnt = model.notes.get("columns")
    if columns and isinstance(learnt, list) and learnt:
        given, wanted = [c.lower() for c in columns], [str(c).lower() for c in learnt]
        places = {name: place for place, name in enumerate(given)}
        if missing := [name for name in wanted if name not in places]:
            raise PynnError(f"The model needs a column {quote(missing[0])}, which the data lacks.")
        if given != wanted:
            data = replace(data, values=data.values[:, [places[name] for name in wanted]])
    shape = model.net.input_shape or data.shape
    both_pictures = min(len(shape), len(data.shape)) > 1
    if math.prod(shape) != math.prod(data.shape) or (both_pictures and shape[:2] != data.shape[:2]):
        takes, has = ("×".join(map(str, sides)) for sides in (shape, data.shape))
        raise PynnError(f"The model takes samples of {takes} numbers, but these have {has}.")
    return data
