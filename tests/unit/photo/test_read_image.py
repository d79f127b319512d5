from difflib import SequenceMatcher
from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image, ImageDraw

import pynn
from pynn.data.mnist import sample
from pynn.ink.photo import examine, frame_picture, segmenting
from pynn.ink.photo.sifting import MAX_MARKS
from pynn.ink.pictures import MAX_PIXELS
from tests.unit.photo.scenes import (
    KINDS,
    Scene,
    draw_strokes,
    photograph,
    random_page,
    random_photo,
    strokes_of,
)

rng = np.random.default_rng


def photo_of(text, **scene):
    return photograph(text, Scene(**scene), rng(0))


def text_of(pixels):
    return pynn.read_image(pixels).text


def page_of(strokes, pen=0.05):
    return np.pad(255 - np.asarray(draw_strokes(strokes, 120, pen)), 60, constant_values=255)


@pytest.mark.parametrize(
    "kind", [kind for kind in KINDS if kind not in ("touching", "MNIST digits")]
)
def test_each_kind_of_photo_is_read(kind):
    """Three of five, so that a hard digit or two may defeat a retrained reader."""
    photos = (random_photo(kind, rng(seed)) for seed in range(5))
    assert 3 in accumulate(text_of(pixels) == text for pixels, text in photos)


def test_photos_of_mnist_digits_are_read():
    """Some of these digits are hard, so the share is taken over a hundred or so."""
    photos = [random_photo("MNIST digits", rng(seed)) for seed in range(16)]
    read, written = "\n".join(text_of(p) for p, _ in photos), "\n".join(t for _, t in photos)
    assert SequenceMatcher(None, read, written, autojunk=False).ratio() > 0.93


def test_most_touching_digits_are_parted():
    photos = {text: examine(photo_of(text, spacing=0)) for text in ("20", "38", "64", "96", "80")}
    assert all(len(photo.marks) == 1 for photo in photos.values())
    assert sum(photo.read().text == text for text, photo in photos.items()) >= 4


@pytest.mark.parametrize("side", [np.s_[:, 2:4], np.s_[-4:-2]])
def test_the_side_of_a_forms_box_is_no_digit(side):
    pixels = photo_of("6", size=(100, 100), height=60)
    pixels[side] = 40
    assert text_of(pixels) == "6"


def test_lines_of_different_sizes_and_inks():
    large = photo_of("25", size=(640, 260), height=150)
    small = photo_of("7308", size=(640, 160), height=75, ink=(160, 160, 160))
    assert text_of(np.vstack([large, small])) == "25\n7308"


@pytest.mark.parametrize(
    ("text", "scene"),
    [
        ("1\n1\n1", {}),
        ("4\n7\n2\n9", {"height": 50}),
        ("11", {"spacing": 0.15}),
        ("1111", {"height": 300, "pen": 0.02}),
        ("77\n77", {"size": (300, 400), "height": 140, "pen": 0.03}),
        ("997993", {"spacing": 0.05}),
        ("17", {"height": 250, "pen": 0.03, "ruling": "squares"}),
        ("3", {"breaks": 3, "pen": 0.04, "size": (120, 120)}),
    ],
)
def test_layouts_that_resemble_ruling_or_a_single_digit(text, scene):
    assert text_of(photo_of(text, **scene)) == text


def test_boxes_are_in_the_pixels_of_a_twelve_megapixel_photo():
    pixels = np.full((3024, 4032, 3), 230, np.uint8)
    glyph = np.asarray(draw_strokes(strokes_of("2", rng(0)), 110, 0.035))
    pixels[2000:, 3000:][: len(glyph), : glyph.shape[1]][glyph > 127] = 50, 60, 160
    ys, xs = np.nonzero(glyph > 127)
    (digit,) = pynn.read_image(pixels).digits
    assert digit.text == "2"
    expected = np.add([xs.min(), ys.min(), xs.max(), ys.max()], [3000, 2000] * 2)
    assert digit.box == pytest.approx(expected, abs=6)


