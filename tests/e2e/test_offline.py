"""With the host gone, and when it has a new release."""

import base64
import hashlib
import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.faulty import faulty_host
from tests.site import ROOT

SHORT_RUN = "#/train?net=dense:10&samples=640"
CONTROLLED = """new Promise((done) => {
  navigator.serviceWorker.oncontrollerchange = () => done();
  if (navigator.serviceWorker.controller) done();
})"""


def integrity(text):
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


@pytest.fixture
def next_release(tmp_path):
    """The site with a mark in its page, and a service worker that knows of it."""
    folder = shutil.copytree(ROOT / "dist", tmp_path / "next")
    old = (folder / "index.html").read_text("utf-8")
    new = old.replace("<body>", '<body data-release="next">')
    (folder / "index.html").write_text(new, "utf-8")
    worker = (folder / "sw.js").read_text("utf-8")
    (folder / "sw.js").write_text(worker.replace(integrity(old), integrity(new)), "utf-8")
    return folder


def test_after_one_visit_everything_works_without_the_host(visit):
    with faulty_host() as host:
        visitor = visit(host.address, service_workers="allow")
        page = visitor.open(SHORT_RUN)
        expect(page.get_by_test_id("start")).to_be_enabled()
        page.evaluate(CONTROLLED)
        session = visitor.context.new_cdp_session(page)
        problems = session.send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert {problem["errorId"] for problem in problems} <= {"in-incognito"}
        session.send("Network.clearBrowserCache")

        host.faults = {"*": "dropped"}
        page.reload()
        page.get_by_test_id("start").click()
        expect(page.get_by_test_id("run")).to_have_attribute("data-state", "done")
        page.get_by_role("link", name="Draw", exact=True).click()
        page.get_by_role("button", name="Sample digit 7").click()
        expect(page.get_by_test_id("prediction")).to_have_text("7")
        expect(visitor.open("#/explain/update").get_by_test_id("gradient")).to_be_visible()
        expect(visitor.open("#/lab/dense-backward").locator(".cm-editor")).to_be_visible()
        visitor.faults[:] = [
            fault for fault in visitor.faults if "fetching the script" not in fault
        ]


def test_a_new_release_takes_over_whole_and_never_under_an_open_tab(visit, next_release):
    check = "navigator.serviceWorker.getRegistration().then((r) => r.update()).then(() => {})"
    settled = """async () => {
      const { installing } = await navigator.serviceWorker.getRegistration();
      if (installing) await new Promise((done) => { installing.onstatechange = done; });
    }"""
    with faulty_host() as host:
        visitor = visit(host.address, service_workers="allow")
        page = visitor.open(SHORT_RUN)
        page.get_by_test_id("step").click()
        expect(page.get_by_test_id("run")).to_have_attribute("data-samples", "64")
        page.evaluate(CONTROLLED)
        notice, body = page.get_by_text("A new version of pynn"), page.locator("body")

        host.folder, host.faults = next_release, {"index.html*": "truncated"}
        page.evaluate(check)
        page.evaluate(settled)
        expect(notice).to_have_count(0)  # a release that is not whole is not taken

        host.mend()
        page.evaluate(check)
        expect(notice).to_be_visible()
        second = visitor.context.new_page()
        second.goto(host.address)
        page.get_by_role("button", name="Reload now").click()
        expect(notice).to_contain_text("other pynn tabs")
        for tab in (page, second):
            expect(tab.locator("body")).not_to_have_attribute("data-release", re.compile("."))

        second.close()
        page.reload()
        expect(body).to_have_attribute("data-release", "next")
        expect(page.get_by_test_id("run")).to_have_attribute("data-samples", "64")
        visitor.faults[:] = [fault for fault in visitor.faults if "index.html" not in fault]
