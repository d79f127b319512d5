"""Whether samples are pictures, of what shape, and on what scale."""

import math
import re

import numpy as np

from pynn.data.questions import Decisions
from pynn.data.traits import is_whole
from pynn.errors import PynnError
from pynn.linalg import Array, Shape
from pynn.parsing import quote

_PIXEL_NAME = re.compile(r"(pixel|pix|px)[\W_]*\d{1,6}([\W_]+\d{1,4})?|\d{1,4}x\d{1,4}", re.I)


def text_of(shape: Shape) -> str:
    return "x".join(map(str, shape))


def parse_shape(text: str) -> Shape:
    """From `28x28` or `32x32x3`."""
    if not (found := re.fullmatch(r"([1-9]\d{0,3})[x×]([1-9]\d{0,3})(?:[x×](3))?", text.lower())):
        raise PynnError(f"Write a shape as 28x28, 32x32x3, table or ink, not {quote(text)}.")
    return tuple(int(side) for side in found.groups() if side)


def is_pixel_name(name: str) -> bool:
    return _PIXEL_NAME.fullmatch(name) is not None


def square_shape(count: int, least: int = 8) -> Shape | None:
    """The square picture, grey or in colour, that has this many numbers."""
    for channels in ((), (3,)):
        side = math.isqrt(count // math.prod(channels))
        if side >= least and side * side * math.prod(channels) == count:
            return (side, side, *channels)
    return None


def _evident_shape(rows: Array, columns: list[str] | None) -> str | None:
    count = rows.shape[1]
    if columns and all(map(is_pixel_name, columns)):
        corner = [int(n) for n in re.findall(r"\d+", columns[-1])]
        for shape in (corner, [n + 1 for n in corner]):
            if len(shape) == 2 and math.prod(shape) == count:
                return text_of(tuple(shape))
        return text_of(square) if (square := square_shape(count, 2)) else None
    named = columns and len({re.sub(r"\d+", "", name) for name in columns}) > 1
    if named or not (square := square_shape(count)):
        return "table"
    low, top = rows.min(), rows.max()
    levels = low >= 0 and top <= 255 and is_whole(rows[:100])
    if levels or (low >= -1 and top <= 1) or count == 28 * 28:
        return text_of(square)
    return "table"


def shape_of_rows(rows: Array, columns: list[str] | None, name: str, decisions: Decisions) -> Shape:
    """A row's shape: (count,) for measurements, or that of the picture which it spells out."""
    count, evident = rows.shape[1], _evident_shape(rows, columns)
    heights = [h for h in range(2, count // 2 + 1) if count % h == 0 and 0.5 <= h * h / count <= 2]
    shapes = [square_shape(count, 2), *((h, count // h) for h in heights)]
    offered = [text_of(s) for s in shapes if s] if count >= 64 or evident != "table" else []
    given = decisions.answers.get("shape", evident or "table").lower()
    if given != "table" and math.prod(shape := parse_shape(given)) != count:
        raise PynnError(f"{name} has {count:,} numbers a row, which is not {text_of(shape)}.")
    options = {text: f"A picture, {text.replace('x', '×')}" for text in [*offered, given]}
    options["table"] = f"{count:,} measurements"
    chosen = decisions.decide("shape", f"What is each row of {name}?", options, evident)
    return (count,) if chosen == "table" else parse_shape(chosen)


def fold(rows: Array, shape: Shape) -> Array:
    """Rows as pictures. Colours come by pixel or by plane: the smoother reading is meant."""
    if len(shape) < 3:
        return rows.reshape(-1, *shape)
    planes = np.moveaxis(rows.reshape(-1, 3, *shape[:2]), 1, 3)

    def roughness(pictures: Array) -> float:
        some = pictures[:100].astype(np.float64)
        return float(sum(np.abs(np.diff(some, axis=axis)).sum() for axis in (1, 2)))

    return min(rows.reshape(-1, *shape), planes, key=roughness)


def channels_last(values: Array, name: str) -> Array:
    """A stack of pictures as (n, height, width) or (n, height, width, 3)."""
    if values.ndim == 4 and values.shape[3] not in (1, 3, 4) and values.shape[1] in (1, 3):
        values = np.moveaxis(values, 1, 3)
    if values.ndim == 4 and values.shape[3] in (1, 3, 4):
        return values[..., 0] if values.shape[3] == 1 else values[..., :3]
    if values.ndim > 3:
        raise PynnError(f"{name} is shaped {values.shape}, which is neither pictures nor a table.")
    return values


def _scale(stacks: list[Array]) -> tuple[float, float]:
    """The values that mean black and white."""
    low, top = min(float(s.min()) for s in stacks), max(float(s.max()) for s in stacks)
    if low >= -1 and top <= 1:
        return (-1 if low < 0 else 0), 1
    levels = all(is_whole(stack[:100]) for stack in stacks)
    if low >= 0 and top <= 255 and (top > 16 or (levels and top < 15)):
        return 0, 255
    return min(low, 0), max(top, 0)


def to_brightness(stacks: list[Array], decisions: Decisions) -> list[Array]:
    """Pictures on one scale: uint8 where 256 levels lose nothing, else float32 in 0..1."""
    black, white = _scale(stacks)
    if (black, white) != (0, 255):
        decisions.notes.append(
            f"Pixel values are read as {black:g} for black to {white:g} for white."
        )
    elif all(stack.dtype == np.uint8 for stack in stacks):
        return [np.ascontiguousarray(stack) for stack in stacks]

    def converted(stack: Array, dtype: type) -> Array | None:
        result: Array = np.empty(stack.shape, dtype)
        step = max(1, 2**20 // stack[0].size)
        for start in range(0, len(stack), step):
            shares = (stack[start : start + step].astype(np.float64) - black) / (white - black)
            if dtype is np.uint8:
                levels = np.rint(shares * 255)
                if np.abs(levels - shares * 255).max() > 1e-3:
                    return None
                shares = levels
            result[start : start + step] = shares
        return result

    results = [converted(stack, np.uint8) for stack in stacks]
    if any(result is None for result in results):
        results = [converted(stack, np.float32) for stack in stacks]
    return [result for result in results if result is not None]
