"""Finding Chromium. `python -m tests.browser` installs one if there is none."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def find():
    """The browser named by PYNN_BROWSER, or one on PATH. None means Playwright's own."""
    return os.environ.get("PYNN_BROWSER") or next(filter(None, map(shutil.which, NAMES)), None)


def launch(playwright, *flags):
    return playwright.chromium.launch(executable_path=find(), args=[*QUIET, *flags])


def install():
    if find():
        return
    system = Path("/etc/os-release")
    if system.exists() and "ID=debian" in system.read_text().split() and os.geteuid() == 0:
        quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(["apt-get", "update", "-qq"], check=True, env=quiet)
        apt = ["apt-get", "install", "-y", "-qq", "--no-install-recommends"]
        subprocess.run([*apt, "chromium", "fonts-dejavu-core"], check=True, env=quiet)
    else:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


if __name__ == "__main__":
    install()
