"""What every benchmark is given, and what it gives back."""

import contextlib
import statistics
import time
from dataclasses import dataclass
from pathlib import Path

from tests.site import Visitor


@dataclass(frozen=True)
class Figure:
    what: str
    value: str
    """With its unit, as it should be printed."""
    target: str = ""
    met: bool | None = None


@dataclass(frozen=True)
class Bench:
    browser: object
    address: str
    data: Path | None
    """The folder of outside handwriting and tables, if `--data` gave one."""

    @contextlib.contextmanager
    def visitor(self, **options):
        with contextlib.closing(Visitor(self.browser, self.address, **options)) as visitor:
            yield visitor


def seconds(action, repeats=5):
    """The median wall time of an action."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times)
