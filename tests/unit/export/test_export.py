import ast
import csv
import io
import runpy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pynn
from pynn.data.source import Source
from pynn.data.toys import toy
from pynn.export.pytorch import pytorch_script
from pynn.export.script import run_script
from pynn.export.tables import predictions_csv, to_csv

HOSTILE = "\"\"\"'''\nraise SystemExit # $x \\"


def cells(text):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def strings(script):
    return [node.value for node in ast.walk(ast.parse(script)) if isinstance(node, ast.Constant)]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-2+3", "@SUM(A1)", " =1", "\tx", "\r=1", "-1\n=2"])
def test_a_formula_stays_text(text):
    assert cells(to_csv([[text]])) == [[f"'{text}"]]


def test_numbers_and_plain_text_are_left_alone():
    row = [-1.5, np.float32(0.25), None, "-1", 'a,"b"\nc', "Zoë"]
    assert cells(to_csv([row])) == [["-1.5", "0.25", "", "-1", 'a,"b"\nc', "Zoë"]]
    assert to_csv([["Zoë"]]).startswith("\ufeff")
    assert to_csv([["a", 1]]) == "a,1\r\n"


def test_predictions_name_the_sample_and_the_class():
    shares = np.array([[0.25, 0.75], [0.9, 0.1]], np.float32)
    assert cells(predictions_csv(shares, ["cat", "=dog"]))[1:] == [
        ["1", "'=dog", "0.7500"],
        ["2", "cat", "0.9000"],
    ]
    assert cells(predictions_csv(shares, "ab", ["x.png", "y.png"]))[2][0] == "y.png"


def test_the_script_repeats_the_run_exactly(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    recipe = pynn.Recipe.parse("net=dense:4,tanh,dense:2&data=XOR&optimizer=adam&epochs=2&seed=3")
    (tmp_path / "run.py").write_text(run_script(recipe))
    runpy.run_path("run.py")
    expected = recipe.start(toy("xor")).finish()
    assert np.array_equal(pynn.load("model.npz")(toy("xor").x), expected(toy("xor").x))
    assert "epoch 2: test loss" in capsys.readouterr().out


def test_users_text_stays_text_in_both_scripts():
    source = Source((HOSTILE,), {"label": HOSTILE})
    assert strings(run_script(pynn.Recipe(data=str(source)))).count(HOSTILE) == 2
    net = pynn.build("dense:2", (3,))
    net.classes = ("a", HOSTILE)
    assert strings(pytorch_script(net, HOSTILE)).count(HOSTILE) == 2


@given(st.lists(st.text(min_size=1), min_size=1, max_size=3), st.text())
def test_a_source_survives_a_link(files, label):
    source = Source(tuple(files), {"label": label}, "0badcafe")
    assert Source.parse(pynn.Recipe.parse(str(pynn.Recipe(data=str(source)))).data) == source
