"""Work that takes seconds, done a slice at a time so that the page can show it and stop it."""

import math
import time
from collections.abc import Generator
from typing import Generic, TypeAlias, TypeVar, cast

T = TypeVar("T")

Work: TypeAlias = Generator[float, None, T]
"""Yields the share that is done after each small piece, and returns the result."""


class Job(Generic[T]):
    def __init__(self, work: Work[T]) -> None:
        self._work = work
        self.share = 0.0
        self.result: T | None = None

    def advance(self, seconds: float = 0.03) -> None:
        """Work until this time is up, and at least on one piece."""
        end = time.perf_counter() + seconds
        try:
            while self.result is None:
                self.share = next(self._work)
                if time.perf_counter() >= end:
                    break
        except StopIteration as done:
            self.share, self.result = 1.0, done.value

    def finish(self) -> T:
        self.advance(math.inf)
        return cast(T, self.result)
