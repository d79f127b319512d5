"""Small files in every format, made from the MNIST sample and a made-up table of flowers."""

import io
import struct
import tarfile
import zipfile

import numpy as np
from PIL import Image

from pynn.data.files import File
from pynn.data.mnist import sample
from pynn.data.reader import Reader
from pynn.ink.pictures import decode_picture

IMAGES, LABELS = sample().values[:70], sample().labels[:70]
ROWS = IMAGES.reshape(70, -1)
PIXELS = [f"pixel{i}" for i in range(784)]

KINDS = ("setosa", "versicolor", "virginica")
KIND = np.arange(60) // 20
SIZES = np.random.default_rng(0).normal(3 + 2 * KIND[:, None], 0.4, (60, 4)).round(1)
HEADER = ["sepal length", "sepal width", "petal length", "petal width", "kind"]
FLOWERS = [[*sizes, KINDS[kind]] for sizes, kind in zip(SIZES.tolist(), KIND, strict=True)]


def text(rows, delimiter=",", end="\n"):
    return "".join(delimiter.join(map(str, row)) + end for row in rows).encode()


def idx(array, kind=0x08):
    return struct.pack(f">xxBB{array.ndim}I", kind, array.ndim, *array.shape) + array.tobytes()


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def npz(*arrays, **named):
    np.savez_compressed(file := io.BytesIO(), *arrays, **named)
    return file.getvalue()


def png(pixels):
    Image.fromarray(pixels).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return file.getvalue()


def tarred(members):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


def scan(digit, scale=3):
    """A digit in blue ink on white paper."""
    paper = 255 - digit.repeat(scale, axis=0).repeat(scale, axis=1)
    return np.dstack([paper, paper, np.full_like(paper, 255)])


def folders(top="", count=70, draw=lambda digit: digit):
    return {f"{top}{LABELS[i]}/{i}.png": png(draw(IMAGES[i])) for i in range(count)}


def load(files, **answers):
    """What the reader makes of these files, or of one file's bytes."""
    named = files if isinstance(files, dict) else {"data.csv": files}
    reader = Reader(File.of(name, content) for name, content in named.items())
    while reader.undecoded:
        reader.add_picture(decode_picture(reader.undecoded[-1].read(), reader.undecoded[-1].name))
    return reader.read(answers)


def read(files, **answers):
    return load(files, **answers).data


def names_of(data):
    return [data.classes[label] for label in data.labels]
