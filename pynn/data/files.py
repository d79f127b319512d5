"""From what the user hands over to the data files in it: archives are opened, and each file is
known by its first bytes, whatever its name says.
"""

import gzip
import io
import re
import struct
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import IO, cast

from pynn.errors import PynnError
from pynn.npy import MAX_UNPACKED, ZIP_FAULTS

MAX_FILES = 200_000
MAX_NESTING = 4
"""Archives within archives."""

_KINDS = {
    "gzip": rb"\x1f\x8b",
    "zip": rb"PK[\x03\x05]",
    "tar": rb".{257}ustar[\0 ]",
    "npy": rb"\x93NUMPY",
    "idx": rb"\0\0[\x08\x09\x0b-\x0e][\x01-\x04]",
    "picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM....\0\0|RIFF....WEBP|II\*\0|MM\0\*",
}
_REFUSED = {
    rb"\Z": "is empty",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|head|body|\?xml|!--|title|meta|h1)": (
        "is a web page (HTML), not data. The download probably failed; fetch it again"
    ),
    rb"version https://git-lfs": "is only a Git LFS pointer. Download the file itself",
    rb"\x80[\x02-\x05]|\([dl]p\d+\n|\(*c(numpy|copy_reg)[\w.]*\n": (
        "is a Python pickle, which could run code if opened. Save the arrays with np.savez"
    ),
    rb"\xff\xfe|\xfe\xff": "is UTF-16 text. Save it as CSV UTF-8",
    rb"\xd0\xcf\x11\xe0": "is an Excel workbook. Save the sheet as CSV",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": (
        "is compressed in a way that pynn does not read. Unpack it, or use zip or gzip"
    ),
    rb"(?i)(%[^\n]*\n|\s)*@relation": "is ARFF, which pynn does not read. Save it as CSV",
    rb"\s*(\{|\[\s*[\[{])": "is JSON, which pynn does not read. Save it as CSV",
    rb".*?[\0-\x08]": "is not a table, an IDX file, a NumPy array, an image or an archive of these",
}
_TELLTALES = {
    r"\[Content_Types\]\.xml|mimetype": "is a workbook or a document. Save the sheet as CSV",
    r".*/data\.pkl": "is a PyTorch pickle, which could run code if opened. Use np.savez",
    r"\d+\.W\.npy": "is a pynn model, not a data set",
}
"""Members that give away a zip as something else."""

_PICTURE = re.compile(r"\.(png|jpe?g|jfif|gif|bmp|webp|avif|tiff?|p[bgp]m)$", re.I)
_DATA = re.compile(
    r"(^[^.]*|\.([ctp]sv|tab|txt|data?|tra|tes|trn|tst|train|test|np[yz]|idx.*|t?gz|zip|tar)"
    r"|ubyte)$",
    re.I,
)
_PAPERWORK = re.compile(
    r"(read_?me|licen[cs]e|copying|notes?|about|info|description|citation|index|.*mapping)"
    r"(\.txt|\.md)?$|sample.?submission",
    re.I,
)
_HIDDEN = re.compile(r"(^|/)(\.[^./]|__MACOSX/|thumbs\.db$|desktop\.ini$|icon\r$)", re.I)
_FAULTS = (*ZIP_FAULTS, tarfile.TarError, struct.error, OverflowError)


@dataclass(frozen=True, eq=False)
class File:
    name: str
    """With the folders and archives that it lies in, joined by slashes."""
    size: int
    open: Callable[[], IO[bytes]]
    chosen: bool = True
    """False for what merely lay in a folder or an archive, and so may not be data at all."""
    kind: str = ""

    @classmethod
    def of(cls, name: str, content: bytes) -> "File":
        return cls(name, len(content), partial(io.BytesIO, content), chosen="/" not in name)

    @contextmanager
    def reading(self) -> Iterator[IO[bytes]]:
        try:
            with self.open() as stream:
                yield stream
        except (PynnError, PermissionError):
            raise
        except _FAULTS:
            raise PynnError(f"{self.name} is damaged or cut short.") from None

    def read(self, count: int | None = None) -> bytes:
        with self.reading() as stream:
            return stream.read(self.size if count is None else count)


