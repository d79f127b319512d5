"""Saving a model, in the page and in Python, and the start of the command line."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import pynn
from tests.bench.harness import Figure, seconds
from tests.train_page import TrainPage

NETS = ("dense:128,relu,dense:10", "dense:1280,relu,dense:10")


def measure(bench):
    with tempfile.TemporaryDirectory() as folder, bench.visitor() as visitor:
        for spec in NETS:
            train = TrainPage.open(visitor, pynn.Recipe(spec, samples=6400))
            train.finish()
            in_page = seconds(partial(train.download, "Model (.npz)"))
            net = pynn.build(spec, (28, 28))
            native = seconds(partial(pynn.save, net, Path(folder, "model.npz")))
            both = f"{in_page:.2f} s in the page, {native * 1000:.0f} ms in Python"
            yield Figure(f"save {net.size:,} parameters", both)

    command = [sys.executable, "-m", "pynn", "--help"]
    took = seconds(partial(subprocess.run, command, check=True, capture_output=True))
    yield Figure("pynn --help", f"{took:.2f} s")
