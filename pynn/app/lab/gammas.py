"""A student's Γ beside the built-in ones, on a 2-D set."""

import itertools
from dataclasses import dataclass

from pynn.app import emit, request
from pynn.app.lab.work import cells_of
from pynn.app.train import plane
from pynn.data.toys import toy
from pynn.errors import Diverged
from pynn.evaluation import evaluate
from pynn.lab.containment import Printer
from pynn.lab.faults import Fault, attempt
from pynn.lab.program import Program
from pynn.lab.race import entrants
from pynn.linalg import Array
from pynn.losses import softmax

ROUNDS = 10


@dataclass(frozen=True)
class GammaEntrant:
    name: str
    boundary: Array
    accuracy: float
    diverged: bool


@dataclass(frozen=True)
class GammaRace:
    points: plane.PlanePoints
    entrants: list[GammaEntrant]
    share: float
    """Of the training that is done."""
    fault: Fault | None = None


@request
def race(work: dict[str, str], data: str, tanh: bool) -> GammaRace:
    """Emits the standings after each round."""
    points, program = toy(data), Program(cells_of(work))
    dots, places = plane.points(points), plane.grid(points, 48)
    standings: dict[str, GammaEntrant] = {}

    def go() -> None:
        runs, diverged = entrants(program, points, tanh), set()
        for done in range(1, ROUNDS + 1):
            for name, run in runs.items():
                try:
                    if name not in diverged:
                        list(itertools.islice(run, run.total_steps // ROUNDS))
                except Diverged:
                    diverged.add(name)
                boundary = plane.boundary(softmax(run.net(places)))
                accuracy = evaluate(run.net, points.test or points).accuracy
                standings[name] = GammaEntrant(name, boundary, accuracy, name in diverged)
            emit(GammaRace(dots, list(standings.values()), done / ROUNDS))

    fault = attempt(go, program, Printer(lambda _: None))
    return GammaRace(dots, [] if fault else list(standings.values()), 1, fault)
