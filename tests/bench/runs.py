"""Train's presets against the clock, many runs in a row, and many kept runs."""

import json
from dataclasses import replace

from playwright.sync_api import expect

from pynn import Recipe
from pynn.app.train.curves import CAPACITY
from pynn.presets import PRESETS
from tests.bench.harness import Figure
from tests.bench.memory import GAUGE, HELD
from tests.bench.watching import click_until
from tests.site import ROOT
from tests.tab import amend_worker
from tests.train_page import TrainPage

OPEN_TRAIN = """() => new Promise((done) => {
  const start = performance.now();
  new MutationObserver((_, observer) => {
    if (!document.querySelector(".train-runs li")) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => done((performance.now() - start) / 1000)));
  }).observe(document.body, { subtree: true, childList: true });
  location.hash = "#/train";
})"""


def to_accuracy(visitor, name, accuracy, limit, seeds):
    times, accuracies = [], []
    for seed in range(seeds):
        train = TrainPage.open(visitor, replace(PRESETS[name].recipe, seed=seed))
        times.append(click_until(train.page, "start", "done"))
        accuracies.append(train.accuracy)
    return Figure(
        f"{PRESETS[name].title}, worst of {seeds} seeds",
        f"{min(accuracies):.2%} in {max(times):.1f} s",
        f"{accuracy:.0%} in {limit} s",
        min(accuracies) >= accuracy and max(times) <= limit,
    )


def in_a_row(visitor):
    train = TrainPage.open(visitor, Recipe(optimizer="adam", samples=12_800))
    page, session, sizes = train.page, visitor.context.new_cdp_session(train.page), []
    for runs in (5, 20):
        for _ in range(runs):
            click_until(page, "start", "done")
        session.send("HeapProfiler.collectGarbage")
        heap = session.send("Runtime.getHeapUsage")
        own = heap["usedSize"] + heap.get("backingStorageSize", 0)
        sizes.append((sum(worker.evaluate(HELD) for worker in page.workers) / 1e6, own / 1e6))
    for what, before, after in zip(("workers", "the page's heap"), *sizes, strict=True):
        value = f"{before:.1f} MB, then {after:.1f} MB"
        yield Figure(f"{what} over twenty runs", value, "flat", after - before < 3)


def many_kept(visitor, count):
    record = json.loads((ROOT / "tests/samples/kept-run-1.json").read_text("utf-8"))
    full = {"shape": [CAPACITY, 4], "data": {"float64": list(range(4 * CAPACITY))}}
    train = TrainPage(visitor.open("#/draw"))
    for index in range(count):
        own = {"id": str(index), "name": f"Run {index}", "training": full, "test": full}
        train.store("runs", str(index), json.dumps(record | own))
    seconds = train.page.evaluate(OPEN_TRAIN)
    expect(train.kept.last).to_contain_text(f"{count - 20} left")
    return Figure(f"opening with {count:,} kept runs", f"{seconds:.2f} s", "1 s", seconds <= 1)


def measure(bench):
    with bench.visitor() as visitor:
        amend_worker(visitor.page, after=GAUGE)
        yield from in_a_row(visitor)
        yield to_accuracy(visitor, "quick", 0.98, 4, seeds=3)
        yield to_accuracy(visitor, "cnn", 0.99, 30, seeds=2)
    for count in (100, 1000):
        with bench.visitor() as visitor:
            yield many_kept(visitor, count)
