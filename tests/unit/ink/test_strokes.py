import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pynn
from pynn import PynnError, read_strokes
from pynn.ink.raster import along, bounds
from pynn.ink.strokes import (
    MAX_POINTS,
    MAX_STROKES,
    STAGES,
    Pad,
    PadReader,
    frame_strokes,
    stage_pictures,
)
from pynn.pretrain.sketch import sketch

PAD = Pad(400, 400, pen=12)
DIGITS = {
    "0": "32,0 4,30 6,82 30,100 57,70 54,18 30,1",
    "1": "30,0 29,100",
    "2": "4,20 30,0 54,22 30,66 2,100! 62,99",
    "3": "5,10 32,0 52,20 22,47! 56,70 34,100 2,90",
    "4": "14,0 2,60! 66,60 ; 48,15 47,100",
    "5": "13,4 9,45! 38,41 56,68 34,99 3,90 ; 16,2 62,0",
    "6": "46,0 12,32 4,78 30,100 55,76 34,53 6,68",
    "7": "0,2 60,0! 26,100 ; 16,54 66,52",
    "8": "50,10 28,0 9,20 32,50 53,80 28,100 6,80 30,48 51,14",
    "9": "53,12 28,0 4,24 24,46 54,16! 53,70 34,99 6,90",
}


def draw(notation, x=0, y=0, size=1.0):
    return [stroke * size + (x, y) for stroke in sketch(notation, np.random.default_rng(0))]


def write(text, gap=25, rise=0):
    strokes = []
    for row, line in enumerate(text.split("\n")):
        x = 0
        for place, name in enumerate(line):
            left = bounds(draw(DIGITS[name])).left
            digit = draw(DIGITS[name], x - left, 150 * row - rise * place)
            strokes, x = strokes + digit, bounds(digit).right + gap
    return strokes


@pytest.mark.parametrize("model", ["reader", "mlp"])
@pytest.mark.parametrize("name", DIGITS)
def test_each_digit_is_read_by_each_shipped_model(name, model):
    assert read_strokes(draw(DIGITS[name]), pynn.load(model)).text == name


@pytest.mark.parametrize(
    ("name", "notation"),
    [
        ("1", "0,55 38,0! 40,100"),
        ("1", "14,24 38,0! 38,100 ; 10,106 68,106"),
        ("4", "10,0 0,55! 42,55 ; 52,0 52,100"),
        ("4", "5,0 3,55 ; 0,57 68,56 ; 50,5 50,100"),
        ("5", "12,12 9,48! 38,44 56,70 34,99 3,90 ; 26,2 75,0"),
        ("7", "0,0 60,0 ; 62,5 25,100"),
        ("7", "0,0 60,0! 28,100 ; 5,52 85,52"),
        ("8", "30,0 8,22 30,44 52,22 30,0 ; 30,48 3,74 30,100 57,74 30,48"),
        ("9", "45,8 22,0 2,24 24,46 48,26 45,8 ; 54,2 53,100"),
        ("0", "30,0 2,30 6,84 30,100 58,68 54,16 30,0 ; 58,-4 2,104"),
    ],
)
def test_other_ways_of_writing_stay_one_digit(name, notation):
    assert read_strokes(draw(notation)).text == name


@given(st.sampled_from(sorted(DIGITS)), st.floats(-9, 9), st.floats(-50, 50))
def test_unit_and_place_do_not_matter(name, magnitude, offset):
    size = 10**magnitude
    moved = draw(DIGITS[name], offset * 100 * size, -offset * size, size)
    np.testing.assert_allclose(frame_strokes(moved), frame_strokes(draw(DIGITS[name])), atol=0.05)
    assert read_strokes(moved).text == name


def test_a_small_digit_in_a_corner_reads_like_any_other():
    (digit,) = read_strokes(draw(DIGITS["3"], 380, 2, 0.2), pad=PAD).digits
    assert digit.text == "3"
    assert digit.box == pytest.approx((380.4, 2, 391.2, 22), abs=0.5)


def test_the_number_of_points_does_not_matter():
    sparse = draw(DIGITS["2"])
    dense = [along(stroke, 0.02) for stroke in sparse]
    np.testing.assert_allclose(frame_strokes(dense), frame_strokes(sparse), atol=0.05)


