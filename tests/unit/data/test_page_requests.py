import pytest

from pynn import PynnError
from pynn.app.data import columns, dataset, holds, loading, predicting
from pynn.ink.pictures import decode_picture
from tests.unit.data.making import FLOWERS, HEADER, LABELS, ROWS, folders, text

TABLE = text([HEADER, *FLOWERS])


def send(files, piece=1000):
    """As the page does it."""
    content = b"".join(files.values())
    loading.begin([(name, len(content)) for name, content in files.items()])
    for at in range(0, len(content) + 1, piece):
        loading.receive(content[at : at + piece])
    arrival = loading.unpack()
    while batch := loading.pictures():
        loading.decoded([decode_picture(content) for _, content in batch])
    assert loading.is_open(arrival.checksum)
    return arrival.checksum


def test_a_table_is_previewed_split_and_held_under_its_name():
    checksum = send({"flowers.csv": TABLE})
    preview = loading.read({}).preview
    assert preview.name == f"flowers.csv,id:{checksum}"
    assert [(each.train, each.test) for each in preview.classes] == [(16, 4)] * 3
    assert preview.rows[1] == [*(f"{size:g}" for size in FLOWERS[0][:4]), "setosa"]
    assert (len(dataset(preview.name)), columns(preview.name)) == (48, HEADER[:4])
    assert holds("flowers.csv")
    assert not holds(f"flowers.csv,label:first,id:{checksum}")
    with pytest.raises(PynnError, match=r"Load flowers\.csv"):
        dataset("flowers.csv,id:00000000")


def test_the_checksum_follows_content_and_folders_but_not_the_pieces_or_the_name():
    assert send({"a.csv": TABLE}, 7) == send({"b.csv": TABLE}) != send({"a.csv": TABLE + b"\n"})
    assert send({"d/train.csv": TABLE}) != send({"d/test.csv": TABLE})


def test_a_folder_of_pictures_shows_examples_and_transposes():
    send(folders("digits/"))
    upright, turned = (loading.read(answers).preview for answers in ({}, {"transpose": "yes"}))
    assert upright.name != turned.name
    assert (upright.classes[7].examples == turned.classes[7].examples.swapaxes(1, 2)).all()
    assert loading.answers_in(turned.name) == {"transpose": "yes"}


def test_a_failed_load_leaves_the_data_in_use():
    send({"flowers.csv": TABLE})
    name = loading.read({}).preview.name
    with pytest.raises(PynnError, match="web page"):
        send({"bad.gz": b"<html>"})
    with pytest.raises(PynnError, match=r"vast\.csv is too large"):
        loading.begin([("vast.csv", 10**10)])
    assert len(dataset(name)) == 48


def test_one_class_is_shown_but_cannot_be_trained_on():
    send({"one.csv": text([[*HEADER[:4], "class"], *FLOWERS[:20]])})
    preview = loading.read({}).preview
    assert not preview.trainable
    assert "two classes" in preview.notes[-1]


def test_an_unlabelled_test_file_is_predicted():
    send({"test.csv": text(ROWS[:5]), "train.csv": text(zip(LABELS, *ROWS.T, strict=True))})
    preview = loading.read({}).preview
    assert (preview.trainable, preview.own_test, preview.unlabelled) == (True, False, 5)
    predicting.start("mlp", None)
    while predicting.advance() < 1:
        pass
    assert predicting.finish().first == [str(label) for label in LABELS[:5]]
