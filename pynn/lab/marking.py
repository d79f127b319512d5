"""Checking a file in a process of its own, which may hang, crash or exit and harm nobody else."""

import contextlib
import multiprocessing
import os
import sys
import threading
from collections.abc import Sequence
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from pynn.errors import PynnError
from pynn.lab import workfile
from pynn.lab.cells import UNREADABLE, Cell, home, mentions
from pynn.lab.checker import check
from pynn.lab.exercises import EXERCISE_OF, EXERCISES, Exercise
from pynn.lab.verdict import Finding, Slip, Verdict

TIME_LIMIT = 10.0
"""Seconds for one exercise."""
MEMORY_LIMIT = 2 * 2**30
"""Bytes for one file, where the system can enforce it."""
START_LIMIT = 60.0

_parser = threading.Lock()  # files are marked side by side, and `ast` is not safe across threads
_context: Any
if "forkserver" in multiprocessing.get_all_start_methods():
    _context = multiprocessing.get_context("forkserver")
    _context.set_forkserver_preload([__name__])  # so that NumPy is imported once for a whole class
else:
    _context = multiprocessing.get_context("spawn")


def environment() -> dict[str, str]:
    """Variables to set before the first file is marked."""
    return {
        "OPENBLAS_NUM_THREADS": "1",  # the files run side by side already
        # Import as this process does, and never a student's `random.py` from the present folder.
        "PYTHONSAFEPATH": "1",
        "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
    }


def mark(path: Path, time_limit: float = TIME_LIMIT) -> list[Verdict]:
    """A verdict for each exercise that the file has, begun or not."""
    with path.open("rb") as file:
        cells = workfile.read(file.read(workfile.MAX_BYTES + 1))
    with _parser:
        waiting = [exercise for exercise in EXERCISES.values() if mentions(cells, exercise)]
        if not waiting:
            raise PynnError(_why_nothing(cells[0]))
    verdicts: dict[str, Verdict] = {}
    while left := [exercise for exercise in waiting if exercise.id not in verdicts]:
        verdicts |= {v.exercise: v for v in _in_process(cells, left, path.parent, time_limit)}
    return [verdicts[exercise.id] for exercise in waiting]


def _why_nothing(cell: Cell) -> str:
    try:
        cell.parse()
    except UNREADABLE as error:
        return f"It is not valid Python: {error}.".replace(f"{cell.filename}, ", "")
    return f"It defines none of the exercises' functions: {', '.join(EXERCISE_OF)}."


def _in_process(
    cells: Sequence[Cell], exercises: list[Exercise], folder: Path, time_limit: float
) -> list[Verdict]:
    """The verdicts as far as one process gets, and one for the exercise that ended it."""
    receiver, sender = _context.Pipe(duplex=False)
    fresh = [Cell(cell.name, cell.code, cell.first_line) for cell in cells]  # no syntax trees
    process = _context.Process(target=_work, args=(fresh, exercises, folder, sender))
    process.start()
    sender.close()
    verdicts: list[Verdict] = []
    loaded = False
    try:
        receiver.poll(START_LIMIT)
        while len(verdicts) < len(exercises) and receiver.poll(time_limit):
            news = receiver.recv()
            loaded = news == "loaded"
            verdicts += [news] if isinstance(news, Verdict) else []
        problem = f"The code timed out: it was still running after {time_limit:g} s."
        slip = Slip("time limit", "Look for an endless loop.")
    except EOFError:
        process.join(1)
        problem = f"The code crashed or ended Python, with exit status {process.exitcode}."
        slip = Slip("crash", "Look for a forced exit, or for a runaway use of memory.")
    finally:
        process.kill()
        process.join()
        receiver.close()

    def homes(exercise: Exercise) -> set[Cell]:
        with _parser:
            return {cell for name in exercise.functions if (cell := home(cells, name))}

    left = exercises[len(verdicts) :]
    # Top-level code that never ends would do the same for every exercise in its cell.
    struck = [
        e for e in left if e is left[0] or (not loaded and homes(e) >= homes(left[0]) > set())
    ]
    return verdicts + [Verdict(e.id, "failed", problem, [Finding(problem, [slip])]) for e in struck]


def _work(cells: list[Cell], exercises: list[Exercise], folder: Path, sender: Connection) -> None:
    silence = os.open(os.devnull, os.O_WRONLY)
    for stream in (1, 2):
        os.dup2(silence, stream)
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
    sys.dont_write_bytecode = True
    sys.path.append(str(folder.resolve()))  # for a helper module beside the file
    sender.send("started")
    for exercise in exercises:
        sender.send(check(cells, exercise, lambda: sender.send("loaded")))
