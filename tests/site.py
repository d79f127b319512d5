"""Driving the built site as a user does. Shared by the end-to-end tests and the benchmarks."""

import contextlib
import threading
from pathlib import Path

from playwright.sync_api import expect

from pynn.server import Handler, Server

ROOT = Path(__file__).parent.parent
PATIENCE_MS = 60_000
SUB_PATH = "/some/course/"

expect.set_options(timeout=PATIENCE_MS)


class UnderSubPath(Handler):
    """Serves the site below the host's root, so that no absolute path goes unnoticed."""

    def translate_path(self, path):
        inside = path.startswith(SUB_PATH)
        return super().translate_path(path[len(SUB_PATH) - 1 :] if inside else "/nowhere")


@contextlib.contextmanager
def serving(folder=ROOT / "dist", handler=UnderSubPath):
    """The site's address, for as long as the block lasts."""
    with Server(folder, "127.0.0.1", 0, handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        finally:
            server.shutdown()


def asks_before_leaving(page):
    return not page.evaluate("dispatchEvent(new Event('beforeunload', { cancelable: true }))")


class Visitor:
    """One browser profile with one tab. It notes every console error and foreign request."""

    def __init__(self, browser, address, **options):
        defaults = {"viewport": {"width": 1366, "height": 768}, "service_workers": "block"}
        self.address = address
        self.faults = []
        self.context = browser.new_context(**defaults | options)
        self.context.set_default_timeout(PATIENCE_MS)
        self.context.on("console", self._on_console)
        self.context.on("weberror", lambda error: self.faults.append(f"uncaught: {error.error}"))
        self.context.on("request", self._on_request)
        self.page = self.context.new_page()

    def _on_console(self, message):
        if message.type == "error":
            self.faults.append(f"console: {message.text}")

    def _on_request(self, request):
        if not request.url.startswith((self.address, "blob:", "data:")):
            self.faults.append(f"foreign request: {request.url}")

    def open(self, place="", *, ready=True):
        """Go to a place such as `#/train?lr=1`. Once the site is open this does not reload it."""
        self.page.goto(self.address + place)
        if ready:
            self.wait_until_ready()
        return self.page

    def wait_until_ready(self):
        expect(self.page.get_by_test_id("status")).to_have_attribute("data-state", "ready")

    def draw(self, strokes, box=(0.25, 0.15, 0.5, 0.7)):
        """Draw with the mouse. Points in 0..1 span `box`: left, top, width, height of the pad."""
        pad = self.page.get_by_test_id("pad")
        pad.scroll_into_view_if_needed()
        bounds, mouse = pad.bounding_box(), self.page.mouse
        for stroke in strokes:
            for index, (x, y) in enumerate(stroke):
                mouse.move(
                    bounds["x"] + (box[0] + x * box[2]) * bounds["width"],
                    bounds["y"] + (box[1] + y * box[3]) * bounds["height"],
                )
                if index == 0:
                    mouse.down()
            mouse.up()

    def accessibility_faults(self):
        """What axe-core finds wrong with the page as it stands."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate((ROOT / "web/node_modules/axe-core/axe.min.js").read_text("utf-8"))
        found = self.page.evaluate("axe.run({ preload: false, resultTypes: ['violations'] })")
        return [f"{v['id']}: {n['html'][:160]}" for v in found["violations"] for n in v["nodes"]]

    def overflows(self):
        """Whether the page scrolls sideways."""
        return self.page.evaluate(
            "document.documentElement.scrollWidth > document.documentElement.clientWidth"
        )

    def widths_that_overflow(self):
        """Among a phone, a laptop at 200% zoom, a tablet and a 4K screen."""
        before, found = self.page.viewport_size, []
        for width, height in ((360, 640), (683, 384), (820, 1180), (3840, 2160)):
            self.page.set_viewport_size({"width": width, "height": height})
            self.page.evaluate("new Promise(f => requestAnimationFrame(() => setTimeout(f)))")
            found += [width] * self.overflows()
        self.page.set_viewport_size(before)
        return found

    def close(self):
        self.context.close()
