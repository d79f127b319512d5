"""Python for the browser: Pyodide's interpreter and library, and NumPy, trimmed and precompiled."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from web.assemble.files import MODULES, ROOT, WEB, Files, cached, gzipped, node, unzipped, zipped

PYODIDE = MODULES / "pyodide"
FOR_PYODIDE = ("--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32")

UNUSED_LIBRARY = re.compile(
    r"(email|http|xml|xmlrpc|wsgiref|multiprocessing|pydoc_data)/|_pyrepl/(?!pager|__init__)"
    r"|(pdb|bdb|doctest|plistlib|socketserver|urllib/request|logging/(handlers|config))\.py"
    r"|(imaplib|smtplib|poplib|ftplib|mailbox|pickletools|optparse|_pydatetime|_pydecimal|_pyio)\.py"
    r"|encodings/(cp(?!437|1252)|iso|mac_|euc|gb|big5|shift_jis|koi8|hz|johab|kz|ptcp|tis|hp_|palmos)"
)
"""What has no use in a tab: terminals, mail, other processes, and Python twins of built-in code."""
UNUSED_NUMPY = re.compile(
    r"/(tests|f2py|include|_pyinstaller|_examples|_core/lib|random/lib)/|conftest\.py"
    r"|\.(pyi|pxd|h|a|pc)$|_tests\.cpython|/_simd\.cpython|/lapack_lite\.cpython|\.dist-info/"
)


def _pip_install(requirements: str) -> Path:
    lock = ROOT / "requirements" / f"{requirements}.txt"

    def install(folder: Path) -> None:
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
        exact = ["--only-binary=:all:", "--ignore-requires-python", "--require-hashes"]
        subprocess.run([*pip, *exact, *FOR_PYODIDE, "-r", lock, "--target", folder], check=True)

    return cached(requirements, [lock.read_bytes()], install)


def numpy_folder() -> Path:
    return _pip_install("browser")


def precompile(archives: dict[str, Files], docstrings: bool) -> dict[str, Files]:
    """The same files with each `.py` replaced by its `.pyc`. This halves Python's start."""
    with tempfile.TemporaryDirectory() as scratch:
        for name, files in archives.items():
            Path(scratch, f"{name}.zip").write_bytes(zipped(files))
        node("precompile.mjs", _pip_install("precompile"), scratch, "" if docstrings else "2")
        return {name: unzipped(Path(scratch, f"{name}.zip")) for name in archives}


def _prepare(folder: Path) -> None:
    print("Precompiling Python and NumPy for the browser", flush=True)
    library = unzipped(PYODIDE / "python_stdlib.zip")
    source = numpy_folder()
    numpy = {
        path.relative_to(source).as_posix(): path.read_bytes()
        for path in (source / "numpy").rglob("*")
        if path.is_file()
    }
    archives = {
        "library": {name: data for name, data in library.items() if not UNUSED_LIBRARY.match(name)},
        "numpy": {name: data for name, data in numpy.items() if not UNUSED_NUMPY.search(name)},
    }
    for name, files in precompile(archives, docstrings=False).items():  # a megabyte less
        (folder / f"{name}.bin").write_bytes(gzipped(zipped(files)))
    (folder / "interpreter.bin").write_bytes(gzipped((PYODIDE / "pyodide.asm.wasm").read_bytes()))
    for name in ("pyodide.mjs", "pyodide.asm.mjs"):
        shutil.copy(PYODIDE / name, folder)


def runtime() -> Path:
    """A folder with Pyodide's two scripts, `interpreter.bin`, `library.bin` and `numpy.bin`."""
    inputs = [
        Path(__file__),
        WEB / "assemble" / "precompile.mjs",
        PYODIDE / "package.json",
        ROOT / "requirements" / "browser.txt",
    ]
    return cached("runtime", [path.read_bytes() for path in inputs], _prepare)
