"""Leaving out what was read but is not writing: fingers, the desk, stray scratches.

A scribble on the paper stays, as a `?`. A mark that is doubtful or tiny must earn its place, by
being a clear digit or by standing in line with others like it.
"""

import statistics
from collections.abc import Sequence

from pynn.ink.photo.marks import Doubt
from pynn.ink.photo.segmenting import Found
from pynn.ink.reading import UNKNOWN

SURE = 0.85


def is_telling(found: Found) -> bool:
    """Whether it is surely writing. Any scratch or edge can look like a 1."""
    return found.digit.confidence > SURE and found.digit.text != "1"


def _trusted(everything: Sequence[Found]) -> list[Found]:
    """The marks that are taken for writing whatever they read as."""
    inner = [found for found in everything if found.mark.doubt == Doubt.NONE]
    cut_off = [found for found in everything if found.mark.doubt == Doubt.CUT_OFF]
    tallest = max((found.mark.height for found in inner), default=0)
    if any(map(is_telling, inner)):
        return inner + [f for f in cut_off if is_telling(f) and f.mark.height > 0.7 * tallest]
    digits = [f for f in cut_off if f.digit.text != UNKNOWN and f.mark.height > 0.7 * tallest]
    return inner + digits or cut_off


def _fits(found: Found, company: Sequence[Found]) -> bool:
    """Whether a doubtful mark is as tall as the rest of its line, and near it or a clear digit."""
    height, box = statistics.median(other.mark.height for other in company), found.mark.box
    gap = min(max(m.box.left - box.right, box.left - m.box.right) for m, _ in company)
    return 0.6 < found.mark.height / height < 1.7 and (gap < height or is_telling(found))


def without_clutter(lines: Sequence[list[Found]]) -> list[list[Found]]:
    trusted = set(_trusted([found for line in lines for found in line]))
    digits = [found for found in trusted if found.digit.text != UNKNOWN]
    height = max((found.mark.height for found in digits or trusted), default=0)
    kept = []
    for line in lines:
        sound = [f for f in line if f in trusted and f.mark.height > 0.45 * height]
        sure = [f for f in line if f.digit.confidence > SURE and f.mark.height > 0.15 * height]
        telling = [found for found in sure if is_telling(found)]
        if sound or (len(telling) >= (2 if digits else 1) and 2 * len(sure) > len(line)):
            company = sound + telling
            company += [found for found in sure if _fits(found, company)]
            kept.append([f for f in line if f in trusted or _fits(f, company)])
    return [line for line in kept if line]
