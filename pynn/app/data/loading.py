"""The user's files on their way in: `begin`, `receive`, `pictures` and `decoded`, then `read`."""

import io
import zlib
from collections import deque
from dataclasses import dataclass, field, replace

from pynn.app import emit, request
from pynn.app.data import Held, hold
from pynn.app.data.preview import DataPreview, preview
from pynn.data.assembly import Loaded
from pynn.data.files import File, Unpacker
from pynn.data.questions import DataChoice, Question
from pynn.data.reader import LONGEST_SIDE, Reader
from pynn.data.source import Source
from pynn.data.split import with_test_set
from pynn.errors import PynnError
from pynn.linalg import Array

MOST_NAMED = 100
"""Files that a recipe names; hundreds of loose pictures would make too long a link."""
BATCH, BATCH_BYTES = 200, 4_000_000
"""How many image files the page is given to decode at once."""
_GONE = "The files are no longer loaded. Choose them again."


@dataclass
class _Upload:
    awaited: deque[tuple[str, int]]
    buffer: io.BytesIO = field(default_factory=io.BytesIO)
    files: list[File] = field(default_factory=list)
    checksum: int = 0
    source: Source = field(default_factory=lambda: Source(()))
    reader: Reader | None = None
    loaded: Loaded | None = None


@dataclass(frozen=True)
class DataArrival:
    checksum: str
    pictures: int
    longest_side: int
    """A larger picture should be shrunk, by a whole factor, as it is decoded."""


@dataclass(frozen=True)
class DataOutcome:
    """One of the two."""

    question: DataChoice | None
    preview: DataPreview | None


_upload = _Upload(deque())


def _reader() -> Reader:
    if _upload.reader is None:
        raise PynnError(_GONE)
    return _upload.reader


def last_read() -> Loaded:
    if _upload.loaded is None:
        raise PynnError(_GONE)
    return _upload.loaded


@request
def begin(files: list[tuple[str, int]]) -> None:
    """Files of these names and sizes are to come. Too much is refused before any is sent."""
    global _upload
    unpacker = Unpacker()
    for name, size in files:
        unpacker.count(File(name, size, io.BytesIO), size=size, files=1)
    _upload = _Upload(deque(files))


@request
def receive(piece: bytes) -> None:
    """More of the files' bytes, which come end to end, so that no large copy is made on the way."""
    up, rest = _upload, memoryview(piece)
    up.checksum = zlib.crc32(piece, up.checksum)
    while up.awaited:
        size = up.awaited[0][1]
        if not up.buffer.tell():  # take all the room at once: growing would double it
            up.buffer = io.BytesIO(bytes(size))
        rest = rest[up.buffer.write(rest[: size - up.buffer.tell()]) :]
        if up.buffer.tell() < size:
            return
        up.files.append(File.of(up.awaited.popleft()[0], up.buffer.getvalue()))
        up.buffer = io.BytesIO()


@request
def unpack() -> DataArrival:
    up = _upload
    files, up.files = sorted(up.files, key=lambda file: file.name.split("/")), []
    tops, _, insides = zip(*(file.name.partition("/") for file in files), strict=True)
    checksum = zlib.crc32("".join(insides).encode(errors="replace"), up.checksum)
    up.source = Source(tuple(dict.fromkeys(tops))[:MOST_NAMED], {}, f"{checksum:08x}")
    up.reader = Reader(files)
    return DataArrival(up.source.checksum, len(up.reader.undecoded), LONGEST_SIDE)


@request
def pictures() -> list[tuple[str, bytes]]:
    """The next image files for the browser to decode. None once all are done."""
    batch, size = [], 0
    for file in reversed(_reader().undecoded[-BATCH:]):
        batch.append((file.name, file.read()))
        if (size := size + file.size) > BATCH_BYTES:
            break
    return batch


@request
def decoded(pixels: list[Array]) -> None:
    for picture in pixels:
        _reader().add_picture(picture)


@request
def is_open(checksum: str) -> bool:
    """Whether these files are the ones that `read` would read."""
    ready = _upload.reader is not None and not _upload.reader.undecoded
    return ready and _upload.source.checksum == checksum


@request
def answers_in(name: str) -> dict[str, str]:
    """The answers in a recipe's `data`, if it names the files that are open."""
    wanted = Source.parse(name)
    return wanted.answers if _upload.source.has_files_of(wanted) else {}


@request
def read(answers: dict[str, str]) -> DataOutcome:
    """Labelled data is then ready to train on, under the preview's `name`. Progress is emitted."""
    shown = -1.0

    def progress(share: float) -> None:
        nonlocal shown
        if abs(share - shown) >= 0.02:
            emit(shown := share)

    try:
        loaded = _reader().read(answers, progress)
    except Question as question:
        return DataOutcome(question.asked, None)
    _upload.loaded = loaded
    source, split, obstacle = replace(_upload.source, answers=answers), None, ""
    if loaded.data.labels is not None:
        try:
            split = with_test_set(loaded.data)
            hold(Held(source, split, loaded.columns))
        except PynnError as error:
            obstacle = str(error)
    return DataOutcome(None, preview(str(source), loaded, split, obstacle))
