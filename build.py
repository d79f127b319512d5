#!/usr/bin/env python3
"""The one entry point. It needs Python 3.11+ and Node 20+, and sets up everything else itself.

Usage: python3 build.py COMMAND

  serve      build the site and serve it on this computer
  site       write the static site to dist/
  test       lint, check types and run the tests (with more arguments, only pytest on those)
  firefox    try the main job in Firefox, which must be installed, with geckodriver
  bench      measure speed, memory and accuracy
  pretrain   train the shipped models again
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent
WEB = ROOT / "web"
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run(*command: str | Path, cwd: Path = ROOT) -> None:
    program = shutil.which(command[0]) or sys.exit(f"build.py: {command[0]} is not installed.")
    if status := subprocess.run([program, *command[1:]], cwd=cwd, check=False).returncode:
        sys.exit(status)


def when_changed(lock: Path, folder: Path, install: Callable[[], None]) -> None:
    """Install into `folder`, unless it was last done from this very lock file."""
    stamp, digest = folder / f".{lock.name}.done", hashlib.sha256(lock.read_bytes()).hexdigest()
    if not stamp.exists() or stamp.read_text() != digest:
        print(f"Installing {lock.relative_to(ROOT)}", flush=True)
        install()
        stamp.write_text(digest)


def set_up(requirements: str) -> None:
    lock = ROOT / "requirements" / f"{requirements}.txt"
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True)
    pip = ("-m", "pip", "install", "--quiet", "--require-hashes", "-r")
    when_changed(lock, VENV, lambda: run(PYTHON, *pip, lock))
    when_changed(
        WEB / "package-lock.json",
        WEB / "node_modules",
        lambda: run("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", cwd=WEB),
    )


def module(name: str, *arguments: str) -> None:
    run(PYTHON, "-m", name, *arguments)


def test(*arguments: str) -> None:
    module("tests.browser")
    if not arguments:
        module("ruff", "check")
        module("ruff", "format", "--check")
        module("mypy")
        run("npm", "run", "--silent", "check", cwd=WEB)
    module("pytest", *(arguments or ("-q", "-n", "2", "--dist", "worksteal")))


def main(command: str = "", *arguments: str) -> None:
    commands: dict[str, tuple[str, Callable[[], None]]] = {
        "serve": ("site", lambda: module("pynn", "serve", *arguments)),
        "site": ("site", lambda: print(f"The site is in {ROOT / 'dist'}")),
        "test": ("test", lambda: test(*arguments)),
        "firefox": ("firefox", lambda: module("pytest", "tests/firefox/main_job.py", *arguments)),
        "bench": ("test", lambda: module("tests.bench", *arguments)),
        "pretrain": ("site", lambda: module("pynn.pretrain", *arguments)),
    }
    if command not in commands:
        print(__doc__)
        sys.exit(0 if command in ("-h", "--help") else 2)
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("build.py: pynn needs Python 3.11 or later.")
    requirements, action = commands[command]
    set_up(requirements)
    module("web.assemble")
    action()


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
