import gzip

import numpy as np
import pytest

import pynn
from pynn import PynnError
from pynn.data.questions import Question
from pynn.data.reader import load_dataset
from tests.unit.data.making import (
    IMAGES,
    LABELS,
    folders,
    load,
    names_of,
    png,
    read,
    scan,
    tarred,
    text,
    zipped,
)

DIGIT = png(IMAGES[0])


@pytest.mark.parametrize(
    "files",
    [
        folders("digits/"),
        {"d.zip": zipped(folders("a/b/") | {"a/README.md": b"Hi", "a/b/7/.DS_Store": b"\0"})},
        {"d.zip": zipped(folders() | {"cover.png": DIGIT, "7/Icon\r": b""})},
        {"d.tar.gz": gzip.compress(tarred(folders("./")))},
        {"d.zip": zipped(folders(draw=lambda digit: np.dstack([digit] * 3)))},
    ],
)
def test_small_pictures_of_one_size_are_kept_exactly(files):
    data = read(files)
    assert np.array_equal(data.values, IMAGES)
    assert np.array_equal(data.labels, LABELS)


def test_scans_are_framed_so_that_the_shipped_model_reads_them():
    data = read(folders("scans/", 20, scan))
    assert data.shape == (28, 28)
    assert pynn.evaluate(pynn.load("mlp"), data).accuracy >= 0.85
    assert read(folders("scans/", 20, scan), shape="84x84").shape == (84, 84, 3)


def test_photographs_of_any_size_are_scaled_and_keep_their_colour():
    sizes = {"red/a.png": (300, 200), "red/b.png": (20, 31), "blue/c.png": (50, 50)}
    colours = {"r": (200, 0, 0), "b": (0, 0, 200)}
    data = read({n: png(np.full((*s, 3), colours[n[0]], np.uint8)) for n, s in sizes.items()})
    assert (data.shape, names_of(data)) == ((32, 32, 3), ["red", "red", "blue"])
    assert (data.values[0] == colours["r"]).all()


def test_train_and_test_folders_on_disk(tmp_path):
    for name, content in (folders("training/", 30) | folders("testing/", 1)).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    for data in (load_dataset(tmp_path), load_dataset(*tmp_path.iterdir())):
        assert sorted(data.labels) == sorted(LABELS[:30])
        assert names_of(data.test) == [str(LABELS[0])]


def test_a_class_may_be_called_train():
    assert read({"v/train/a.png": DIGIT, "v/bus/a.png": DIGIT}).classes == ("bus", "train")


def test_loose_pictures_have_names_but_no_labels_unless_a_table_lists_them():
    pictures = {"p/a.png": DIGIT, "p/b.png": DIGIT}
    loaded = load(pictures)
    assert (loaded.data.labels, loaded.names) == (None, ["p/a.png", "p/b.png"])
    table = text([["file", "label"], ["b.png", "dog"], ["a.png", "cat"]])
    assert names_of(read(pictures | {"p/labels.csv": table})) == ["cat", "dog"]


def test_nested_folders_are_asked_about():
    files = {f"d/{writer}/{digit}/a.png": DIGIT for writer in ("ann", "bo") for digit in "01"}
    with pytest.raises(Question, match="folders='inner'"):
        read(files)
    assert read(files, folders="inner").classes == ("0", "1")
    assert read(files, folders="outer").classes == ("ann", "bo")


@pytest.mark.parametrize("folder", ["cats", "7", "pets/cats"])
def test_a_lone_folder_that_may_be_a_class_is_asked_about(folder):
    files = {"pets.zip": zipped({f"{folder}/{name}.png": DIGIT for name in "ab"})}
    with pytest.raises(Question, match="one folder"):
        read(files)
    assert names_of(read(files, folders="inner")) == [folder.removeprefix("pets/")] * 2
    assert read(files, folders="none").labels is None


@pytest.mark.parametrize("folder", ["", "pets/", "images/", "test/"])
def test_a_folder_that_only_holds_pictures_is_no_class(folder):
    assert read({"pets.zip": zipped({f"{folder}a.png": DIGIT})}).labels is None


def test_a_damaged_picture_is_named():
    with pytest.raises(PynnError, match=r"d\.zip/1/b\.png is damaged"):
        read({"d.zip": zipped({"0/a.png": DIGIT, "1/b.png": DIGIT[:80]})})


def test_any_folder_can_be_named_as_the_test_set(tmp_path):
    (tmp_path / "ann.zip").write_bytes(zipped(folders(count=30)))
    (tmp_path / "bo.zip").write_bytes(zipped(folders("digits/", 12)))
    data = load_dataset(tmp_path / "ann.zip", test=tmp_path / "bo.zip")
    assert np.array_equal(data.labels, LABELS[:30])
    assert np.array_equal(data.test.labels, LABELS[:12])
