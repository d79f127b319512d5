"""One call of a student's function, and what came of it."""

import copy
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

import numpy as np

from pynn.errors import PynnError
from pynn.linalg import Array

MAX_ENTRIES = 1_000_000
CLOSELY = 2e-6
"""A tolerance, as a share of the largest entry, for sums and products. It allows for float32."""
ROUGHLY = 1e-4
"""One that also allows for an ε inside a logarithm, and for the error of finite differences."""


@dataclass(frozen=True)
class Case:
    args: SimpleNamespace
    """By name, in the order of the signature."""
    expected: tuple[Array, ...] = ()
    tolerance: float = ROUGHLY


@dataclass(frozen=True)
class Call:
    case: Case
    outputs: list[Array | str] = field(default_factory=list)
    """Each as numbers, or else the reason why it is not."""
    changed: list[str] = field(default_factory=list)
    """The arguments that the function wrote into."""
    error: BaseException | None = None


def as_numbers(value: object, name: str) -> Array:
    """A copy of an array, a nested list or a number. float32 stays so; the rest become float64."""
    if value is None:
        raise PynnError(f"`{name}` is None. Is a `return` missing, here or in a helper?")
    if value is Ellipsis:
        raise PynnError(f"`{name}` is still the starter's `...`.")
    try:
        array = np.asarray(value)
        if array.size > MAX_ENTRIES:
            raise PynnError(f"`{name}` has shape {array.shape}, which is far too large.")
        if array.dtype.kind in "biufO":
            return array.astype(np.float32 if array.dtype == np.float32 else np.float64)
    except PynnError:
        raise
    except (TypeError, ValueError, OverflowError):
        pass
    kind = type(value).__name__
    raise PynnError(f"`{name}` should be an array of real numbers, but this {kind} is not one.")


def _apart(result: Any, names: Sequence[str]) -> list[Any]:
    if len(names) == 1:
        return [result]
    wanted = f"It should end with `return {', '.join(names)}`."
    if result is None:
        raise PynnError(f"The function returns None. {wanted}")
    if isinstance(result, Iterator):
        result = list(itertools.islice(result, 100))
    if not isinstance(result, tuple | list):
        raise PynnError(f"The function returns one {type(result).__name__}. {wanted}")
    if len(result) != len(names):
        raise PynnError(f"The function returns {len(result)} values, not {len(names)}. {wanted}")
    return list(result)


def call(function: Callable[..., Any], case: Case, names: Sequence[str]) -> Call:
    """Call it on copies of the arguments. `names` are those of its outputs."""
    given = vars(case.args)
    copies = {name: copy.copy(value) for name, value in given.items()}
    outputs: list[Array | str] = []
    try:
        for name, value in zip(names, _apart(function(*copies.values()), names), strict=True):
            try:
                outputs.append(as_numbers(value, name))
            except PynnError as error:
                outputs.append(str(error))
    except BaseException as error:
        return Call(case, error=error)
    changed = [name for name in given if _bits(copies[name]) != _bits(given[name])]
    return Call(case, outputs, changed)


def _bits(value: Any) -> object:
    return (value.shape, value.tobytes()) if hasattr(value, "tobytes") else value
