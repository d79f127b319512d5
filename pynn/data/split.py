"""Holding samples back for testing."""

from dataclasses import replace

import numpy as np

from pynn.dataset import Dataset
from pynn.errors import PynnError

TEST_SHARE = 0.2


def with_test_set(data: Dataset) -> Dataset:
    """The data as it is if it came with a labelled test set; else a fifth of each class is one.

    The seed is fixed, so that runs on the same data are measured on the same samples.
    """
    labels = data.known_labels
    if len(data.classes) < 2:
        raise PynnError("Every sample has the same label, and training needs two classes or more.")
    if data.test is not None and data.test.labels is not None:
        return data
    shuffled = np.random.default_rng(0).permutation(len(data))
    by_class = shuffled[labels[shuffled].argsort(kind="stable")]
    held = np.zeros(len(data), bool)
    for rows in np.split(by_class, np.bincount(labels).cumsum()[:-1]):
        if len(rows) > 1:
            held[rows[: max(1, round(TEST_SHARE * len(rows)))]] = True
    if not held.any():
        raise PynnError("Each class has only one sample, so none can be held back for testing.")
    return replace(data.take(~held), test=replace(data.take(held), test=None))
