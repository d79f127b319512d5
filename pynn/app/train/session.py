"""A run with its clock, its curves and its tests, advanced one slice of time after another.

Testing and watching are budgeted by the time that they take, and never touch the run's weights or
random numbers: however a run is sliced, paused or watched, it learns exactly the same.
"""

import contextlib
import math
from collections.abc import Iterator
from time import perf_counter

import numpy as np

from pynn import diagnosis
from pynn.app.train import cost
from pynn.app.train.curves import Curve
from pynn.app.train.exam import Exam
from pynn.dataset import Dataset
from pynn.errors import Diverged, PynnError
from pynn.evaluation import Evaluation
from pynn.linalg import Array, column_sums, multiply
from pynn.modelfile import Saved
from pynn.network import CHUNK, Network
from pynn.recipe import Recipe
from pynn.training import Step

QUICK_TEST = 1000
"""The test samples used on the way; half as many in a short run. At its end all are used."""
BRIEF_RUN = 50_000
"""A run of fewer samples is over before its tests fall due, so it takes one at every tenth."""
TESTING_SHARE = 0.035
WATCHING_SHARE = 0.02
SHORTEST_LOOK = 0.2
"""Seconds of training between one look and the next, however cheap a look is."""


class Session:
    def __init__(self, recipe: Recipe, data: Dataset, net: Network | None = None) -> None:
        cost.memory(recipe, data)
        if data.test is None:
            raise PynnError("This data has no test set.")
        self.recipe, self.test, self.run = recipe, data.test, recipe.start(data, net)
        self.weighted = [i for i, layer in enumerate(self.run.net.layers) if "W" in layer.params]
        """The places of the dense and conv layers."""
        self.products = cost.products(recipe.plan(data))
        self.seconds = 0.0
        """Wall time spent running at full speed, and on the steps themselves otherwise."""
        self.curves = {
            "training": Curve(2),
            "test": Curve(2, average=False),
            "gradients": Curve(len(self.weighted), average=False),
        }
        self.failure = ""
        """Why the run diverged, if it did."""
        self.imported: Saved | None = None
        """The file of a model that was trained elsewhere, and is only here to be tested."""
        self.evaluation: Evaluation | None = None
        self.tested = np.arange(0)
        """The rows of the test set that `evaluation` is of."""
        self.hints: list[diagnosis.Hint] = []
        self.moment = 0
        """Goes up whenever the page may look at the run again."""

        short = recipe.epochs * len(self.run.data) < 150 * QUICK_TEST
        shuffled = np.random.default_rng(0).permutation(len(self.test))
        self._quick_rows = np.sort(shuffled[: QUICK_TEST // 2 if short else QUICK_TEST])
        self._chunk = self.affordable(CHUNK)
        # Most is learnt at the very start, so a few early tests are taken whatever they cost.
        self._milestones = {self.run.total_steps // part for part in (100, 30, 10, 1)}
        if recipe.epochs * len(self.run.data) < BRIEF_RUN:
            self._milestones |= {self.run.total_steps * tenth // 10 for tenth in range(2, 10)}
        self._exam: Exam | None = None
        self._examined: tuple[int, bool] | None = None
        self._next_exam = self._next_look = self._exam_cost = 0.0
        self._left_running: float | None = None

    def affordable(self, samples: int) -> int:
        """At most this many samples, and no more than go through the network in a few ms."""
        return max(1, min(samples, 200_000_000 // self.products))

    @property
    def probe(self) -> Array:
        """A few test samples, on which to see what the neurons do."""
        count = min(self.affordable(256), len(self._quick_rows))
        return self.test.values[self._quick_rows[:: len(self._quick_rows) // count][:count]]

    @property
    def ended(self) -> bool:
        return self.run.done or bool(self.failure) or self.imported is not None

    @property
    def settled(self) -> bool:
        """Whether `evaluation` is of the network as it is now."""
        return self._examined == (self.run.steps, self.ended)

    @property
    def _next_milestone(self) -> int:
        return min(step for step in self._milestones if step > self.run.steps)

    @property
    def _exam_is_due(self) -> bool:
        return self.seconds >= self._next_exam or self.run.steps in self._milestones

    def advance(self, seconds: float, until: int | None = None) -> None:
        """Work for about this long: at full speed, or up to step `until` and then on its test."""
        now = perf_counter()
        deadline, target = now + seconds, self.run.total_steps if until is None else until
        if self._left_running is not None:
            self.seconds += min(now - self._left_running, 1)  # any longer, and the tab was asleep
        while True:
            arrived = self.ended or self.run.steps >= target
            if arrived and self.settled:
                break
            due = self._exam is not None or self._exam_is_due
            if not self.settled and (arrived or due):
                self._examine(deadline, timed=until is None)
            else:
                # Gradients are measured once a burst, so the first bursts are short.
                self._train(deadline, min(target, self._next_milestone, 2 * self.run.steps + 1))
            if perf_counter() >= deadline:
                break
        running = until is None and not (self.ended and self.settled)
        self._left_running = perf_counter() if running else None
        if self.seconds >= self._next_look or (self.settled and not running):
            self.moment += 1
            self._next_look = self.seconds + SHORTEST_LOOK

    @contextlib.contextmanager
    def watched(self) -> Iterator[None]:
        """Puts off the next look by as much as it takes to pay for this one."""
        start = perf_counter()
        with np.errstate(all="ignore"):
            yield
        spent = perf_counter() - start
        self._next_look = max(self._next_look, self.seconds + min(spent / WATCHING_SHARE, 2))

    def audit(self) -> None:
        """End the run if its very last step has overflowed, which only the next would show."""
        try:
            self.run.audit()
        except Diverged as error:
            self.failure, self._exam = str(error), None

    def _train(self, deadline: float, target: int) -> None:
        self._exam = step = None
        start = now = perf_counter()
        taken: list[tuple[int, float, float, Array, Array]] = []
        try:
            for step in self.run:
                before, now = now, perf_counter()
                taken.append((step.index + 1, now - start, step.loss, step.logits, step.labels))
                if step.index + 1 >= target or now + (now - before) / 2 >= deadline:
                    break
        except Diverged as error:
            self.failure = str(error)
        if step:
            self._record(step, taken)
        self.seconds += perf_counter() - start

    def _record(self, last: Step, taken: list[tuple[int, float, float, Array, Array]]) -> None:
        # Marking a slice's batches together costs a fraction of marking each as it comes.
        steps, times, losses, logits, labels = zip(*taken, strict=True)
        right = np.concatenate(logits).argmax(axis=1) == np.concatenate(labels)
        sizes = np.array([len(batch) for batch in labels])
        accuracies = np.add.reduceat(right, sizes.cumsum() - sizes, dtype=np.int32) / sizes
        add = self.curves["training"].add
        for step, time, loss, share in zip(steps, times, losses, accuracies.tolist(), strict=True):
            add(step, self.seconds + time, loss, share)
        gradients = (typical_size(last.layers[index].grads["W"]) for index in self.weighted)
        self.curves["gradients"].add(steps[-1], self.seconds + times[-1], *gradients)

    def _examine(self, deadline: float, timed: bool) -> None:
        start = perf_counter()
        if self._exam is None:
            rows = np.arange(len(self.test)) if self.ended else self._quick_rows
            self._exam, self._exam_cost = Exam(self.run.net, self.test, rows, self._chunk), 0.0
        self._exam.go_on()
        while not self._exam.finished and perf_counter() < deadline:
            self._exam.go_on()
        if self._exam.finished:
            self._conclude(self._exam)
        spent = perf_counter() - start
        self.seconds += spent if timed else 0
        self._exam_cost += spent
        self._next_exam = self.seconds + min(self._exam_cost / TESTING_SHARE, self.seconds + 0.05)

    def _conclude(self, exam: Exam) -> None:
        self.evaluation, self.tested = exam.mark(self.run.loss), exam.rows
        self._exam, self._examined = None, (self.run.steps, self.ended)
        test, reading = self.curves["test"], [self.evaluation.loss, self.evaluation.accuracy]
        if test.rows and test.rows[-1][0] == self.run.steps:
            test.rows[-1][2:] = reading
        else:
            test.add(self.run.steps, self.seconds, *reading)
        with np.errstate(all="ignore"):
            self.hints = [] if self.failure else self._diagnose(self.evaluation)

    def _diagnose(self, evaluation: Evaluation) -> list[diagnosis.Hint]:
        steps, _, losses, accuracies = self.curves["training"].table.T
        if not len(steps) or steps[-1] < min(diagnosis.PATIENCE, self.run.total_steps):
            return []
        return diagnosis.diagnose(
            self.recipe, self.run.net, losses, accuracies, evaluation, self.probe
        )


def typical_size(array: Array) -> float:
    """The root mean square."""
    rows = array.reshape(-1, array.shape[-1])
    with np.errstate(all="ignore"):
        return math.sqrt(column_sums(multiply(rows, rows)).sum() / array.size)
