"""The jobs that need all of MNIST. The page starts one, then asks for slices until it is done."""

from dataclasses import dataclass
from typing import Any

from pynn.app import models, request
from pynn.app.draw.kept import KeptDrawing, as_dataset
from pynn.data.mnist import load_mnist
from pynn.errors import PynnError
from pynn.linalg import Array
from pynn.modelfile import Saved
from pynn.why.job import Job
from pynn.why.nearest import Nearest, nearest
from pynn.why.tuning import Score, fine_tune

_jobs: dict[str, Job[Any]] = {}


@dataclass(frozen=True)
class TunedModel:
    content: bytes
    drawings: Score
    mnist: Score


def _job(name: str) -> Job[Any]:
    if name not in _jobs:
        raise PynnError("Python was restarted, and this work was lost. Start it again.")
    return _jobs[name]


@request
def advance(job: str) -> float:
    """Do a slice of "search" or "tuning". Gives the share done, which is 1 only at the end."""
    work = _job(job)
    work.advance()
    return min(work.share, 0.999) if work.result is None else 1.0


@request
def start_search(model: str, pixels: Array) -> None:
    _jobs["search"] = nearest(models.get(model), pixels, load_mnist())


@request
def finish_search() -> Nearest:
    found: Nearest = _job("search").finish()
    return found


@request
def start_tuning(model: str, drawings: list[KeptDrawing]) -> None:
    _jobs["tuning"] = fine_tune(models.get(model), as_dataset(drawings), load_mnist())


@request
def finish_tuning() -> TunedModel:
    tuned = _job("tuning").finish()
    del _jobs["tuning"]
    return TunedModel(Saved(tuned.net).to_bytes(), tuned.drawings, tuned.mnist)
