"""Synthetic photos of handwritten numbers, for the tests and the benchmark.

A `Scene` says what is special about a photo, `photograph` makes it, and `KINDS` draws random scenes
of each kind that reading has to cope with.
"""

import io
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from pynn.data.mnist import sample

SHAPES = {  # each stroke is a row of points "xy" on a grid 7 wide and 10 tall
    "0": ["30 01 05 08 39 68 65 61 30"],
    "1": ["30 35 39"],
    "2": ["02 10 50 63 36 09 09 09 69"],
    "3": ["01 30 61 53 24 24 55 68 39 08"],
    "4": ["20 05 05 05 75", "51 55 59"],
    "5": ["10 04 04 43 66 59 29 08", "20 40 70"],
    "6": ["50 12 06 19 59 66 34 06"],
    "7": ["00 60 60 60 35 29"],
    "8": ["30 00 03 66 69 09 06 63 60 30"],
    "9": ["61 30 01 04 45 61 61 65 59"],
}


@dataclass(frozen=True)
class Scene:
    size: tuple[int, int] = (640, 480)
    height: int = 70  # of a digit, in pixels
    pen: float | None = 0.08  # as a share of that; None writes with MNIST's test digits
    spacing: float = 0.3  # between digits, as a share of their height; 0 makes them touch
    ink: tuple[int, int, int] = (25, 25, 35)
    paper: tuple[int, int, int] = (235, 232, 225)
    angle: float = 0  # degrees by which the sheet is turned
    stairs: float = 0  # the slope of a line of upright digits
    tilt: float = 0  # perspective
    breaks: int = 0  # gaps in each digit, where the pen skipped
    ruling: str = ""  # "lines", "squares", "dots", "underline" or "box"
    rule: float = 0.3  # how dark the ruling is
    specks: int = 0
    desk: tuple[int, int, int] | None = None
    hand: bool = False
    pen_in_view: bool = False
    shadow: float = 0
    blur: float = 0.6
    noise: float = 2
    quality: int = 0  # of JPEG; 0 is none


def _smoothed(points):
    for _ in range(3):  # cut each corner
        a, b = points[:-1], points[1:]
        cut = np.stack([0.75 * a + 0.25 * b, 0.25 * a + 0.75 * b], axis=1).reshape(-1, 2)
        points = np.concatenate([points[:1], cut, points[-1:]])
    return points


def strokes_of(digit, rng):
    """Strokes about one unit tall, a little different each time."""
    strokes = [np.array([[*map(int, p)] for p in s.split()]) / 9 for s in SHAPES[digit]]
    lean = np.array([[rng.uniform(0.8, 1.05), 0], [rng.uniform(-0.2, 0.05), 1]])
    return [_smoothed(s + rng.normal(0, 0.012, s.shape)) @ lean for s in strokes]


def draw_strokes(strokes, height, pen, breaks=0, rng=None):
    """Strokes one unit tall as a mask, drawn at twice the size and then reduced."""
    width = max(2, round(2 * pen * height))
    corner = np.concatenate(strokes).min(axis=0)
    strokes = [(s - corner) * 2 * height + width for s in strokes]
    points = np.concatenate(strokes)
    mask = Image.new("L", tuple(int(v) + width + 1 for v in points.max(axis=0)))
    draw = ImageDraw.Draw(mask)
    for stroke in strokes:
        draw.line([tuple(p) for p in stroke], 255, width)
    for point in points:
        draw.circle(tuple(point), width / 2 - 0.5, 255)
    for _ in range(breaks):
        draw.circle(tuple(rng.choice(points)), max(0.7 * width, 0.08 * height), 0)
    return mask.reduce(2)


def _glyph(digit, scene, rng):
    height = scene.height * rng.uniform(0.9, 1.1)
    if scene.pen:
        mask = draw_strokes(strokes_of(digit, rng), height, scene.pen, scene.breaks, rng)
    else:
        image = sample().x[rng.choice(np.flatnonzero(sample().labels == int(digit)))]
        large = Image.fromarray(np.uint8(image * 255)).resize((int(1.4 * height),) * 2)
        mask = large.point(lambda v: min(max(3 * v - 250, 0), 255))
    return np.asarray(mask.crop(mask.getbbox()))


def _line(digits, scene, rng):
    """One line of writing as a mask."""
    rise = int(abs(scene.stairs) * 1.3 * scene.height * len(digits))
    mask = np.zeros((int(1.6 * scene.height) + 2 * rise, 2 * scene.height * len(digits)), np.uint8)
    right = 0
    for digit in digits:
        glyph = _glyph(digit, scene, rng)
        left = right + int(scene.spacing * scene.height * rng.uniform(0.7, 1.3)) if right else 0
        top = rise + int(scene.stairs * left + scene.height * rng.uniform(0, 0.1))
        rows, width = mask[top : top + len(glyph)], glyph.shape[1]
        while not scene.spacing and left > max(right - width / 2, 0):
            if np.minimum(rows[:, left : left + width], glyph).max() > 200:
                break
            left -= 1
        right = left + width
        rows[:, left:right] = np.maximum(rows[:, left:right], glyph)
    image = Image.fromarray(mask)
    return image.crop(image.getbbox())


