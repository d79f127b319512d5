"""From labels as files have them to classes counted from 0, each with a name."""

import re
from collections.abc import Sequence
from unicodedata import normalize

import numpy as np

from pynn.data.questions import Decisions
from pynn.errors import PynnError
from pynn.linalg import Array
from pynn.parsing import quote

MAX_CLASSES = 1000


def as_text(label: object) -> str:
    if isinstance(label, bytes):
        return label.decode(errors="replace")
    return str(label).removesuffix(".0") if isinstance(label, float) else str(label)


def _natural(name: str) -> tuple[float, list[str], str]:
    """Numbers by their value, then words by the alphabet, with `x2` before `x10`."""
    if re.fullmatch(r"-?\d{1,15}(\.\d+)?", name):
        return float(name), [], name
    return (
        np.inf,
        [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)],
        name,
    )


def _numbered(names: list[str], pictures: bool) -> list[str] | None:
    """0, 1, 2… up to the highest label, so that labels keep their numbers though some are absent.

    Not for labels that count 1, 2, 3… with no gap, unless they may be pictures of those digits.
    """
    if not names or not all(re.fullmatch(r"0|[1-9][0-9]{0,2}", name) for name in names):
        return None
    low, top = int(names[0]), int(names[-1])
    from_one = low == 1 and top == len(names) and not (pictures and top <= 9)
    if from_one or top >= max(10, 2 * len(names)):
        return None
    return [str(label) for label in range(top + 1)]


def _spellings(names: list[str], decisions: Decisions) -> dict[str, str]:
    """Each label's class. Single letters keep their case: in handwriting, a and A differ."""

    def plain(name: str) -> str:
        return "".join(normalize("NFKC", name).casefold().split()).rstrip(".")

    first: dict[str, str] = {}
    merged = {n: first.setdefault(plain(n), n) if len(n) > 1 else n for n in names}
    for name, other in merged.items():
        if name != other:
            text = f"The labels {quote(other)} and {quote(name)} are spelt almost alike."
            options = {"merge": "They are one class", "keep": "They are two classes"}
            if decisions.decide("spelling", text, options) == "merge":
                return merged
            break
    return {name: name for name in names}


def to_classes(
    columns: Sequence[Array], where: str, pictures: bool, decisions: Decisions
) -> tuple[list[Array], tuple[str, ...]]:
    """Each column of labels as numbers from 0, and the names that all of them share."""
    written = [column.tolist() for column in columns]
    distinct = set().union(*written)
    fractions = any(isinstance(label, float) and not label.is_integer() for label in distinct)
    if len(distinct) > (20 if fractions else MAX_CLASSES):
        raise PynnError(
            f"The labels of {where} take {len(distinct):,} different values, so they look like "
            f"measurements. pynn sorts samples into classes, {MAX_CLASSES:,} at most."
        )
    names = {label: normalize("NFC", as_text(label)) for label in distinct}
    spelling = _spellings(sorted(set(names.values()), key=_natural), decisions)
    classes = list(dict.fromkeys(spelling.values()))
    classes = _numbered(classes, pictures) or classes
    places = {name: place for place, name in enumerate(classes)}
    codes = {label: places[spelling[name]] for label, name in names.items()}
    return [np.fromiter(map(codes.__getitem__, c), np.int32) for c in written], tuple(classes)
