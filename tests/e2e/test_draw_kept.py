"""Kept drawings, fine-tuning, and the other work that Draw does on the trainer."""

import json
import re

import pytest
from playwright.sync_api import expect

import pynn
from pynn.why import drawings
from tests.site import ROOT, asks_before_leaving
from tests.unit.draw.writing import STROKES, frame, upload

SAMPLES = ROOT / "tests" / "samples"
STORE = """async ([name, records]) => {
    const opening = indexedDB.open(`pynn-draw-${name}`);
    await new Promise((done) => { opening.onsuccess = done; });
    const writing = opening.result.transaction(`draw-${name}`, "readwrite");
    for (const record of records) {
        for (const key of ["pixels", "content"]) record[key] &&= Uint8Array.from(record[key]);
        writing.objectStore(`draw-${name}`).put(record, record.id);
    }
    await new Promise((done) => { writing.oncomplete = done; });
}"""


def keep(page, label):
    expect(page.get_by_test_id("prediction")).to_have_attribute("aria-busy", "false")
    page.get_by_label("That was a").select_option(label)
    page.get_by_role("button", name="Keep it").click()


def labels(page):
    return page.locator(".kept-gallery b")


def exported(file):
    return list(drawings.from_bytes(file.read_bytes(), file.name).labels)


def saved(page, button, folder):
    with page.expect_download() as download:
        button.click()
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    return path


def test_a_correction_is_learnt_and_outlives_the_page(visitor, tmp_path):
    fetched = []
    visitor.context.on("request", lambda request: fetched.append(request.url))
    page = visitor.open()
    prediction, choice = page.get_by_test_id("prediction"), page.get_by_label("Model", exact=True)
    choice.select_option("mlp")
    visitor.draw(STROKES["0"], (0.3, 0.2, 0.28, 0.6))
    expect(prediction).to_have_text("0")
    assert not [url for url in fetched if "/mnist/" in url]
    page.get_by_role("button", name="Search MNIST").click()
    expect(page.locator(".why-neighbours").first.locator("b")).to_have_text(["0"] * 8)

    page.get_by_test_id("clear").click()
    visitor.draw([[(1, 0), (0, 0), (0.6, 1)]], (0.3, 0.2, 0.3, 0.6))  # a mirrored 7
    keep(page, "7")
    page.get_by_role("button", name="Fine-tune a copy").click()
    scores = page.locator(".kept-scores td")
    expect(scores).to_have_count(4)
    before, after, *mnist = (float(cell.get_attribute("data-value")) for cell in scores.all())
    assert (before, after) == (0, 1)
    assert min(mnist) > 0.97
    expect(prediction).to_have_text("7")

    page.get_by_role("group", name="Layer 1").get_by_role("radio").first.check()
    expect(page.locator(".why-neuron")).to_be_visible()
    for scheme, width in (("light", 1366), ("dark", 360)):
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        page.set_viewport_size({"width": width, "height": 768})
        assert visitor.accessibility_faults() == []
        assert not visitor.overflows()
    assert visitor.widths_that_overflow() == []

    page.reload()
    expect(labels(page)).to_have_text(["7"])
    expect(choice.get_by_role("option").last).to_have_text("MLP + 1 drawing")
    net = pynn.load(saved(page, page.get_by_label("Download MLP + 1 drawing"), tmp_path))
    assert net(frame("7")[None, :, ::-1]).argmax() == 7


def test_drawings_are_shared_by_tabs_exported_deleted_restored_and_imported(visitor, tmp_path):
    page, other = visitor.open(), visitor.context.new_page()
    other.goto(visitor.address)
    page.bring_to_front()  # a tab behind gets one frame a second, and each click waits for two
    for digit, label in ("11", "23", "22"):
        page.get_by_label(f"Sample digit {digit}").click()
        keep(page, label)
        expect(labels(page).first).to_have_text(label)
    expect(labels(other)).to_have_text(["2", "1"])
    file = saved(page, page.get_by_role("button", name="Export"), tmp_path)
    assert exported(file) == [1, 2]

    other.get_by_label("Delete this 1").click()
    expect(labels(page)).to_have_text(["2"])
    page.get_by_role("button", name="Delete all").click()
    expect(labels(other)).to_have_count(0)
    other.get_by_role("button", name="Restore").click()
    expect(labels(page)).to_have_text(["1"])

    page.get_by_label("Import").set_input_files(file)
    expect(page.get_by_text("Imported 1 drawing; 1 already here.")).to_be_visible()
    page.get_by_label("Import").set_input_files(upload("cut.npz", file.read_bytes()[:200]))
    expect(page.get_by_role("alert")).to_contain_text("cut.npz is not an .npz file, or is damaged")
    expect(labels(page)).to_have_text(["2", "1"])


def test_what_format_1_stored_opens_and_newer_or_damaged_records_are_named(regular):
    page = regular.open()
    expect(page.get_by_role("heading", name="Your drawings")).to_be_visible()
    stored = json.loads((SAMPLES / "draw-store-1.json").read_text())
    stored["drawings"] += [{"id": "a", "format": 2}, {"id": "b", "format": 1, "pixels": [1]}]
    for name, records in stored.items():
        page.evaluate(STORE, [name, records])
    page.evaluate(
        "for (const name of ['drawings', 'models'])"
        " new BroadcastChannel(`pynn-draw-${name}`).postMessage(null)"
    )
    expect(labels(page)).to_have_text(["7"])
    newer, damaged = "1 kept drawing is from a newer pynn", "1 kept drawing is damaged"
    expect(page.get_by_role("alert")).to_contain_text([newer, damaged])
    page.get_by_role("button", name="Remove damaged").click()
    expect(page.get_by_role("alert")).to_have_text([re.compile(newer)])
    page.get_by_label("Model", exact=True).select_option(label="tiny")
    expect(page.locator(".why-title b")).to_have_text(["input", "pool", "dense"])


@pytest.mark.parametrize(
    ("error", "word", "digit"),
    [("QuotaExceededError", "full", "4"), ("SecurityError", "blocked", "5")],
)
def test_a_store_that_refuses_says_so_and_the_drawing_can_still_be_exported(
    regular, tmp_path, error, word, digit
):
    page = regular.open()
    page.evaluate(
        "name => { IDBObjectStore.prototype.put = () => { throw new DOMException('', name) } }",
        error,
    )
    page.get_by_label(f"Sample digit {digit}").click()
    keep(page, digit)
    expect(page.get_by_role("alert").first).to_contain_text(f"storage is {word}")
    file = saved(page, page.get_by_role("button", name="Export"), tmp_path)
    assert exported(file)[-1] == int(digit)
    assert asks_before_leaving(page)