def test_a_turned_line_is_stood_upright_and_boxed_where_it_lies():
    pixels = photo_of("2736", angle=-35, noise=0)
    reading = pynn.read_image(pixels)
    assert reading.text == "2736"
    unboxed = pixels[..., 0] < 100
    for digit in reading.digits:
        left, top, right, bottom = map(round, digit.box)
        unboxed[top - 1 : bottom + 1, left - 1 : right + 1] = False
    assert not unboxed.any()


@pytest.mark.parametrize("colour", [(0, 0, 0), (255, 255, 255), (250, 220, 0)])
def test_ink_on_a_transparent_ground(colour):
    alpha = 255 - photo_of("58", ink=(0, 0, 0), paper=(255, 255, 255), noise=0)[..., :1]
    hidden = rng(0).integers(0, 256, (*alpha.shape[:2], 3))
    assert text_of(np.dstack([np.where(alpha, colour, hidden), alpha]).astype(np.uint8)) == "58"


@pytest.mark.parametrize("invert", [0, 255])
def test_mnist_images_are_read_as_they_are(invert):
    images = np.uint8(sample().x[:60] * 255) ^ np.uint8(invert)
    right = [text_of(image) == str(n) for image, n in zip(images, sample().labels, strict=False)]
    assert sum(right) >= 58


@pytest.mark.parametrize("digit", "023456789")
def test_a_digit_cropped_with_no_margin(digit):
    mask = draw_strokes(strokes_of(digit, rng(1)), 80, 0.1)
    assert text_of(255 - np.asarray(mask.crop(mask.getbbox()))) == digit


def plotted(digit, ground, ink, axes):
    """An MNIST digit as a notebook shows it: a large square on a white figure."""
    pixels = sample().values[list(sample().labels).index(digit)]
    mask = Image.fromarray(pixels).resize((364, 364), Image.Resampling.NEAREST if axes else None)
    figure = Image.new("RGB", (640, 480), "white")
    draw = ImageDraw.Draw(figure)
    draw.rectangle((143, 58, 508, 423), ground, "black" if axes else None)
    figure.paste(ink, (144, 59), mask)
    for tick in range(0, 28 * axes, 5):
        draw.text((134, 65 + 13 * tick), str(tick), "black", anchor="rm", font_size=14)
        draw.text((150 + 13 * tick, 434), str(tick), "black", anchor="mt", font_size=14)
    return np.asarray(figure)


def test_a_digit_on_a_tile_is_read_and_not_the_tile():
    texts = [text_of(plotted(digit, "black", "white", axes=False)) for digit in range(10)]
    assert texts == list("0123456789")


@pytest.mark.parametrize(("ground", "ink"), [("black", "white"), ("white", "black")])
def test_a_digit_in_a_plot_is_read_and_not_the_axes(ground, ink):
    assert [text_of(plotted(digit, ground, ink, axes=True)) for digit in (2, 6, 9)] == list("269")


def test_grainy_chalk_runs_together():
    pixels = photo_of("482", ink=(255, 255, 255), paper=(0, 0, 0), noise=0, blur=0)[..., 0]
    assert text_of(pixels * (rng(0).random(pixels.shape) < 0.3)) == "482"


def test_dust_and_dead_pixels_are_ignored():
    pixels, chance = photo_of("905", paper=(150, 150, 150)), rng(0).random((480, 640))
    pixels[chance < 0.005], pixels[chance > 0.995] = 0, 255
    assert text_of(pixels) == "905"


BLANKS = {
    "one pixel": lambda: np.zeros((1, 1), np.uint8),
    "flat": lambda: np.full((50, 70, 3), 90, np.uint8),
    "transparent": lambda: np.zeros((50, 70, 4), np.uint8),
    "gradient": lambda: np.tile(np.arange(256, dtype=np.uint8), (200, 1)),
    "static": lambda: rng(0).integers(0, 256, (240, 320, 3), np.uint8),
    "small static": lambda: rng(0).integers(0, 256, (28, 28), np.uint8),
    "noisy JPEG": lambda: photo_of("", noise=15, quality=40),
    "shadow": lambda: photo_of("", shadow=0.6),
    "squared": lambda: photo_of("", ruling="squares", rule=0.6),
    "specks": lambda: photo_of("", specks=40),
    "desk": lambda: photo_of("", desk=(45, 40, 40)),
}


