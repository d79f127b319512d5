import pytest
from playwright.sync_api import sync_playwright

from tests.browser import launch
from tests.site import Visitor, serving


@pytest.fixture(scope="session")
def address():
    with serving() as address:
        yield address


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        browser = launch(playwright)
        yield browser
        browser.close()


def _visitors(browser, address):
    visitors = []

    def visit(address=address, **options):
        visitors.append(Visitor(browser, address, **options))
        return visitors[-1]

    yield visit
    for visitor in visitors:
        visitor.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []


@pytest.fixture
def visit(browser, address):
    """Makes visitors, with Playwright's context options. A console error fails the test."""
    yield from _visitors(browser, address)


@pytest.fixture
def visitor(visit):
    """A first-time visitor, who has not opened the site yet."""
    return visit()


@pytest.fixture(scope="module")
def _regular(browser, address):
    for visit in _visitors(browser, address):
        yield visit()


@pytest.fixture
def regular(_regular):
    """One visitor for a whole file of tests, which spares each of them Python's start."""
    yield _regular
    faults, _regular.faults[:] = list(_regular.faults), []
    assert faults == []
