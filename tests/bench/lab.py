"""The Lab: its checks, its recovery from runaway code, its training, and `pynn check`."""

import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from pynn.lab import workfile
from tests.bench.harness import Figure, seconds
from tests.bench.memory import GAUGE, HELD
from tests.e2e.lab_page import expect_state, run, upload, write
from tests.site import ROOT
from tests.tab import amend_worker
from tests.unit.lab.solutions import RIGHT

WRONG = "def dense_backward(x, W, G):\n    return G @ W + 1, x * G, G.sum(axis=1) ** 2\n"

# Timed inside the page: each step clicks a button and waits for a selector to match.
TIMED = """async (steps) => {
  const start = performance.now();
  for (const [button, selector] of steps) {
    if (button) document.querySelector(`[data-testid="${button}"]`).click();
    do await new Promise((next) => setTimeout(next, 5));
    while (!document.querySelector(selector));
  }
  return (performance.now() - start) / 1000;
}"""
VERDICT = "[data-testid=verdict][data-status]"
STARTING, READY = (f"[data-testid=lab-status][data-state={s}]" for s in ("starting", "ready"))


def within(what, value, limit):
    return Figure(what, f"{value:.2f} s", f"{limit} s", value < limit)


def checks(visitor):
    page, times = visitor.page, []
    for exercise in RIGHT:
        visitor.open(f"#/lab/{exercise}")
        expect_state(page, "ready")
        times.append(page.evaluate(TIMED, [["lab-run", VERDICT]]))
    yield within("the slowest check of a right solution", max(times), 1)
    visitor.open("#/lab/dense-backward")
    write(page, WRONG)
    yield within(
        "a check with three wrong outputs", page.evaluate(TIMED, [["lab-run", VERDICT]]), 1
    )
    write(page, RIGHT["dense-backward"])


def recoveries(visitor):
    page = visitor.open("#/lab/scratch")
    for what, code, first in [
        ("Stop in an endless loop", "while True: pass", "lab-stop"),
        ("Stop in a flood of output", "while True: print('x' * 99)", "lab-stop"),
        ("a crash", "import os; os.abort()", "lab-run"),
        ("runaway memory", "a = []\nwhile True: a.append(np.empty(10**7))", "lab-run"),
    ]:
        write(page, code)
        if first == "lab-stop":
            run(page)
            page.wait_for_timeout(1000)
        took = page.evaluate(TIMED, [[first, STARTING], [None, READY]])
        yield within(f"ready again after {what}", took, 3)


def payoff(visitor):
    page = visitor.open("#/lab/gamma")
    page.get_by_role("button", name="Compare").click()
    took = page.evaluate(TIMED, [[None, "[data-testid=race][data-done=true]"]])
    yield Figure("four Γ trained on the circles", f"{took:.2f} s")
    visitor.open("#/lab/mnist")
    took = page.evaluate(TIMED, [["lab-run", "[data-testid=lab-training][data-done=true]"]])
    accuracy = float(page.get_by_test_id("lab-training").get_attribute("data-accuracy"))
    yield Figure(
        "Train with my code, 3 epochs, MNIST's loading included", f"{took:.1f} s, {accuracy:.1%}"
    )
    visitor.open("#/train")
    page.get_by_test_id("start").click()
    expect(page.get_by_test_id("run")).to_have_attribute("data-state", "done")
    held = sum(worker.evaluate(HELD) for worker in page.workers) / 1e6
    what = f"all {len(page.workers)} workers, with MNIST in Train and in the Lab"
    yield Figure(what, f"{held:.0f} MB", "400 MB", held < 400)


def command_line():
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{student}.py") for student in range(300)]
        for index, file in enumerate(files):
            slips = {"dense-backward": WRONG} if index % 3 == 2 else {}
            file.write_text(workfile.write(RIGHT | slips), "utf-8")
        for count in (1, 30, 300):
            command = [sys.executable, "-m", "pynn", "check", *files[:count]]
            took = seconds(lambda c=command: subprocess.run(c, cwd=ROOT, capture_output=True), 1)
            what = f"`pynn check`, {count} × 8 exercises"
            yield within(what, took, 1) if count == 1 else Figure(what, f"{took:.1f} s")


def measure(bench):
    for part in ([checks, recoveries], [payoff]):
        with bench.visitor() as visitor:
            if payoff in part:
                amend_worker(visitor.page, after=GAUGE)
            page = visitor.open("#/lab")
            upload(page, workfile.write(RIGHT))
            expect(page.get_by_role("button", name="Undo")).to_be_visible()
            for figures in part:
                yield from figures(visitor)
    yield from command_line()
