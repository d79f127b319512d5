"""`pynn site DIR`: the site as plain files."""

import argparse
import shutil
from pathlib import Path

from pynn.errors import PynnError
from pynn.server import site_folder


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="new, empty, or an earlier site")


def run(args: argparse.Namespace) -> int:
    source, folder = site_folder(), args.folder
    taken = [folder / p.name for p in source.glob("[!.]*") if (folder / p.name).exists()]
    if taken and not any(folder.glob("python/pynn-*.bin")):
        raise PynnError(f"{taken[0]} would be overwritten. Choose an empty folder.")
    # An earlier release's files stay, for tabs that are still open on it. The two files that name
    # all the others go last, so that a visitor never finds a page whose parts are missing.
    entries = ("index.html", "sw.js")
    shutil.copytree(source, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(*entries))
    for name in entries:
        shutil.copy(source / name, folder)
    print(f"The site is in {folder}")
    return 0
