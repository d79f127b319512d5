"""The two chapters that work on any network: the walk through a pass, and the update."""

from dataclasses import dataclass, replace
from typing import TypedDict

import numpy as np

from pynn.app import models, request
from pynn.app.wire import encode
from pynn.errors import PynnError
from pynn.explain import tiny, update, walk
from pynn.explain.case import Case
from pynn.linalg import Array
from pynn.losses import LOSSES
from pynn.recipe import Recipe


class TinyNet(TypedDict):
    arrays: dict[str, Array]
    activation: str


class Subject(TypedDict):
    model: str | TinyNet
    sample: Array
    label: int
    loss: str | None


class Move(TypedDict):
    """A step that has been taken: by one weight, or with no `place` by all of them."""

    place: update.Place | None
    label: int
    rate: float


@dataclass(frozen=True)
class Setting:
    """What a subject came to, once its blanks were filled in."""

    classes: tuple[str, ...]
    label: int
    loss: str


_latest: tuple[object, list[Move], Case] | None = None
"""The page sends every move each time. This spares replaying them, and repeating the pass."""


def _labelled(case: Case, label: int) -> Case:
    label = min(label, len(case.net.classes) - 1)
    return case if label == case.label else replace(case, label=label)


def _trained_with(model: str | TinyNet) -> str:
    """The name of the loss in the model's recipe, or nothing."""
    recipe = models.saved(model).notes.get("recipe") if isinstance(model, str) else None
    try:
        return Recipe.parse(recipe).loss if isinstance(recipe, str) else ""
    except PynnError:  # the weights are worth seeing, whatever the file says of their past
        return ""


def _case(subject: Subject, moves: list[Move]) -> Case:
    global _latest
    model = subject["model"]
    known = models.get(model) if isinstance(model, str) else None
    loss = LOSSES.get(subject["loss"] or _trained_with(model))
    key = known, loss, encode([model, subject["sample"]])
    if _latest and _latest[0] == key and _latest[1] == moves[: len(_latest[1])]:
        _, made, case = _latest
    else:
        net = models.get(model) if isinstance(model, str) else tiny.network(**model)
        made, case = [], Case.of(net, subject["sample"], 0, loss)
    with np.errstate(all="ignore"):
        for move in moves[len(made) :]:
            case, place, rate = _labelled(case, move["label"]), move["place"], move["rate"]
            net = update.step_one(case, place, rate) if place else update.step_all(case, rate)
            case = replace(case, net=net)
    _latest = key, moves, _labelled(case, subject["label"])
    return _latest[2]


def _setting(case: Case) -> Setting:
    loss = next(name for name, loss in LOSSES.items() if loss is case.loss)
    return Setting(case.net.classes, case.label, loss)


@request
def operation(
    subject: Subject, at: int, index: int | None, rate: float
) -> tuple[Setting, walk.Walk, tiny.Ledger | None]:
    case = _case(subject, [])
    ledger = None if isinstance(subject["model"], str) else tiny.ledger(case, rate)
    return _setting(case), walk.walk(case, at, index, rate), ledger


@request
def weight(
    subject: Subject, moves: list[Move], place: update.Place | None, rate: float
) -> tuple[Setting, update.WeightStep]:
    case = _case(subject, moves)
    return _setting(case), update.weight_step(case, place, rate)
