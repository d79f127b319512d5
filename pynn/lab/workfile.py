"""All of a student's work as one `.py` file: a header, then each cell under a heading."""

import ast
import itertools
import re
from collections.abc import Mapping, Sequence
from importlib.util import decode_source

from pynn.errors import PynnError
from pynn.lab.cells import LOOSE, Cell, home
from pynn.lab.exercises import EXERCISE_OF, SCRATCH, STARTERS
from pynn.parsing import choice

VERSION = 1
MAX_BYTES = 1_000_000

_HEADER = re.compile(r"\A# pynn Lab, format (\d{1,9})\b.*")
_HEADING = re.compile(r"^# ?%% pynn: (.*)\n?", re.MULTILINE)
_LIKE_A_HEADING = re.compile(r"^(# ?%%)(%* pynn: )", re.MULTILINE)
_ESCAPED = re.compile(r"^(# ?%%)%(%* pynn: )", re.MULTILINE)


def write(work: Mapping[str, str]) -> str:
    """Every exercise, begun or not, and the scratch page if it was used."""
    parts = [f"# pynn Lab, format {VERSION}. Upload it to the Lab, or run: pynn check FILE\n\n"]
    for name, starter in STARTERS.items():
        code = work.get(name, starter)
        if name != SCRATCH or code != starter:
            escaped = _LIKE_A_HEADING.sub(r"\1%\2", code)
            parts.append(f"# %% pynn: {name}\n{escaped}\n\n")
    return "".join(parts)


def read(content: bytes) -> list[Cell]:
    """The cells of a file that the Lab wrote. Any other Python file is one loose cell."""
    if len(content) > MAX_BYTES:
        raise PynnError(f"The file is larger than the limit of {MAX_BYTES:,} bytes.")
    try:
        text = decode_source(content)
    except (SyntaxError, UnicodeError, LookupError):
        text = "\0"
    if "\0" in text:
        raise PynnError("The file is not Python text in UTF-8. Save it as UTF-8 and try again.")
    if re.match(r'\s*\{\s*"(cells|metadata|nbformat)"', text):
        raise PynnError("The file is a notebook. Export it as a Python script (.py) first.")
    if (header := _HEADER.match(text)) and int(header[1]) > VERSION:
        raise PynnError(f"The file is in format {header[1]}, from a newer pynn. Update pynn.")

    loose, *rest = _HEADING.split(_HEADER.sub("", text))
    cells, line = [Cell(LOOSE, loose)], loose.count("\n") + 2
    for heading, code in zip(rest[::2], rest[1::2], strict=True):
        name = choice(heading, f"heading on line {line - 1}:", STARTERS)
        if any(cell.name == name for cell in cells):
            raise PynnError(f"The heading “{name}” comes a second time on line {line - 1}.")
        cells.append(Cell(name, _ESCAPED.sub(r"\1\2", code.removesuffix("\n\n")), line))
        line += code.count("\n") + 1
    return cells


def as_work(cells: Sequence[Cell]) -> dict[str, str]:
    """The code for each of the Lab's cells that these have something for.

    A loose function goes to its exercise, with the imports and helpers that it needs. Loose code
    that nothing needs goes to the scratch page, so that no line is dropped.
    """
    loose, *headed = cells
    work = {c.name: c.code for c in headed if c.code.split() != STARTERS[c.name].split()}
    wanted = {name: set(Cell(name, code).names.read) for name, code in work.items()}
    for function, exercise in EXERCISE_OF.items():
        if home(cells, function) is loose:
            wanted.setdefault(exercise.id, set()).add(function)
            work.setdefault(exercise.id, "")

    pieces = _pieces(loose)
    shares = {name: _needed(pieces, names, name) for name, names in wanted.items()}
    if unused := set(range(len(pieces))).difference(*shares.values()):
        if shares and all(_is_preamble(pieces[i]) for i in unused):
            shares[next(iter(shares))] |= unused
        else:
            names = {name for i in unused for name in pieces[i].names.read}
            shares[SCRATCH] = unused | _needed(pieces, names | wanted.get(SCRATCH, set()), SCRATCH)
    for name, share in shares.items():
        if share:
            work[name] = _joined([*(pieces[i].code for i in sorted(share)), work.get(name, "")])
    return work


def _is_preamble(piece: Cell) -> bool:
    """Whether it has only imports, comments and docstrings."""
    return piece.statements is not None and all(
        isinstance(s, ast.Import | ast.ImportFrom)
        or (isinstance(s, ast.Expr) and isinstance(s.value, ast.Constant))
        for s in piece.statements
    )


def _joined(codes: Sequence[str]) -> str:
    return "\n".join(codes).strip("\n") + "\n"


def _pieces(cell: Cell) -> list[Cell]:
    """Each top-level statement with the comments above it, or else each `def` of broken code."""
    lines = cell.code.split("\n")
    if cell.statements is None:
        cuts = [number for number, line in enumerate(lines) if number and line.startswith("def ")]
    else:
        cuts = sorted({statement.end_lineno or 0 for statement in cell.statements})[:-1]
    codes = ("\n".join(lines[a:b]) for a, b in itertools.pairwise([0, *cuts, len(lines)]))
    return [Cell(LOOSE, code) for code in codes if code.strip()]


def _needed(pieces: Sequence[Cell], names: set[str], cell: str) -> set[int]:
    """The pieces that define these names, and so on, short of other exercises' functions."""
    elsewhere = {name for name, exercise in EXERCISE_OF.items() if exercise.id != cell}
    makers: dict[str, list[int]] = {}
    for index, piece in enumerate(pieces):
        for name in piece.names.bound - (piece.names.defined & elsewhere):
            makers.setdefault(name, []).append(index)
        if "import *" in piece.code:
            makers.setdefault("*", []).append(index)
    needed: set[int] = set()
    waiting = [*names, "*"]
    while waiting:
        for index in makers.pop(waiting.pop(), []):
            needed.add(index)
            waiting += pieces[index].names.read
    return needed
