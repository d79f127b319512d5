"""Figures that take longer. The page asks again and again, with `first` true only the first time,
until a reply is `done`; so the worker is never kept from the pen for long.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from pynn.app import models, request
from pynn.app.train import plane as maps
from pynn.evaluation import evaluate
from pynn.explain import descent, filters, gammas
from pynn.explain import race as rules
from pynn.linalg import Array

Slice = TypeVar("Slice")

_jobs: dict[str, Iterator[Any]] = {}


def _advance(name: str, first: bool, begin: Callable[[], Iterator[Slice]]) -> Slice:
    """The job's next slice. A job that is over, or was lost with its worker, begins again."""
    found = None if first or name not in _jobs else next(_jobs[name], None)
    if found is None:
        _jobs[name] = begin()
        return next(_jobs[name])
    return found


@request
def surface(first: bool, digit: Array, label: int) -> descent.Surface:
    mlp = models.get("mlp")
    return _advance("surface", first, lambda: descent.surface(descent.Valley(mlp, digit, label)))


@dataclass(frozen=True)
class GammaPlane:
    done: bool
    net: str
    steps: int
    accuracy: float
    points: maps.PlanePoints
    map: Array
    gradient: Array
    """Of the first layer's weights, in the latest step."""


@request
def plane(first: bool, gamma: str, data: str, activation: str) -> GammaPlane:
    run, step = _advance("plane", first, lambda: gammas.learn_plane(gamma, data, activation))
    net, points = run.net, run.data
    return GammaPlane(
        run.done,
        net.spec,
        run.steps,
        evaluate(net, points.test or points).accuracy,
        maps.points(points),
        maps.boundary(net.probabilities(net(maps.grid(points)))),
        step.layers[0].grads["W"],
    )


@request
def race(first: bool, rate: float) -> rules.Race:
    return _advance("race", first, lambda: rules.race(rate))


@request
def trial(first: bool) -> filters.Trial:
    nets = {name: models.get(name) for name in models.SHIPPED}
    return _advance("trial", first, lambda: filters.trial(nets))
