"""Predictions for the unlabelled samples that were read last, a slice of time at once."""

import time
from dataclasses import dataclass, field

import numpy as np

from pynn.app import models, request
from pynn.app.data.loading import last_read
from pynn.app.data.preview import LOOSE, unlabelled_part
from pynn.data.fitting import fit_to
from pynn.errors import PynnError
from pynn.export.tables import predictions_csv
from pynn.linalg import Array
from pynn.modelfile import Saved
from pynn.network import Network

SLICE_SECONDS, AT_ONCE = 0.04, 32


@dataclass(frozen=True)
class DataPredictions:
    csv: str
    first: list[str]
    """The classes of the first few samples."""
    counts: list[tuple[str, int]]


@dataclass
class _Job:
    net: Network
    values: Array
    names: list[str]
    shares: list[Array] = field(default_factory=list)


_jobs: list[_Job] = []


@request
def start(model: str, content: bytes | None) -> None:
    """With a shipped model's name, or with a model's file."""
    saved = Saved(models.get(model)) if content is None else Saved.from_bytes(content, model)
    loaded = last_read()
    if (loose := unlabelled_part(loaded.data)) is None:
        raise PynnError("Every sample has a label already.")
    _jobs[:] = [_Job(saved.net, fit_to(saved, loose, loaded.columns).values, loaded.names)]


@request
def advance() -> float:
    """The share of the samples that is done."""
    job, until = _jobs[0], time.perf_counter() + SLICE_SECONDS
    while (done := AT_ONCE * len(job.shares)) < len(job.values):
        if time.perf_counter() > until:
            return done / len(job.values)
        job.shares.append(job.net.probabilities(job.net(job.values[done : done + AT_ONCE])))
    return 1.0


@request
def finish() -> DataPredictions:
    job = _jobs.pop()
    shares, classes = np.concatenate(job.shares), job.net.classes
    best = shares.argmax(axis=1)
    counts = zip(classes, np.bincount(best, minlength=len(classes)).tolist(), strict=True)
    return DataPredictions(
        predictions_csv(shares, classes, job.names),
        [classes[label] for label in best[:LOOSE]],
        [(name, count) for name, count in counts if count],
    )
