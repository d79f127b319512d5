"""The data that the page trains on: built in, or the user's own."""

from dataclasses import dataclass

from pynn.app import request
from pynn.data.source import Source
from pynn.data.toys import built_in, is_built_in
from pynn.dataset import Dataset
from pynn.errors import PynnError

MOST_HELD = 2
"""Own data sets kept in memory. The page has the files of the others, and gives them again."""


@dataclass(frozen=True)
class Held:
    source: Source
    data: Dataset
    columns: list[str]


_held: list[Held] = []


def hold(new: Held) -> None:
    _held[:] = [new, *(old for old in _held if old.source != new.source)][:MOST_HELD]


def _find(name: str) -> Held | None:
    wanted = Source.parse(name)
    for held in _held:
        if held.source.has_files_of(wanted) and held.source.answers == wanted.answers:
            hold(held)
            return held
    return None


@request
def holds(name: str) -> bool:
    return _find(name) is not None


def dataset(name: str) -> Dataset:
    """What a recipe's `data` names, with labels and a labelled `.test`."""
    if is_built_in(name):
        return built_in(name)
    if held := _find(name):
        return held.data
    raise PynnError(
        f"Load {', '.join(Source.parse(name).files)[:200]} under “Your own data” first."
    )


def columns(name: str) -> list[str]:
    """The names of a table's measurements. A model's notes keep them, to match later tables by."""
    return held.columns if (held := _find(name)) else []
