import io
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image

import pynn
from pynn.cli import main
from pynn.ink.pictures import decode_picture
from tests.unit.photo.scenes import Scene, photograph


def picture(text="472"):
    return Image.fromarray(photograph(text, Scene(size=(320, 240)), np.random.default_rng(0)))


def read(capsys, *words):
    status = main(["read", *map(str, words)])
    return status, *capsys.readouterr()


def black_on_clear():
    image = Image.new("LA", (320, 240))
    image.putalpha(picture().convert("L").point(lambda v: 255 * (v < 128)))
    return image


def grey_as(dtype, white):
    return Image.fromarray((np.asarray(picture().convert("L")) / 255 * white).astype(dtype))


FILES = {
    "colour.jpg": picture,
    "colour.webp": picture,
    "colour.avif": picture,
    "colour.bmp": picture,
    "colour.ppm": picture,
    "cmyk.jpg": lambda: picture().convert("CMYK"),
    "palette.gif": lambda: picture().convert("P"),
    "bilevel.tif": lambda: picture().convert("1", dither=Image.Dither.NONE),
    "16-bit.png": lambda: grey_as(np.uint16, 65535),
    "16-bit.pgm": lambda: grey_as(np.uint16, 65535),
    "float.tif": lambda: grey_as(np.float32, 1),
    "transparent.png": black_on_clear,
    "transparent-palette.png": lambda: black_on_clear().convert("RGBA").quantize(4),
}


@pytest.mark.parametrize("name", FILES)
def test_each_kind_of_file_reads_alike(name, tmp_path, capsys):
    FILES[name]().save(tmp_path / name)
    assert read(capsys, tmp_path / name) == (0, "472\n", "")


@pytest.mark.parametrize(("orientation", "angle"), [(3, 180), (6, 90), (8, 270)])
def test_exif_turns_the_photo_upright(orientation, angle, tmp_path, capsys):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    picture().rotate(angle, expand=True).save(tmp_path / "phone.jpg", exif=exif)
    assert read(capsys, tmp_path / "phone.jpg") == (0, "472\n", "")


def encoded(image, kind="PNG"):
    file = io.BytesIO()
    image.save(file, kind)
    return file.getvalue()


def png_claiming(width, height):
    small = encoded(Image.new("L", (1, 1)))
    header = b"IHDR" + struct.pack(">II", width, height) + small[24:29]
    return small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is not an image"),
        (b"7,4,2\n", "is not an image"),
        (encoded(Image.effect_noise((64, 64), 50))[:900], "is damaged or cut short"),
        (png_claiming(20_000, 15_000), "is too large: 20,000 × 15,000"),
        (png_claiming(90_000, 90_000), "is too large"),
        (None, "No such file"),
    ],
    ids=["empty", "text", "cut short", "large", "enormous", "missing"],
)
def test_a_bad_file_gets_one_line_and_the_rest_are_read(content, cause, tmp_path, capsys):
    bad, good = tmp_path / "bad.png", tmp_path / "good.png"
    if content is not None:
        bad.write_bytes(content)
    picture("47\n2").save(good)
    status, out, err = read(capsys, bad, good)
    assert (status, out) == (1, f"{good}: 47\n{good}: 2\n")
    (line,) = err.splitlines()
    assert line.startswith(f"pynn read: {bad}")
    assert cause in line


def test_the_model_can_be_chosen(tmp_path, capsys):
    picture("30").save(tmp_path / "a.png")
    net = pynn.load("mlp")
    net.classes = tuple("abcdefghij")
    pynn.save(net, tmp_path / "letters.npz")
    assert read(capsys, tmp_path / "a.png", "--model", tmp_path / "letters.npz") == (0, "da\n", "")


@given(st.sampled_from(["PNG", "JPEG", "GIF", "BMP"]), st.integers(0, 400), st.integers(0, 255))
def test_a_damaged_file_decodes_or_is_refused(kind, place, byte):
    content = bytearray(encoded(Image.linear_gradient("L").resize((16, 16)), kind))
    content[place % len(content)] = byte
    try:
        assert decode_picture(bytes(content)).dtype == np.uint8
    except pynn.PynnError as error:
        assert str(error).startswith("The image is ")
