"""The one reader of users' data, behind the page, `load_dataset` and the commands.

files → idx, npy or delimited → pairing, or folders for pictures → assembly
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import IO

from pynn.data.assembly import Loaded, assemble
from pynn.data.delimited import Table, read_table
from pynn.data.files import File, Unpacker
from pynn.data.idx import read_idx
from pynn.data.pairing import Content, pair
from pynn.data.questions import Decisions, listed
from pynn.dataset import Dataset
from pynn.errors import PynnError
from pynn.linalg import Array
from pynn.npy import MAX_UNPACKED, read_npy

Progress = Callable[[float], None]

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
        decisions = Decisions(answers)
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
        return assemble(parts, class_names, decisions)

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


