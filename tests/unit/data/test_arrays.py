import gzip
import pickle
import struct
import zipfile

import numpy as np
import pytest

import pynn
from pynn import PynnError
from pynn.data import files
from pynn.data.questions import Question
from pynn.data.reader import load_dataset
from pynn.data.split import with_test_set
from pynn.modelfile import Saved
from tests.unit.data.making import (
    IMAGES,
    KIND,
    KINDS,
    LABELS,
    ROWS,
    SIZES,
    idx,
    npy,
    npz,
    read,
    tarred,
    zipped,
)

X, Y = idx(IMAGES), idx(LABELS.astype(np.uint8))
TEST_X, TEST_Y = idx(IMAGES[:20]), idx(LABELS[:20].astype(np.uint8))
OFFICIAL = {
    "t10k-labels-idx1-ubyte": TEST_Y,
    "t10k-images-idx3-ubyte": TEST_X,
    "train-images-idx3-ubyte": X,
    "train-labels-idx1-ubyte": Y,
}
GZIPPED = {f"{name}.gz": gzip.compress(content) for name, content in OFFICIAL.items()}
FORMS = {
    "idx": {"train-images.idx3-ubyte": X, "train-labels.idx1-ubyte": Y},
    "with paperwork": {"images": X, "labels": Y, "emnist-mapping.txt": b"0 48\n1 49\n"},
    "qmnist": {"images": X, "labels-idx2-int": idx(np.c_[LABELS, LABELS + 9].astype(">i4"), 0x0C)},
    "names that lie": {"labels.gz": X, "images.csv": gzip.compress(gzip.compress(Y))},
    "wide idx": {
        "a": idx((IMAGES / 255).astype(">f4"), 0x0D),
        "b": idx(LABELS.astype(">i4"), 0x0C),
    },
    "npy": {"y.npy": npy(LABELS[:, None]), "X.npy": npy(ROWS / 255)},
    "one npy": {"all.npy": npy(np.column_stack([ROWS, LABELS]))},
    "unnamed npz": {"d.npz": npz(IMAGES[:, None] / 127.5 - 1, LABELS.astype(float))},
    "one-hot": {"d.npz": npz(x=IMAGES[..., None].astype(np.float32), y=np.eye(10)[LABELS])},
    "text labels": {"d.npz": npz(images=IMAGES, labels=LABELS.astype("S"), writer=LABELS[::-1])},
}
WITH_TESTS = {
    "official": GZIPPED,
    "both copies": {"raw.zip": zipped(OFFICIAL | GZIPPED)},
    "tar": {"mnist.tgz": gzip.compress(tarred(OFFICIAL))},
    "keras": {"m.npz": npz(x_test=IMAGES[:20], x_train=IMAGES, y_train=LABELS, y_test=LABELS[:20])},
    "camel": {"m.npz": npz(trainX=IMAGES, trainY=LABELS, valX=ROWS[:20], valY=LABELS[:20])},
}


@pytest.mark.parametrize("form", FORMS | WITH_TESTS)
def test_digits_come_out_the_same_in_every_form(form):
    data = read((FORMS | WITH_TESTS)[form])
    assert data.values.dtype == np.uint8
    assert np.array_equal(data.values, IMAGES)
    assert np.array_equal(data.labels, LABELS)
    if form in WITH_TESTS:
        assert np.array_equal(data.test.values, IMAGES[:20])
        assert np.array_equal(data.test.labels, LABELS[:20])
    else:
        assert data.test is None


def test_emnists_sets_are_not_mixed():
    given = {"emnist-digits-train-images": X, "emnist-letters-train-images": TEST_X}
    with pytest.raises(PynnError, match="digits, letters"):
        read(given)


def test_images_alone_have_no_labels():
    assert read({"x.idx": X}).labels is None
    assert read({"x.npy": npy(IMAGES[0])}).values.shape == (1, 28, 28)


def test_a_lone_row_of_784_pixels_is_one_picture():
    for row in (ROWS[0], ROWS[0] / 255, ROWS[0][:, None]):
        assert np.array_equal(read({"seven.npy": npy(row)}).values, IMAGES[:1])
    with pytest.raises(PynnError, match="only labels"):
        read({"a.npy": npy(np.arange(784) % 10)})


def test_pairs_with_plain_names_are_matched_by_length_and_the_test_set_is_asked_for():
    given = {"a": X, "b": TEST_Y, "c": Y, "d": TEST_X}
    with pytest.raises(Question, match="test set"):
        read(given)
    assert len(read(given, test="d").test) == 20
    assert len(read(given, test="none")) == 90


def test_finer_values_stay_float_and_sixteen_levels_span_the_range():
    fine = np.random.default_rng(0).random((70, 9, 12), np.float32)
    assert np.array_equal(read({"d.npz": npz(fine, LABELS)}).values, fine)
    assert read({"d.npz": npz(np.rint(fine * 16), LABELS)}).x.max() == 1


