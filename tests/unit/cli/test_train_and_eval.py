import csv
import re
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest

import pynn
from pynn.cli import main, train
from pynn.data.toys import toy
from pynn.export.script import run_script
from pynn.modelfile import Saved
from tests.unit.data.making import FLOWERS, HEADER, KIND, LABELS, ROWS, SIZES, text

QUICK = ["--data", "xor", "--net", "dense:2"]


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("flowers.csv").write_bytes(text([HEADER, *FLOWERS]))

    def command(*words, status=0):
        assert main(words) == status
        out, err = capsys.readouterr()
        return err.strip().splitlines()[-1] if status == 1 else out

    return command


def same(net, other):
    return all(np.array_equal(a, other.arrays()[name]) for name, a in net.arrays().items())


def test_every_setting_of_a_recipe_is_a_flag():
    assert {*train.SETTINGS, "data"} == {field.name for field in fields(pynn.Recipe)}


def test_a_link_and_flags_give_the_recipes_run(command):
    link = "https://example.org/#/train?net=dense:4,tanh,dense:2&data=XOR&seed=9&epochs=2"
    out = command("train", link, "--optimizer", "adam", "--seed", "3", "--curves", "curves.csv")
    recipe = pynn.Recipe("dense:4,tanh,dense:2", "XOR", optimizer="adam", epochs=2, seed=3)
    assert same(pynn.load("model.npz"), recipe.start(toy("xor")).finish())
    assert str(recipe) in out
    last = list(csv.DictReader(Path("curves.csv").read_text().splitlines()))[-1]
    assert last["samples"] == "1000"
    assert f"accuracy {float(last['test_accuracy']):.2%}" in command("eval", "model.npz")


def test_a_preset_is_a_starting_point(command):
    out = command("train", "--preset", "Quick", *QUICK)
    assert "net=dense:2&data=xor&loss=cross-entropy&optimizer=adam" in out


def test_own_data_trains_and_the_exported_script_repeats_it(command):
    out = command("train", "--data", "flowers.csv", "--epochs", "40", "-o", "a.npz")
    assert "3 classes; 48 samples to train on and 12 to test on" in out
    assert "accuracy 100.00% (12 of 12 test samples)" in command("eval", "a.npz")
    saved = Saved.from_bytes(Path("a.npz").read_bytes(), "a.npz")
    exec(run_script(pynn.Recipe.parse(saved.notes["recipe"])), {})
    assert same(saved.net, pynn.load("model.npz"))


def test_classes_and_columns_are_matched_by_name(command):
    command("train", "--data", "flowers.csv", "--epochs", "40")
    Path("some.csv").write_bytes(text(row[::-1] for row in [HEADER, *FLOWERS[20:]]))
    out = command("eval", "model.npz", "some.csv")
    assert "(40 of 40 samples)" in out
    assert re.search(r"virginica +0 +0 +20", out)
    Path("new.csv").write_bytes(text([HEADER, *FLOWERS, [1, 1, 1, 1, "rose"]]))
    assert "rose" in command("eval", "model.npz", "new.csv", status=1)
    assert "28×28 numbers, but these have 4" in command("eval", "mlp", "new.csv", status=1)


def test_unlabelled_data_gives_predictions(command):
    Path("digits.csv").write_bytes(text(ROWS[:5]))
    rows = list(csv.DictReader(command("eval", "mlp", "--data", "digits.csv").splitlines()))
    assert [int(row["prediction"]) for row in rows] == LABELS[:5].tolist()
    assert "no labels" in command("train", "--data", "digits.csv", status=1)


def test_a_question_names_the_flag_that_answers_it(command):
    Path("both.csv").write_bytes(text(np.column_stack([KIND, SIZES, KIND % 2])))
    assert "--label first or --label last" in command("train", "--data", "both.csv", status=1)
    assert "2 classes" in command("train", "--data", "both.csv", "--label", "last")


def test_an_earlier_model_is_not_overwritten_by_default(command):
    command("train", *QUICK)
    assert "model-2.npz" in command("train", *QUICK)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([*QUICK, "-o", "no/such/m.npz"], "there is no folder"),
        ([*QUICK, "--curves", "."], "is a folder"),
        (["--data", "flowers.csv", "--curves", "flowers.csv"], "would overwrite"),
        (["--data", "circle"], "Did you mean circles"),
        (["--data", "lost.csv"], "no file or folder lost.csv"),
        (["--data", "xor", "--net", "dense:3"], "End it with dense:2"),
        (["--data", "xor", "--net", "dense:9,dense:9,dense:2", "--lr", "1e9"], "diverged"),
    ],
)
def test_a_failure_is_one_clear_line_and_writes_nothing(command, words, message):
    assert message in command("train", *words, status=1)
    assert [path.name for path in Path().iterdir()] == ["flowers.csv"]


def test_a_finished_run_is_kept_when_its_folder_has_gone(command, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    Path("usb").mkdir()
    monkeypatch.setattr(train, "_train", lambda *_: Path("usb").rmdir())
    message = command("train", *QUICK, "-o", "usb/m.npz", status=1)
    assert pynn.load(re.search(r"Saved as (.*)\.$", message)[1]).spec == "dense:2"


def test_an_interrupted_run_is_kept(command, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(train, "_train", interrupt)
    assert "Saved the model as model.npz" in command("train", *QUICK, status=130)