class Unpacker:
    """Opens archives, and keeps count so that a small one cannot unpack to something vast."""

    def __init__(self) -> None:
        self.left_out: list[str] = []
        self._bytes = self._files = 0

    def unpack(self, files: list[File], depth: int = 0) -> Iterator[File]:
        """Every data file, with its `kind`: npy, idx, picture or text."""
        for file in files:
            self.count(file, files=1)
            base = file.name.rpartition("/")[2]
            if not file.chosen and _HIDDEN.search(file.name):
                continue
            if _PICTURE.search(base):
                kind = "picture"
            elif (file.chosen and len(files) == 1) or (
                (file.chosen or _DATA.search(base)) and not _PAPERWORK.match(base)
            ):
                kind = _kind_of(file)
            else:
                self.left_out.append(file.name)
                continue
            opener = {"gzip": self._gzip, "zip": self._zip, "tar": self._tar}.get(kind)
            if opener is None:
                self.count(file, size=file.size)
                yield replace(file, kind=kind)
            elif depth == MAX_NESTING:
                raise PynnError(f"{file.name} lies in more than {MAX_NESTING} archives.")
            else:
                self._check(file, file.size)
                self.count(file, size=file.size if depth else 0)  # it stays in memory as well
                yield from self.unpack(opener(file), depth + 1)

    def _check(self, file: File, size: int) -> None:
        if self._bytes + size > MAX_UNPACKED:
            limit = f"{MAX_UNPACKED // 10**6} MB"
            raise PynnError(f"{file.name} is too large: the limit is {limit} in all, unpacked.")

    def count(self, file: File, size: int = 0, files: int = 0) -> None:
        self._check(file, size)
        self._bytes, self._files = self._bytes + size, self._files + files
        if self._files > MAX_FILES:
            raise PynnError(f"{file.name} is one file too many: the limit is {MAX_FILES:,}.")

    def _gzip(self, file: File) -> list[File]:
        """Gzip does not reliably say how much it holds, so it is measured first, and not kept."""

        def open_inner() -> IO[bytes]:
            return cast(IO[bytes], gzip.GzipFile(fileobj=io.BytesIO(content)))

        content = file.read()
        inner, size = replace(file, open=open_inner), 0
        with inner.reading() as stream:
            while piece := stream.read(1 << 20):
                size += len(piece)
                self._check(file, size)
        return [replace(inner, size=size)]

    def _zip(self, file: File) -> list[File]:
        with file.reading() as stream:
            archive = zipfile.ZipFile(io.BytesIO(stream.read(file.size)))
        members = [m for m in archive.infolist() if not m.filename.endswith(("/", "\\"))]
        for pattern, complaint in _TELLTALES.items():
            if any(map(re.compile(pattern).fullmatch, archive.namelist())):
                raise PynnError(f"{file.name} {complaint}.")
        if any(member.flag_bits & 1 for member in members):
            raise PynnError(f"{file.name} has a password. Unpack it first.")
        if {member.compress_type for member in members} - {0, zipfile.ZIP_DEFLATED}:
            raise PynnError(f"{file.name} is compressed in an unusual way. Unpack it first.")
        self._check(file, sum(member.file_size for member in members))
        return [_member(file, m.filename, m.file_size, partial(archive.open, m)) for m in members]

    def _tar(self, file: File) -> list[File]:
        content = file.read()
        with (
            File.of(file.name, content).reading() as stream,
            tarfile.TarFile(fileobj=stream) as tar,
        ):
            entries = list(islice(tar, MAX_FILES + 1))
        if len(entries) > MAX_FILES:
            raise PynnError(f"{file.name} holds more than {MAX_FILES:,} files, the limit.")
        members = [entry for entry in entries if entry.isreg()]
        views = {m.name: memoryview(content)[m.offset_data :][: m.size] for m in members}
        return [_member(file, name, len(v), partial(io.BytesIO, v)) for name, v in views.items()]


def _member(archive: File, name: str, size: int, open_it: Callable[[], IO[bytes]]) -> File:
    path = name.replace("\\", "/").removeprefix("./").lstrip("/")
    return File(f"{archive.name}/{path}", size, open_it, chosen=False)


def _kind_of(file: File) -> str:
    start = file.read(512)
    for kind, pattern in _KINDS.items():
        if re.match(pattern, start, re.DOTALL):
            return kind
    for pattern, complaint in _REFUSED.items():
        if re.match(pattern, start, re.DOTALL):
            raise PynnError(f"{file.name} {complaint}.")
    return "text"
