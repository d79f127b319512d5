import csv
import os
import subprocess
import sys

import pytest

from pynn.cli import main
from pynn.lab import workfile
from tests.site import ROOT
from tests.unit.lab.solutions import RIGHT

BACKWARD = RIGHT["dense-backward"]
CLASS = {
    "all.py": workfile.write(RIGHT),
    "=sum.py": BACKWARD.replace("G.sum", "G.mean"),
    "blank.py": workfile.write({}),
    "broken.py": workfile.write({"relu": "def relu(x)\n", "sgd": RIGHT["sgd"]}),
    "crash.py": f"import os\ndef softmax(X): os._exit(0)\n{BACKWARD}",
    "exit.py": f"{BACKWARD}\nraise SystemExit(0)",
    "flood.py": f"import os\nos.write(1, b'noise')\nprint('noise\\n' * 10**6)\n{BACKWARD}",
    "greedy.py": "def softmax(X):\n    return np.empty(2**50)",
    "helped.py": "from helper import back\ndef dense_backward(*args): return back(*args)",
    "helper.py": BACKWARD.replace("dense_backward", "back"),
    "notepad.PY.txt": BACKWARD,
    "notebook.ipynb": '{"cells": []}',
    "._all.py": "\0 what macOS adds to a zip",
}


def pynn_check(*args):
    command = [sys.executable, "-m", "pynn", "check", *map(str, args)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")


def test_a_class_is_marked_whatever_its_files_do(tmp_path):
    for name, code in CLASS.items():
        (tmp_path / name).write_text(code, "utf-8")
    done = pynn_check(tmp_path, tmp_path / "absent.py", "--csv", tmp_path / "marks.csv")
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["file"][len(str(tmp_path)) + 1 :]: row for row in csv.DictReader(file)}

    assert done.returncode == 1
    assert "Traceback" not in done.stderr and "noise" not in done.stdout
    assert {name: (row["passed"], row["failed"]) for name, row in rows.items()} == {
        "all.py": ("8", "0"),
        "=sum.py": ("0", "1"),
        "blank.py": ("0", "0"),
        "broken.py": ("1", "1"),
        "crash.py": ("1", "1"),
        "exit.py": ("0", "1"),
        "flood.py": ("1", "0"),
        "greedy.py": ("0", "1"),
        "helped.py": ("1", "0"),
        "helper.py": ("0", "0"),
        "notepad.PY.txt": ("1", "0"),
        "notebook.ipynb": ("0", "0"),
        "absent.py": ("0", "0"),
    }
    assert rows["=sum.py"]["problems"] == "dense-backward: db is wrong. (mean for sum)"
    assert rows["blank.py"]["sgd"] == "not started"
    assert "defines none" in rows["helper.py"]["problems"]
    assert "is a notebook" in rows["notebook.ipynb"]["problems"]
    assert "MemoryError" in rows["greedy.py"]["problems"]
    line = CLASS["broken.py"].split("\n").index("def relu(x)") + 1
    assert f"syntax error on line {line}." in rows["broken.py"]["problems"]
    assert "expected (4,)" in done.stdout and "| actual (4,)" in done.stdout


def test_an_endless_loop_times_out(tmp_path):
    (tmp_path / "loop.py").write_text(f"{BACKWARD}{RIGHT['sgd']}while True: pass")
    done = pynn_check(tmp_path / "loop.py", "--timeout", "0.3")
    assert (done.returncode, done.stdout.count("timed out")) == (1, 2)


def test_exercises_not_started_are_not_failures(tmp_path):
    (tmp_path / "mine.py").write_text(workfile.write({"sgd": RIGHT["sgd"]}), "utf-8")
    done = pynn_check(tmp_path / "mine.py")
    assert (done.returncode, done.stderr) == (0, "")
    assert "sgd: passed" in done.stdout and done.stdout.count("not started") == 7


def test_a_file_named_as_a_library_is_only_a_solution(tmp_path):
    (tmp_path / "random.py").write_text(BACKWARD)
    command = [sys.executable, "-P", "-m", "pynn", "check", "random.py"]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    assert subprocess.run(command, cwd=tmp_path, env=environment).returncode == 0


def test_the_summary_never_overwrites_a_student_s_file(tmp_path, capsys):
    (first := tmp_path / "a.py").write_text(BACKWARD)
    assert main(["check", "--csv", str(first), str(tmp_path / "b.py")]) == 1
    assert "--csv needs a name" in capsys.readouterr().err
    assert first.read_text() == BACKWARD


def test_the_help_says_that_code_is_run(capsys):
    with pytest.raises(SystemExit):
        main(["check", "--help"])
    assert "runs their code" in " ".join(capsys.readouterr().out.split())