def _ruling(scene, box, rng):
    mask = Image.new("L", scene.size)
    draw, (width, height) = ImageDraw.Draw(mask), scene.size
    shade, thick = int(255 * scene.rule), max(1, width // 500)
    step = scene.height * (1.5 if scene.ruling == "lines" else rng.uniform(0.5, 1.1))
    xs, ys = (np.arange(rng.uniform(0, step), side, step) for side in scene.size)
    if scene.ruling in ("lines", "squares"):
        for y in ys:
            draw.line([0, y, width, y], shade, thick)
        for x in xs if scene.ruling == "squares" else xs[:1]:
            draw.line([x, 0, x, height], shade, thick)
    if scene.ruling == "dots":
        for x in xs:
            for y in ys:
                draw.circle((x, y), 1.5 * thick, shade)
    left, top, right, bottom = np.add(box, np.array([-0.4, -0.3, 0.4, 0.3]) * scene.height)
    if scene.ruling == "underline":
        draw.line([left, box[3] - 2 * thick, right, box[3] - thick], shade, 2 * thick)
    if scene.ruling == "box":
        draw.rectangle([left, top, right, bottom], None, shade, 2 * thick)
    return mask


def _sheet(text, scene, rng):
    """The paper with everything that is on it."""
    width, height = scene.size
    writing = Image.new("L", scene.size)
    lines = [_line(digits, scene, rng) for digits in text.split()]
    gap = int(scene.height * rng.uniform(0.3, 0.7))
    top = (height + gap - sum(line.height + gap for line in lines)) // 2
    for line in lines:
        writing.paste(line, ((width - max(line.width for line in lines)) // 2, top))
        top += line.height + gap
    sheet = Image.new("RGB", scene.size, scene.paper)
    sheet.paste((30, 60, 120), mask=_ruling(scene, writing.getbbox() or (0, 0, 0, 0), rng))
    for point in rng.uniform(0, scene.size, (scene.specks, 2)):
        ImageDraw.Draw(writing).circle(tuple(point), rng.uniform(0.5, 0.04 * scene.height), 200)
    sheet.paste(scene.ink, mask=writing)
    return sheet


def _clouds(size, across, down, rng):
    """Smooth random values between 0 and 1."""
    knots = Image.fromarray(rng.random((down, across), np.float32))
    return np.asarray(knots.resize(size, Image.Resampling.BICUBIC)).clip(0, 1)


def _view(sheet, scene, rng):
    """The sheet as a camera sees it, on its desk."""
    size = np.array(scene.size)
    if scene.desk or scene.tilt:
        corners = np.array([[0, 0], [0, 1], [1, 1], [1, 0]]) * size
        margins = rng.uniform(0.02, 0.25, (4, 2)) if scene.desk else 0
        corners = corners + (corners - size / 2) * 2 * margins
        corners[[0, 3], 0] += np.array([-1, 1]) * scene.tilt * size[0]
    else:
        corners = None
    sheet = sheet.convert("RGBA").rotate(scene.angle, Image.Resampling.BILINEAR)
    if corners is not None:
        quad = tuple(corners.ravel())
        sheet = sheet.transform(scene.size, Image.Transform.QUAD, quad, Image.Resampling.BILINEAR)
    view = Image.new("RGB", scene.size, scene.paper)
    if scene.desk:
        grain = 1 - rng.uniform(0.1, 0.5) * _clouds(scene.size, 8, 150, rng)
        view = Image.fromarray(np.uint8(grain[..., None] * scene.desk))
    view.paste(sheet, mask=sheet)
    if scene.pen_in_view:
        ends = rng.uniform([[0.87, 0.1], [0.87, 0.75]], [[0.95, 0.25], [0.95, 0.9]]) * size
        ImageDraw.Draw(view).line(ends.ravel().tolist(), (20, 20, 60), size[0] // 40)
    if scene.hand:
        draw, radius = ImageDraw.Draw(view), size[0] * rng.uniform(0.02, 0.04)
        for finger in range(rng.integers(1, 5)):
            left = size[0] * 0.6 + 2.1 * radius * finger
            box = [left, size[1] * rng.uniform(0.78, 0.88), left + 2 * radius, size[1] * 1.2]
            draw.rounded_rectangle(box, radius, (200, 145, 120), (150, 100, 85), 2)
    return view


def shade(pixels, depth, rng):
    """Uneven light, and the edge of a shadow across the picture."""
    height, width = pixels.shape[:2]
    y, x = np.ogrid[-0.5 : 0.5 : height * 1j, -0.5 : 0.5 : width * 1j]
    way = rng.uniform(0, 2 * np.pi)
    across = x * np.cos(way) + y * np.sin(way) + 0.2 * (_clouds((width, height), 4, 4, rng) - 0.5)
    edge = np.clip(across / rng.choice([0.004, 0.03, 0.15]), 0, 1)
    light = (1 - depth * edge) * (1 - 0.6 * depth * _clouds((width, height), 3, 3, rng))
    return np.uint8(pixels * light[..., None])


def as_jpeg(pixels, quality):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", quality=quality)
    return np.asarray(Image.open(file))


def photograph(text, scene, rng):
    """uint8 pixels (h, w, 3) of this text, whose lines are parted by newlines."""
    view = _view(_sheet(text, scene, rng), scene, rng)
    pixels = np.asarray(view.filter(ImageFilter.GaussianBlur(scene.blur)))
    if scene.shadow:
        pixels = shade(pixels, scene.shadow, rng)
    if scene.noise:
        noise = scene.noise * rng.standard_normal(pixels.shape, np.float32)
        pixels = np.uint8(np.clip(pixels + noise, 0, 255))
    return as_jpeg(pixels, scene.quality) if scene.quality else pixels


def _one_of(rng, *options):
    return options[rng.integers(len(options))]


KINDS = {
    "plain": lambda r: {},
    "MNIST digits": lambda r: {"pen": None},
    "light on dark": lambda r: {"ink": (235, 235, 225), "paper": (30, 60, 45), "shadow": 0.3},
    "coloured": lambda r: {
        "ink": _one_of(r, (225, 30, 30), (20, 140, 60), (40, 70, 210), (245, 215, 20)),
        "paper": _one_of(r, (250, 250, 250), (160, 205, 245), (250, 175, 200), (30, 30, 110)),
    },
    "faint pencil": lambda r: {"ink": (175, 175, 175), "pen": 0.04, "shadow": 0.3, "noise": 3},
    "shadows": lambda r: {"shadow": r.uniform(0.4, 0.7), "noise": 4},
    "noise and JPEG": lambda r: {"noise": r.uniform(8, 25), "quality": int(r.integers(15, 60))},
    "out of focus": lambda r: {"blur": r.uniform(2, 3.5)},
    "ruled": lambda r: {
        "ruling": _one_of(r, "lines", "squares", "squares", "dots"),
        "rule": r.uniform(0.15, 0.7),
        "ink": _one_of(r, (25, 25, 35), (50, 70, 170)),
        "angle": r.uniform(-12, 12),
        "tilt": r.uniform(0, 0.08),
        "shadow": 0.3,
    },
    "underlined or boxed": lambda r: {"ruling": _one_of(r, "underline", "box"), "rule": 1},
    "on a desk": lambda r: {
        "desk": _one_of(r, (150, 100, 60), (45, 40, 40), (200, 170, 130), (250, 250, 250)),
        "angle": r.uniform(-12, 12),
        "shadow": 0.3,
    },
    "hand in view": lambda r: {"hand": True, "shadow": 0.3},
    "pen in view": lambda r: {"pen_in_view": True, "ink": (70, 80, 170), "height": 50},
    "specks": lambda r: {"specks": 60},
    "turned": lambda r: {"angle": r.uniform(-42, 42), "height": 50},
    "diagonal": lambda r: {"stairs": r.uniform(-0.8, 0.8), "height": 40, "size": (640, 640)},
    "broken strokes": lambda r: {"breaks": 2, "pen": 0.05},
    "crowded": lambda r: {"spacing": 0.06},
    "touching": lambda r: {"spacing": 0},
    "small": lambda r: {"height": 16, "pen": 0.1, "blur": 0.5},
    "thick marker": lambda r: {"pen": r.uniform(0.15, 0.2), "spacing": 0.2},
}


SCENERY = ("ruled", "on a desk", "hand in view", "shadows")  # what a blank page may show


def random_scene(kind, rng):
    usual = {"pen": rng.uniform(0.035, 0.11), "height": int(rng.uniform(45, 75))}
    return Scene(**usual | KINDS[kind](rng))


def random_page(text, kind, seed):
    """The pixels of a random photo of this text, which may be empty."""
    rng = np.random.default_rng(seed)
    return photograph(text, random_scene(kind, rng), rng)


def random_photo(kind, rng):
    """The pixels and the text of a random photo of this kind."""
    scene = random_scene(kind, rng)
    lines = 1 if scene.stairs else _one_of(rng, 1, 1, 2, 3)
    longest = 6 if scene.spacing else 3
    digits = (rng.integers(0, 10, rng.integers(2, longest + 1)) for _ in range(lines))
    text = "\n".join("".join(map(str, line)) for line in digits)
    return photograph(text, scene, rng), text
