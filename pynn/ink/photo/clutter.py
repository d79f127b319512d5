"""Leaving out what was read but is not writing: fingers, the desk, stray scratches.

A scribble on the paper stays, as a `?`. A mark that is doubtful or tiny must earn its place, by
being a clear digit or by standing in line with others like it.
"""

import statistics
from collections.abc import Sequence

from pynn.ink.photo.framing import SURE
from pynn.ink.photo.marks import Doubt
from pynn.ink.photo.segmenting import Found
from pynn.ink.photo.sifting import SHORTEST
from pynn.ink.reading import UNKNOWN


def _trusted(everything: Sequence[Found]) -> list[Found]:
    """The marks that are taken for writing, even alone on a line."""
    plain, mild, cut_off, junk = ([f for f in everything if f.mark.doubt == d] for d in Doubt)
    if sum(not found.telling for found in junk) > max(len(plain), 5):  # a messy scene
        plain = [found for found in plain if found.digit.text != UNKNOWN]
    tallest = max((found.mark.height for found in plain), default=0)
    others = mild if any(found.telling for found in plain) else mild + cut_off
    digits = [f for f in others if f.digit.text != UNKNOWN and f.mark.height > 0.6 * tallest]
    return plain + digits or ([] if junk else cut_off)


def _fits(found: Found, company: Sequence[Found]) -> bool:
    """Whether a doubtful mark is as tall as the rest of its line, and near it or a clear digit."""
    height, box = statistics.median(other.mark.height for other in company), found.mark.box
    gap = min(max(m.box.left - box.right, box.left - m.box.right) for m, _ in company)
    return 0.6 < found.mark.height / height < 1.7 and (gap < height or found.telling)


def _is_rim(found: Found, line: Sequence[Found]) -> bool:
    """The side of a board or a frame: a very doubtful upright, at one end of undoubted digits."""
    rest = [other for other in line if other is not found]
    return (
        found.mark.doubt == Doubt.STRONG
        and found.mark.height > 5 * found.mark.width
        and (found is line[0] or found is line[-1])
        and any(not other.mark.doubt and other.digit.confidence > SURE for other in rest)
    )


def without_clutter(lines: Sequence[list[Found]]) -> list[list[Found]]:
    trusted = set(_trusted([found for line in lines for found in line]))
    digits = [found for found in trusted if found.digit.text != UNKNOWN]
    height = max((found.mark.height for found in digits or trusted), default=0)
    kept = []
    for line in lines:
        sound = [
            f
            for f in line
            if f in trusted and f.mark.height > (0.25 if f.telling else 0.45) * height
        ]
        if digits:  # a long dash on a line of its own is an edge, or underlining
            sound = [
                found
                for found in sound
                if found.mark.width < 4 * found.mark.height or found.mark.height > 0.8 * height
            ]
        sure = [
            f
            for f in line
            if f.digit.confidence > SURE and f.mark.height > max(0.15 * height, SHORTEST)
        ]
        telling = [found for found in sure if found.telling]
        in_scale = any(
            f.mark.height > 0.7 * height and not (digits and f.mark.doubt == Doubt.STRONG)
            for f in telling
        )
        if sound or (
            (in_scale or len(telling) > 1) and len(sure) >= (0.5 if in_scale else 0.8) * len(line)
        ):
            company = sound + telling
            company += [found for found in sure if _fits(found, company)]
            line = [f for f in line if f in trusted or _fits(f, company)]
            kept.append([f for f in line if not _is_rim(f, line)])
    return [line for line in kept if line]
