import io
import json
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pynn
from pynn.modelfile import Saved

SPEC = "conv:2:3:2:1,batchnorm,relu,maxpool:2,dropout:0.25,dense:4:distance,tanh,dense:3:pairwise"
X = np.linspace(0, 1, 2 * 8 * 8, dtype=np.float32).reshape(2, 8, 8)


@pytest.fixture
def net():
    data = pynn.Dataset(X, np.array([0, 2]), ("cat", '"<b>[', "é"))
    return pynn.Recipe(SPEC, epochs=3).start(data).finish()


def changed(net, description=None, **arrays):
    """The network's file, with some parts replaced, or removed by None."""
    parts = dict(np.load(io.BytesIO(Saved(net).to_bytes())))
    parts["model"] = np.array(json.dumps(json.loads(str(parts["model"])) | (description or {})))
    file = io.BytesIO()
    np.savez(file, **{name: a for name, a in (parts | arrays).items() if a is not None})
    return file.getvalue()


def test_a_saved_model_gives_identical_logits(net, tmp_path):
    pynn.save(net, tmp_path / "mine.npz")
    Saved(net).to_folder(tmp_path / "folder")
    for path in ("mine.npz", "folder"):
        loaded = pynn.load(tmp_path / path)
        assert_array_equal(loaded(X), net(X), strict=True)
        assert loaded.classes == net.classes
    with np.load(tmp_path / "mine.npz") as arrays:
        assert_array_equal(arrays["0.W"], net.layers[0].params["W"])


def test_a_network_built_by_hand_is_saved_too(tmp_path):
    net = pynn.Network(pynn.Dense(64, 5), pynn.Sigmoid(), pynn.Dense(5, 2))
    pynn.save(net, tmp_path / "hand")
    assert_array_equal(pynn.load(str(tmp_path / "hand"))(X), net(X))


def test_a_network_that_could_not_be_loaded_is_not_saved(tmp_path):
    def mine(x, W):
        return pynn.dot(x, W)

    (tmp_path / "kept.npz").write_text("earlier work")
    with pytest.raises(pynn.PynnError, match="mine"):
        pynn.save(pynn.Network(pynn.Dense(2, 2, gamma=mine)), tmp_path / "kept.npz")
    assert (tmp_path / "kept.npz").read_text() == "earlier work"


def test_format_1_still_opens():
    net = pynn.load(Path(__file__).parents[2] / "samples" / "model-1.npz")
    assert net.spec == SPEC
    assert_allclose(
        net(X), [[-0.489246, -1.04451, -0.309958], [-0.467623, -1.056903, -0.323922]], rtol=1e-4
    )


@pytest.mark.parametrize(
    ("description", "arrays", "cause"),
    [
        ({"format": 2}, {}, "newer pynn"),
        ({"net": "dense:9999,dense:3"}, {}, "too few weights"),
        ({"net": "lstm:3"}, {}, "lstm"),
        ({"input": [8, -8]}, {}, "description"),
        ({"classes": ["one"]}, {}, "classes"),
        ({}, {"model": None}, "not a pynn model"),
        ({}, {"model": np.array("[" * 5000)}, "description"),
        ({}, {"1.var": None}, "1.var"),
        ({}, {"0.W": np.zeros((2, 3, 3, 1))}, "0.W"),
        ({}, {"0.b": np.float32([1, np.nan])}, "NaN"),
        ({}, {"0.b": np.array([1e300, 1])}, "NaN or infinity"),
        ({}, {"0.b": np.array([{}, {}])}, "pickled"),
    ],
)
def test_a_bad_file_is_refused_by_name(net, description, arrays, cause):
    with pytest.raises(pynn.PynnError, match=f"mine.npz.*{cause}"):
        Saved.from_bytes(changed(net, description, **arrays), "mine.npz")


def test_a_header_that_claims_a_gigabyte_is_refused():
    header, file = io.BytesIO(), io.BytesIO()
    claim = {"descr": "<f4", "fortran_order": False, "shape": (2**14, 2**14)}
    np.lib.format.write_array_header_1_0(header, claim)
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("0.W.npy", header.getvalue())
    with pytest.raises(pynn.PynnError, match="claims 1,073,741,824 bytes"):
        Saved.from_bytes(file.getvalue(), "big.npz")


def test_a_missing_model_lists_the_shipped_ones():
    with pytest.raises(pynn.PynnError, match="mlp, reader"):
        pynn.load("nothing.npz")


def test_damaged_files_are_read_or_refused(net):
    rng, whole, refused = random.Random(0), Saved(net).to_bytes(), 0
    with zipfile.ZipFile(io.BytesIO(whole)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}

    def damage(content):
        content = bytearray(content)
        for _ in range(rng.randint(1, 3)):
            content[rng.randrange(len(content))] = rng.choice([rng.randrange(256), *b"0-(',"])
        return bytes(content[: rng.choice([None, None, rng.randrange(len(content))])])

    for attempt in range(300):
        file, victim = io.BytesIO(), rng.choice(["model.npy", *members])
        with zipfile.ZipFile(file, "w") as archive:  # inside the zip, so that its checksums hold
            for name, content in members.items():
                archive.writestr(name, damage(content) if name == victim else content)
        try:
            Saved.from_bytes(file.getvalue() if attempt % 3 else damage(whole), "mine.npz")
        except pynn.PynnError as error:
            refused += "mine.npz" in str(error)
    assert refused > 200
