"""A host that misbehaves on request, as bad Wi-Fi and captive portals do."""

import contextlib
import fnmatch
import gzip
import threading
from pathlib import Path

from tests.site import ROOT, SUB_PATH, UnderSubPath, serving


class Host:
    def __init__(self, folder):
        self.folder = folder
        self.faults = {}
        """For a pattern of paths, such as `python/numpy-*`, what happens to them: "missing",
        "truncated", "html", "recoded", "stalled" or "dropped"."""
        self.released = threading.Event()
        self.address = ""

    def mend(self):
        self.faults.clear()
        self.released.set()


def _handler(host):
    class Faulty(UnderSubPath):
        def do_GET(self):
            self.directory = str(host.folder)
            name = self.path.removeprefix(SUB_PATH) or "index.html"
            fault = next((f for p, f in host.faults.items() if fnmatch.fnmatch(name, p)), None)
            file = Path(host.folder, name)
            if fault is None:
                del self.headers["If-Modified-Since"]  # releases here are made within a second
                super().do_GET()
            elif fault == "missing":
                self.send_error(404)
            elif fault == "html":
                self.answer(b"<!doctype html><h1>Sign in to the Wi-Fi</h1>", "text/html")
            elif fault == "truncated":
                self.answer(file.read_bytes()[: file.stat().st_size // 2], self.guess_type(name))
            elif fault == "recoded":
                self.answer(gzip.compress(file.read_bytes(), 1), self.guess_type(name), "gzip")
            else:
                self.close_connection = True
                if fault == "stalled":
                    host.released.wait(120)

        def answer(self, content, kind, encoding="identity"):
            self.send_response(200)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Encoding", encoding)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    return Faulty


@contextlib.contextmanager
def faulty_host(folder=ROOT / "dist"):
    host = Host(folder)
    with serving(folder, _handler(host)) as host.address:
        try:
            yield host
        finally:
            host.mend()
