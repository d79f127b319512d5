"""Nothing typed in the Lab is lost."""

import json

from playwright.sync_api import expect

from tests.e2e.lab_page import editor, write
from tests.site import ROOT

STORE_1 = json.loads((ROOT / "tests/samples/lab-store-1.json").read_text("utf-8"))


def store(page, entries):
    """Write as another tab or an older release would, and have the page look again."""
    page.evaluate("all => Object.entries(all).forEach(e => localStorage.setItem(...e))", entries)
    page.evaluate("dispatchEvent(new Event('focus'))")


def stored(page, name):
    return page.evaluate("key => localStorage.getItem(key)", f"pynn-lab:{name}")


def test_work_survives_a_reload_and_two_tabs_follow_each_other(regular):
    page = regular.open("#/lab/relu")
    write(page, "first = 1")
    page.keyboard.type("2")
    page.reload()
    expect(editor(page)).to_have_text("first = 12")

    other = regular.context.new_page()
    other.goto(page.url)
    write(other, "second = 2")
    other.close()
    expect(editor(page)).to_have_text("second = 2")


def test_work_stored_in_format_1_still_opens(regular):
    page = regular.open("#/lab/sgd")
    store(page, STORE_1)
    expect(editor(page)).to_contain_text("return w - lr * g")
    expect(page.get_by_role("link", name="The SGD step : Passed")).to_be_visible()
    regular.open("#/lab/worksheet")
    expect(page.locator("[data-cell]").first).to_have_value("1/2")


def test_what_cannot_be_read_is_never_written_over_unasked(regular):
    page = regular.open("#/lab/softmax")
    for entry, told in [('{"version": 2}', "newer pynn"), ("{cut sho", "damaged")]:
        store(page, {"pynn-lab:softmax": entry})
        write(page, "typed = 1")
        expect(page.get_by_role("alert")).to_contain_text(told)
        assert stored(page, "softmax") == entry
        with page.expect_download() as download:
            page.get_by_role("button", name="Download that one and save this").click()
        assert download.value.path().read_text() == entry
        assert "typed = 1" in stored(page, "softmax")


def test_a_full_store_is_reported_and_saving_resumes(regular):
    page = regular.open("#/lab/gamma")
    page.evaluate("""() => {
        for (let size = 1 << 23, key = 0; size; ) {
            try { localStorage.setItem(key++, "x".repeat(size)) } catch { size >>= 1 }
        }
    }""")
    write(page, "precious = 1")
    expect(page.get_by_role("alert")).to_contain_text("storage is full")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my work").click()
    assert "precious = 1" in download.value.path().read_text("utf-8")
    page.evaluate("localStorage.clear()")
    editor(page).press("End")
    page.keyboard.type("2")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert "precious = 12" in stored(page, "gamma")


def test_a_blocked_store_is_reported(regular):
    page = regular.open("#/lab/dense-forward")
    page.evaluate("""() => { Object.defineProperty(window, "localStorage", {
        get() { throw new DOMException("no", "SecurityError") } }) }""")
    write(page, "kept = 'in memory'")
    expect(page.get_by_role("alert")).to_contain_text("storage is blocked")
    regular.open("#/lab/relu")
    regular.open("#/lab/dense-forward")
    expect(editor(page)).to_have_text("kept = 'in memory'")
