"""What crosses between the page and Python: JSON, with arrays and files beside it as raw buffers.

`web/src/python/wire.ts` is the other side.
"""

import dataclasses
import json
import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

Message: TypeAlias = tuple[str, list[bytes]]


def encode(value: object) -> Message:
    buffers: list[bytes] = []
    return json.dumps(_plain(value, buffers)), buffers


def _plain(item: Any, buffers: list[bytes]) -> Any:
    """The item as JSON can hold it. Its bytes and arrays are moved to `buffers`."""
    if isinstance(item, np.generic):
        item = item.item()
    if item is None or isinstance(item, str | int):
        return item
    if isinstance(item, float):  # JSON has no NaN or infinity
        return item if math.isfinite(item) else {"$number": json.dumps(item)}
    if isinstance(item, dict):
        return {str(key): _plain(inner, buffers) for key, inner in item.items()}
    if isinstance(item, list | tuple):
        return [_plain(inner, buffers) for inner in item]
    if isinstance(item, bytes):
        buffers.append(item)
        return {"$buffer": len(buffers) - 1}
    if isinstance(item, np.ndarray):
        if item.dtype not in (np.uint8, np.float32, np.float64):
            item = item.astype(np.float32 if item.dtype.kind == "f" else np.int32)
        return _plain(item.tobytes(), buffers) | {"type": item.dtype.name, "shape": item.shape}
    return {f.name: _plain(getattr(item, f.name), buffers) for f in dataclasses.fields(item)}


def decode(text: str, buffers: Sequence[bytes]) -> Any:
    def revive(item: dict[str, Any]) -> Any:
        if "$number" in item:
            return float(item["$number"])
        if "$buffer" not in item:
            return item
        content = buffers[item["$buffer"]]
        if "type" not in item:
            return content
        return np.frombuffer(content, item["type"]).reshape(item["shape"])

    return json.loads(text, object_hook=revive)
