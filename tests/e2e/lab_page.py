"""Using the Lab as a student does. Shared by its tests and its benchmark."""

from playwright.sync_api import expect


def editor(page):
    return page.locator(".cm-content")


def write(page, code):
    editor(page).click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(code)


def run(page):
    page.get_by_test_id("lab-run").first.click()


def expect_state(page, state):
    expect(page.get_by_test_id("lab-status").first).to_have_attribute("data-state", state)


def expect_verdict(page, status):
    expect(page.get_by_test_id("verdict")).to_have_attribute("data-status", status)


def upload(page, text):
    file = {"name": "mine.py", "mimeType": "text/x-python", "buffer": text.encode()}
    page.get_by_test_id("lab-input").set_input_files(file)
