"""Answers the page's requests. Plain Python: everything here runs, and is tested, natively too.

A request is a function marked `@request`, and is named by its module and itself: `models.put` is
`put` in `pynn/app/models.py`. A module is imported when it is first asked for.
"""

import importlib
import traceback
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from pynn.app.wire import Message, decode, encode
from pynn.errors import PynnError

Handler = TypeVar("Handler", bound=Callable[..., Any])

_requests: dict[str, Callable[..., Any]] = {}
_listener: Callable[[Message], None] | None = None


def request(function: Handler) -> Handler:
    """Let the page call this function. Its annotations become the page's types."""
    _requests[f"{function.__module__.removeprefix('pynn.app.')}.{function.__name__}"] = function
    return function


def emit(event: object) -> None:
    """Tell the caller something, such as progress, while its request is still being answered."""
    if _listener:
        _listener(encode(event))


def handle(
    name: str,
    text: str,
    buffers: Sequence[bytes] = (),
    listener: Callable[[Message], None] | None = None,
) -> Message:
    """The reply to one request: `{"value": …}`, or `{"error": …}` with a sentence for the user."""
    global _listener
    _listener = listener
    try:
        if name not in _requests:
            importlib.import_module(f"pynn.app.{name.rpartition('.')[0]}")
        return encode({"value": _requests[name](**decode(text, buffers))})
    except PynnError as error:
        return encode({"error": str(error)})
    except MemoryError:
        return encode({"error": "The browser ran out of memory for this. Try something smaller."})
    except Exception as error:
        fault = f"Something went wrong inside pynn ({type(error).__name__}: {error})."
        return encode({"error": fault, "traceback": traceback.format_exc()})
    finally:
        _listener = None


def all_requests() -> dict[str, Callable[..., Any]]:
    """Every request there is, by name."""
    import pkgutil

    for module in pkgutil.walk_packages(__path__, f"{__name__}."):
        importlib.import_module(module.name)
    return dict(sorted(_requests.items()))
