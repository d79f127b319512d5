import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.site import ROOT
from tests.unit.data import making
from tests.unit.data.making import FLOWERS, HEADER, KIND, LABELS, ROWS, SIZES, text

START = "#/train?net=dense:2&data=xor&batch=16&epochs=60"
MARKUP = "<img src=x onerror=alert(1)>"
BLOCK = """{
  const open = IDBFactory.prototype.open;
  IDBFactory.prototype.open = function (name, ...rest) {
    if (name.startsWith("pynn-data")) throw new DOMException("", "SecurityError");
    return open.call(this, name, ...rest);
  };
}"""
STORE = """async ([key, record]) => {
  const open = indexedDB.open("pynn-data-files");
  open.onupgradeneeded = () => open.result.createObjectStore("data-files");
  await new Promise((done) => (open.onsuccess = done));
  const writing = open.result.transaction("data-files", "readwrite");
  const content = record.content && new Blob([record.content]);
  writing.objectStore("data-files").put({ ...record, content }, key);
  await new Promise((done) => (writing.oncomplete = done));
}"""


def give(page, files):
    page.get_by_test_id("data-input").set_input_files(
        [{"name": name, "mimeType": "", "buffer": content} for name, content in files.items()]
    )


def summary(page):
    return page.get_by_test_id("data-summary")


def run_is(page, state):
    expect(page.get_by_test_id("run")).to_have_attribute("data-state", state)


@pytest.fixture
def page(regular):
    page = regular.open(START)
    run_is(page, "idle")
    return page


def test_a_table_trains_resumes_after_a_reload_and_can_be_removed(page):
    rows = [HEADER, *FLOWERS[:40], *([*row[:4], MARKUP] for row in FLOWERS[40:])]
    give(page, {"flowers.csv": text(rows)})
    expect(summary(page)).to_contain_text("60 rows of 4 measurements in 3 classes: 48 to train on")
    expect(page.get_by_role("region", name="Classes")).to_contain_text(MARKUP)
    expect(page).to_have_url(re.compile("data=flowers.csv,id:"))
    page.get_by_test_id("step").click()
    expect(page.get_by_test_id("run")).to_have_attribute("data-samples", "16")

    give(page, {"digits.gz": b"<!DOCTYPE html><title>404</title>"})
    expect(page.get_by_role("alert")).to_contain_text("digits.gz is a web page")
    expect(summary(page)).to_contain_text("flowers.csv")
    run_is(page, "paused")

    page.reload()
    expect(summary(page)).to_contain_text("60 rows")
    expect(page.get_by_test_id("run")).to_have_attribute("data-samples", "16")
    page.get_by_label("Slow motion").uncheck()
    page.get_by_test_id("start").click()
    run_is(page, "done")
    expect(page.get_by_test_id("test-accuracy")).to_have_attribute("data-value", "1")
    page.get_by_role("button", name="Remove flowers.csv").click()
    expect(page.get_by_role("list", name="Data kept")).to_have_count(0)


def test_a_question_is_asked_and_its_answer_goes_into_the_link(page, regular):
    give(page, {"both.csv": text(np.column_stack([KIND, SIZES, KIND % 2]))})
    question = page.get_by_test_id("data-question")
    expect(question).to_be_focused()
    question.get_by_role("button", name="Column 6").click()
    expect(summary(page)).to_contain_text("5 measurements in 2 classes")
    expect(page).to_have_url(re.compile("data=both.csv,label:last,id:"))
    page.get_by_role("combobox", name="Labels").select_option("first")
    expect(summary(page)).to_contain_text("in 3 classes")


