"""Knowing a blank page, on which all that was read is ruling, a desk, fingers or shadows.

Clutter is told from writing by comparing the two. With no writing, the boldest clutter stands in
for it, so here each mark is compared with the scene instead. One that the scene cannot explain is
enough to keep the whole reading.
"""

from collections.abc import Sequence

import numpy as np

from pynn.ink.photo.filters import highest, lowest, soften
from pynn.ink.photo.framing import SURE
from pynn.ink.photo.light import CLOSE_CROP, FAINT, Page
from pynn.ink.photo.marks import Doubt, Mark, boxes_of, centrality
from pynn.ink.photo.segmenting import Found
from pynn.ink.reading import UNKNOWN


def _peak(mark: Mark, page: Page) -> int:
    return int(page.darkness[mark.y.astype(np.intp), mark.x.astype(np.intp)].max())


def _is_streak(mark: Mark) -> bool:
    return mark.size > 3 * min(mark.width, mark.height)


def _is_ruling(found: Found, page: Page, marks: Sequence[Mark]) -> bool:
    """A hairline like the rules that were rubbed out, or one of many too faint to be followed."""
    mark, longest = found.mark, max(page.darkness.shape)
    if mark.breadth > max(3, longest / 250):
        return False
    peak = _peak(mark, page)
    if found.telling:  # faint squares can break into pieces like a 7 or a 4
        return peak < min(1.3 * page.ruling, FAINT)
    if page.ruling:
        scrap = mark.size < longest / 40 or mark.doubt >= Doubt.CUT_OFF
        return scrap or mark.width > 3 * mark.height or peak < max(1.3 * page.ruling, FAINT)
    return peak < FAINT and sum(m.width > m.height and m.size > longest / 30 for m in marks) > 4


def _is_grain(found: Found, page: Page, marks: Sequence[Mark]) -> bool:
    """A mark among the many streaks of a desk, unless it is a clear digit that raised no doubt."""
    mark = found.mark
    if not mark.doubt and found.digit.confidence > SURE and mark.width < 2 * mark.height:
        return False
    streaks = [m for m in marks if m.doubt == Doubt.STRONG and _is_streak(m)]
    if len(streaks) < 4:
        return False
    aside = centrality(mark.x.mean(), mark.y.mean(), page.darkness.shape) < 0.6
    if aside and (mark.doubt == Doubt.STRONG or _is_streak(mark)):
        return True
    left, top, right, bottom = boxes_of(streaks)
    box = mark.box
    gaps = np.max([left - box.right, box.left - right, top - box.bottom, box.top - bottom], axis=0)
    return bool((gaps < max(page.darkness.shape) / 16).sum() > 1)


def _is_finger(found: Found, page: Page) -> bool:
    """Something that reaches in from the border, and stops well short of the middle."""
    (height, width), box = page.darkness.shape, found.mark.box
    return found.mark.doubt == Doubt.STRONG and (
        (box.left < 1 and box.right < 0.35 * width)
        or (box.right > width - 1 and box.left > 0.65 * width)
        or (box.top < 1 and box.bottom < 0.35 * height)
        or (box.bottom > height - 1 and box.top > 0.65 * height)
    )


def _fades(mark: Mark, page: Page) -> bool:
    """Whether much of its outline is no edge at all. A stroke has an edge on both sides."""
    inside = np.zeros(page.darkness.shape, bool)
    inside[mark.y.astype(np.intp), mark.x.astype(np.intp)] = True
    outline, reach = inside & ~lowest(inside, 1), max(2, int(mark.breadth / 12))
    smooth = soften(page.darkness)
    steps = (highest(smooth, reach) - lowest(smooth, reach))[outline]
    return bool((steps < 0.25 * _peak(mark, page)).sum() > 0.4 * len(steps))


def _is_shadow(found: Found, page: Page) -> bool:
    """A broad patch of light or shade, or the sheet itself."""
    mark, breadth = found.mark, found.mark.breadth / min(page.darkness.shape)
    if found.telling or breadth < 0.02:
        return False
    shapeless = found.digit.text == UNKNOWN or _peak(mark, page) < FAINT
    return (shapeless and breadth > (0.05 if mark.doubt else 0.5)) or _fades(mark, page)


def is_scenery(read: Sequence[Found], page: Page, marks: Sequence[Mark]) -> bool:
    """Whether nothing that was `read` is writing. `marks` are all those on the page."""
    if max(page.darkness.shape) < CLOSE_CROP:
        return False
    return all(
        _is_finger(found, page)
        or _is_shadow(found, page)
        or _is_ruling(found, page, marks)
        or _is_grain(found, page, marks)
        for found in (Found(mark.turned_back(), digit) for mark, digit in read)
    )
