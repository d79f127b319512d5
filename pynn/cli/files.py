"""What `pynn train` and `pynn eval` share: finding their data, and writing their results."""

import argparse
import os
import shlex
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from tqdm import tqdm

from pynn.data.assembly import Loaded
from pynn.data.questions import ANSWERS, Decisions, Question
from pynn.data.reader import read_paths
from pynn.data.source import Source
from pynn.data.toys import BUILT_IN, built_in, is_built_in
from pynn.errors import PynnError


def add_data_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("data")
    names = ", ".join(BUILT_IN)
    group.add_argument("--data", nargs="+", action="extend", help=f"{names}; or files and folders")
    for key, meaning in ANSWERS.items():
        optional = {"nargs": "?", "const": "yes"} if key == "transpose" else {}
        group.add_argument(f"--{key}", help=meaning, **optional)  # type: ignore[arg-type]


def find_source(args: argparse.Namespace, named: str) -> Source:
    """The data that the flags give, or else the data that a recipe `named`."""
    source = Source(tuple(args.data)) if args.data else Source.parse(named)
    flags = {key: value for key in ANSWERS if (value := getattr(args, key)) is not None}
    return Source(source.files, source.answers | flags, source.checksum)


def load(source: Source) -> Loaded:
    if not source.files:
        raise PynnError("The recipe's data names no file.")
    name, *more = source.files
    if not more and is_built_in(name) and (name.lower() in BUILT_IN or not Path(name).exists()):
        if source.answers:
            raise PynnError(f"--{next(iter(source.answers))} is only for your own files.")
        return Loaded(built_in(name), Decisions({}), [], [])
    look = "reading {percentage:3.0f}%|{bar}|"
    with tqdm(total=1, bar_format=look, leave=False, delay=0.5) as bar:
        try:
            loaded = read_paths(
                source.files, source.answers, lambda share: bar.update(share - bar.n)
            )
        except Question as question:
            raise PynnError(question.worded(lambda k, v: f"--{k} {shlex.quote(v)}")) from None
    for note in loaded.decisions.notes:
        print(note, file=sys.stderr)
    return loaded


def check_writable(path: Path, inputs: Iterable[str | Path | None]) -> None:
    """Fail before the work rather than after it."""
    if any(other and Path(other).resolve() == path.resolve() for other in inputs):
        raise PynnError(f"Writing {path} would overwrite another of this command's files.")
    if path.is_dir():
        raise PynnError(f"{path} is a folder. Name a file in it.")
    if not path.parent.is_dir():
        raise PynnError(f"Cannot write {path}: there is no folder {path.parent}.")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise PynnError(f"Cannot write {path}: permission denied.")


def write(path: Path, content: bytes) -> None:
    """If the file cannot be written after all, the work goes to the temporary folder."""
    try:
        path.write_bytes(content)
    except OSError as error:
        with tempfile.NamedTemporaryFile(prefix="pynn-", suffix=path.suffix, delete=False) as spare:
            spare.write(content)
        raise PynnError(f"Cannot write {path} ({error.strerror}). Saved as {spare.name}.") from None
