"""Reading one typed value, with a complaint that says which and why."""

import math
from collections.abc import Iterable

from pynn.errors import PynnError


def quote(text: str) -> str:
    """A user's text, short enough for a message."""
    return f"“{text[:40]}…”" if len(text) > 40 else f"“{text}”"


def whole(text: str, what: str, low: int, high: int) -> int:
    value = _float(text)
    if not (low <= value <= high and value.is_integer()):
        raise PynnError(f"{what} must be a whole number from {low} to {high:,}, not {quote(text)}.")
    return int(value)


def number(text: str, what: str, low: float, high: float) -> float:
    value = _float(text.replace(",", "."))
    if not low <= value <= high:
        raise PynnError(f"{what} must be a number from {low:g} to {high:g}, not {quote(text)}.")
    return value


def choice(text: str, what: str, options: Iterable[str]) -> str:
    """One of the options, whatever its letter case and whether it is joined by `-` or `_`."""
    names, name = list(options), text.strip().lower().replace("_", "-")
    if name in names:
        return name
    import difflib  # only now, to keep it out of the page's start

    close = difflib.get_close_matches(name[:40], names, n=1)
    advice = f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(names)}."
    raise PynnError(f"Unknown {what} {quote(text)}. {advice}")


def _float(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan
