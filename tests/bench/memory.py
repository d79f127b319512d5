"""Memory with every worker started and MNIST loaded, over a ten-minute run."""

from playwright.sync_api import expect

from pynn import Recipe
from tests.bench.harness import Figure
from tests.bench.watching import click_until, open_recipe
from tests.tab import amend_worker

MINUTES = 10
GAUGE = """
import pyodide_js
js.interpreter = pyodide_js._module
"""
# A worker's memory is its WebAssembly heap, and the files of Python and NumPy that lie beside it.
HELD = """() => {
  const size = (node) => node.usedBytes ?? Object.values(node.contents ?? {}).reduce(
    (sum, child) => sum + size(child), 0);
  return interpreter.HEAP8.length + size(interpreter.FS.root);
}"""


def measure(bench):
    with bench.visitor() as visitor:
        amend_worker(visitor.page, after=GAUGE)
        page = visitor.open("#/lab/dense-backward")
        page.get_by_role("button", name="Run").first.click()
        open_recipe(visitor, Recipe(optimizer="adam", epochs=100_000))
        click_until(page, "start", "running")
        session, workers, script = visitor.context.new_cdp_session(page), [], []
        for _ in range(MINUTES):
            page.wait_for_timeout(60_000)
            workers.append(sum(worker.evaluate(HELD) for worker in page.workers) / 1e6)
            session.send("HeapProfiler.collectGarbage")
            script.append(session.send("Runtime.getHeapUsage")["usedSize"] / 1e6)
        expect(page.get_by_test_id("run")).to_have_attribute("data-state", "running")
        count = len(page.workers)

    yield Figure(
        f"all {count} workers, at most", f"{max(workers):.0f} MB", "400 MB", max(workers) < 400
    )
    for what, sizes in (("workers", workers), ("the page's own heap", script)):
        value = f"{sizes[0]:.1f} MB, then {sizes[-1]:.1f} MB"
        yield Figure(
            f"{what} after 1 and {MINUTES} minutes", value, "flat", sizes[-1] - sizes[0] < 3
        )