@pytest.mark.parametrize("name", BLANKS)
def test_no_ink_gives_no_text(name):
    assert pynn.read_image(BLANKS[name]()).digits == ()


@pytest.mark.parametrize(
    ("kind", "seeds"),
    [
        ("ruled", (4, 8, 22)),
        ("on a desk", (18, 21)),
        ("hand in view", (0, 12)),
        ("shadows", (1, 24)),
    ],
)
def test_scenery_is_not_read_but_a_lone_1_in_it_is(kind, seeds):
    for seed in seeds:
        assert text_of(random_page("", kind, [seed, 7])) == ""
    assert text_of(random_page("1", kind, [0, 3])) == "1"


T = np.linspace(0, 1, 150)
RING = np.column_stack([np.cos(6.3 * T), np.sin(6.3 * T)]) / 2
SCRIBBLES = {
    "zigzag": [np.column_stack([np.linspace(0, 2, 9), np.arange(9) % 2])],
    "spiral": [np.column_stack([T * np.cos(20 * T), T * np.sin(20 * T)]) / 2],
    "cross": [np.array([[0, 0], [1, 1.0]]), np.array([[0, 1], [1, 0.0]])],
    "dash": [np.array([[0, 0], [2, 0.05]])],
    "face": [
        RING,
        np.array([[-0.18, -0.25], [-0.18, -0.08]]),
        np.array([[0.18, -0.25], [0.18, -0.08]]),
        np.array([[-0.25, 0.18], [0.25, 0.18]]),
    ],
}


@pytest.mark.parametrize("name", SCRIBBLES)
def test_a_scribble_is_one_question_mark(name):
    assert text_of(page_of(SCRIBBLES[name])) == "?"


def test_the_spaces_in_a_dense_drawing_are_not_read_as_light_digits():
    texts = [text_of(page_of([rng(seed).uniform(0, 1.5, (14, 2))], 0.12)) for seed in range(20)]
    assert texts.count("?") >= 17, texts


def test_a_mesh_with_a_smooth_outline_is_no_board_with_writing_on_it():
    t = np.linspace(0, 2 * np.pi, 600)
    assert text_of(page_of([np.column_stack([np.sin(5 * t), np.sin(6 * t)]) / 2], 0.07)) == "?"


def test_a_doodle_is_not_sliced_into_digits():
    t = np.linspace(0, 2 * np.pi, 200)
    butterfly = np.column_stack([1.3 * np.sin(2 * t) * np.cos(t), np.sin(2 * t) * np.sin(t)])
    assert text_of(page_of([butterfly])) == "?"


@pytest.mark.parametrize("tail", [1.3, 1.7, 2.0])
def test_a_2_with_a_long_tail_is_one_digit(tail):
    (two,) = strokes_of("2", rng(0))
    assert text_of(page_of([np.vstack([two * (1.4, 1), [tail, 1]])], pen=0.08)) == "2"


def test_a_scribble_among_digits_keeps_its_place():
    pages = [
        page_of(s) for s in (strokes_of("3", rng(0)), SCRIBBLES["cross"], strokes_of("8", rng(0)))
    ]
    assert text_of(np.hstack([page[:230, 40:-40] for page in pages])) == "3?8"


@pytest.mark.parametrize(
    ("dots", "text"),
    [
        ([(150, 172, 5)], "3?8"),
        ([(150, 170, 9)], "3?8"),
        ([(150, 172, 1)], "38"),
        ([(150, 70, 5)], "38"),
        ([(150, 172, 5), (30, 100, 5)], "38"),
    ],
    ids=["point", "bold point", "dust", "high speck", "dirty paper"],
)
def test_a_decimal_point_is_a_question_mark_but_a_speck_is_nothing(dots, text):
    page = Image.new("L", (330, 240), 255)
    for digit, left in (("3", 40), ("8", 175)):
        page.paste(0, (left, 55), draw_strokes(strokes_of(digit, rng(0)), 120, 0.05))
    for x, y, radius in dots:
        ImageDraw.Draw(page).circle((x, y), radius, 0)
    assert text_of(np.asarray(page)) == text


