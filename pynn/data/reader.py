"""The one reader of users' data, behind the page, `load_dataset` and the commands.

files → idx, npy or delimited → pairing, or folders for pictures → assembly
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import IO

from pynn.data.assembly import Loaded, assemble
from pynn.data.delimited import read_table
from pynn.data.files import File, Unpacker
from pynn.data.idx import read_idx
from pynn.data.pairing import Content, pair
from pynn.data.parts import Part
from pynn.data.questions import Decisions, listed
from pynn.data.table import Table
from pynn.dataset import Dataset
from pynn.errors import PynnError
from pynn.ink.pictures import decode_picture
from pynn.linalg import Array
from pynn.npy import MAX_UNPACKED, read_npy

Progress = Callable[[float], object]

LONGEST_SIDE = 128
"""A larger picture is shrunk by a whole factor as soon as it is decoded."""
ILLUSTRATIONS = 5
"""Beside tables or arrays, up to this many images are taken to illustrate them."""


class Reader:
    """Some files, which can be read again with other answers without being parsed again."""

    def __init__(self, files: Iterable[File]) -> None:
        given, unpacker = list(files), Unpacker()
        found: dict[str, File] = {}
        for file in unpacker.unpack(given):
            if found.setdefault(file.name, file) is not file:
                raise PynnError(f"There are two files called {file.name}. Rename or remove one.")
        if not found:
            raise PynnError(
                f"There are no tables, arrays or images in {listed([f.name for f in given])}."
            )
        self.undecoded = [file for file in reversed(found.values()) if file.kind == "picture"]
        """Image files still waiting for `add_picture`, the next one last."""
        self._unparsed = [file for file in found.values() if file.kind != "picture"]
        self._left_out = unpacker.left_out
        self._notes: list[str] = []
        self._contents: dict[str, Content] = {}
        self._pictures: dict[str, Array] = {}
        self._picture_bytes = 0
        self._last: tuple[dict[str, str], list[Part], list[str], Decisions] | None = None

    def add_picture(self, pixels: Array) -> None:
        """The next image file, as Pillow or the browser decoded it."""
        from pynn.data.folders import thumbnail

        name = self.undecoded.pop().name
        self._pictures[name] = thumbnail(pixels, LONGEST_SIDE)
        self._picture_bytes += self._pictures[name].size
        if self._picture_bytes > MAX_UNPACKED:
            raise PynnError(
                f"With {name}, the pictures pass {MAX_UNPACKED // 10**6} MB, the limit."
            )

    def read(self, answers: Mapping[str, str], progress: Progress = lambda share: None) -> Loaded:
        """The data set; or a `Question`, where the files and these answers leave something open."""
        key = {name: value for name, value in answers.items() if name != "transpose"}
        if self._last is None or self._last[0] != key:  # framing handwriting again would be slow
            decisions = Decisions(answers)
            self._last = key, *self._parts(decisions, progress), decisions
        _, parts, class_names, earlier = self._last
        decisions = Decisions(answers)
        decisions.made, decisions.notes = dict(earlier.made), list(earlier.notes)
        return assemble(parts, class_names, decisions)

    def _parts(self, decisions: Decisions, progress: Progress) -> tuple[list[Part], list[str]]:
        self._parse(decisions, progress)
        decisions.notes = list(self._notes)
        decisions.made.clear()  # the files are parsed now, so those answers cannot be changed
        left_out, contents = self._left_out, self._contents
        tables = [c for c in contents.values() if isinstance(c, Table) and c.width == 2]
        others = [
            name for name, content in contents.items() if all(content is not t for t in tables)
        ]
        if len(self._pictures) > (ILLUSTRATIONS if others else 0):
            from pynn.data.folders import read_folders

            left_out = [*left_out, *others]
            parts = read_folders(self._pictures, tables, decisions, progress)
            class_names: list[str] = []
        else:
            left_out = [*left_out, *self._pictures]
            parts, class_names = pair(contents, decisions)
        if left_out:
            decisions.notes.append(f"Left out: {listed(left_out)}.")
        return parts, class_names

    def _parse(self, decisions: Decisions, progress: Progress) -> None:
        total, done = sum(file.size for file in self._unparsed), 0

        def report(share: float) -> None:
            progress((done + share * file.size) / total)

        while self._unparsed:  # a file is let go once it is parsed, which frees its memory
            file = self._unparsed[0]
            if file.kind == "text":
                self._contents[file.name] = read_table(file, decisions, report)
            else:
                read = read_idx if file.kind == "idx" else read_npy
                self._contents[file.name] = read(file.read(), file.name)
            self._notes += decisions.notes
            decisions.notes.clear()
            done += self._unparsed.pop(0).size


def _absolute(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.abspath(Path(path).expanduser()))  # noqa: PTH100 (a link keeps its name)


def _place(given: str | os.PathLike[str]) -> Path:
    if not ((path := _absolute(given)).is_file() or path.is_dir()):
        raise PynnError(f"There is no file or folder {given}.")
    return path


def _files_at(paths: list[Path], root: str) -> Iterator[File]:
    for path in paths:
        inside = sorted(_walk(path)) if path.is_dir() else [path]
        if not inside:
            raise PynnError(f"The folder {path.name} is empty.")
        for each in inside:
            name = each.relative_to(root).as_posix()
            yield File(name, each.stat().st_size, partial(_open, each), chosen=each == path)


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (path for name in names if (path := Path(parent, name)).is_file())


def read_paths(
    paths: Iterable[str | os.PathLike[str]],
    answers: Mapping[str, str],
    progress: Progress = lambda share: None,
) -> Loaded:
    """Read files and folders from the disk, with Pillow decoding any images."""
    places = list(dict.fromkeys(map(_place, paths)))
    test = _absolute(answers["test"]) if "test" in answers else None
    if test and test.exists() and not any(map(test.is_relative_to, places)):
        places.append(test)
    # Names start at the folder that all share, so that `train/data.csv` keeps its `train`.
    root = os.path.commonpath([path.parent for path in places])
    if test and test.exists():
        answers = {**answers, "test": test.relative_to(root).as_posix()}
    reader = Reader(_files_at(places, root))
    total = len(reader.undecoded)
    while reader.undecoded:
        file = reader.undecoded[-1]
        reader.add_picture(decode_picture(file.read(), file.name, enough=LONGEST_SIDE))
        progress(1 - len(reader.undecoded) / total)
    return reader.read(answers, progress)


def load_dataset(
    path: str | os.PathLike[str], *more: str | os.PathLike[str], **answers: object
) -> Dataset:
    """Your own data: tables, IDX files, NumPy arrays, or images with a folder for each class.

    Every sample is kept, in the files' order; a test set that came with them is `.test`. Where the
    files can be read in several ways, the error names the keyword that settles it, such as
    `label="last"`. `transpose=True` sets EMNIST upright.
    """
    words = {True: "yes", False: "no"}
    texts = {k: words[v] if isinstance(v, bool) else str(v) for k, v in answers.items()}
    return read_paths([path, *more], texts).data
