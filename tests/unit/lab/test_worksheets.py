import hashlib
import math
import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pynn
from pynn.app.lab import sheets
from pynn.gradcheck import numeric_gradient
from pynn.lab import answers
from pynn.lab.worksheet import MAX_SEED, PARAMS, RATES, SIZES, SheetChoice, draw, solve

choices = st.builds(
    SheetChoice,
    st.integers(0, MAX_SEED),
    st.sampled_from(list(SIZES)),
    st.sampled_from(list(RATES)),
)


def query(choice):
    return f"seed={choice.seed}&size={choice.size}&loss={choice.loss}"


def cells(choice):
    """Each cell's name, value and working."""
    for part in sheets.make(query(choice)).parts:
        for table in part.tables:
            for i, j in np.ndindex(len(table.values), len(table.values[0])):
                yield f"{table.name}:{i}:{j}", table.values[i][j], table.working[i][j]


def test_a_seed_gives_the_same_sheet_in_every_release():
    """Links and printed keys rely on it. If this fails, undo the change."""
    assert {table.name: table.values for table in sheets.make("").given} == {
        "x": [["−1", "−2"]],
        "T": [["0", "1"]],
        "W1": [["1", "−1"], ["2", "0"]],
        "b1": [["0", "1"]],
        "W2": [["−0.5", "−0.5"], ["0.5", "1"]],
        "b2": [["0", "0.5"]],
    }
    every = [SheetChoice(s, z, loss) for s in (0, 7, MAX_SEED) for z in SIZES for loss in RATES]
    text = repr([[(name, a.tolist()) for name, a in draw(choice).items()] for choice in every])
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "f38a054c4c62f26c"


@given(choices)
def test_the_samples_of_a_batch_differ(choice):
    numbers = draw(choice)
    assert all(len(np.unique(numbers[name], axis=0)) == len(numbers[name]) for name in "xT")


@given(choices)
def test_the_key_s_gradients_are_the_slopes_of_its_loss(choice):
    numbers = draw(choice)
    found = solve(numbers, choice.loss)
    for name in PARAMS:
        slopes = numeric_gradient(lambda: float(solve(numbers, choice.loss)["L"]), numbers[name])
        np.testing.assert_allclose(found[f"d{name}"], slopes, atol=1e-7)
        stepped = numbers[name] - RATES[choice.loss] * slopes
        np.testing.assert_allclose(found[f"new {name}"], stepped, atol=1e-7)


@given(choices)
def test_each_line_of_working_comes_to_its_answer(choice):
    signs = str.maketrans({"−": "-", "×": "*", "½": "0.5", "²": "**2"})
    for _, value, working in cells(choice):
        python = re.sub(r"ln ([\d.]+)", r"log(\1)", working.translate(signs))
        worked = eval(python, {"exp": math.exp, "log": math.log})
        assert worked == pytest.approx(float(value.translate(signs)), abs=2e-3)


@given(choices)
def test_the_key_is_marked_right_rounded_or_not_and_other_numbers_are_not(choice):
    key = {cell: answers.read(value)[0] for cell, value, _ in cells(choice)}

    def marks(write):
        marked = sheets.mark(query(choice), {cell: write(value) for cell, value in key.items()})
        assert len(marked) == len(key)
        return set(marked.values())

    assert marks(str) == marks(lambda v: str(Fraction(v).limit_denominator(1000))) == {"right"}
    assert marks(lambda v: f"{v:.3f}".replace(".", ",").replace("-", "−")) == {"right"}
    assert marks(lambda v: f"{v:.2f}") == {"right"}
    assert "right" not in marks(lambda v: f"{v + 0.1:.4f}")


@given(st.integers(0, MAX_SEED), st.sampled_from([2, 3]))
def test_rounding_softmax_and_carrying_on_is_fine(seed, decimals):
    choice = SheetChoice(seed, "large", "cross-entropy")
    n = draw(choice)
    exact = solve(n, choice.loss)
    dW1 = n["x"].T @ ((exact["σ"].round(decimals) - n["T"]) / 2 @ n["W2"].T * (exact["z"] > 0))
    typed = {f"dW1:{i}:{j}": f"{dW1[i, j]:.3f}" for i, j in np.ndindex(dW1.shape)}
    assert set(sheets.mark(query(choice), typed).values()) == {"right"}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *((text, 0.25) for text in ["0.25", "0,25", " .25 ", "1/4", "1 / 4", "¼", "= +0.25"]),
        *((text, -1.5) for text in ["−1.5", "– 1,5", "-3/2", "3/-2", "-1 1/2", "−1½", "(-15e-1)"]),
        *((text, None) for text in ["a", "1/0", "1..2", "nan", "inf", "1+1", "1 2", "1_0", "-"]),
    ],
)
def test_numbers_are_read_as_people_type_them(text, value):
    assert (answers.read(text) or [None])[0] == value


def test_near_misses_are_told_apart():
    marks = [answers.mark_one(t, 0.25, 0.25) for t in ("0.3", "-1/4", "0.28", "0", "a quarter")]
    assert marks == ["rough", "sign", "wrong", "wrong", "unreadable"]
    assert sheets.mark("", {"z:0:0": " ", "no:such:cell": "1"}) == {}


@pytest.mark.parametrize("link", ["seed=-1", "seed=x", "size=huge", "loss=hinge", "code=print(1)"])
def test_a_mangled_link_is_refused(link):
    with pytest.raises(pynn.PynnError):
        sheets.make(link)
