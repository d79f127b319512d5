"""The `pynn` package as the browser gets it. Sources stay in, because Explain shows them."""

import importlib

from wasmtime import wat2wasm

from pynn.data.mnist import SAMPLE
from pynn.simd.module import module_text
from web.assemble.files import ROOT

NATIVE_ONLY = {"assets", "cli", "pretrain", "__main__.py", "__pycache__"}


def package() -> dict[str, bytes]:
    """Its files, by their paths in site-packages."""
    files = {
        path.relative_to(ROOT).as_posix(): path.read_bytes()
        for path in (ROOT / "pynn").rglob("*")
        if path.is_file() and NATIVE_ONLY.isdisjoint(path.relative_to(ROOT).parts)
    }
    for name in sorted(files):  # so that every @elementwise formula is known
        if name.endswith(".py"):
            importlib.import_module(name[:-3].removesuffix("/__init__").replace("/", "."))
    files["pynn/simd/relaxed.wasm"] = bytes(wat2wasm(module_text(relaxed=True)))
    files["pynn/simd/plain.wasm"] = bytes(wat2wasm(module_text(relaxed=False)))
    files[f"pynn/assets/mnist/{SAMPLE.name}"] = SAMPLE.read_bytes()
    return files