def test_the_pen_is_evened_out():
    thin, thick = (page_of(strokes_of("6", rng(0)), pen) for pen in (0.01, 0.12))
    assert frame_picture(thin).sum() == pytest.approx(frame_picture(thick).sum(), rel=0.2)
    (as_drawn,) = examine(thin, skip=["pen"]).read().digits
    assert as_drawn.pixels.sum() < 0.6 * frame_picture(thin).sum()


def test_a_shadow_defeats_reading_once_evening_the_light_is_skipped():
    pixels = np.uint8(photo_of("4729") * np.linspace(0.1, 1, 640)[:, None])
    assert text_of(pixels) == "4729"
    assert examine(pixels, skip=["light"]).read().text != "4729"


def test_stages_are_small_pictures():
    stages = examine(photo_of("12")).stages(160)
    assert list(stages) == ["grey", "light", "ink"]
    assert {(p.shape, p.dtype.name) for p in stages.values()} == {((120, 160), "uint8")}
    assert stages["light"][stages["ink"] == 255].max() < stages["light"][:20].min()


def test_another_network_judges_the_same_frames():
    pixels, mlp = photo_of("30\n7"), pynn.load("mlp")
    usual, other = pynn.read_image(pixels).digits, pynn.read_image(pixels, mlp).digits
    assert [(d.box, d.line) for d in usual] == [(d.box, d.line) for d in other]
    expected = mlp.probabilities(mlp(np.stack([digit.pixels for digit in usual])))
    np.testing.assert_allclose([digit.probabilities for digit in other], expected, atol=1e-5)


@pytest.mark.parametrize(
    ("pixels", "cause"),
    [
        ("photo.png", "not a str"),
        (None, "not a NoneType"),
        (np.zeros((9, 9), np.float32), "holds float32"),
        (np.zeros(9, np.uint8), r"shaped \(9,\)"),
        (np.zeros((9, 9, 2), np.uint8), r"shaped \(9, 9, 2\)"),
        (np.zeros((0, 9), np.uint8), "no pixels"),
        (np.broadcast_to(np.uint8(0), (MAX_PIXELS // 1000 + 1, 1000)), "250 megapixels"),
    ],
)
def test_bad_pixels_are_refused_with_the_cause(pixels, cause):
    with pytest.raises(pynn.PynnError, match=cause):
        pynn.read_image(pixels)


def rings(across):
    y, x = np.mgrid[:24, :24]
    return np.tile(np.uint8(abs(np.hypot(x - 12, y - 12) - 8) > 1) * 255, (across, across))


def test_too_many_marks_are_refused():
    with pytest.raises(pynn.PynnError, match=f"limit is {MAX_MARKS:,}"):
        pynn.read_image(rings(50))


def test_the_work_on_a_texture_is_bounded(monkeypatch):
    counts, judge = [], segmenting.judge_marks
    monkeypatch.setattr(
        segmenting, "judge_marks", lambda m, **how: counts.append(len(m)) or judge(m, **how)
    )
    knots = Image.fromarray(rng(0).random((60, 60), np.float32))
    photo = examine(np.uint8(np.asarray(knots.resize((600, 600))) < 0.8) * 255)
    photo.read()
    assert len(photo.marks) <= sum(counts) < 3 * (len(photo.marks) + segmenting.SPARE_TRIES)


@given(
    arrays(np.uint8, st.tuples(st.integers(1, 12), st.integers(1, 12), st.sampled_from([1, 3, 4]))),
    st.integers(1, 20),
    st.integers(1, 20),
)
def test_any_pixels_give_a_well_formed_reading(cells, down, across):
    pixels = cells.repeat(down, axis=0).repeat(across, axis=1)
    pixels.flags.writeable = False
    photo = examine(pixels)
    reading = photo.read()
    assert len(reading.text.replace("\n", "")) == len(reading.digits)
    assert all(picture.size for picture in photo.stages().values())
    for digit in reading.digits:
        assert 0 <= digit.box.left < digit.box.right <= pixels.shape[1]
        assert 0 <= digit.box.top < digit.box.bottom <= pixels.shape[0]
        assert digit.pixels.dtype == np.float32
        assert digit.pixels.max() == pytest.approx(1)