@given(st.text("0123456789", min_size=2, max_size=6), st.integers(8, 90), st.randoms())
def test_a_number_is_read_whatever_the_order_of_its_strokes(text, gap, random):
    strokes = write(text, gap + 8 * ("1" in text))
    random.shuffle(strokes)
    assert read_strokes(strokes).text == text


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        ("2027\n314\n15", {}),
        ("1\n1", {}),
        ("0\n0", {}),
        ("111", {}),
        ("2580", {"gap": -3}),
        ("90210", {"rise": 35}),
        ("1234567890" * 4, {}),
    ],
)
def test_layouts(text, layout):
    assert read_strokes(write(text, **layout)).text == text


def test_each_digit_has_its_own_box_line_and_strokes():
    four, two, seven = read_strokes(write("42\n7")).digits
    assert [len(digit.strokes) for digit in (four, two, seven)] == [2, 1, 2]
    assert [digit.line for digit in (four, two, seven)] == [0, 0, 1]
    assert four.box.right < two.box.left
    assert two.box.bottom < seven.box.top


@pytest.mark.parametrize(
    "notation",
    [
        "0,50 100,50",
        "0,0 100,100 ; 100,0 0,100",
        "0,0 0,100 ; 65,0 65,100 ; 0,50 65,50",
        "33,0 33,100 ; 66,0 66,100 ; 0,33 100,33 ; 0,66 100,66",
        "0,0 15,80! 30,0! 45,80! 60,0! 75,80! 90,0",
        "20,100 50,0! 80,100! 0,38! 100,38! 20,100",
        "50,0 0,50 50,100 100,50 50,0 ; 35,28 35,40 ; 65,28 65,40 ; 25,62 50,80 75,62",
    ],
)
def test_a_scribble_is_one_question_mark(notation):
    assert read_strokes(draw(notation)).text == "?"


def test_a_scribble_between_digits_leaves_them_readable():
    star = draw("20,100 50,0! 80,100! 0,38! 100,38! 20,100", 90)
    assert read_strokes(draw(DIGITS["2"]) + star + draw(DIGITS["6"], 220)).text == "2?6"


def test_an_underline_leaves_the_number_readable():
    assert read_strokes([*write("2618"), [(-10, 122), (330, 126)]]).text == "2618\n?"


def test_one_bad_digit_does_not_spoil_a_page():
    shading = [[(x, 155), (x + 15, 245)] for x in range(0, 45, 2)]
    lines = read_strokes(write("236\n0985\n470") + shading).text.split("\n")
    assert lines == ["236", "?985", "470"]


def test_hundreds_of_strokes_on_top_of_each_other_are_one_scribble():
    sticks = np.random.default_rng(0).random((MAX_STROKES, 2, 2))
    assert read_strokes(sticks).text == "?"


@pytest.mark.parametrize("name", "0258")
def test_a_digit_may_be_drawn_in_pieces_or_gone_over(name):
    whole = [along(stroke, 2) for stroke in draw(DIGITS[name])]
    pieces = [piece for stroke in whole for piece in np.array_split(stroke, 3)]
    assert read_strokes(pieces).text == name
    assert read_strokes([stroke + n for stroke in whole for n in range(4)]).text == name


@pytest.mark.parametrize("blank", [[], [[]], [[], np.zeros((0, 2))]])
def test_no_ink_is_no_text(blank):
    assert read_strokes(blank).text == ""
    assert not frame_strokes(blank).any()


@pytest.mark.parametrize("model", ["reader", "mlp"])
@pytest.mark.parametrize(
    ("dots", "pad"),
    [
        ([[(5, 5)]], None),
        ([[(5, 5)] * 9], None),
        ([[(5, 5)], [(5, 90)]], None),
        ([[(200, 200), (200, 201), (200, 203)]], PAD),
    ],
)
def test_dots_are_never_a_digit(dots, pad, model):
    assert read_strokes(dots, pynn.load(model), pad=pad).text == "?"


def test_a_stray_dot_changes_nothing():
    six, dot = draw(DIGITS["6"]), [[(300, 300), (301, 302)]]
    assert read_strokes(six + dot).text == "6"
    assert np.array_equal(frame_strokes(six + dot), frame_strokes(six))


@pytest.mark.parametrize(
    ("mark", "text"),
    [
        ([[(80, 98)]], "3?14"),
        ([[(80, 98)], [(81, 97)]], "3?14"),
        ([[(80, 94), (84, 98), (80, 102), (76, 98), (80, 94)]], "3?14"),
        ([[(82, 92), (81, 104), (74, 118)]], "3?14"),
        ([[(80, 10)]], "314"),
        ([[(80, 170)]], "314"),
        ([[(260, 98)]], "314"),
    ],
    ids=["tap", "two taps", "ring", "comma", "above", "below", "full stop"],
)
def test_a_decimal_point_is_a_question_mark_and_leaves_the_digits_as_they_are(mark, text):
    digits = draw(DIGITS["3"]) + draw(DIGITS["1"], 85) + draw(DIGITS["4"], 150)
    reading = read_strokes(digits + mark, pad=PAD)
    assert reading.text == text
    boxes = [digit.box for digit in reading.digits if digit.text != "?"]
    assert boxes == [digit.box for digit in read_strokes(digits).digits]


