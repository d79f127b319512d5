"""The data that the page trains on."""

from pynn.data.toys import built_in
from pynn.dataset import Dataset


def dataset(name: str) -> Dataset:
    """What a recipe's `data` names, with labels and a labelled `.test`."""
    return built_in(name)
