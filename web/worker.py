"""What PyScript runs in each worker, and the only Python that knows of Pyodide.

`bridge` is the worker's JavaScript side, `src/python/boot.ts`.
"""

from typing import Any

import bridge
import js
from pyodide.ffi import create_proxy, to_js

from pynn import app, linalg
from pynn.app.wire import Message
from pynn.simd.kernels import FOLDER, Kernels


def to_page(message: Message) -> Any:
    text, buffers = message
    return to_js([text, buffers], create_pyproxies=False)  # copies, so the heap can be freed


def handle(name: str, text: str, buffers: Any) -> Any:
    contents = [buffer.to_bytes() for buffer in buffers]
    return to_page(app.handle(name, text, contents, lambda event: bridge.emit(to_page(event))))


relaxed = js.WebAssembly.validate(to_js((FOLDER / "relaxed.wasm").read_bytes()))
linalg.accelerate(Kernels(relaxed))
bridge.serve(create_proxy(handle))
