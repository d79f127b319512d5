"""Keeping one run of a student's code from spoiling the next.

This guards against accidents and experiments, not against malice: the code has all of Python.
"""

import builtins
import contextlib
import io
import sys
import types
import warnings
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

import numpy as np

from pynn.data import mnist, toys
from pynn.errors import PynnError

MAX_LINES = 1000
MAX_CHARACTERS = 100_000
TAIL = 2000
"""Of output past those limits, only this many characters from its very end are kept."""

_WATCHED = {"builtins", "sys", "numpy", "pynn", "math", "random", "json", "time", "itertools"}


class Printer(io.BufferedIOBase):
    """What lies behind `sys.stdout`. It passes on whole lines, until there have been too many."""

    def __init__(self, sink: Callable[[str], object]) -> None:
        self._sink = sink
        self._lines, self._characters = MAX_LINES, MAX_CHARACTERS
        self._held, self._cut = "", False
        self.muted = False

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """It stays open, for the next slice of a run."""

    def write(self, content: Any) -> int:
        text = "" if self.muted else str(content, "utf-8", "replace")
        self._held += text
        if "\n" in text or len(self._held) > TAIL:
            self.flush()
        return len(content)

    def flush(self) -> None:
        if self._held and self._lines > 0 and self._characters > 0:
            lines = self._held[: self._characters].splitlines(keepends=True)[: self._lines]
            passed = "".join(lines)
            self._lines -= len(lines)
            self._characters -= len(passed)
            self._held = self._held[len(passed) :]
            self._sink(passed)
        if len(self._held) > TAIL and not self._cut:
            self._cut = True
            self._sink("\n[… too much output: all but its end is left out …]\n")
        self._held = self._held[-TAIL:]

    def finish(self) -> None:
        """Pass on whatever is still held back."""
        self.flush()
        if self._held:
            self._sink(self._held)
        self._held = ""


def _no_input(prompt: object = "") -> NoReturn:
    raise PynnError("The code calls input(), but nobody can type an answer here. Take it out.")


@contextlib.contextmanager
def _modules_restored() -> Iterator[None]:
    """Undo every assignment to the watched modules, and to pynn's classes."""
    modules = {n: m for n, m in sys.modules.items() if m and n.partition(".")[0] in _WATCHED}
    spaces = [(vars(module), vars(module).copy()) for module in modules.values()]
    classes = [
        (value, dict(vars(value)))
        for name, module in modules.items()
        if name.startswith("pynn.")
        for value in vars(module).values()
        if isinstance(value, type) and value.__module__ == name
    ]
    depth = sys.getrecursionlimit()
    try:
        yield
    finally:
        for space, kept in spaces:
            space.update(kept)
        for space, kept in spaces:
            for name in space.keys() - kept.keys():
                if not isinstance(space[name], types.ModuleType):  # a submodule, since imported
                    del space[name]
        for kind, kept in classes:
            for name in vars(kind).keys() - kept.keys():
                delattr(kind, name)
            for name, value in kept.items():
                if vars(kind).get(name) is not value:
                    setattr(kind, name, value)
        sys.modules.update(modules)
        sys.setrecursionlimit(depth)


@contextlib.contextmanager
def _data_restored() -> Iterator[None]:
    """MNIST's pixels are read-only. Its labels are put back, and all else is made afresh."""
    train = mnist.installed
    sets = [train, train.test] if train is not None and train.test is not None else []
    labels = [data.known_labels.copy() for data in sets]
    try:
        yield
    finally:
        for data, kept in zip(sets, labels, strict=True):
            vars(data).pop("x", None)
            vars(data)["labels"] = kept
        mnist.sample.cache_clear()
        toys.toy.cache_clear()


@contextlib.contextmanager
def contained(printer: Printer) -> Iterator[None]:
    """A block in which a student's code may run. What it prints goes to the printer."""
    with (
        _data_restored(),
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
        np.printoptions(),
        _modules_restored(),
    ):
        behind: Any = printer
        out = io.TextIOWrapper(behind, "utf-8", "replace", newline="\n", write_through=True)
        vars(sys).update(stdout=out, stderr=out, __stdout__=out, __stderr__=out)
        sys.stdin, builtins.input = io.StringIO(), _no_input
        yield
