import io
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pynn
from pynn.ink.reading import judge
from pynn.ink.strokes import frame_strokes
from pynn.pretrain.junk import scribble
from pynn.why import drawings, tuning
from tests.unit.draw.writing import frame

SAMPLE = Path(__file__).parents[2] / "samples" / "drawings-1.npz"


def kept(frames, labels):
    return pynn.Dataset(np.rint(np.array(frames) * 255).astype(np.uint8), np.array(labels))


@pytest.fixture(autouse=True)
def short_test_set(monkeypatch):
    monkeypatch.setattr(tuning, "TEST_DIGITS", 400)


@pytest.mark.parametrize("model", ["reader", "mlp"])
def test_a_copy_learns_a_new_way_of_writing_and_keeps_the_old(model):
    net = pynn.load(model)
    weights = {name: array.copy() for name, array in net.arrays().items()}
    mine = kept([frame("7")[:, ::-1], frame("4")[::-1]], [7, 4])
    tuned = tuning.fine_tune(net, mine, pynn.load_mnist()).finish()

    assert tuned.drawings.before < tuned.drawings.after == tuned.drawings.total == 2
    assert [digit.text for digit in judge(mine.x, net=tuned.net)] == ["7", "4"]
    assert tuned.mnist.total == 400
    assert min(tuned.mnist.before, tuned.mnist.after) >= 0.965 * 400
    assert tuned.net.spec == net.spec
    assert all((net.arrays()[name] == array).all() for name, array in weights.items())
    if model == "reader":
        rng = np.random.default_rng(0)
        junk = judge([frame_strokes(scribble(rng)) for _ in range(100)], net=tuned.net)
        assert sum(digit.text == "?" for digit in junk) >= 80


def test_any_digit_network_can_be_tuned_and_progress_only_grows():
    spec = "maxpool:2,dense:16,batchnorm,relu,dropout:0.1,dense:10,sigmoid"
    net = pynn.build(spec, (28, 28), rng=np.random.default_rng(0))
    job, shares = tuning.fine_tune(net, kept([frame("1")], [1]), pynn.load_mnist()), []
    while job.result is None:
        job.advance(0)
        shares.append(job.share)
    assert shares == sorted(shares)
    assert shares[-2] == 1
    assert not np.array_equal(job.result.net.arrays()["1.W"], net.arrays()["1.W"])


def test_tuning_needs_drawings_and_a_network_of_digits():
    net, mnist, one = pynn.load("mlp"), pynn.load_mnist(), kept([frame("1")], [1])
    with pytest.raises(pynn.PynnError, match="at least one drawing"):
        tuning.fine_tune(net, one.take(slice(0)), mnist)
    net.classes = tuple("abcdefghij")
    with pytest.raises(pynn.PynnError, match="not the digits"):
        tuning.fine_tune(net, one, mnist)


def test_drawings_of_format_1_open_here_and_as_a_data_set():
    data = drawings.from_bytes(SAMPLE.read_bytes(), SAMPLE.name)
    assert list(data.labels) == [7, 1, 4]
    assert [digit.text for digit in judge(data.x)] == ["7", "1", "4"]
    assert (drawings.from_bytes(drawings.to_bytes(data), "again").values == data.values).all()
    assert (pynn.load_dataset(SAMPLE).x == data.x).all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "newer pynn"),
        ({"format": "one"}, "not a file of drawings"),
        ({"images": np.zeros((1, 28, 28))}, "`images`"),
        ({"images": np.zeros((1, 8, 8), np.uint8)}, "`images`"),
        ({"images": np.zeros((5001, 28, 28), np.uint8)}, "limit is 5,000"),
        ({"labels": [10]}, "`labels`"),
        ({"labels": [1, 2]}, "`labels`"),
        ({"labels": ["1"]}, "`labels`"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(change, message):
    file = io.BytesIO()
    np.savez(
        file, **{"format": 1, "images": np.zeros((1, 28, 28), np.uint8), "labels": [1]} | change
    )
    with pytest.raises(pynn.PynnError, match=f"mine.npz .*{message}"):
        drawings.from_bytes(file.getvalue(), "mine.npz")


@given(st.data())
def test_a_damaged_file_is_refused_or_read_rightly(data):
    content = bytearray(SAMPLE.read_bytes())
    content[data.draw(st.integers(0, len(content) - 1))] ^= data.draw(st.integers(1, 255))
    try:
        labels = list(drawings.from_bytes(bytes(content), "mine.npz").labels)
    except pynn.PynnError as error:
        assert "mine.npz" in str(error)
    else:
        assert labels == [7, 1, 4]
