"""How well the shipped models read: MNIST, other people's pen strokes, numbers and scribbles."""

import gzip
import json

import numpy as np

import pynn
from pynn.ink.raster import along, bounds, extent
from pynn.ink.reading import judge
from pynn.ink.strokes import read_strokes
from pynn.modelfile import SHIPPED
from pynn.pretrain.hand import turned, write_digit
from pynn.pretrain.junk import drawn
from tests.bench.harness import Figure, seconds
from tests.unit.photo.scenes import draw_strokes

DOODLES = {
    "key": "35,50 18,32 0,50 18,68 35,50! 105,50! 105,70 ; 85,50 85,68",
    "glasses": "40,50 20,32 0,50 20,68 40,50! 60,50! 80,32 100,50 80,68 60,50 ; 100,50 115,20",
    "car": "0,70 0,48! 22,45! 35,20! 72,20! 85,45! 110,50! 110,70! 0,70"
    " ; 15,70 25,85 35,70 ; 75,70 85,85 95,70",
    "bell": "0,82 18,55 25,15 50,0 75,15 82,55 100,82! 0,82 ; 40,82 50,98 60,82",
    "flag": "0,100 0,0! 40,8 80,0! 80,45! 40,52 0,45",
    "kite": "50,0 85,25! 50,70! 15,25! 50,0! 50,70! 35,85 60,95 45,110 ; 15,25 85,25",
    "mountains": "0,90 32,15! 52,58! 72,30! 110,90! 0,90",
    "leaf": "10,90 15,30 95,5! 75,75 10,90 ; -5,105 70,30",
    "anchor": "50,15 50,100 ; 25,30 75,30 ; 0,62 18,90 50,100 82,90 100,62",
    "butterfly": "50,50 20,5 0,25 50,50! 5,75 25,95 50,50! 75,95 95,75 50,50! 100,25 80,5 50,50",
    "cat": "10,35 10,0! 35,20! 65,20! 90,0! 90,35! 92,72 50,98 8,72 10,35 ; 35,45 35,55"
    " ; 65,45 65,55",
    "mushroom": "0,50 15,12 50,0 85,12 100,50! 0,50 ; 38,50 35,100! 65,100! 62,50",
    "chair": "0,0 0,100 ; 0,55 55,55! 55,100 ; 0,55 20,42! 72,42! 72,88 ; 55,55 72,42",
    "television": "0,30 100,30! 100,100! 0,100! 0,30 ; 25,0 50,30! 75,0",
    "shirt": "35,0 0,20! 10,42! 25,34! 25,100! 75,100! 75,34! 90,42! 100,20! 65,0! 50,12 35,0",
    "bridge": "0,30 120,30 ; 5,90 20,50 60,35 100,50 115,90 ; 5,30 5,90 ; 115,30 115,90",
    "percent": "85,0 15,100 ; 20,5 5,20 20,35 35,20 20,5 ; 80,65 65,80 80,95 95,80 80,65",
    "sigma": "75,0 0,0! 45,50! 0,100! 75,100",
    "kanji for tree": "0,30 100,30 ; 50,0 50,105 ; 50,30 28,62 0,85 ; 50,30 72,62 100,85",
    "kanji for mountain": "50,0 50,95 ; 5,35 5,95! 95,95 ; 95,35 95,100",
}
"""Shapes that are none of the kinds in `pynn.pretrain`, and are never trained on."""


def spirograph(rng):
    t = np.linspace(0, 2 * np.pi, 300)
    z = 30 * np.exp(1j * t) + rng.uniform(15, 30) * np.exp(1j * t * rng.choice([-4, -3, -2, 4, 5]))
    return turned([np.column_stack([z.real, z.imag])], rng.uniform(0, 6))


def unseen_scribbles(each=40):
    rng = np.random.default_rng(0)
    made = {name: [drawn(text, rng) for _ in range(each)] for name, text in DOODLES.items()}
    return made | {"spirograph": [spirograph(rng) for _ in range(each)]}


def on_paper(strokes, rng):
    size = extent(bounds(strokes))
    ink = draw_strokes([stroke / size for stroke in strokes], 120, rng.uniform(0.03, 0.08))
    return np.pad(255 - np.asarray(ink), 60, constant_values=255)


