"""Loading users' own data, in the page and in Python."""

import gzip
import re
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from playwright.sync_api import expect

import pynn
from tests.bench.harness import Figure, seconds
from tests.bench.memory import GAUGE, HELD
from tests.bench.watching import open_recipe
from tests.tab import amend_worker
from tests.unit.data import making


def mnist_csv(count):
    data, spelt = pynn.load_mnist(), np.array([str(value) for value in range(256)], object)
    rows = np.column_stack([data.labels, data.values.reshape(len(data), -1)])[:count]
    return "\n".join(map(",".join, [["label", *making.PIXELS], *spelt[rows]])).encode()


def sets():
    """Each one's title, file name, content, and number of samples."""
    data, table = pynn.load_mnist(), mnist_csv(60_000)
    yield "MNIST as a 110 MB CSV", "mnist.csv", table, 60_000
    yield "the same, gzipped", "mnist.csv.gz", gzip.compress(table, 1), 60_000
    yield "MNIST as .npz", "mnist.npz", making.npz(data.values, data.labels), 60_000
    yield "a table of 600,000 flowers", "flowers.csv", making.text(making.FLOWERS) * 10**4, 600_000
    for title, count, draw in (("6,000 PNG files", 6000, np.copy), ("600 scans", 600, making.scan)):
        pictures = {
            f"{data.labels[i]}/{i}.png": making.png(draw(data.values[i])) for i in range(count)
        }
        yield f"a zip of {title}", f"{count}.zip", making.zipped(pictures), count


def peak_megabytes(browser):
    """The most memory that a tab, with its workers, has held. Only Linux keeps the figure."""
    found = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    files = [Path(f"/proc/{each['id']}/status") for each in found if each["type"] == "renderer"]
    peaks = [re.search(r"VmHWM:\s*(\d+)", file.read_text())[1] for file in files if file.exists()]
    return max(map(int, peaks), default=0) * 1024 / 1e6


def load_in_page(page, path, count):
    start = time.perf_counter()
    page.get_by_test_id("data-input").set_input_files(path)
    shown = re.compile(f"{re.escape(path.name)} {count:,} ")
    expect(page.get_by_test_id("data-summary")).to_contain_text(shown)
    return time.perf_counter() - start


def measure(bench):
    with tempfile.TemporaryDirectory() as folder, bench.visitor() as visitor:
        amend_worker(visitor.page, after=GAUGE)
        page = open_recipe(visitor, "data=mnist")
        expect(page.get_by_test_id("start")).to_be_enabled()
        before = peak_megabytes(bench.browser)
        for title, name, content, count in sets():
            (path := Path(folder, name)).write_bytes(content)
            took = load_in_page(page, path, count)
            expect(page).to_have_url(re.compile(f"data={name},"))
            expect(page.get_by_test_id("start")).to_be_enabled()
            native = seconds(partial(pynn.load_dataset, path), 1)
            both = f"{took:.1f} s in the page, {native:.1f} s in Python"
            if name != "mnist.csv":
                yield Figure(f"load {title}", both)
                continue
            yield Figure(f"load {title}", both, "10 s", took <= 10)
            held = sum(worker.evaluate(HELD) for worker in page.workers) / 1e6
            yield Figure(
                "all workers then, with MNIST too", f"{held:.0f} MB", "600 MB", held <= 600
            )
            if peak := peak_megabytes(bench.browser):
                what = "the tab's whole process at its peak, Chromium's own code included"
                yield Figure(what, f"{peak:.0f} MB, from {before:.0f} MB before the load")

        model = Path(folder, "model.npz")
        for title, words in (("train, one epoch", ["train", "-o"]), ("eval", ["eval"])):
            command = [sys.executable, "-m", "pynn", *words, model]
            took = seconds(partial(subprocess.run, command, check=True, capture_output=True), 1)
            yield Figure(f"pynn {title}, on MNIST", f"{took:.1f} s")
