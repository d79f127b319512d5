"""The Lab's pages, on one visitor."""

import pytest
from playwright.sync_api import expect

from pynn.app.lab import sheets, work
from pynn.lab import workfile
from tests.e2e.lab_page import editor, expect_state, expect_verdict, run, upload, write
from tests.unit.lab.solutions import RIGHT

WRONG = "def dense_backward(x, W, G):\n    print('<b>hi</b>')\n    return G @ W, x.T @ G, G.mean(0)"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def assert_open_to_everyone(visitor):
    for scheme, width in (("dark", 360), ("light", 1366)):
        visitor.page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        visitor.page.set_viewport_size({"width": width, "height": 768})
        assert visitor.accessibility_faults() == []
        assert not visitor.overflows()


def with_solutions(visitor, place):
    page = visitor.open("#/lab/sgd")
    write(page, "# to be replaced")
    upload(page, workfile.write(RIGHT))
    button(page, "Replace it").click()
    return visitor.open(place)


def test_addresses(regular):
    page = regular.open("#/lab")
    expect(page.get_by_role("heading", level=1)).to_have_text("Dense forward")
    page.get_by_role("button", name="Hint 1 of 3").click()
    expect(page.get_by_label("Hints").get_by_role("listitem")).to_have_count(1)
    run(page)
    expect_verdict(page, "not started")
    regular.open("#/lab/nonsense")
    expect(page.get_by_role("alert")).to_contain_text("no exercise called “nonsense”")
    regular.open("#/lab/scratch?code=print(6*7)")
    expect(editor(page)).to_contain_text("At hand")
    expect(page.get_by_test_id("printed")).to_have_count(0)


def test_a_wrong_answer_is_diagnosed_and_a_right_one_passes(regular):
    page = regular.open("#/lab/dense-backward")
    write(page, WRONG)
    page.keyboard.press("ControlOrMeta+Enter")
    expect_verdict(page, "failed")
    verdict = page.get_by_test_id("verdict")
    expect(verdict.get_by_role("alert")).to_contain_text("line 3, in dense_backward")
    expect(page.locator(".cm-line.at-fault")).to_contain_text("return G @ W")
    expect(verdict.locator("[data-slip]")).to_contain_text(["transpose", "a mean where a sum"])
    expect(verdict.get_by_role("table", name="Expected")).to_have_count(2)
    expect(page.get_by_test_id("printed")).to_have_text("<b>hi</b>")
    assert_open_to_everyone(regular)

    write(page, RIGHT["dense-backward"])
    run(page)
    expect_verdict(page, "passed")
    expect(page.get_by_role("link", name="Dense backward : Passed")).to_be_visible()


def test_tab_indents_but_traps_nobody(regular):
    page = regular.open("#/lab/softmax")
    write(page, "a")
    page.keyboard.press("Tab")
    assert editor(page).text_content() == "    a"
    for keys in (["Escape", "Tab"], ["Shift+Tab", "Tab"]):
        for key in keys:
            page.keyboard.press(key)
        expect(page.get_by_test_id("lab-run")).to_be_focused()


def test_an_upload_asks_before_replacing_and_a_download_has_everything(regular):
    page = regular.open("#/lab/sgd")
    write(page, "mine = 1")
    upload(page, RIGHT["sgd"])
    button(page, "Keep mine").click()
    expect(editor(page)).to_have_text("mine = 1")
    upload(page, RIGHT["sgd"])
    button(page, "Replace it").click()
    expect(editor(page)).to_contain_text("w - lr * g")
    button(page, "Undo").click()
    expect(editor(page)).to_have_text("mine = 1")
    upload(page, "\0")
    expect(page.get_by_role("alert")).to_contain_text("mine.py was not loaded")
    with page.expect_download() as download:
        button(page, "Download .py").click()
    assert work.from_file(download.value.path().read_bytes())["sgd"] == "mine = 1"


