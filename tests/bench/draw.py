"""Draw, through the page: the pen, a large photo, saliency, nearest images and fine-tuning."""

import statistics

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from pynn.data.mnist import sample
from pynn.why import drawings
from tests.bench.harness import Figure
from tests.unit.draw.writing import STROKES, as_file, page_of, upload

STOPWATCH = """([event, selector]) => {
    window.stopwatch?.stop();
    const lags = [], starts = [];
    const start = ({ timeStamp, buttons }) =>
        (event !== "pointermove" || buttons) && starts.push(timeStamp);
    const observer = new MutationObserver(() => {
        if (!document.querySelector(selector)) return;
        lags.push(...starts.splice(0).map((time) => performance.now() - time));
    });
    observer.observe(document.body, { subtree: true, childList: true, attributes: true });
    addEventListener(event, start);
    const stop = () => { observer.disconnect(); removeEventListener(event, start); };
    window.stopwatch = { lags, stop };
}"""
READ = '[data-testid="prediction"][aria-busy="false"]'


def lags(page, event, selector, action):
    """In ms, from each such event during the action until the page next matches the selector."""
    page.evaluate(STOPWATCH, [event, selector])
    action()
    expect(page.locator(selector).first).to_be_attached()
    return page.evaluate("stopwatch.lags")


def in_steps(stroke):
    points = np.array(stroke)
    at = np.linspace(0, len(points) - 1, max(4 * len(points), 16))
    return list(zip(*(np.interp(at, range(len(points)), axis) for axis in points.T), strict=True))


def pen(visitor, what, text):
    """The mouse moves once a frame, with every panel following."""

    def write():
        for place, digit in enumerate(text):
            box = (0.03 + place % 5 * 0.19, 0.1 + place // 5 * 0.48, 0.13, 0.3)
            strokes = [in_steps(stroke) for stroke in STROKES[digit]]
            visitor.draw(strokes, box if len(text) > 1 else (0.3, 0.15, 0.35, 0.7))

    visitor.page.get_by_test_id("clear").click()
    times = lags(visitor.page, "pointermove", READ, write)
    median, slow = statistics.median(times), np.percentile(times, 95)
    value = f"{median:.1f} ms (95%: {slow:.1f} ms)"
    return Figure(f"Pen move to prediction, {what}", value, "under 30 ms", median < 30)


def photo(page, what, text):
    clean = np.asarray(page_of(text, (4000, 3000), paper="linen"), np.float32)
    light = np.linspace(0.55, 1, 4000, dtype=np.float32)[:, None]
    grain = np.random.default_rng(0).standard_normal((3000, 4000, 1), np.float32) * 5
    image = Image.fromarray((clean * light + grain).clip(0, 255).astype(np.uint8))
    file, times = as_file(image, "jpeg", quality=90), []
    for _ in range(3):
        page.get_by_test_id("clear").click()
        choose = page.get_by_test_id("image-input").set_input_files
        times += lags(page, "change", f"{READ}:not(:empty)", lambda choose=choose: choose(file))
    right = page.get_by_test_id("prediction").text_content().split() == text.split()
    median = statistics.median(times) / 1000
    value = f"{median:.2f} s" + ("" if right else ", misread")
    return Figure(f"A 12-megapixel photo of {what}", value, "under 2 s", median < 2 and right)


def explanations(page):
    page.get_by_label("Sample digit 3").click()
    times = []
    for digit in "01245":
        choice = page.get_by_role("group", name="Class to argue for").get_by_label(digit)
        times += lags(page, "change", f'canvas[aria-label$="add to {digit}"]', choice.check)
    yield Figure("Saliency for another digit", f"{statistics.median(times):.1f} ms")

    found = '.why-nearest[aria-busy="false"] .why-neighbours'
    (first,) = lags(page, "click", found, page.get_by_role("button", name="Search MNIST").click)
    yield Figure(
        "Nearest images, with Python's start and MNIST's download", f"{first / 1000:.1f} s"
    )
    times = []
    for digit in "258":
        fresh = f'body:has([data-name^="Output {digit}"] .lit) {found}'
        times += lags(page, "click", fresh, page.get_by_label(f"Sample digit {digit}").click)
    yield Figure("Nearest images of 60,000", f"{statistics.median(times):.0f} ms")


def fine_tuning(page, count):
    page.get_by_label("Model", exact=True).select_option("reader")
    file = upload("mine.npz", drawings.to_bytes(sample().take(slice(count))))
    page.get_by_label("Import").set_input_files(file)
    expect(page.locator("#kept-drawings small")).to_have_text(str(count))
    start = page.get_by_role("button", name="Fine-tune a copy").click
    (time,) = lags(page, "click", ".kept-scores", start)
    return Figure(f"Fine-tuning the reader on {count} drawings", f"{time / 1000:.1f} s")


def measure(bench):
    with bench.visitor() as visitor:
        page = visitor.open("#/draw")
        yield pen(visitor, "one digit", "0")
        yield pen(visitor, "ten digits", "4701471047")
        yield photo(page, "8 digits", "4701 7140")
        yield photo(page, "80 digits", "4701471047014710 " * 5)
        yield from explanations(page)
        yield fine_tuning(page, 10)
        yield fine_tuning(page, 100)
