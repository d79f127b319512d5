"""An exception in a student's code, told in terms of the student's own lines."""

import re
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from pynn.errors import PynnError
from pynn.lab.containment import Printer, contained
from pynn.lab.program import Program

MAX_FRAMES = 6
MAX_MESSAGE = 400

_ADVICE = {
    "ellipsis": "A `...` from the starter is still there. Put your own expression in its place.",
    "matmul: Input operand|not aligned": (
        "A matrix product needs the left factor's columns to match the right factor's rows. "
        "A transpose (`.T`) is probably missing or misplaced, or the factors are swapped."
    ),
    "could not be broadcast": (
        "Entry-by-entry arithmetic needs shapes that match from the right. `*` is not the matrix "
        "product `@`, and a sum over rows needs `keepdims=True` to stay a column."
    ),
    "truth value of an array": "`if` and `max` take single numbers. For arrays, use `np.where`.",
    "converted to Python scalars": "`math` takes single numbers. For arrays, use `np`.",
    "bitwise_xor": "In Python a power is written `**`, not `^`.",
    "NoneType": "Something here is None. Does a function lack its `return`?",
    "read-only": "This array is shared, so it cannot be changed. Work on a `.copy()` of it.",
    "^ModuleNotFoundError": "The Lab has NumPy, pynn and Python's standard library.",
    "^RecursionError": "A function keeps calling itself.",
    "positional argument": "Compare the arguments with those that the exercise lists.",
}


@dataclass(frozen=True)
class Place:
    cell: str
    line: int
    function: str
    """Empty outside any function."""
    code: str


@dataclass(frozen=True)
class Fault:
    message: str
    trace: list[Place]
    """The student's lines that led to it, the innermost last."""
    shapes: str = ""
    """Those of the arrays named on the last line."""
    advice: str = ""


def attempt(action: Callable[[], object], program: Program, printer: Printer) -> Fault | None:
    """Do something that runs the program's code, contained. Returns what stopped it."""
    try:
        with contained(printer):
            action()
    except BaseException as error:
        return fault_of(error, program)
    return None


def fault_of(error: BaseException, program: Program) -> Fault:
    if isinstance(error, MemoryError):
        traceback.clear_frames(error.__traceback__)
        program.forget()
    cells = {cell.filename: cell for cell in program.cells}
    trace: list[Place] = []
    shapes = ""
    frames = [f for f in traceback.walk_tb(error.__traceback__) if f[0].f_code.co_filename in cells]
    for frame, line in frames[-MAX_FRAMES:]:
        cell, function = cells[frame.f_code.co_filename], frame.f_code.co_name
        place = Place(cell.name, line, function.replace("<module>", ""), cell.line(line)[:200])
        if place not in trace:
            trace.append(place)
        shapes = _shapes(place.code, {**frame.f_globals, **frame.f_locals})
    if isinstance(error, SyntaxError) and error.filename in cells:
        cell, line = cells[error.filename], error.lineno or 1
        trace.append(Place(cell.name, line, "", cell.line(line)[:200]))
    message = _message(error)[:MAX_MESSAGE]
    advice = next((text for sign, text in _ADVICE.items() if re.search(sign, message)), "")
    return Fault(message, trace, shapes, advice)


def _message(error: BaseException) -> str:
    if isinstance(error, PynnError):
        return str(error)
    if isinstance(error, SystemExit):
        return "The code calls exit(), which ends it early. Take that out."
    if isinstance(error, MemoryError):
        return "MemoryError: the code asked for more memory than there is."
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg}"
    # Python's own wording, which has its "Did you mean", less NumPy's aside about gufuncs.
    report = traceback.TracebackException.from_exception(error, lookup_lines=False)
    return re.sub(
        r", with gufunc signature \S+", "", "".join(report.format_exception_only()).strip()
    )


def _shapes(code: str, variables: Mapping[str, object]) -> str:
    named = {name: variables.get(name) for name in re.findall(r"(?<![\w.])[^\W\d]\w*", code)}
    return ", ".join(f"{name} is {a.shape}" for name, a in named.items() if type(a) is np.ndarray)
