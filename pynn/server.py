"""A small static file server for the built site."""

import functools
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from pynn.errors import PynnError

_PLACES = (Path(__file__).parent / "assets" / "site", Path(__file__).parent.parent / "dist")
"""Where the site is in an installed package, and in a clone."""


def site_folder() -> Path:
    for folder in _PLACES:
        if (folder / "index.html").is_file():
            return folder
    raise PynnError("The site is not built yet. In a clone, run: python3 build.py site")


class Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    # Some systems map .js to text/plain, which browsers refuse to run as a module.
    extensions_map = {".js": "text/javascript", ".mjs": "text/javascript"}  # noqa: RUF012

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """Say nothing of each request."""


class Server(ThreadingHTTPServer):
    request_queue_size = 256  # a class opens the page all at once

    def __init__(
        self, folder: Path, host: str, port: int, handler: type[Handler] = Handler
    ) -> None:
        super().__init__((host, port), functools.partial(handler, directory=str(folder)))

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A browser that drops a download half-way is no fault."""
