"""The reader for files and folders on a disk."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import IO

from pynn.data.assembly import Loaded
from pynn.data.files import File
from pynn.data.pictures import decode_picture
from pynn.data.reader import LONGEST_SIDE, Progress, Reader
from pynn.dataset import Dataset
from pynn.errors import PynnError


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
