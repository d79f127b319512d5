"""A session as a model file. Its notes hold the recipe and how far the run has come; its extra
arrays hold the curves and, until the run ends, the optimizer's memory."""

import math
from typing import Any

from pynn import architecture
from pynn.app.data import columns
from pynn.app.train.curves import CAPACITY, Curve
from pynn.app.train.session import Session
from pynn.dataset import Dataset
from pynn.errors import PynnError
from pynn.linalg import Array
from pynn.modelfile import Saved
from pynn.recipe import Recipe

FORMAT = 1


def notes(session: Session) -> dict[str, Any]:
    """What any model file says of its training. A table's columns are later matched by name."""
    return {"recipe": str(session.recipe), "columns": columns(session.recipe.data)}


def save(session: Session) -> Saved:
    session.audit()
    if session.imported:
        return session.imported
    facts, memory = session.run.checkpoint()
    curves = {name: curve for name, curve in session.curves.items() if curve.rows}
    run = {
        "format": FORMAT,
        **facts,
        "seconds": session.seconds,
        "failure": session.failure,
        "curves": {name: [curve.width, curve.filled] for name, curve in curves.items()},
    }
    arrays = {f"curve.{name}": curve.table for name, curve in curves.items()}
    extra = arrays if session.ended else arrays | memory
    return Saved(session.run.net, notes(session) | {"run": run}, extra)


def restore(saved: Saved, recipe: Recipe, data: Dataset, name: str) -> Session:
    """The session as it was saved. A model with no run in its file comes back only to be tested."""
    net = saved.net
    if math.prod(net.input_shape or ()) != math.prod(data.shape):
        takes, given = ("×".join(map(str, s)) for s in (net.input_shape or (), data.shape))
        raise PynnError(f"{name} takes {takes} inputs, but this data has {given}. Load its data.")
    if net.classes not in (data.classes, tuple(map(str, range(len(data.classes))))):
        raise PynnError(f"{name} was trained on other classes than this data has. Load its data.")
    session = Session(recipe, data, net)
    if architecture.build(recipe.layers, data.shape, init="zeros").spec != net.spec:
        raise PynnError(f"{name} is damaged: its layers are not those of its recipe.")
    match saved.notes.get("run"):
        case None:
            session.imported = saved
        case {"format": int(version)} if version > FORMAT:
            raise PynnError(
                f"{name} holds a run from a newer pynn (format {version}). Update pynn."
            )
        case run:
            try:
                _resume(session, run, saved.extra)
            except (KeyError, TypeError, ValueError, OverflowError):
                raise PynnError(f"{name} is damaged: its run cannot be read.") from None
    return session


def _expect(condition: bool) -> None:
    if not condition:
        raise ValueError


def _resume(session: Session, facts: Any, arrays: dict[str, Array]) -> None:
    run = session.run
    _expect(facts["format"] == FORMAT and type(facts["steps"]) is type(facts["seed"]) is int)
    _expect(0 <= facts["steps"] <= run.total_steps and facts["seed"] >= 0)
    _expect(0 <= facts["seconds"] < math.inf and isinstance(facts["failure"], str))
    session.seconds, session.failure = float(facts["seconds"]), facts["failure"]
    _, memory = run.checkpoint()
    if facts["steps"] < run.total_steps and not session.failure:
        _expect(all(arrays[key].shape == blank.shape for key, blank in memory.items()))
        memory = {key: arrays[key].astype(blank.dtype, "C") for key, blank in memory.items()}
    run.resume(facts, memory)
    for name, (width, filled) in dict(facts["curves"]).items():
        _refill(session.curves[name], arrays[f"curve.{name}"], width, filled)


def _refill(curve: Curve, table: Array, width: int, filled: int) -> None:
    _expect(table.shape[1:] == (curve.columns,) and len(table) <= CAPACITY)
    _expect(table.dtype.kind == "f" and type(width) is type(filled) is int and 0 < filled <= width)
    _expect(bool((table[:, :2] >= 0).all() and (table[:, :2] < 1e15).all()))
    curve.rows, curve.width, curve.filled = table.tolist(), width, filled