def test_each_stage_does_its_own_part():
    pictures = stage_pictures(draw(DIGITS["7"], 10, 10), Pad(400, 400, pen=24))
    assert list(pictures) == ["drawn", *STAGES]
    assert not pictures["drawn"][10:].any()
    assert pictures["crop"].any(axis=1).sum() >= 20
    assert pictures["pen"].sum() < 0.7 * pictures["crop"].sum()
    assert pictures["centre"].sum() == pytest.approx(pictures["pen"].sum())
    assert not np.array_equal(pictures["centre"], pictures["pen"])


@given(st.sets(st.sampled_from(STAGES)))
def test_the_last_picture_is_what_the_network_is_given(skip):
    strokes = draw(DIGITS["7"], 10, 10)
    pictures = stage_pictures(strokes, Pad(400, 400, pen=24), skip)
    (digit,) = read_strokes(strokes, pad=Pad(400, 400, pen=24), skip=skip).digits
    assert np.array_equal(digit.pixels, pictures["centre"])
    for before, stage in zip(pictures, STAGES, strict=False):
        assert np.array_equal(pictures[before], pictures[stage]) == (stage in skip)


@pytest.mark.parametrize(
    ("strokes", "cause"),
    [
        (None, "list of strokes"),
        ("12", "Stroke 1 is not"),
        ([(0, 0), (1, 1)], "Stroke 1 is not"),
        ([[(0, 0)], [(0, 0), (1,)]], "Stroke 2 is not"),
        ([[(0, 0, 0)]], "Stroke 1 is not"),
        ([[{"x": 0, "y": 0}]], "Stroke 1 is not"),
        ([[(0, float("nan"))]], "NaN"),
        ([[(0, 0), (float("inf"), 1)]], "infinite"),
        ([[(0, 0)]] * (MAX_STROKES + 1), "up to 1,000 strokes"),
        ([np.zeros((MAX_POINTS + 1, 2))], "200,000 points"),
    ],
)
def test_bad_strokes_are_refused_with_the_cause(strokes, cause):
    with pytest.raises(PynnError, match=cause):
        read_strokes(strokes)


def test_bad_settings_are_refused_with_the_cause():
    with pytest.raises(PynnError, match="blur"):
        read_strokes([], skip=["blur"])
    with pytest.raises(PynnError, match="needs the pad"):
        read_strokes([], skip=["crop"])
    with pytest.raises(PynnError, match="above zero"):
        Pad(0, 400, 1)


points = st.tuples(st.floats(-1e6, 1e6), st.floats(-1e6, 1e6))


@given(st.lists(st.lists(points, max_size=6), max_size=6), st.sets(st.sampled_from(STAGES)))
def test_any_ink_gives_sound_frames(strokes, skip):
    for reading in (read_strokes(strokes), read_strokes(strokes, pad=PAD, skip=skip)):
        assert bool(reading.text) == any(strokes)
        for digit in reading.digits:
            assert digit.pixels.dtype == np.float32
            assert 0 <= digit.pixels.min() <= digit.pixels.max() <= 1
            assert 0 <= digit.confidence <= 1


def test_a_growing_drawing_reads_as_it_would_afresh_and_old_digits_are_not_judged_again():
    net, shown = pynn.load("mlp"), []
    prepare = net.prepare
    net.prepare = lambda x: shown.append(len(x)) or prepare(x)
    again, strokes = PadReader(net, PAD), [*write("475\n20")[::-1], np.array([(60.0, 250.0)])]
    for count in [*range(len(strokes) + 1), 3, 0, 2]:
        got, fresh = again.read(strokes[:count]), read_strokes(strokes[:count], net, pad=PAD)
        assert got.text == fresh.text
        for one, other in zip(got.digits, fresh.digits, strict=True):
            assert (one.box, one.line) == (other.box, other.line)
            np.testing.assert_allclose(one.probabilities, other.probabilities, atol=1e-5)
    again.read(write("4750"))
    shown.clear()
    assert again.read(write("47502")).text == "47502"
    assert shown == [1]
