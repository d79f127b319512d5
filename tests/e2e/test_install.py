"""pynn as its users get it: installed by pip into a clean environment, far from the checkout."""

import os
import re
import shutil
import subprocess
import sys
import venv

import pytest
from PIL import Image, ImageOps
from playwright.sync_api import expect

from pynn.data.mnist import sample
from tests.site import ROOT, serving

API = """
import pynn
test = pynn.load_mnist().test
assert "site-packages" in pynn.__file__ and len(test) == 10_000
assert pynn.evaluate(pynn.load("mlp"), test).accuracy > 0.985
assert pynn.read_strokes([[(0, 0), (6, 0), (2, 10)]]).text == "7"
"""
SOLUTION = "def dense_backward(x, W, G):\n    return G @ W.T, x.T @ G, G.sum(0)\n"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


@pytest.fixture
def repository(tmp_path):
    """The working tree, committed afresh, so that the test sees changes not yet committed here."""
    folder = tmp_path / "repository"
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ("git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.org")
    for command in (("init",), ("add", "."), ("commit", "--no-gpg-sign", "-m", "Everything")):
        run(*git, *command)
    return folder


def test_from_git_to_a_wheel_to_every_command(repository, tmp_path, visit):
    # `pip install git+…` is these two steps in one; taken apart, they prove the wheel as well.
    run(
        sys.executable,
        "-m",
        "pip",
        "wheel",
        "--no-deps",
        f"git+{repository.as_uri()}",
        cwd=tmp_path,
    )
    shutil.rmtree(repository, ignore_errors=True)
    venv.create(tmp_path / "clean")
    programs = tmp_path / "clean" / ("Scripts" if os.name == "nt" else "bin")
    pip = (sys.executable, "-m", "pip", "--python", programs / "python")
    run(*pip, "install", "--no-compile", next(tmp_path.glob("*.whl")))
    bare = {
        "cwd": tmp_path,
        "env": os.environ | {"PATH": str(programs), "PYTHONPATH": ""},
    }  # no Node

    def pynn(*words):
        return run(programs / "pynn", *words, **bare)

    run(programs / "python", "-c", API, **bare)
    pynn("train", "--net", "dense:10", "--samples", "2000", "--out", "mine.npz")
    assert "accuracy" in pynn("eval", "mine.npz").lower()
    ImageOps.invert(Image.fromarray(sample().values[0])).resize((112, 112)).save(tmp_path / "7.png")
    assert pynn("read", "7.png").strip().endswith("7")
    (tmp_path / "solution.py").write_text(SOLUTION)
    assert "dense" in pynn("check", "solution.py")

    pynn("site", "public")
    with serving(tmp_path / "public") as address:
        expect(visit(address).open("#/train").get_by_test_id("start")).to_be_enabled()

    command = (programs / "pynn", "serve", "--port", "0")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **bare) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            page = visit(address).open()
            page.get_by_role("button", name="Sample digit 3").click()
            expect(page.get_by_test_id("prediction")).to_have_text("3")
        finally:
            server.terminate()
