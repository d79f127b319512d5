"""A start that goes wrong ends in a clear message, and a retry that loses nothing."""

import contextlib

import pytest
from playwright.sync_api import expect

from tests.faulty import faulty_host

ONE = [[(0.5, 0), (0.48, 0.5), (0.45, 1)]]
PAGE_FILES = {"app/main-*.js": "script", "app/main-*.css": "style sheet"}
PYTHON_FILES = {
    "python/pyscript-*/core-*.js": "core",
    "python/worker-*.py": "worker.py",
    "app/boot-*.js": "boot.js",
    "python/pyodide-*/pyodide.mjs": "pyodide.mjs",
    "python/pyodide-*/pyodide.asm.mjs": "pyodide.asm.mjs",
    "python/interpreter-*": "interpreter.bin",
    "python/library-*": "library.bin",
    "python/numpy-*": "numpy.bin",
    "python/pynn-*": "pynn.bin",
}


@pytest.fixture
def host():
    with faulty_host() as host:
        yield host


@pytest.fixture
def unlucky(visit, host):
    visitor = visit(host.address)
    yield visitor
    visitor.faults[:] = [fault for fault in visitor.faults if fault.startswith("foreign")]


def retry(page):
    page.get_by_role("alert").get_by_role("button", name="Retry").first.click()


def expect_failure(page, naming):
    expect(page.get_by_role("alert").first).to_contain_text(naming)
    expect(page.get_by_test_id("status")).to_have_attribute("data-state", "failed")


@pytest.mark.parametrize("fault", ["missing", "truncated", "html"])
def test_each_of_pythons_files(unlucky, host, fault):
    page = unlucky.page
    for index, (pattern, name) in enumerate(PYTHON_FILES.items()):
        host.faults = {pattern: fault}
        if index == 0:
            expect_failure(unlucky.open(ready=False), name)
            unlucky.draw(ONE)
        else:
            retry(page)
        expect_failure(page, name)
    host.mend()
    retry(page)
    expect(page.get_by_test_id("prediction")).to_have_text("1")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_the_pages_own_files(unlucky, host):
    for pattern, name in PAGE_FILES.items():
        for fault in ("missing", "truncated", "html"):
            host.faults = {pattern: fault}
            unlucky.page.goto("about:blank")
            unlucky.page.goto(host.address, wait_until="commit")
            expect(unlucky.page.get_by_role("alert").first).to_contain_text(name)
    host.mend()
    retry(unlucky.page)
    unlucky.wait_until_ready()


def test_stalled_files(visit):
    """All at once, each on a host of its own, since each must be waited for."""
    messages = {
        "app/main-*.js": "stopped arriving",
        "app/main-*.css": "stopped arriving",
        "python/worker-*": "worker.py could not be loaded: the download stalled",
        "*/pyodide.asm.mjs": "stopped arriving",
        "python/numpy-*": "numpy.bin could not be loaded: the download stalled",
    }
    with contextlib.ExitStack() as stack:
        visitors = {}
        for pattern in messages:
            host = stack.enter_context(faulty_host())
            host.faults = {pattern: "stalled"}
            visitor = visitors[pattern] = visit(host.address)
            visitor.page.goto(host.address, wait_until="commit")
        for pattern, message in messages.items():
            expect_failure(visitors[pattern].page, message)
        host.mend()
        retry(visitor.page)
        visitor.wait_until_ready()
        for visitor in visitors.values():
            visitor.close()
            visitor.faults.clear()


def test_a_view_or_mnist_that_does_not_arrive(unlucky, host):
    host.faults = {"app/Explain-*.js": "html", "mnist/train-images*": "missing"}
    page = unlucky.open("#/explain/pixels")
    expect(page.get_by_role("alert")).to_contain_text("Explain could not be downloaded")
    unlucky.open("#/train")
    for cause, next_fault in [("404", "truncated"), ("damaged", "html"), ("damaged", None)]:
        expect(page.get_by_role("alert")).to_contain_text("train-images")
        expect(page.get_by_role("alert")).to_contain_text(cause)
        expect(page.get_by_test_id("start")).to_be_disabled()
        host.faults = {"mnist/train-images*": next_fault}
        page.get_by_role("alert").get_by_role("button").click()
    expect(page.get_by_test_id("start")).to_be_enabled()


def test_a_host_that_encodes_in_transit(visit, host):
    assert not list(host.folder.rglob("*.gz")), "some hosts would unpack these"
    host.faults = {"*": "recoded"}
    expect(visit(host.address).open("#/train").get_by_test_id("start")).to_be_enabled()


def test_no_webassembly(visitor):
    visitor.page.add_init_script("delete globalThis.WebAssembly")
    expect_failure(visitor.open(ready=False), "WebAssembly")


def test_a_reader_that_dies_is_replaced(visitor):
    page = visitor.open()
    with page.expect_worker():
        page.workers[0].evaluate("setTimeout(close)")
    visitor.draw(ONE)
    expect(page.get_by_test_id("prediction")).to_have_text("1")


def test_a_mangled_address(visitor):
    page = visitor.open("#/<img src=x>%E0%A4%A", ready=False)
    expect(page.get_by_role("alert")).to_contain_text("not a page of pynn")
    page.get_by_role("link", name="Draw").click()
    expect(page.get_by_test_id("pad")).to_be_visible()
