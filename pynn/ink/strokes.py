"""Reading pen strokes: from lists of (x, y) points to MNIST's frame, and on to a number."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from pynn.errors import PynnError
from pynn.ink.frame import SIZE, centre
from pynn.ink.grouping import doubt, group
from pynn.ink.points import Part, unread, with_points
from pynn.ink.raster import PEN, bounds, extent, fitted, placed, rasterise
from pynn.ink.reading import Box, Digit, Reading, judge
from pynn.linalg import Array
from pynn.network import Network
from pynn.parsing import choice

Strokes: TypeAlias = Iterable[ArrayLike]

STAGES = ("crop", "pen", "centre")
"""In order: scale the ink to fit 20×20, redraw it with an even pen, centre it by mass."""
MAX_POINTS = 200_000
MAX_STROKES = 1_000
MAX_COORDINATE = 1e15
TAP = 0.02
"""Ink that spans no more than this share of the pad's shorter side is a dot."""
SPECK = 0.04
"""So is a stroke that spans no more than this share of the largest one."""
MAX_PEN = 12.0
"""In pixels. A pad's pen, enlarged along with a tiny digit, stops growing here."""


@dataclass(frozen=True)
class Pad:
    """The surface drawn on, from (0, 0), and the width of its pen, all in the strokes' unit."""

    width: float
    height: float
    pen: float

    def __post_init__(self) -> None:
        if not all(0 < size < math.inf for size in (self.width, self.height, self.pen)):
            raise PynnError("A pad's width, height and pen must be numbers above zero.")


@dataclass(frozen=True, eq=False, kw_only=True)
class DrawnDigit(Digit):
    strokes: Sequence[Array]
    """The strokes that make this digit."""


def checked(strokes: Strokes) -> list[Array]:
    """Each stroke that has any points, as an (n, 2) array."""
    if not isinstance(strokes, Iterable):
        raise PynnError("Strokes must be a list of strokes, each a list of (x, y) points.")
    kept, total = [], 0
    for place, stroke in enumerate(strokes, 1):
        try:
            points = np.asarray(stroke, np.float64)
        except (TypeError, ValueError, OverflowError):
            points = np.zeros(1)
        if points.size and (points.ndim != 2 or points.shape[1] != 2):
            raise PynnError(f"Stroke {place} is not a list of (x, y) points.")
        total += points.size // 2
        if place > MAX_STROKES or total > MAX_POINTS:
            raise PynnError(
                f"A drawing may have up to {MAX_STROKES:,} strokes and {MAX_POINTS:,} points."
            )
        if not (abs(points) <= MAX_COORDINATE).all():
            raise PynnError(f"Stroke {place} has a coordinate that is NaN, infinite or enormous.")
        if points.size:
            kept.append(points)
    return kept


def _skipped(skip: Collection[str], pad: Pad | None) -> set[str]:
    names = {choice(name, "stage", STAGES) for name in ([skip] if isinstance(skip, str) else skip)}
    if pad is None and names - {"centre"}:
        raise PynnError("Skipping the crop or the pen stage needs the pad's size.")
    return names


def _tap(pad: Pad | None) -> float:
    return TAP * min(pad.width, pad.height) if pad else 0.0


def _without_dots(strokes: list[Array], pad: Pad | None) -> list[Array]:
    sizes = [extent(bounds([stroke])) for stroke in strokes]
    dot = max(_tap(pad), SPECK * max(sizes, default=0))
    return [stroke for stroke, size in zip(strokes, sizes, strict=True) if size > dot]


def _frame(strokes: Sequence[Array], pad: Pad | None, skip: Collection[str]) -> Array:
    if not strokes:
        return np.zeros((SIZE, SIZE), np.float32)
    # Enlarged, the jitter of a tap would be a shape.
    if pad and ("crop" in skip or extent(bounds(strokes)) <= _tap(pad)):
        lines, scale = placed(strokes, Box(0, 0, pad.width, pad.height), SIZE)
    else:
        lines, scale = fitted(strokes)
    frame = rasterise(lines, min(pad.pen * scale, MAX_PEN) if pad and "pen" in skip else PEN)
    return frame if "centre" in skip else centre(frame)


def frame_strokes(strokes: Strokes, *, pad: Pad | None = None, skip: Collection[str] = ()) -> Array:
    """The strokes as one 28×28 float32 input, without stray dots or the `STAGES` in `skip`."""
    ink = checked(strokes)
    return _frame(_without_dots(ink, pad) or ink, pad, _skipped(skip, pad))


def stage_pictures(strokes: Strokes, pad: Pad, skip: Collection[str] = ()) -> dict[str, Array]:
    """One digit at 28×28 as it was `drawn`, then after each stage. The last is the input."""
    lines, skipped = checked(strokes), _skipped(skip, pad)
    return {
        name: _frame(lines, pad, skipped.union(STAGES[done:]))
        for done, name in enumerate(("drawn", *STAGES))
    }


def _key(strokes: Sequence[Array]) -> tuple[bytes, ...]:
    return tuple(stroke.tobytes() for stroke in strokes)


class PadReader:
    """Reads a drawing again and again as it grows, judging only the digits that have changed.

    So the network must not change meanwhile. The arguments are those of `read_strokes`.
    """

    def __init__(
        self, net: Network | None = None, pad: Pad | None = None, skip: Collection[str] = ()
    ) -> None:
        self.net, self.pad, self.skip = net, pad, _skipped(skip, pad)
        self._judged: dict[tuple[bytes, ...], Digit] = {}

    def _judge(self, parts: list[list[Array]]) -> None:
        wanted = {_key(strokes): strokes for strokes in parts}
        new = {key: strokes for key, strokes in wanted.items() if key not in self._judged}
        digits = judge(
            [_frame(strokes, self.pad, self.skip) for strokes in new.values()],
            [bounds(strokes) for strokes in new.values()],
            self.net,
            [doubt(strokes) for strokes in new.values()],
        )
        known = self._judged | dict(zip(new, digits, strict=True))
        self._judged = {key: known[key] for key in wanted}

    def read(self, strokes: Strokes) -> Reading:
        ink = checked(strokes)
        if not ink:
            return Reading()
        marks = _without_dots(ink, self.pad)
        lines = with_points(group(marks), ink) if marks else [[Part(ink, is_dot=True)]]
        self._judge([part.strokes for line in lines for part in line])
        digits = []
        for number, line in enumerate(lines):
            for part in line:
                digit = replace(self._judged[_key(part.strokes)], line=number)
                facts = vars(unread(digit) if part.is_dot else digit)
                digits.append(DrawnDigit(**facts, strokes=part.strokes))
        return Reading(tuple(digits))


def read_strokes(
    strokes: Strokes,
    net: Network | None = None,
    *,
    pad: Pad | None = None,
    skip: Collection[str] = (),
) -> Reading:
    """Read a digit, a number or several lines. Strokes are lists of (x, y), y down, in any unit.

    `net` is any network that takes 28×28 images; left out, it is the shipped reader. Knowing the
    `pad` tells a tap from a tiny digit, and allows `STAGES` to be skipped. Each digit of the result
    is a `DrawnDigit`.
    """
    return PadReader(net, pad, skip).read(strokes)
