"""Running a student's cells."""

import ast
import sys
import types
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import numpy as np

from pynn.errors import PynnError
from pynn.lab import products
from pynn.lab.cells import Cell, home
from pynn.lab.exercises import EXERCISE_OF, SCRATCH
from pynn.lab.reference import Parts

MODULE = "solution"
sys.modules.setdefault(MODULE, types.ModuleType(MODULE))  # dataclasses look their module up


class Program:
    """Each cell has globals of its own, and borrows the names it lacks from the other cells.

    A cell runs only if it is needed, so a slip in one exercise leaves the others alone.
    Call its methods inside `contained`.
    """

    def __init__(
        self,
        cells: Sequence[Cell],
        stand_ins: Parts | None = None,
        fast: products.Products | None = None,
    ) -> None:
        self.cells, self._stand_ins, self._fast = cells, stand_ins or {}, fast
        self._spaces: dict[str, dict[str, Any]] = {}

    def function(self, name: str) -> Callable[..., Any]:
        """One of the exercises' functions: its stand-in if it has one, or else the student's."""
        if name in self._stand_ins:
            return self._stand_ins[name]
        if (cell := home(self.cells, name)) is None:
            return _unwritten(name)
        if not callable(function := self.run(cell).get(name)):
            raise PynnError(f"Once the code has run, {name} is not a function.")
        return function

    def run(self, cell: Cell, **given: object) -> dict[str, Any]:
        """The cell's globals. It runs the first time that they are asked for."""
        if cell.name in self._spaces:
            return self._spaces[cell.name]
        tree = cell.parse()
        space = {"__name__": MODULE, "__file__": cell.filename, "np": np, **given}
        self._spaces[cell.name] = space
        if self._fast:
            tree = ast.fix_missing_locations(products.Rewriter().visit(tree))
            space[products.NAME] = self._fast
        for name in sorted(cell.names.read - cell.names.bound - space.keys()):
            self._borrow(name, space)
        exec(compile(tree, cell.filename, "exec"), space)
        for name in cell.names.defined & EXERCISE_OF.keys():
            if name in self._stand_ins or not cell.attempts(name):
                space[name] = self.function(name)
        return space

    def _borrow(self, name: str, space: dict[str, Any]) -> None:
        if name in EXERCISE_OF:
            space[name] = self.function(name)
            return
        for cell in self.cells:
            if cell.name != SCRATCH and name in cell.names.bound and name in self.run(cell):
                space[name] = self.run(cell)[name]
                return

    def forget(self) -> None:
        """Free all that the code has made."""
        for space in self._spaces.values():
            space.clear()


def _unwritten(name: str) -> Callable[..., NoReturn]:
    def complain(*_: object, **__: object) -> NoReturn:
        title = EXERCISE_OF[name].title
        raise PynnError(f"This calls {name}, which is not written yet. Do “{title}” first.")

    return complain
