"""The runs that this worker holds, and the requests that drive them."""

import functools
from dataclasses import dataclass
from typing import Literal

from pynn.app import request
from pynn.app.data import dataset
from pynn.app.train import checkpoints
from pynn.app.train.session import Session
from pynn.diagnosis import Hint
from pynn.errors import PynnError
from pynn.linalg import Array
from pynn.modelfile import Saved
from pynn.recipe import Recipe

SLICE = 0.03
"""Seconds. The page keeps two slices on order, so a pause waits for at most two."""

_sessions: dict[str, Session] = {}


@dataclass(frozen=True)
class RunProgress:
    state: Literal["unfinished", "done", "diverged"]
    """A run has not ended until its network has been through the whole test set."""
    settled: bool
    """Whether `accuracy` is of the network as it is now."""
    steps: int
    total_steps: int
    steps_per_epoch: int
    samples: int
    seconds: float
    accuracy: float | None
    tested: int
    """How many test samples `accuracy` is of."""
    training: Array
    """Rows of step, seconds, loss and accuracy."""
    test: Array
    moment: int
    failure: str
    hints: list[Hint]


@dataclass(frozen=True)
class RunCheckpoint:
    content: bytes
    progress: RunProgress


def get(run: str) -> Session:
    if run not in _sessions:
        raise PynnError("That run is no longer open.")
    return _sessions[run]


def progress(session: Session) -> RunProgress:
    run, over = session.run, session.ended and session.settled
    return RunProgress(
        state="unfinished" if not over else "diverged" if session.failure else "done",
        settled=session.settled,
        steps=run.steps,
        total_steps=0 if session.imported else run.total_steps,
        steps_per_epoch=run.steps_per_epoch,
        samples=run.samples,
        seconds=session.seconds,
        accuracy=session.evaluation.accuracy if session.evaluation else None,
        tested=len(session.tested),
        training=session.curves["training"].table,
        test=session.curves["test"].table,
        moment=session.moment,
        failure=session.failure,
        hints=session.hints,
    )


@request
def create(run: str, recipe: str, content: bytes | None = None, name: str = "") -> RunProgress:
    """Hold a run under this id: a fresh one, or the one in this checkpoint or model file."""
    parsed = Recipe.parse(recipe)
    data = dataset(parsed.data)
    if content is None:
        _sessions[run] = Session(parsed, data)
    else:
        _sessions[run] = checkpoints.restore(Saved.from_bytes(content, name), parsed, data, name)
    return progress(_sessions[run])


@request
def advance(run: str, until: int | None = None) -> RunProgress:
    """One slice of work: at full speed, or up to step `until` and then on testing."""
    session = get(run)
    session.advance(SLICE, until)
    return progress(session)


@request
def checkpoint(run: str) -> RunCheckpoint:
    session = get(run)
    return RunCheckpoint(checkpoints.save(session).to_bytes(), progress(session))


@request
def model(run: str) -> bytes:
    """Only the network and its recipe, which is all that the other views need."""
    session = get(run)
    session.audit()
    return Saved(session.run.net, checkpoints.notes(session)).to_bytes()


@request
def close(run: str) -> None:
    _sessions.pop(run, None)


@request
@functools.cache
def warm_up() -> None:
    """A short run that nobody sees, so that the first real one waits for no import or compiler."""
    recipe = Recipe("dense:64,relu,dense:10", samples=6400)
    session = Session(recipe, dataset("mnist"))
    session.advance(3 * SLICE)
    checkpoints.save(session).to_bytes()
