import pytest
from hypothesis import given
from hypothesis import strategies as st

from pynn import PynnError
from pynn.app.lab import run, work
from pynn.lab import workfile
from pynn.lab.exercises import EXERCISES, STARTERS
from tests.site import ROOT
from tests.unit.lab.solutions import RIGHT

AWKWARD = [
    "# %% pynn: relu",
    "#%%% pynn: sgd",
    "# pynn Lab, format 9",
    "'''",
    "",
    "  ",
    "σ = 1\x0c",
]
codes = st.lists(st.sampled_from(AWKWARD) | st.text("a#% \n(", max_size=6)).map("\n".join)


@given(st.dictionaries(st.sampled_from(list(STARTERS)), codes, min_size=1))
def test_any_work_survives_a_download_and_an_upload(typed):
    assert work.from_file(work.to_file(typed).encode()) == typed


def test_a_file_of_format_1_still_opens():
    opened = work.from_file((ROOT / "tests/samples/lab-1.py.txt").read_bytes())
    assert opened == {"sgd": RIGHT["sgd"], "scratch": "print('σ')"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_editor_s_habits_change_nothing(encoding, newline):
    assert work.from_file(work.to_file(RIGHT).replace("\n", newline).encode(encoding)) == RIGHT


def test_a_starter_that_an_editor_has_trimmed_replaces_nothing():
    assert set(work.from_file(work.to_file({"sgd": RIGHT["sgd"]}).rstrip().encode())) == {"sgd"}


def test_lines_are_counted_as_in_the_file():
    text = work.to_file(RIGHT)
    for cell in workfile.read(text.encode())[1:]:
        assert text.split("\n")[cell.first_line - 1] == cell.line(cell.first_line) != ""


HAND_WRITTEN = """\
'''Homework 3'''
import math
from numpy import *

HALF = 0.5

def halve(a):
    return a * HALF

# the update
def sgd_step(w, g, lr):
    return w - halve(2 * lr * g)

def relu(x): return maximum(x, 0)
relu_backward = lambda x, G: G * (relu(x) > 0)

if __name__ == "__main__":
    print(sgd_step(math.pi, 1, 1))
"""


def test_a_hand_written_file_is_shared_out_and_no_line_is_lost():
    opened = work.from_file(HAND_WRITTEN.encode())
    assert set(opened) == {"relu", "sgd", "scratch"}
    assert set(HAND_WRITTEN.split("\n")) <= set("".join(opened.values()).split("\n"))
    assert "# the update" in opened["sgd"] and "halve" not in opened["relu"]
    assert {run.check(opened, name).status for name in ("relu", "sgd")} == {"passed"}
    assert run.scratch_page(opened).fault is None


def test_one_file_with_every_function_passes_once_uploaded():
    opened = work.from_file(("import sys\n" + "\n".join(RIGHT.values())).encode())
    assert set(opened) == set(EXERCISES)
    assert {run.check(opened, name).status for name in EXERCISES} == {"passed"}


def test_a_syntax_error_spoils_only_its_own_function_once_uploaded():
    opened = work.from_file(f"def softmax(X:\n    pass\n{RIGHT['sgd']}".encode())
    assert [run.check(opened, name).status for name in ("softmax", "sgd")] == ["failed", "passed"]


def test_a_function_added_at_the_end_of_a_download_is_found():
    opened = work.from_file((work.to_file({}) + RIGHT["sgd"]).encode())
    assert run.check(opened, "sgd").status == "passed"


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (b"", "no work"),
        (workfile.write({}).encode(), "no work"),
        (b"# pynn Lab, format 2.\n", "newer pynn"),
        (b"\x89PNG\r\n\x1a\n\0", "not Python text"),
        ("x = 1".encode("utf-16"), "Save it as UTF-8"),
        (b'{\n "cells": []}', "notebook"),
        (b"\n# %% pynn: reul\n", "line 2.*Did you mean relu"),
        (b"# %% pynn: relu\n# %% pynn: ReLU\n", "second time on line 2"),
        (b"#" * (workfile.MAX_BYTES + 1), "limit"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_refused_with_its_cause(content, told):
    with pytest.raises(PynnError, match=told):
        work.from_file(content)


@given(st.binary(max_size=60) | st.text("def relu(x):\n\t\\'#(;", max_size=60).map(str.encode))
def test_any_bytes_are_opened_or_refused(content):
    try:
        assert set(work.from_file(content)) <= set(STARTERS)
    except PynnError as error:
        assert str(error)
