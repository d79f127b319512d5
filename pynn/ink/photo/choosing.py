"""Deciding what is ink. The likeliest pen is tried first, and others if that reads badly."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from pynn.errors import PynnError
from pynn.ink.photo.framing import SURE, line_length
from pynn.ink.photo.look import Photo, look
from pynn.ink.photo.marks import Doubt, Mark, centrality
from pynn.ink.photo.pen import Pen, find_pens
from pynn.ink.photo.segmenting import Found
from pynn.ink.reading import UNKNOWN
from pynn.linalg import Array


def _centrality(found: Found, photo: Photo) -> float:
    mark = found.mark.turned_back()
    return float(centrality(mark.x.mean(), mark.y.mean(), photo.page.darkness.shape))


def _legibility(photo: Photo) -> float:
    """Large, central digits count for a reading, and a `?` counts against it."""
    return photo.factor * sum(
        (f.telling - (f.digit.text == UNKNOWN)) * f.mark.height * _centrality(f, photo)
        for f in photo.found
    )


def _sure(photo: Photo) -> list[bool]:
    return [digit.confidence > SURE for _, digit in photo.found]


def _central(photo: Photo) -> list[Found]:
    """What was read in the middle of the picture, where people aim."""
    return [f for f in photo.found if f.mark.doubt < Doubt.STRONG and _centrality(f, photo) > 0.75]


def _is_board(photo: Photo, pen_width: float) -> bool:
    """Whether what was taken for ink is a solid patch, such as a slate or a tile to write on."""
    marks, pen = [found.mark for found in photo.found], pen_width / photo.factor
    if not marks:
        return pen > 0.1 * min(photo.planes.shape[1:])
    return all(mark.breadth > 0.6 * mark.height or pen > 0.5 * mark.size for mark in marks)


def _is_clearer(other: Photo, photo: Photo) -> bool:
    """Whether it has writing in the middle, beside which any digit read before is small print."""
    before = max((f.mark.height * photo.factor for f in photo.found if f.telling), default=0)
    return any(
        f.telling and not f.mark.doubt and f.mark.height * other.factor > 6 * before
        for f in _central(other)
    )


def _is_written(photo: Photo) -> bool:
    """Whether half of what was read is surely digits, and made of strokes rather than patches."""
    found = photo.found[:20]
    return 2 * sum(f.telling and line_length(f.mark) > 1.5 for f in found) >= len(found)


def _is_tangle(mark: Mark) -> bool:
    """Whether it has dents in its outline, or many holes. A board or a sheet has neither."""
    rows, columns = ((v - v.min()).astype(np.intp) for v in (mark.y, mark.x))
    ink = np.zeros((rows.max() + 1, columns.max() + 1), bool)
    ink[rows, columns] = True
    dents = crossings = 0
    for lines in (ink, ink.T):
        crossings += int((lines[:, 1:] > lines[:, :-1]).sum() + lines[:, 0].sum())
        for side in (lines, lines[:, ::-1]):
            depth = side.argmax(axis=1)
            before, after = np.minimum.accumulate(depth), np.minimum.accumulate(depth[::-1])[::-1]
            dents += int((depth - np.maximum(before, after)).sum())
    return dents > 0.03 * ink.size or crossings > 2.2 * sum(ink.shape)


def _surrounds(drawing: Photo, photo: Photo) -> bool:
    """Whether what was read in `photo` is only the spaces between the lines of a drawing."""
    if not drawing.marks:
        return False
    mark = max(drawing.marks, key=lambda mark: len(mark.x))
    (height, width), box = drawing.page.darkness.shape, mark.box
    if min(box.left, box.top, width - box.right, height - box.bottom) < 1:
        return False
    left, top, right, bottom = np.array(box) * drawing.factor / photo.factor
    read = [found.mark.turned_back() for found in photo.found]
    inside = all(left < m.x.mean() < right and top < m.y.mean() < bottom for m in read)
    return inside and _is_tangle(mark)


@dataclass(frozen=True)
class Picture:
    """What `prepare` made of some pixels, and the stages to skip in looking at it."""

    planes: Array
    factor: int
    skip: Collection[str]

    def _try(self, pen: Pen, *also_skip: str) -> Photo | None:
        with suppress(PynnError):  # with the wrong pen, a texture has too many marks
            return look(self.planes, self.factor, pen, {*self.skip, *also_skip})
        return None

    def _better(self, photo: Photo, first: Pen, opposite: Pen) -> Photo | None:
        """A look that beats the one with the `first` pen, if there is cause to seek one."""
        if _is_board(photo, first.width * self.factor):
            other = self._try(opposite)
            return other if other and any(_sure(other)) else None

        sure, central = _sure(photo), _central(photo)
        doubted = opposite.likely and sum(sure) <= 0.75 * len(sure)
        if (doubted or not central) and (other := self._try(opposite)):
            outweighs = _legibility(other) > abs(_legibility(photo))  # a `?` is an answer too
            if outweighs and (doubted or _is_clearer(other, photo)):
                return other

        # Fine lines round the edge, such as a plot's axes, make the pen seem thinner than it is.
        marker = replace(first, width=min(self.planes.shape[1:]) / 20)
        hidden = marker.width > 6 * first.width and all(f.digit.text == UNKNOWN for f in central)
        other = self._try(marker) if hidden else None
        return other if other and _is_clearer(other, photo) else None

    def best_look(self) -> Photo:
        first, opposite = find_pens(self.planes)
        photo = look(self.planes, self.factor, first, self.skip)
        photo = self._better(photo, first, opposite) or photo
        has_digits = any(found.digit.text != UNKNOWN for found in photo.found)
        if opposite.likely and has_digits and not _is_written(photo):
            # Evening out the light would take a dense scribble for a texture.
            drawing = self._try(first if photo.pen is opposite else opposite, "light")
            if drawing and _surrounds(drawing, photo):
                return replace(drawing, skip=self.skip)
        return photo
