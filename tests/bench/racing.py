"""Setting the other trainers to work: three in the browser, and native PyTorch."""

import contextlib
import importlib.util
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import pynn
from pynn.architecture import split
from tests.site import ROOT, UnderSubPath, serving

SOURCE = Path(__file__).parent / "peers"
HAS_TORCH = importlib.util.find_spec("torch") is not None


@dataclass(frozen=True)
class Job:
    recipe: pynn.Recipe
    offset: float = 0.0
    """Added to every pixel. Anything but 0 leaves no zeros to skip."""

    def network(self):
        return pynn.build(self.recipe.net, (28, 28), rng=np.random.default_rng(0))

    def layers(self):
        parts = (text.split(":") for text in split(self.recipe.net))
        keys = ("size", "kernel")
        return [
            {"kind": kind} | dict(zip(keys, map(int, rest), strict=False)) for kind, *rest in parts
        ]

    def own_accuracy(self, steps):
        """pynn's, natively, from the peers' first weights and on their samples."""
        data = pynn.load_mnist()
        count = steps * self.recipe.batch
        run = self.recipe.start(data.take(slice(count)), self.network())
        run._order = 0, np.arange(count)  # unshuffled, as the peers get them
        net = run.finish()
        return pynn.evaluate(net, data.test.take(slice(1000))).accuracy


def rest():
    """Before each contender's turn. The one before it keeps the browser and the kernel busy with
    its garbage for most of a second, which can double the time of a short run."""
    time.sleep(1)


class Isolated(UnderSubPath):
    """With the two headers that let WebAssembly use threads, which pynn does without."""

    def end_headers(self):
        self.send_header("Cross-Origin-Opener-Policy", "same-origin")
        self.send_header("Cross-Origin-Embedder-Policy", "require-corp")
        super().end_headers()


def _build(site):
    def node(tool, *arguments, cwd):
        subprocess.run([shutil.which(tool), *arguments], cwd=cwd, check=True, capture_output=True)

    node("npm", "ci", "--ignore-scripts", cwd=SOURCE)
    bundle = (SOURCE / "main.js", "--bundle", "--format=esm", f"--outdir={site}")
    node("npx", "esbuild", *bundle, cwd=ROOT / "web")
    for wasm in SOURCE.glob("node_modules/@tensorflow/tfjs-backend-wasm/dist/*.wasm"):
        shutil.copy(wasm, site)
    (site / "index.html").write_text('<!doctype html><script type="module" src="main.js"></script>')
    data = pynn.load_mnist()
    for name, part in (("train", data), ("test", data.test)):
        part.values.tofile(site / f"{name}-images")
        part.labels.astype(np.uint8).tofile(site / f"{name}-labels")


@contextlib.contextmanager
def peers(browser):
    """Gives `race(peer, job, steps, evaluate)`, which returns samples per second and accuracy."""
    with contextlib.ExitStack() as stack:
        site = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        _build(site)
        pages = {}
        for threads, handler in ((False, UnderSubPath), (True, Isolated)):
            pages[threads] = stack.enter_context(browser.new_context()).new_page()
            pages[threads].goto(stack.enter_context(serving(site, handler)))

        def race(peer, job, steps, evaluate=False):
            if peer == "PyTorch":
                return _torch(job, steps)
            arrays = list(job.network().arrays().values())
            weights = job.recipe.net.replace(":", "-")
            np.concatenate([array.ravel() for array in arrays]).tofile(site / weights)
            settings = {name: getattr(job.recipe, name) for name in ("optimizer", "lr", "batch")}
            settings |= {"layers": job.layers(), "offset": job.offset, "weights": weights}
            settings["shapes"] = [list(array.shape) for array in arrays]
            name, threads, _ = peer.partition(" with threads")
            call = "args => race(...args)"
            return pages[bool(threads)].evaluate(call, [name, settings, steps, evaluate])

        yield race


def _torch(job, steps):
    import torch
    from torch import nn

    torch.set_num_threads(1)
    torch.manual_seed(0)
    make = {
        "dense": lambda size: nn.Sequential(nn.Flatten(), nn.LazyLinear(size)),
        "conv": lambda size, kernel: nn.LazyConv2d(size, kernel),
        "maxpool": lambda size: nn.MaxPool2d(size),
        "relu": nn.ReLU,
    }
    net = nn.Sequential(*(make[layer.pop("kind")](**layer) for layer in job.layers()))
    data, recipe = pynn.load_mnist(), job.recipe
    x, labels = torch.tensor(data.x[:, None]), torch.tensor(data.labels, dtype=torch.long)
    net(x[:1])  # PyTorch draws its own first weights
    rule = {"sgd": torch.optim.SGD, "adam": torch.optim.Adam}[recipe.optimizer]
    optimizer = rule(net.parameters(), recipe.lr, fused=True)
    start = time.perf_counter()
    for step in range(steps):
        rows = slice(step * recipe.batch, (step + 1) * recipe.batch)
        optimizer.zero_grad()
        nn.functional.cross_entropy(net(x[rows]), labels[rows]).backward()
        optimizer.step()
    rate = steps * recipe.batch / (time.perf_counter() - start)
    with torch.no_grad():
        predictions = net(torch.tensor(data.test.x[:1000, None])).argmax(1).numpy()
    return rate, float((predictions == data.test.labels[:1000]).mean())
