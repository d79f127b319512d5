"""What can be told about a student's code without running it."""

import ast
import functools
import re
import symtable
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pynn.lab.exercises import EXERCISE_OF, SCRATCH, Exercise

LOOSE = ""
"""The name of code that is under no exercise's heading, as all of a hand-written file is."""
UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
"""What Python's parser may raise."""


@dataclass(frozen=True)
class Names:
    """The global names of some code."""

    defined: frozenset[str] = frozenset()
    imported: frozenset[str] = frozenset()
    read: frozenset[str] = frozenset()

    @property
    def bound(self) -> frozenset[str]:
        return self.defined | self.imported


def _symbols(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    yield from table.get_symbols()
    for child in table.get_children():
        yield from _symbols(child)


@dataclass(frozen=True)
class Cell:
    """The code of one exercise, of the scratch page, or of a whole hand-written file."""

    name: str
    code: str
    first_line: int = 1
    """Where it starts in its file, so that errors give the line that the student sees."""

    @property
    def filename(self) -> str:
        return f"<lab {self.name}>"

    def line(self, number: int) -> str:
        lines, index = self.code.split("\n"), number - self.first_line
        return lines[index].strip() if 0 <= index < len(lines) else ""

    def parse(self) -> ast.Module:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse("\n" * (self.first_line - 1) + self.code, self.filename)

    @functools.cached_property
    def statements(self) -> list[ast.stmt] | None:
        """None if it is not valid Python."""
        try:
            return self.parse().body
        except UNREADABLE:
            return None

    @functools.cached_property
    def names(self) -> Names:
        try:
            with warnings.catch_warnings(action="ignore"):
                table = symtable.symtable(self.code, self.filename, "exec")
        except UNREADABLE:  # running it will say what is wrong
            return Names(frozenset(re.findall(r"\bdef[ \t]+(\w+)", self.code)))
        return Names(
            frozenset(s.get_name() for s in table.get_symbols() if s.is_assigned()),
            frozenset(s.get_name() for s in table.get_symbols() if s.is_imported()),
            frozenset(s.get_name() for s in _symbols(table) if s.is_global() and s.is_referenced()),
        )

    def body(self, function: str) -> list[str] | None:
        """A function's statements, without comments, layout or docstring."""
        for statement in reversed(self.statements or []):
            if isinstance(statement, ast.FunctionDef) and statement.name == function:
                skipped = ast.get_docstring(statement) is not None
                try:
                    return [ast.unparse(inner) for inner in statement.body[skipped:]]
                except RecursionError:
                    break
        return None

    def attempts(self, function: str) -> bool:
        """Whether it has this function of an exercise, as more than a placeholder."""
        if self.statements is None and self.name == EXERCISE_OF[function].id:
            return True
        return function in self.names.defined and self.body(function) not in _placeholders(function)


@functools.cache
def _placeholders(function: str) -> list[list[str] | None]:
    starter = Cell(LOOSE, EXERCISE_OF[function].starter).body(function)
    return [starter, [], ["..."], ["raise NotImplementedError"], ["raise NotImplementedError()"]]


def home(cells: Sequence[Cell], function: str) -> Cell | None:
    """The cell with the attempt at a function: its exercise's own, or else the last to have one."""
    found = [cell for cell in cells if cell.name != SCRATCH and cell.attempts(function)]
    own = [cell for cell in found if cell.name == EXERCISE_OF[function].id]
    return (own or found)[-1] if found else None


def mentions(cells: Sequence[Cell], exercise: Exercise) -> bool:
    """Whether the exercise is there at all, if only as its starter."""
    return any(
        cell.name == exercise.id or not cell.names.defined.isdisjoint(exercise.functions)
        for cell in cells
        if cell.name != SCRATCH
    )
