"""Runs every module here that has `measure(bench)`, and prints its figures as a Markdown table."""

import argparse
import importlib
import os
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

from playwright.sync_api import sync_playwright

from tests import browser
from tests.bench.harness import Bench
from tests.site import serving

AREAS = sorted(
    path.stem for path in Path(__file__).parent.glob("*.py") if "\ndef measure(" in path.read_text()
)

parser = argparse.ArgumentParser(prog="build.py bench")
parser.add_argument("areas", nargs="*", metavar="AREA", help=f"some of: {', '.join(AREAS)}")
parser.add_argument("--data", type=Path, help="a folder of real handwriting (see docs/models.md)")
args = parser.parse_args()
if unknown := set(args.areas) - set(AREAS):
    parser.error(f"there is no area {', '.join(unknown)}; choose from {', '.join(AREAS)}")

browser.install()
with sync_playwright() as playwright, serving() as address:
    bench = Bench(browser.launch(playwright), address, args.data)
    for area in args.areas or AREAS:
        print(f"\n| {area} | Measured | Target |\n|---|---|---|", flush=True)
        for figure in importlib.import_module(f"tests.bench.{area}").measure(bench):
            missed = " (missed)" if figure.met is not None and not figure.met else ""
            print(f"| {figure.what} | {figure.value} | {figure.target}{missed} |", flush=True)
