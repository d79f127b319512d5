"""`pynn check FILE…`: the Lab's verdicts, on one student's file or on a whole class's."""

import argparse
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pynn.errors import PynnError
from pynn.export.tables import to_csv
from pynn.lab import report
from pynn.lab.exercises import EXERCISE_OF
from pynn.lab.marking import TIME_LIMIT, environment, mark
from pynn.lab.verdict import Verdict
from pynn.parsing import number


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="a download from the Lab, any Python file, or a folder of them",
    )
    parser.add_argument("--csv", type=Path, metavar="OUT", help="write a summary, a row to a file")
    parser.add_argument(
        "--timeout",
        default=str(TIME_LIMIT),
        metavar="SECONDS",
        help=f"the time allowed for each exercise (default: {TIME_LIMIT:g})",
    )
    parser.epilog = (
        "This runs the code in each file, with your own rights and in no sandbox: check only "
        "files that you trust, or use a container. Whichever of these functions a file defines "
        f"are checked: {', '.join(EXERCISE_OF)}."
    )


def _handed_in(folder: Path) -> list[Path]:
    """Notebooks are listed too, so that their authors get a row and a reason."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.name.lower().endswith((".py", ".py.txt", ".ipynb"))
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def _paths(named: list[Path]) -> list[Path]:
    paths = []
    for path in named:
        if not (found := _handed_in(path) if path.is_dir() else [path]):
            raise PynnError(f"{path}: there are no .py files in this folder.")
        paths += found
    return paths


def _mark(path: Path, time_limit: float) -> tuple[list[Verdict], str]:
    """A file's verdicts, and the reason if nothing in it could be checked."""
    try:
        verdicts = mark(path, time_limit)
    except PynnError as error:
        return [], str(error)
    except OSError as error:
        return [], f"{error.strerror}."
    begun = any(verdict.status != "not started" for verdict in verdicts)
    return verdicts, "" if begun else "Every exercise in it is not started, so nothing was checked."


def run(args: argparse.Namespace) -> int:
    paths, time_limit = _paths(args.files), number(args.timeout, "--timeout", 0.1, 3600)
    if args.csv:
        if args.csv.suffix == ".py":  # as in `--csv *.py`, which would overwrite a student's work
            raise PynnError(f"--csv needs a name for the summary, and {args.csv} is Python.")
        args.csv.touch()  # fail now, not after the whole class
    os.environ.update(environment())
    rows, bad = [], 0
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        results = pool.map(_mark, paths, [time_limit] * len(paths))
        for path, (verdicts, trouble) in zip(paths, results, strict=True):
            if verdicts:
                text = "\n".join([f"== {path}", *map(report.in_full, verdicts)])
                print(text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding))
            if trouble:
                print(f"pynn check: {path}: {trouble}", file=sys.stderr)
            sys.stdout.flush()
            bad += bool(trouble) or any(verdict.status == "failed" for verdict in verdicts)
            rows.append(report.summary_row(str(path), verdicts, trouble))
    finally:
        pool.shutdown(cancel_futures=True)
    if args.csv:
        args.csv.write_text(to_csv([report.HEADER, *rows]), "utf-8", "replace", newline="")
    if len(paths) > 1:
        print(f"{len(paths) - bad} of {len(paths)} files are right as far as they go.")
    return int(bad > 0)
