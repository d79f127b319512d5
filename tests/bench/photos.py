"""How well and how fast pictures are read: outside scans and photos, and synthetic ones."""

import csv
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import numpy as np
from PIL import Image

import pynn
from pynn.ink.pictures import decode_picture
from tests.bench.harness import Figure, seconds
from tests.tab import Tab
from tests.unit.photo.scenes import (
    KINDS,
    SCENERY,
    Scene,
    as_jpeg,
    photograph,
    random_page,
    random_photo,
    shade,
)

TWELVE = (4032, 3024)


def edits(a, b):
    """How many characters must be changed, added or removed to turn one text into the other."""
    row = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        before, row = row, [i]
        for j, y in enumerate(b):
            row.append(min(before[j] + (x != y), before[j + 1] + 1, row[j] + 1))
    return row[-1]


def accuracy(what, pictures, target=None):
    """The share of digits read rightly. A missing digit, an extra one and a `?` are all wrong."""
    wrong = total = 0
    for pixels, text in pictures:
        digits = len(text.replace("\n", ""))
        wrong += min(edits(pynn.read_image(pixels).text, text), digits)
        total += digits
    share = 1 - wrong / total
    value = f"{share:.1%} of {total} digits"
    return (
        Figure(what, value, f"≥ {target:.0%}", share >= target) if target else Figure(what, value)
    )


def changed(pictures, rng):
    """Each picture rescaled, inverted, recoloured, shadowed, turned and compressed, separately."""
    for pixels, text in pictures:
        image = Image.fromarray(pixels).convert("RGB")
        rgb = np.asarray(image)
        paper = tuple(int(v) for v in np.median(rgb, axis=(0, 1)))
        for scale in (0.5, 4):
            yield np.asarray(image.resize([int(scale * side) for side in image.size])), text
        yield 255 - rgb, text
        yield np.uint8(rgb[..., ::-1] * [0.7, 1, 0.5]), text
        yield shade(rgb, 0.4, rng), text
        yield np.asarray(image.rotate(rng.uniform(-8, 8), expand=True, fillcolor=paper)), text
        yield as_jpeg(rgb, 20), text


def outside(folder):
    with zipfile.ZipFile(folder / "scans.zip") as archive:
        scans = [(decode_picture(archive.read(name)), name[0]) for name in archive.namelist()]
    with (folder / "photos" / "labels.csv").open() as file:
        rows = list(csv.DictReader(file))
    photos = [(decode_picture(folder / "photos" / row["file"]), row["label"]) for row in rows]
    yield accuracy("scanned digits", scans, 0.97)
    yield accuracy("digits in webcam photos", photos, 0.95)
    yield accuracy("scans, altered seven ways", changed(scans[::3], np.random.default_rng(0)))
    rng, coloured = np.random.default_rng(5), ((Image.fromarray(p), text) for p, text in scans)
    shaded = ((shade(np.asarray(image.convert("RGB")), 0.6, rng), text) for image, text in coloured)
    yield accuracy("scans under a deep shadow", shaded)
    yield accuracy("photos, altered seven ways", changed(photos, np.random.default_rng(0)))


def blanks(count=30):
    pages = (random_page("", kind, [seed, 2]) for kind in SCENERY for seed in range(count))
    texts = [pynn.read_image(pixels).text for pixels in pages]
    value = f"{sum(map(bool, texts))} of {len(texts)}"
    return Figure("synthetic blank pages that give stray characters", value)


def speed(bench, folder):
    rng = np.random.default_rng(0)
    scene = Scene(size=TWELVE, height=110, pen=0.04, ruling="squares", angle=6, shadow=0.4)
    page = "\n".join("".join(map(str, rng.integers(0, 10, 20))) for _ in range(12))
    with bench.visitor() as visitor:
        tab = Tab(visitor)
        for what, text in (("a number", "20481975"), ("240 digits", page)):
            what = f"12 megapixels of squared paper, {what}"
            pixels, path = photograph(text, scene, rng), folder / f"{len(text)}.jpg"
            Image.fromarray(pixels).save(path, quality=90)
            yield accuracy(what, [(pixels, text)])
            native = seconds(lambda pixels=pixels: pynn.read_image(pixels), 3)
            yield Figure(f"{what}: read_image", f"{native:.2f} s")
            command = [sys.executable, "-m", "pynn", "read", path]
            whole = seconds(lambda c=command: subprocess.run(c, check=True, capture_output=True), 3)
            yield Figure(f"{what}: pynn read", f"{whole:.2f} s")
            # A third of the size crosses to the tab quickly, and is enlarged again there.
            tab.write("/tmp/photo", np.asarray(Image.fromarray(pixels).reduce(3)).tobytes())
            tab.run(
                "import numpy as np, pynn\n"
                "small = np.fromfile('/tmp/photo', np.uint8).reshape(1008, 1344, 3)\n"
                "photo = small.repeat(3, 0).repeat(3, 1)"
            )
            assert tab.run("pynn.read_image(photo).text").count("\n") == text.count("\n")
            taken = seconds(lambda: tab.run("pynn.read_image(photo).text"), 3)
            yield Figure(f"{what}: read_image in the tab", f"{taken:.2f} s", "< 2 s", taken < 2)


def measure(bench):
    if bench.data:
        yield from outside(bench.data)
    for kind in KINDS:
        photos = (random_photo(kind, np.random.default_rng([seed, 1])) for seed in range(12))
        yield accuracy(f"synthetic photos: {kind}", photos)
    yield blanks()
    with tempfile.TemporaryDirectory() as folder:
        yield from speed(bench, Path(folder))
