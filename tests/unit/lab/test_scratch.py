"""The scratch page, and that nothing a run does reaches the next."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pynn
from pynn.app.lab import run
from pynn.app.lab.work import cells_of
from pynn.data import mnist
from pynn.lab import containment, products, scratch
from tests.unit.lab.solutions import RIGHT


def ran(code, **work):
    outputs = []
    fault = scratch.run(cells_of(work | {"scratch": code}), outputs.append)
    return outputs, fault


def printed(code, **work):
    outputs, fault = ran(code, **work)
    assert fault is None
    return "".join(output.text for output in outputs)


@pytest.fixture(autouse=True)
def few_digits(monkeypatch):
    digits = mnist.sample()
    data = pynn.Dataset(digits.values, digits.labels.copy(), test=digits.take(np.arange(100)))
    monkeypatch.setattr(mnist, "installed", data)


def test_the_starter_runs():
    outputs, fault = ran(cells_of({})[-1].code)
    assert fault is None
    assert [o.pictures.shape for o in outputs if o.pictures is not None] == [(10, 28, 28)] * 2
    assert len(outputs[0].curves[0].y) == 8


def test_the_exercises_functions_are_at_hand_and_each_run_starts_afresh():
    assert printed("a = 1; print(sgd_step(3, 2, 0.5), __name__, end='')", **RIGHT) == "2.0 __main__"
    assert "NameError" in ran("print(a)")[1].message


def test_output_and_figures_keep_their_order():
    outputs, _ = ran("print('a', end=''); plot([3, 1], x=[2, 1], title='t'); print('b')")
    assert [output.text for output in outputs] == ["a", "t", "b\n"]
    assert list(outputs[1].curves[0].y) == [1, 3]


@pytest.mark.parametrize(
    "code", ["for i in range(50_000): print(i)", "print('x' * 10**7); print(49999)"]
)
def test_a_flood_keeps_its_start_and_its_end(code):
    outputs, _ = ran(code)
    text = "".join(output.text for output in outputs)
    assert len(outputs) <= containment.MAX_LINES + 2
    assert len(text) < containment.MAX_CHARACTERS + containment.TAIL + 100
    assert "left out" in text and text.endswith("49999\n")


def test_figures_are_bounded():
    outputs, _ = ran(
        "show(np.ones((3000, 900))); plot(range(10**5))\nfor _ in range(99): show([1])"
    )
    assert max(outputs[0].pictures.shape) <= scratch.MAX_SIDE
    assert len(outputs[1].curves[0].x) == scratch.MAX_POINTS
    assert len(outputs) == scratch.MAX_FIGURES + 1


@pytest.mark.parametrize(
    "code", ["show('a')", "show([])", "show(np.ones((1,) * 4))", "plot()", "plot([1], x=[1, 2])"]
)
def test_what_cannot_be_shown_is_refused_at_its_line(code):
    _, fault = ran(f"\n{code}")
    assert fault.message.startswith(code[:4]) and fault.trace[-1].line == 2


def test_exit_is_an_error_only_with_a_status():
    assert ran("exit()")[1] is None
    assert "exit(3)" in ran("import sys; sys.exit(3)")[1].message


TAMPERING = """\
import builtins, sys, pynn.linalg, pynn.lab.diagnosis
pynn.Dense.forward = pynn.linalg.matmul = None
pynn.lab.diagnosis.relative_error = lambda a, b: 1
np.seterr(all="raise")
np.maximum, np.abs, np.leftover = np.minimum, np.zeros_like, 1
del np.exp
sys.setrecursionlimit(200)
sys.modules["numpy"] = builtins.sorted = None
"""


def test_tampering_with_numpy_or_pynn_falsifies_no_check():
    assert ran(TAMPERING)[1] is None
    assert {run.check(RIGHT, name).status for name in RIGHT} == {"passed"}
    assert not hasattr(np, "leftover")
    wrong = "def sgd_step(w, g, lr):\n    np.abs = np.zeros_like\n    return w"
    assert run.check({"sgd": wrong}, "sgd").status == "failed"


def test_changes_to_mnist_do_not_last():
    look = "print(mnist.labels.sum(), mnist.x.sum(), mnist.test.labels.sum())"
    before = printed(look)
    assert printed(f"mnist.labels[:] = mnist.x[:] = mnist.test.labels[:] = 0; {look}") != before
    assert printed(look) == before


@pytest.mark.parametrize(
    "product",
    ["a @ b", "np.dot(a, b)", "a.dot(b)", "matmul(a, b)", "np.einsum('ki, kj -> ij', a.T, b)"],
)
def test_products_go_through_the_fast_seam(product, monkeypatch):
    monkeypatch.setattr(products, "matmul", lambda a, b: "fast")
    code = (
        f"from numpy import matmul\na, b = np.ones((2, 3), T), np.ones((3, 4), T)\nprint({product})"
    )
    assert printed(f"T = np.float32\n{code}") == "fast\n"
    assert "fast" not in printed(f"T = float\n{code}")


@given(st.text("ijk", min_size=6, max_size=6))
def test_a_quickened_einsum_is_still_einsum(letters):
    subscripts = f"{letters[:2]},{letters[2:4]}->{letters[4:]}"
    a, b = np.arange(18, dtype=np.float32).reshape(2, 3, 3)

    def outcome(einsum):
        try:
            return einsum(subscripts, a, b).tolist()
        except ValueError:
            return None

    assert outcome(products.Products(narrow=True).quickened(np.einsum)) == outcome(np.einsum)
