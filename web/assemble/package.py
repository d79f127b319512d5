"""The `pynn` package as the browser gets it. Sources stay in, because Explain shows them."""

from pynn.data.mnist import SAMPLE
from web.assemble.files import ROOT

NATIVE_ONLY = {"assets", "cli", "pretrain", "__main__.py", "__pycache__"}


def package() -> dict[str, bytes]:
    """Its files, by their paths in site-packages."""
    files = {
        path.relative_to(ROOT).as_posix(): path.read_bytes()
        for path in (ROOT / "pynn").rglob("*")
        if path.is_file() and NATIVE_ONLY.isdisjoint(path.relative_to(ROOT).parts)
    }
    files[f"pynn/assets/mnist/{SAMPLE.name}"] = SAMPLE.read_bytes()
    return files
