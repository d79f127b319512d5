"""Where the build keeps things, and how it packs them."""

import hashlib
import io
import shutil
import subprocess
import tempfile
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeAlias, TypedDict

import deflate

WEB = Path(__file__).resolve().parent.parent
ROOT = WEB.parent
MODULES = WEB / "node_modules"
CACHE = ROOT / ".cache"


Files: TypeAlias = dict[str, bytes]
"""Contents, by path."""


class Asset(TypedDict):
    path: str
    size: int


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:12]


def cached(name: str, inputs: Iterable[bytes], make: Callable[[Path], None]) -> Path:
    """The folder that `make` fills. It is made again when the inputs or this file change."""
    folder = CACHE / f"{name}-{digest(Path(__file__).read_bytes(), *inputs)}"
    if not folder.exists():
        CACHE.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:  # a broken-off step leaves nothing
            (work := Path(scratch) / name).mkdir()
            make(work)
            for outdated in CACHE.glob(f"{name}-*"):
                shutil.rmtree(outdated)
            work.rename(folder)
    return folder


def node(script: str, *arguments: str | Path) -> None:
    program = shutil.which("node") or "node"
    subprocess.run([program, WEB / "assemble" / script, *arguments], check=True, cwd=WEB)


def zipped(files: Files) -> bytes:
    """An uncompressed, reproducible zip. Gzipped whole it is smaller, and quicker to open."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name])
    return buffer.getvalue()


def unzipped(path: Path) -> Files:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}


def gzipped(content: bytes, level: int = 12) -> bytes:
    """By libdeflate, whose best level makes a first visit 0.35 MB smaller than zlib's does."""
    return bytes(deflate.gzip_compress(content, level))


def publish(site: Path, path: str, content: bytes) -> Asset:
    """Write a file under a name that holds its hash, so that no cache can serve a stale one.

    Gzipped files are named `.bin`: some hosts unpack a `.gz` in transit, and others pack nothing.
    """
    stem, _, suffix = path.rpartition(".")
    target = site / f"{stem}-{digest(content)}.{suffix}"
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(content)
    return {"path": target.relative_to(site).as_posix(), "size": len(content)}
