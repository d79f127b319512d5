"""MNIST: 60,000 digits to train on and 10,000 to test on, by LeCun, Cortes and Burges.

The build puts the four official files, gzipped, in `FOLDER`; an installed package has them in its
copy of the site. In the browser the page fetches them and hands them to `install`.
"""

import functools
import math
import zlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from pynn.dataset import Dataset
from pynn.errors import PynnError
from pynn.linalg import Array

FOLDER = Path(__file__).parent.parent / "assets" / "mnist"
FILES = {
    "train-images-idx3-ubyte": (60_000, 28, 28),
    "train-labels-idx1-ubyte": (60_000,),
    "t10k-images-idx3-ubyte": (10_000, 28, 28),
    "t10k-labels-idx1-ubyte": (10_000,),
}
SAMPLE = FOLDER / "sample.npz"
SAMPLE_SIZE = 500

installed: Dataset | None = None
"""MNIST, once it has been unpacked."""


def _unpack(name: str, content: bytes) -> Array:
    shape = FILES[name]
    header = 4 + 4 * len(shape)
    try:  # given the exact size, zlib makes no copy, which would stay in a tab's heap for good
        raw = zlib.decompress(content, wbits=31, bufsize=header + math.prod(shape))
        return np.frombuffer(raw, np.uint8, offset=header).reshape(shape)
    except (zlib.error, ValueError):
        raise PynnError(f"MNIST's file {name} is damaged or cut short.") from None


def install(files: Mapping[str, bytes]) -> Dataset:
    """Make these gzipped files, by their official names, the ones that `load_mnist` returns."""
    global installed
    images, labels, test_images, test_labels = (_unpack(name, files[name]) for name in FILES)
    test = Dataset(test_images, test_labels.astype(np.int32))
    installed = Dataset(images, labels.astype(np.int32), test=test)
    return installed


def load_mnist() -> Dataset:
    """The training set, with the test set as its `.test`. Images are kept as uint8."""
    if installed is not None:
        return installed
    paths = {name: next(FOLDER.parent.glob(f"**/mnist/{name}*"), None) for name in FILES}
    found = {name: path.read_bytes() for name, path in paths.items() if path}
    if len(found) < len(FILES):
        raise PynnError("MNIST is not here yet. In a clone, run: python3 build.py site")
    return install(found)


@functools.cache
def sample() -> Dataset:
    """The first 500 test digits. They come with the page, so they are there before MNIST is."""
    with np.load(SAMPLE) as arrays:
        return Dataset(arrays["images"], arrays["labels"].astype(np.int32))
