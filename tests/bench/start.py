"""A first visit: what is downloaded, and how soon the pad and the first prediction are there."""

import gzip
import statistics

from playwright.sync_api import expect

from tests.bench.harness import Figure
from tests.site import ROOT

VISITS = 5
WATCH = """
globalThis.firstPrediction = new Promise((done) => {
  let pad;
  new MutationObserver(() => {
    const sample = document.querySelector('[aria-label="Sample digit 7"]');
    if (sample && !pad) {
      pad = performance.now();
      sample.click();
    }
    const text = document.querySelector('[data-testid="prediction"]')?.textContent;
    if (text === "7") done([pad / 1000, performance.now() / 1000]);
  }).observe(document, { subtree: true, childList: true, characterData: true });
});
"""


def size(names, packed=lambda content: content):
    return sum(len(packed((ROOT / "dist" / name).read_bytes())) for name in names)


def first_visit(bench):
    with bench.visitor() as visitor:
        names = set()
        visitor.context.on("request", lambda request: names.add(request.url))
        visitor.page.add_init_script(WATCH)
        times = visitor.open(ready=False).evaluate("firstPrediction")
        own = (url.removeprefix(bench.address) for url in names if url.startswith(bench.address))
        return times, {name or "index.html" for name in own}


def measure(bench):
    visits = [first_visit(bench) for _ in range(VISITS)]
    pad, read = (statistics.median(times[i] for times, _ in visits) for i in (0, 1))
    everything = size(visits[0][1], gzip.compress) / 1e6

    page = (ROOT / "dist" / "index.html").read_text("utf-8")
    needed = {"index.html", *(name for name in visits[0][1] if f'"{name}"' in page)}
    with bench.visitor() as visitor:  # with nothing but those files, the pad must take ink
        visitor.page.route(
            lambda url: url.removeprefix(bench.address) not in {"", *needed},
            lambda route: route.abort(),
        )
        visitor.open(ready=False)
        visitor.draw([[(0, 0), (1, 1)]])
        expect(visitor.page.get_by_role("button", name="Undo")).to_be_enabled()

    plain, packed = size(needed) / 1e3, size(needed, gzip.compress) / 1e3
    yield Figure(
        "pad usable", f"{plain:.0f} kB ({packed:.0f} gzipped), {pad:.2f} s", "150 kB", packed <= 150
    )
    yield Figure(
        "first prediction, download", f"{everything:.1f} MB gzipped", "11 MB", everything <= 11
    )
    yield Figure("first prediction, on loopback", f"{read:.2f} s", "2.5 s", read <= 2.5)