def pen_digits(folder):
    """The writers whose misread digits guided the synthesiser, and the third who were set aside."""
    with gzip.open(folder / "pen-strokes.jsonl.gz") as file:
        rows = [json.loads(line) for line in file]
    aside = sorted({row["writer"] for row in rows})[2::3]
    return [r for r in rows if r["writer"] not in aside], [r for r in rows if r["writer"] in aside]


def compose(rows, rng, gaps, lines=1):
    """Digits by one writer laid out as numbers, their strokes in any order; and the right text."""
    writer = rows[rng.integers(len(rows))]["writer"]
    own = [row for row in rows if row["writer"] == writer]
    strokes, text = [], []
    for line in range(lines):
        chosen = [own[i] for i in rng.integers(len(own), size=rng.integers(2, 6))]
        x = rng.uniform(0, 0.5)
        for row in chosen:
            size, y = rng.uniform(0.85, 1.15), 1.6 * line + rng.normal(0, 0.06)
            digit = [np.array(stroke) * size for stroke in row["strokes"]]
            box = bounds(digit)
            strokes += [stroke + np.array([x - box.left, y - box.top]) for stroke in digit]
            x += box.right - box.left + rng.uniform(*gaps)
        text.append("".join(str(row["label"]) for row in chosen))
    return [strokes[i] for i in rng.permutation(len(strokes))], "\n".join(text)


LAYOUTS = {"spaced": ((0.1, 0.5), 1), "crowded": ((-0.08, 0.1), 1), "two lines": ((0.1, 0.5), 2)}


def share(what, hits, target=None):
    value = float(np.mean(hits))
    goal = () if target is None else (f"at least {target:.1%}", value >= target)
    return Figure(what, f"{value:.2%} of {len(hits):,}", *goal)


def reading_time(digits, points):
    rng = np.random.default_rng(0)
    strokes = [s + np.array([110 * n, 0]) for n in range(digits) for s in write_digit(n % 10, rng)]
    length = sum(len(along(stroke, 1)) for stroke in strokes)
    strokes = [along(stroke, length / points) for stroke in strokes]
    took = seconds(lambda: read_strokes([s + rng.random() for s in strokes])) * 1000  # all new ink
    return Figure(f"read_strokes, natively: {digits} digits, {points:,} points", f"{took:.1f} ms")


def measure(bench):
    test = pynn.load_mnist().test
    for name, target in (("reader", 0.996), ("mlp", 0.985)):
        net = pynn.load(name)
        yield share(f"{name}: MNIST test set", net(test.x).argmax(axis=1) == test.labels, target)
        digits = judge(test.x, net=net)
        right = [digit.text == str(label) for digit, label in zip(digits, test.labels, strict=True)]
        yield share(f"{name}: the same, with ? allowed and counted as wrong", right, target)
    pictures = zip(255 - test.values, test.labels, strict=True)
    right = [pynn.read_image(pixels).text == str(label) for pixels, label in pictures]
    yield share("reader: each of those digits as an image, through read_image", right)
    size = sum(path.stat().st_size for path in (SHIPPED / "reader").glob("*.npy"))
    yield Figure("reader: size of its .npy files", f"{size / 1e6:.2f} MB", "1 MB", size <= 1e6)

    scribbles = [strokes for kind in unseen_scribbles().values() for strokes in kind]
    refused = [set(read_strokes(strokes).text) <= {"?", "\n"} for strokes in scribbles]
    yield share("scribbles of kinds not trained on that get only ?", refused, 0.9)
    rng = np.random.default_rng(0)
    texts = [pynn.read_image(on_paper(strokes, rng)).text for strokes in scribbles]
    yield share("the same scribbles as images", [set(text) <= {"?", "\n"} for text in texts], 0.9)
    for digits, points in ((1, 200), (1, 5_000), (10, 5_000), (100, 50_000)):
        yield reading_time(digits, points)
    if bench.data is None:
        return

    studied, aside = pen_digits(bench.data)
    right = [read_strokes(row["strokes"]).text == str(row["label"]) for row in studied + aside]
    yield share("pen strokes, all writers", right, 0.99)
    yield share("pen strokes, writers set aside", right[len(studied) :], 0.985)
    rng = np.random.default_rng(0)
    for name, layout in LAYOUTS.items():
        numbers = [compose(aside, rng, *layout) for _ in range(300)]
        right = [read_strokes(strokes).text == text for strokes, text in numbers]
        yield share(f"numbers made of those writers' digits, wholly right: {name}", right)
