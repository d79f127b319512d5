"""Parts into one data set: which of them is for testing, and one shape and one set of classes."""

import re
from dataclasses import dataclass, replace

import numpy as np

from pynn.data.labels import as_text, to_classes
from pynn.data.parts import Part, lies_in
from pynn.data.questions import Decisions, listed
from pynn.data.shapes import fold, shape_of_rows, text_of, to_brightness
from pynn.dataset import Dataset
from pynn.errors import PynnError
from pynn.linalg import Array


@dataclass(frozen=True, eq=False)
class Loaded:
    data: Dataset
    decisions: Decisions
    names: list[str]
    """What the files call the samples of `data.test` if there is one, else those of `data`."""
    columns: list[str]
    """What a table calls its measurements."""


def _sides(parts: list[Part], decisions: Decisions) -> list[list[Part]]:
    """The parts to train on, then those to test on if there are any."""
    sets = {name for p in parts for name in re.findall(r"emnist-(\w+)-t(?:rain|est)", p.name)}
    if len(sets) > 1:
        raise PynnError(
            f"EMNIST's sets ({listed(sorted(sets))}) number their classes differently. "
            "Load the files of one set."
        )
    roles = {part.role for part in parts}
    test = [p for p in parts if p.role == ("test" if "test" in roles else "validation")]
    if len(parts) > 1 and ("test" in decisions.answers or (not test and roles != {"train"})):
        options = {part.name: part.name for part in parts} | {"none": "None: use them together"}
        if any(lies_in(part.name, given := decisions.answers.get("test", "")) for part in parts):
            options.setdefault(given, given)
        unlabelled = [part.name for part in parts if part.labels is None]
        evident = {1: "".join(unlabelled), len(parts): "none"}.get(len(unlabelled))
        chosen = decisions.decide("test", "Which of the files is the test set?", options, evident)
        test = [part for part in parts if lies_in(part.name, chosen)]
    sides = [side for side in ([part for part in parts if part not in test], test) if side]
    for side in sides:
        for part in side:
            if (part.labels is None) != (side[0].labels is None):
                raise PynnError(f"Of {side[0].name} and {part.name}, only one has labels.")
        if len(side) > 1:
            decisions.notes.append(f"Used together: {listed([part.name for part in side])}.")
    return sides


def _shaped(parts: list[Part], decisions: Decisions) -> list[Array]:
    """Every part's samples, in one shape and on one scale."""
    first = max(parts, key=lambda part: part.values.ndim)
    shape = first.values.shape[1:]
    if len(shape) == 1:
        shape = shape_of_rows(first.values, first.columns, first.name, decisions)
    for part in parts:
        if part.values.shape[1:] not in (shape, (first.values[0].size,)):
            raise PynnError(
                f"The samples of {first.name} are shaped {text_of(first.values.shape[1:])}, "
                f"but those of {part.name} {text_of(part.values.shape[1:])}. Load them separately."
            )
    if len(shape) == 1:
        return [part.values.astype(np.float32) for part in parts]
    stacks = [p.values if p.values.ndim > 2 else fold(p.values, shape) for p in parts]
    options = {"no": "No", "yes": "Yes"}
    if decisions.decide("transpose", "Swap rows and columns?", options, "no") == "yes":
        stacks = [stack.swapaxes(1, 2) for stack in stacks]
    elif "emnist" in first.name.lower():
        decisions.notes.append(
            "EMNIST stores its pictures transposed: transpose sets them upright."
        )
    return to_brightness(stacks, decisions)


def _joined(arrays: list[Array]) -> Array:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


def assemble(parts: list[Part], class_names: list[str], decisions: Decisions) -> Loaded:
    sides = _sides(parts, decisions)
    parts = [part for side in sides for part in side]
    values = dict(zip(parts, _shaped(parts, decisions), strict=True))
    shape = values[parts[0]].shape[1:]
    written = {part: part.labels for part in parts if part.labels is not None}
    codes, classes = to_classes(list(written.values()), parts[0].name, len(shape) > 1, decisions)
    labels = dict(zip(written, codes, strict=True))
    by_number = {str(number): name for number, name in enumerate(class_names)}
    if set(classes) <= by_number.keys() and not set(classes) <= set(class_names):
        classes = tuple(by_number[name] for name in classes)

    data, *test = (
        Dataset(
            _joined([values[part] for part in side]),
            _joined([labels[part] for part in side]) if side[0] in labels else None,
            classes,
            standardise=len(shape) == 1,
        )
        for side in sides
    )
    named = [part.names.tolist() for part in sides[-1] if part.names is not None]
    names = [as_text(name) for names in named for name in names] * (len(named) == len(sides[-1]))
    columns = parts[0].columns if len(shape) == 1 else None
    return Loaded(replace(data, test=test[0]) if test else data, decisions, names, columns or [])
