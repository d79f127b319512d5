"""Damaged files give a data set or a clear error: never a crash, and never much memory."""

import contextlib
import gzip
import random
import tracemalloc

import numpy as np
import pytest

from pynn import PynnError
from pynn.data.questions import Question
from pynn.data.split import with_test_set
from tests.unit.data import making
from tests.unit.data.making import FLOWERS, HEADER, idx, npy, npz, read, tarred, text, zipped

X, Y = making.IMAGES[:6, 10:18, 10:18].copy(), np.uint8([0, 1, 2] * 2)
TABLE, PIXELS = text([HEADER, *FLOWERS[::10]]), text(np.column_stack([Y, X.reshape(6, -1)]))
SEEDS = {
    "table": {"a.csv": TABLE},
    "tiny table": {"a.csv": b"id;x;y\n1;2,5;a\n2;3;b\n"},
    "two tables": {"train.csv": TABLE, "test.csv": text([HEADER[:4], *making.SIZES[:3]])},
    "pixels": {"a.csv": PIXELS},
    "idx": {"images": idx(X), "labels": idx(Y)},
    "npy": {"x.npy": npy(X.reshape(6, -1) / 255), "y.npy": npy(Y.astype("U1"))},
    "npz": {"a.npz": npz(x_train=X, y_train=Y, x_test=X, y_test=Y)},
    "gzip": {"a.gz": gzip.compress(PIXELS, mtime=0)},
    "tar": {"a.tar": tarred({"a.csv": TABLE})[:1536]},
    "pictures": {"a.zip": zipped(making.folders(count=3), 0)},
}
SPLINTERS = (
    b', ; \t \n \r " # - . 0 1 9 e99 nan ? \0 \xff\xff\xff\xff \x7f label id y \xc2\xb2 \xd9\xa3'
)


def damaged(content, rng):
    for _ in range(rng.choice([1, 1, 2, 5])):
        at = rng.randrange(min(len(content), rng.choice([24, 128, 10**6])) + 1)
        splinter = rng.choice([*SPLINTERS.split(b" "), b" ", rng.randbytes(1), content[at:][:40]])
        rest = rng.choice([0, len(splinter), len(splinter), rng.randrange(40), len(content)])
        content = content[:at] + splinter + content[at + rest :]
    return content


def attempt(files, rng):
    """Read as a user would, answering each question at random."""
    answers = {}
    with contextlib.suppress(PynnError):
        while True:
            try:
                data = read(files, **answers)
                break
            except Question as question:
                assert question.asked.key not in answers
                answers[question.asked.key] = rng.choice(question.asked.options)[0]
        assert data.values.size
        assert np.isfinite(data.x).all()
        assert data.standardise or 0 <= data.x.min() <= data.x.max() <= 1
        assert with_test_set(data).labels.max() < len(data.classes)


def fuzz(kind, seed):
    rng, files = random.Random(seed), dict(SEEDS[kind])
    name = rng.choice(list(files))
    attempt(files | {name: damaged(files[name], rng)}, rng)


@pytest.mark.parametrize("kind", SEEDS)
def test_damage_never_crashes_or_takes_much_memory(kind):
    read(SEEDS[kind])
    tracemalloc.start()
    try:
        for seed in range(55):
            fuzz(kind, seed)
        assert tracemalloc.get_traced_memory()[1] < 30_000_000
    finally:
        tracemalloc.stop()
