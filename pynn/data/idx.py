"""IDX, MNIST's own format: two zero bytes, a type, a count of axes, their lengths, the data."""

import math
import struct

import numpy as np

from pynn.errors import PynnError
from pynn.linalg import Array

_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}


def read_idx(content: bytes, name: str) -> Array:
    """A read-only array over `content` itself."""
    try:
        kind, axes = struct.unpack_from(">xxBB", content)
        shape, dtype = struct.unpack_from(f">{axes}I", content, 4), np.dtype(_TYPES[kind])
    except (struct.error, KeyError):
        raise PynnError(f"{name} is cut short, or its header is damaged.") from None
    start = 4 + 4 * axes
    claimed, held = math.prod(shape) * dtype.itemsize, len(content) - start
    if claimed != held:
        fault = "is cut short" if claimed > held else "is damaged"
        raise PynnError(
            f"{name} {fault}: its header claims {shape[0]:,} samples in {claimed:,} bytes, "
            f"but it holds {held:,} bytes."
        )
    if not claimed:
        raise PynnError(f"{name} holds no samples.")
    return np.frombuffer(content, dtype, offset=start).reshape(shape)
