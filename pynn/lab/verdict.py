"""What the checker says. In its sentences, `backticks` mark code."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from pynn.lab.faults import Fault
from pynn.linalg import Array

Status: TypeAlias = Literal["passed", "failed", "unfinished", "not started"]
"""Unfinished means that one of two functions is right and the other is not begun."""


@dataclass(frozen=True)
class Slip:
    name: str
    """A word or two, for a class's summary."""
    text: str


@dataclass(frozen=True)
class Comparison:
    """An output beside what it should be, each as a matrix, and cut short if it is very large."""

    expected: Array
    actual: Array
    expected_shape: tuple[int, ...]
    actual_shape: tuple[int, ...]
    wrong: Array | None
    """True for each entry that differs. None where the shapes do."""
    evidence: str = ""
    """What finite differences say of the entry that is furthest off."""


@dataclass(frozen=True)
class Finding:
    problem: str
    slips: list[Slip] = field(default_factory=list)
    comparison: Comparison | None = None
    fault: Fault | None = None
    inputs: dict[str, Array] = field(default_factory=dict)
    """The arguments on which it shows."""


@dataclass(frozen=True)
class Verdict:
    exercise: str
    status: Status
    summary: str
    findings: list[Finding] = field(default_factory=list)
    right: list[str] = field(default_factory=list)
    """The outputs that are right, where others are not."""
    notes: list[str] = field(default_factory=list)
    """Advice that does not count against it."""
    printed: str = ""
