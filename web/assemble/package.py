"""The `pynn` package as the browser gets it: with the kernels, and quick to import."""

import importlib
from pathlib import Path

from wasmtime import wat2wasm

from pynn.data.mnist import SAMPLE
from pynn.simd.module import module_text
from web.assemble.files import ROOT, Files, cached, gzipped, zipped
from web.assemble.runtime import precompile, runtime

NATIVE_ONLY = {"assets", "cli", "pretrain", "server.py", "__main__.py", "__pycache__"}
NEVER_STALE = (1).to_bytes(4, "little")
"""In a `.pyc` header, these flags tell Python not to compare it with its source."""


def _kernels(files: Files) -> Files:
    for name in files:  # so that every @elementwise formula is known
        if name.endswith(".py"):
            importlib.import_module(name[:-3].removesuffix("/__init__").replace("/", "."))
    return {
        "pynn/simd/relaxed.wasm": bytes(wat2wasm(module_text(relaxed=True))),
        "pynn/simd/plain.wasm": bytes(wat2wasm(module_text(relaxed=False))),
    }


def _bytecode(files: Files) -> Files:
    """To go beside the sources, which stay because Explain and the Lab show them."""
    sources = {name: content for name, content in files.items() if name.endswith(".py")}
    compiled = {}
    for name, content in precompile({"pynn": sources}, docstrings=True)["pynn"].items():
        folder, _, module = name.removesuffix(".pyc").rpartition("/")
        path = f"{folder}/__pycache__/{module}.cpython-314.pyc"
        compiled[path] = content[:4] + NEVER_STALE + content[8:]
    return compiled


def package() -> bytes:
    """A gzipped zip, to be unpacked in site-packages."""
    files = {
        path.relative_to(ROOT).as_posix(): path.read_bytes()
        for path in sorted((ROOT / "pynn").rglob("*"))
        if path.is_file() and NATIVE_ONLY.isdisjoint(path.relative_to(ROOT).parts)
    }
    files[SAMPLE.relative_to(ROOT).as_posix()] = SAMPLE.read_bytes()

    def pack(folder: Path) -> None:
        (folder / "pynn.bin").write_bytes(
            gzipped(zipped(files | _kernels(files) | _bytecode(files)))
        )

    inputs = [zipped(files), Path(__file__).read_bytes(), runtime().name.encode()]
    return (cached("package", inputs, pack) / "pynn.bin").read_bytes()
