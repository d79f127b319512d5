"""The share of the learning rate in use at each point of a run, from 0 (start) to 1 (end)."""

import math
from collections.abc import Callable
from typing import TypeAlias

Schedule: TypeAlias = Callable[[float], float]


def constant(progress: float) -> float:
    return 1.0


def linear(progress: float) -> float:
    """Straight down to nothing."""
    return 1 - progress


def cosine(progress: float) -> float:
    """Down to nothing, slowly at both ends."""
    return 0.5 * (1 + math.cos(math.pi * progress))


def step(progress: float) -> float:
    """A tenth from half-way, and a hundredth for the last quarter."""
    return 1.0 if progress < 0.5 else 0.1 if progress < 0.75 else 0.01


def warmup(progress: float) -> float:
    """Up for the first tenth, then straight down. The gentle start allows a much higher rate."""
    return min(progress / 0.1, (1 - progress) / 0.9)


SCHEDULES: dict[str, Schedule] = {f.__name__: f for f in (constant, linear, cosine, step, warmup)}
