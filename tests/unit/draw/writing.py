"""A few digits and a photo of them, for Draw's tests and benchmarks."""

import io

import numpy as np
from PIL import Image, ImageDraw

import pynn
from pynn.ink.strokes import frame_strokes
from pynn.modelfile import Saved

_TURN = np.linspace(0, 2 * np.pi, 17)
STROKES = {
    "0": [list(zip(0.5 - 0.45 * np.sin(_TURN), 0.5 - 0.5 * np.cos(_TURN), strict=True))],
    "1": [[(0.55, 0), (0.45, 1)]],
    "4": [[(0.25, 0), (0, 0.62), (1, 0.6)], [(0.75, 0.05), (0.7, 1)]],
    "7": [[(0, 0), (1, 0), (0.4, 1)]],
    "x": [[(0, 0), (1, 1), (0, 1), (1, 0), (0.5, 1), (0, 0.4), (1, 0.5), (0, 0.1), (0.5, 0)]],
}
"""Each within a unit square, and meant to be drawn about two thirds as wide as tall."""


def frame(digit):
    return frame_strokes([np.array(stroke) * (0.65, 1) for stroke in STROKES[digit]])


def page_of(text, size=(640, 480), paper="white", ink="navy", mode="RGB"):
    image = Image.new(mode, size, paper)
    lines = text.split()
    height = min(size[1] / (1.6 * len(lines) + 1), size[0] / (max(map(len, lines)) + 2))
    for row, line in enumerate(lines):
        for column, digit in enumerate(line):
            for stroke in STROKES[digit]:
                points = (np.array(stroke) * (0.6, 1) + (column + 1, 1.6 * row + 0.7)) * height
                path = [tuple(point) for point in points]
                ImageDraw.Draw(image).line(path, ink, round(height / 14), "curve")
    return image


def as_file(image, kind="png", **options):
    """As Playwright's `set_input_files` takes it."""
    file = io.BytesIO()
    image.save(file, kind, **options)
    return {"name": f"page.{kind}", "mimeType": f"image/{kind}", "buffer": file.getvalue()}


def upload(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def model_file(spec, shape=(28, 28)):
    return Saved(pynn.build(spec, shape, rng=np.random.default_rng(0))).to_bytes()