def test_the_browser_decodes_a_folder_exactly_and_transposes_it(page, regular, tmp_path):
    for name, content in making.folders("digits/").items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    page.get_by_test_id("data-folder").set_input_files(tmp_path / "digits")
    expect(summary(page)).to_contain_text("70 pictures of 28×28 in 10 classes")

    def first_seven():
        canvas = page.get_by_role("img", name="Examples of 7").locator("canvas").first
        pixels = canvas.evaluate("c => [...c.getContext('2d').getImageData(0, 0, 28, 28).data]")
        return np.reshape(pixels[::4], (28, 28))

    upright = first_seven()
    assert upright.tolist() in making.IMAGES[LABELS == 7].tolist()
    page.get_by_label("Transpose").check()
    expect(page).to_have_url(re.compile("transpose:yes"))
    assert np.array_equal(first_seven(), upright.T)

    give(page, {"both.csv": text(np.column_stack([KIND, SIZES, KIND % 2]))})
    expect(page.get_by_test_id("data-question")).to_be_visible()
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(reduced_motion="reduce")
    for theme in ("dark", "light"):
        page.emulate_media(color_scheme=theme)
        assert regular.accessibility_faults() == []
    assert not regular.overflows()
    page.set_viewport_size({"width": 1366, "height": 768})


def test_zipped_scans_load_and_a_damaged_one_is_named(page):
    scans = making.folders(count=20, draw=making.scan)
    give(page, {"scans.zip": making.zipped(scans)})
    expect(summary(page)).to_contain_text("20 pictures of 28×28")
    give(page, {"worse.zip": making.zipped(scans | {"3/torn.png": b"\x89PNG"})})
    expect(page.get_by_role("alert")).to_contain_text("worse.zip/3/torn.png is damaged")


def test_dropped_rows_without_labels_are_predicted_and_downloaded(page):
    drop = page.evaluate_handle(
        "s => { const t = new DataTransfer(); t.items.add(new File([s], 'x.csv')); return t }",
        text(ROWS[:5]).decode(),
    )
    page.get_by_test_id("run").dispatch_event("drop", {"dataTransfer": drop})
    expect(summary(page)).to_contain_text("5 pictures of 28×28, with no labels")
    page.get_by_role("button", name="Predict", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download predictions").click()
    rows = [line.split(",") for line in download.value.path().read_text().splitlines()[1:]]
    assert [int(row[1]) for row in rows] == LABELS[:5].tolist()


def test_a_link_names_the_missing_file_and_every_stored_format_opens(page, regular):
    sample = json.loads((ROOT / "tests/samples/data-1.json").read_text("utf-8"))
    checksum = sample["checksum"]
    for seed, (record, message) in enumerate(
        [
            (None, "needs tiny.csv, which this browser does not have"),
            (sample | {"format": 99}, "newer pynn"),
            (sample | {"content": None}, "copy of tiny.csv is damaged"),
        ]
    ):
        if record:
            page.evaluate(STORE, [checksum, record])
        regular.open(f"#/train?net=dense:2&data=tiny.csv,id:{checksum}&seed={seed}")
        expect(page.get_by_role("alert").filter(has_text=message)).to_be_visible()
    page.evaluate(STORE, [checksum, sample])
    regular.open(f"#/train?net=dense:2&data=tiny.csv,id:{checksum}&seed=9")
    page.get_by_test_id("step").click()
    expect(page.get_by_test_id("run")).to_have_attribute("data-samples", "4")


def test_with_storage_blocked_the_data_still_trains_even_after_a_lost_worker(visitor):
    visitor.page.add_init_script(BLOCK)
    page = visitor.open(START)
    give(page, {"flowers.csv": text([HEADER, *FLOWERS])})
    expect(page.get_by_role("alert").filter(has_text="must load it again")).to_be_visible()
    expect(page).to_have_url(re.compile("data=flowers.csv"))
    page.get_by_test_id("step").click()
    expect(page.get_by_test_id("run")).to_have_attribute("data-samples", "16")
    for worker in list(page.workers):
        worker.evaluate("setTimeout(close)")
    page.get_by_label("Slow motion").uncheck()
    page.get_by_role("button", name="Train on this data").click()
    run_is(page, "done")
