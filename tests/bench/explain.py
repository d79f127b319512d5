"""How soon each chapter's figure answers: from a click to the frame that shows the new numbers."""

import statistics

from playwright.sync_api import expect

from tests.bench.harness import Figure

TARGET_MS = 100
TIMED_CLICK = """async (button, watched) => {
    const start = performance.now();
    const read = () => document.querySelector(watched).innerHTML;
    const before = read();
    const waiting = () => document.querySelector("[data-testid=chapter]").ariaBusy === "true"
        || document.querySelector(watched).ariaBusy === "true";
    await new Promise((resolve) => {
        const observer = new MutationObserver(() => {
            if (read() !== before && !waiting()) resolve(observer.disconnect());
        });
        const everything = { subtree: true, childList: true, attributes: true };
        observer.observe(document.body, { ...everything, characterData: true });
        button.click();
    });
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() - start;
}"""
NEW_DIGITS = [f"Sample digit {digit}" for digit in (2, 5, 8, 4, 9, 3)]
CHAPTERS = ["pixels", "neuron", "layers", "activation", "loss", "chain-rule", "backward?step=11"]
CHAPTERS += [
    "backward?model=reader&step=3",
    "update",
    "update?model=reader",
    "convolution",
    "slips",
]


def timed(visitor, chapter, what, buttons, watched=".explain-figure", target=TARGET_MS):
    page, times = visitor.open(f"#/explain/{chapter}"), []
    page.wait_for_timeout(200)
    for name in buttons:
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        button = page.get_by_role("button", name=name, exact=True).first
        times.append(button.evaluate(TIMED_CLICK, watched))
    median = statistics.median(times)
    return Figure(
        f"{chapter}: {what}",
        f"{median:.0f} ms (slowest {max(times):.0f})",
        f"{target} ms" if target else "",
        median <= target if target else None,
    )


def measure(bench):
    with bench.visitor() as visitor:
        for chapter in CHAPTERS:
            yield timed(visitor, chapter, "a new digit", NEW_DIGITS)
        yield timed(visitor, "backward", "the next operation", ["Next"] * 13)
        yield timed(visitor, "backward?model=reader", "the next operation", ["Next"] * 25)
        yield timed(visitor, "update", "a step", ["Step this weight", "Step all", "Reset"] * 2)
        swaps = ["Dot", "Pairwise", "Distance"]
        yield timed(visitor, "gamma", "another Γ", swaps, "[data-testid=plane-accuracy]")

        page = visitor.open("#/train?net=dense:2560,relu,dense:10")
        page.get_by_test_id("step").click()
        expect(page.get_by_test_id("run")).to_have_attribute("data-state", "paused")
        for chapter in ("backward", "update"):
            what = "a new digit, at ten times the MLP's size"
            yield timed(visitor, f"{chapter}?model=training", what, NEW_DIGITS[:3], target=None)
