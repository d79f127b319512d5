"""Which strokes make one digit, and in what order the digits are read."""

from collections.abc import Sequence

from pynn.ink.raster import bounds
from pynn.linalg import Array


def group(strokes: Sequence[Array]) -> list[list[list[Array]]]:
    """Lines from top to bottom, each of digits from left to right, each of strokes."""
    digits: list[list[Array]] = []
    for stroke in sorted(strokes, key=lambda stroke: bounds([stroke]).left):
        if digits and bounds([stroke]).left <= bounds(digits[-1]).right:
            digits[-1].append(stroke)
        else:
            digits.append([stroke])
    return [digits]
