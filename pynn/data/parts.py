"""What every format is read into, and what its name says about it."""

import re
from dataclasses import dataclass

from pynn.linalg import Array

_ROLES = {
    "train": "train|training|tra|trn",
    "test": "test|testing|t10k|tes|tst",
    "validation": "val|valid|validation",
}


@dataclass(frozen=True, eq=False)
class Part:
    """The samples of one table, array or set of folders, as the file has them."""

    name: str
    role: str
    """train, test or validation; empty where the name does not say."""
    values: Array
    labels: Array | None = None
    names: Array | None = None
    """What the file calls each sample."""
    columns: list[str] | None = None
    """What a table calls each of a sample's numbers."""


def lies_in(name: str, place: str) -> bool:
    """Whether this is that file, or lies in that folder or archive."""
    return f"{name}/".startswith(f"{place}/")


def words(name: str) -> list[str]:
    return re.findall(r"t10k|[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def role_of(name: str) -> str:
    """The last word on the matter counts: `test-run/train.csv` is for training."""
    for word in reversed(words(name)):
        for role, spellings in _ROLES.items():
            if re.fullmatch(rf"[xy]?({spellings})(sets?|data|images|labels|[xy])?", word):
                return role
    return ""