def test_my_code_learns_mnist_and_reads_a_drawing(regular):
    page = with_solutions(regular, "#/lab/mnist")
    expect(page.locator("[data-own=true]")).to_have_count(8)
    page.get_by_label("Epochs").select_option("1")
    run(page)
    training = page.get_by_test_id("lab-training")
    expect(training).to_have_attribute("data-done", "true")
    assert float(training.get_attribute("data-accuracy")) > 0.93
    regular.draw([[(0.2, 0.1), (0.8, 0.1), (0.6, 0.5), (0.4, 0.95)]], box=(0.3, 0.15, 0.4, 0.7))
    expect(page.get_by_test_id("prediction")).to_have_text("7")
    assert_open_to_everyone(regular)


def test_the_scratch_page_prints_shows_and_plots(regular):
    page = regular.open("#/lab/scratch")
    write(page, "print(len(mnist)); show(mnist.values[:3]); plot(y=[1, np.nan, 3]); 1 / 0")
    run(page)
    output = page.get_by_test_id("output")
    expect(output.get_by_role("alert")).to_contain_text("ZeroDivisionError")
    expect(page.get_by_test_id("printed")).to_have_text("60000")
    expect(output.get_by_role("img")).to_have_count(3)
    expect(output.get_by_role("slider")).to_have_attribute("aria-valuetext", "Latest: y 3.00")
    assert_open_to_everyone(regular)


def test_my_gamma_races_the_built_in_ones(regular):
    page = with_solutions(regular, "#/lab/gamma")
    button(page, "Compare").click()
    expect(page.get_by_test_id("race")).to_have_attribute("data-done", "true")
    expect(page.locator("[data-gamma]")).to_have_count(4)
    assert float(page.locator("[data-gamma=yours]").get_attribute("data-value")) > 0.95
    assert_open_to_everyone(regular)


def test_a_worksheet_is_marked_cell_by_cell_and_printed(regular):
    query = "seed=7&size=large&loss=cross-entropy"
    page = regular.open(f"#/lab/worksheet?{query}")
    key = sheets.make(query)
    z = key.parts[0].tables[0].values[0]
    cells = page.locator("[data-cell]")
    for index, text in enumerate([z[0].replace(".", ","), f"{z[1]}/1", "99", "what"]):
        cells.nth(index).fill(text)
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("score")).to_contain_text(f"2 of {cells.count()} right")
    expect(page.locator("[aria-invalid=true]")).to_have_count(2)
    assert_open_to_everyone(regular)

    sheet = page.get_by_test_id("worksheet")
    page.evaluate("window.print = () => {}; 0")
    button(page, "Print sheet").click()
    expect(sheet).to_have_attribute("data-face", "blank")
    button(page, "Print key").click()
    for table in key.parts[1].tables:  # the tab's NumPy gives the same sheet as this one
        expect(sheet).to_contain_text(f"{table.working[0][0]} = {table.values[0][0]}")
    assert_open_to_everyone(regular)
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(cells.nth(2)).to_have_value("99")

    regular.open("#/lab/worksheet?size=huge")
    expect(page.get_by_role("alert")).to_contain_text("Unknown size")


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("while True: print('flood')", None),
        ("hoard = []\nwhile True: hoard.append(np.empty(10**7))", "MemoryError"),
        ("import os; os.abort()", "stopped unexpectedly"),
    ],
)
def test_runaway_code_costs_neither_the_code_nor_a_run_in_train(regular, code, told):
    page = regular.open("#/train?data=xor&net=dense:8,tanh,dense:2&epochs=1000")
    page.get_by_test_id("step").click()
    expect(page.get_by_test_id("run")).to_have_attribute("data-state", "paused")
    samples = int(page.get_by_test_id("run").get_attribute("data-samples"))

    regular.open("#/lab/scratch")
    write(page, code)
    run(page)
    if told:
        expect(page.get_by_role("alert").filter(has_text=told)).to_be_visible()
    else:
        expect(page.get_by_test_id("printed")).to_contain_text("flood")
        page.get_by_test_id("lab-stop").click()
    expect_state(page, "ready")
    expect(editor(page)).to_contain_text(code.split("\n")[-1])
    write(page, "print(6 * 7)")
    run(page)
    expect(page.get_by_test_id("printed")).to_have_text("42")

    page.get_by_role("navigation", name="Views").get_by_role("link", name="Train").click()
    page.get_by_test_id("step").click()
    expect(page.get_by_test_id("run")).to_have_attribute("data-samples", str(samples + 64))
    regular.faults[:] = [fault for fault in regular.faults if "abort" not in code]