def test_colour_comes_out_channels_last():
    colour = np.stack([IMAGES, 255 - IMAGES, IMAGES // 2], axis=3)
    planes = colour.transpose(0, 3, 1, 2)
    for values in (colour, planes, colour.reshape(70, -1), planes.reshape(70, -1)):
        assert np.array_equal(read({"d.npz": npz(values, LABELS)}).values, colour)


def test_an_array_of_class_names_names_the_classes():
    data = read({"iris.npz": npz(data=SIZES, target=KIND, target_names=KINDS)})
    assert (data.classes, data.standardise, data.shape) == (KINDS, True, (4,))


def test_load_dataset_takes_files_folders_and_keywords(tmp_path):
    for name, content in GZIPPED.items():
        (tmp_path / name).write_bytes(content)
    assert len(load_dataset(tmp_path).test) == 20
    data = load_dataset(*map(str, tmp_path.glob("train*")), transpose=True)
    assert np.array_equal(data.values, IMAGES.swapaxes(1, 2))
    with pytest.raises(PynnError, match="Did you mean label"):
        load_dataset(tmp_path, labels="last")
    with pytest.raises(PynnError, match=r"no file or folder .*lost\.csv"):
        load_dataset(tmp_path / "lost.csv")


def test_the_split_is_stratified_seeded_and_loses_nothing():
    data = pynn.Dataset(np.arange(61.0)[:, None], np.append(KIND, 3))
    split = with_test_set(data)
    assert np.bincount(split.test.labels).tolist() == [4, 4, 4]
    assert sorted([*split.values.flat, *split.test.values.flat]) == list(range(61))
    assert np.array_equal(split.test.values, with_test_set(data).test.values)
    assert with_test_set(split) is split


HUGE_NPY = npy(IMAGES).replace(b"(70, 28, 28), }       ", b"(999999999, 28, 28), }")
REFUSED = [
    ({"bad.gz": b"\n<!DOCTYPE html><html>404"}, "is a web page"),
    ({"bad.gz": gzip.compress(X)[:-99]}, "is damaged or cut short"),
    ({"bad.zip": zipped(OFFICIAL)[:-99]}, "is damaged or cut short"),
    ({"bad": X[:-1]}, "is cut short: its header claims 70 samples"),
    ({"bad": struct.pack(">4I", 0x803, *[2**32 - 1] * 3)}, "is cut short"),
    ({"bad.npy": HUGE_NPY}, "is cut short: its header claims"),
    ({"bad": X, "labels": TEST_Y}, "has 70 samples, but labels has 20 labels"),
    ({"bad-train": X, "t10k-labels": TEST_Y}, "has 70 samples, but t10k-labels has 20"),
    ({"bad": Y}, "only labels"),
    ({"bad.pkl.gz": gzip.compress(pickle.dumps([1]))}, "is a Python pickle"),
    ({"bad.npz": npz(np.array([{}], object))}, "pickled"),
    ({"bad.npy": npy(np.where(IMAGES == 255, np.nan, 0))}, "NaN or infinity, first in sample 1"),
    ({"bad.npz": Saved(pynn.build("dense:2", (2,))).to_bytes()}, "is a pynn model"),
    ({"bad.xlsx": zipped({"[Content_Types].xml": b""})}, "Save the sheet as CSV"),
    ({"bad.zip": zipped({"x": X}, zipfile.ZIP_BZIP2)}, "unusual way"),
    (
        {
            "bad.zip": zipped(
                {
                    "a.zip": zipped(
                        {
                            "b.zip": gzip.compress(
                                gzip.compress(GZIPPED["train-images-idx3-ubyte.gz"])
                            )
                        }
                    )
                }
            )
        },
        "more than 4 archives",
    ),
    ({"bad.arff": b"% Flowers\n\n@RELATION iris\n"}, "is ARFF"),
    ({"bad.pkl": pickle.dumps((IMAGES, LABELS), 0)}, "is a Python pickle"),
    ({"bad.csv": b""}, "is empty"),
    ({"bad.exe": b"MZ\x90\0\3"}, "is not a table"),
]


@pytest.mark.parametrize(("given", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_a_bad_file_is_named_with_the_cause(given, message):
    with pytest.raises(PynnError, match=f"bad.*{message}"):
        read(given)


@pytest.mark.parametrize("pack", [gzip.compress, lambda content: zipped({"a.csv": content})])
def test_an_archive_that_unpacks_past_the_limit_is_refused(pack, monkeypatch):
    monkeypatch.setattr(files, "MAX_UNPACKED", 2_000_000)
    with pytest.raises(PynnError, match="bomb is too large: the limit is 2 MB"):
        read({"bomb": pack(b"0,0\n" * 1_000_000)})
