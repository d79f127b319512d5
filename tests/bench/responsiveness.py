"""What the page feels like while a network trains."""

import statistics

from playwright.sync_api import expect

from pynn import Recipe
from tests.bench.harness import Figure
from tests.bench.speed import CNN
from tests.bench.watching import click_until, open_recipe

LONG_TASKS = """() => {
  globalThis.longest = 0;
  new PerformanceObserver((list) => {
    longest = Math.max(longest, ...list.getEntries().map((task) => task.duration));
  }).observe({ type: "longtask" });
}"""
READ_SAMPLE = """(digit) => new Promise((done) => {
  const prediction = document.querySelector('[data-testid="prediction"]');
  const start = performance.now();
  new MutationObserver((_, observer) => {
    if (prediction.ariaBusy === "true") return;
    observer.disconnect();
    done(performance.now() - start);
  }).observe(prediction, { attributeFilter: ["aria-busy"] });
  document.querySelector(`[aria-label="Sample digit ${digit}"]`).click();
})"""
NETWORKS = {
    "MLP": Recipe(epochs=1000),
    "CNN": Recipe(CNN, epochs=1000),
    "wide MLP": Recipe("dense:1024,relu,dense:512,relu,dense:10", optimizer="adam", epochs=1000),
}


def measure(bench):
    for name, recipe in NETWORKS.items():
        with bench.visitor() as visitor:
            page, pauses, readings = open_recipe(visitor, recipe), [], []
            expect(page.get_by_test_id("start")).to_be_enabled()
            page.wait_for_timeout(500)  # the view's first layout is no part of training
            page.evaluate(LONG_TASKS)
            for _ in range(8):
                click_until(page, "start", "running")
                page.wait_for_timeout(900)
                pauses.append(click_until(page, "pause", "paused") * 1000)
            click_until(page, "start", "running")
            longest = page.evaluate("longest")
            expect(visitor.open("#/draw").get_by_test_id("pad")).to_be_visible()
            for digit in list(range(10)) * 3:
                page.wait_for_timeout(150)
                readings.append(page.evaluate(READ_SAMPLE, digit))

        task = f"{longest:.0f} ms" if longest else "none over 50 ms"
        yield Figure(f"{name}: longest main-thread task", task, "50 ms", not longest)
        for what, times, target in (("pause", pauses, 100), ("a drawing is read", readings, 50)):
            value = f"{statistics.median(times):.0f} ms, at worst {max(times):.0f}"
            yield Figure(f"{name}: {what}", value, f"{target} ms", max(times) <= target)
