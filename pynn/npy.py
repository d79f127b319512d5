"""Reading `.npy` and `.npz` files from anyone.

`np.load` allocates whatever a header claims before it finds the file too short, and in a tab that
memory is never given back. So the claim is checked first.
"""

import io
import math
import struct
import tokenize
import warnings
import zipfile
import zlib

import numpy as np
from numpy.lib import format as npy_format

from pynn.errors import PynnError
from pynn.linalg import Array

MAX_UNPACKED = 800_000_000
"""Bytes that the arrays of one `.npz` may come to."""

ZIP_FAULTS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    ValueError,
    OSError,
    OverflowError,
    struct.error,
)
"""What `zipfile` raises for a damaged, encrypted or oddly compressed archive."""


def read_npy(content: bytes, name: str) -> Array:
    """A read-only array over `content` itself."""
    file = io.BytesIO(content)
    try:
        first = npy_format.read_magic(file) == (1, 0)
        read = npy_format.read_array_header_1_0 if first else npy_format.read_array_header_2_0
        with warnings.catch_warnings(action="ignore"):  # of headers written by Python 2
            shape, fortran, dtype = read(file)
    except (ValueError, TypeError, SyntaxError, RecursionError, tokenize.TokenError):
        raise PynnError(f"{name} is not a NumPy array, or its header is damaged.") from None
    if dtype.hasobject:
        raise PynnError(f"{name} holds pickled Python objects, which could run code if opened.")
    count, held = math.prod(shape), len(content) - file.tell()
    if min(shape, default=1) < 1 or not dtype.itemsize or dtype.subdtype or len(shape) > 8:
        raise PynnError(f"{name} is empty, or its header is damaged.")
    if (claimed := count * dtype.itemsize) > held:
        raise PynnError(f"{name} is cut short: its header claims {claimed:,} bytes, not {held:,}.")
    array = np.frombuffer(content, dtype, count, file.tell())
    return array.reshape(shape, order="F" if fortran else "C")


def read_npz(content: bytes, name: str) -> dict[str, Array]:
    """Every array in the file, by name."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = [m for m in archive.infolist() if m.filename.endswith(".npy")]
            if sum(member.file_size for member in members) > MAX_UNPACKED:
                raise PynnError(f"{name} unpacks to more than {MAX_UNPACKED // 10**6} MB.")
            if any(m.compress_type > zipfile.ZIP_DEFLATED for m in members):
                raise PynnError(f"{name} is compressed in a way that NumPy never writes.")
            # A bare read() would unpack all there is, however small a member claims to be.
            return {
                m.filename[:-4]: read_npy(
                    archive.open(m).read(m.file_size), f"{m.filename} in {name}"
                )
                for m in members
            }
    except PynnError:
        raise
    except ZIP_FAULTS:
        raise PynnError(f"{name} is not an .npz file, or is damaged or cut short.") from None
