"""Right solutions pass however they are written, and wrong ones are named for what they are."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pynn
from pynn.lab import reference
from pynn.lab.cells import LOOSE, Cell
from pynn.lab.checker import check
from pynn.lab.exercises import EXERCISES, STARTERS
from pynn.lab.specs import spec_of
from tests.unit.lab.solutions import RIGHT

SIGNATURES = {
    "dense-forward": "dense_forward(x, W, b)",
    "relu": "relu(x)",
    "softmax": "softmax(X)",
    "cross-entropy": "cross_entropy(X, labels)",
    "dense-backward": "dense_backward(x, W, G)",
    "sgd": "sgd_step(w, g, lr)",
}
E = "e = np.exp(X - X.max(1, keepdims=True)); P = e / e.sum(1, keepdims=True)"
CE = f"{E}; B = len(X); T = np.eye(X.shape[1])[labels]; L = -np.log((P * T).sum(1))"
UNSHIFTED = CE.replace(" - X.max(1, keepdims=True)", "")


def verdict_on(exercise, code):
    return check([Cell(LOOSE, code)], EXERCISES[exercise])


def with_body(exercise, body):
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    extra = "def relu_backward(x, G): return G * (x > 0)\n" * (exercise == "relu")
    return verdict_on(exercise, f"def {SIGNATURES[exercise]}:\n{lines}{extra}")


def slips(verdict):
    assert verdict.status == "failed"
    return sorted(slip.name for finding in verdict.findings for slip in finding.slips)


@pytest.mark.parametrize("exercise", EXERCISES)
def test_a_starter_is_not_started_and_a_solution_passes(exercise):
    def status(work):
        return check([Cell(*item) for item in work.items()], EXERCISES[exercise]).status

    assert status(STARTERS) == "not started"
    assert status({name: f"# my note\n{code}" for name, code in STARTERS.items()}) == "not started"
    assert status(STARTERS | RIGHT) == "passed"
    assert verdict_on(exercise, "\n".join(RIGHT.values())).status == "passed"


LOOPS = """\
dx, dW, db = np.zeros_like(x), np.zeros_like(W), [0] * len(W[0])
for i, k, j in np.ndindex(len(x), *W.shape):
    dx[i][k] += G[i, j] * W[k, j]
    dW[k][j] += G[i, j] * x[i, k]
    db[j] += G[i, j] * (k == 0)
return dx, dW, db"""


@pytest.mark.parametrize(
    ("exercise", "body"),
    [
        ("dense-forward", "return np.dot(x, W) + b[None]"),
        ("dense-forward", "return [[sum(r * c) + k for c, k in zip(W.T, b)] for r in x]"),
        ("dense-forward", "return np.c_[x, np.ones(len(x))] @ np.vstack([W, b])"),
        ("relu", "return np.where(x < 0, 0, x)"),
        ("relu", "y = x.copy(); y[y < 0] = 0; return y"),
        ("relu", "return (x + abs(x)) / 2"),
        ("softmax", "return np.exp(X - np.logaddexp.reduce(X, axis=1)[:, None])"),
        ("softmax", "return [np.exp(r - max(r)) / sum(np.exp(r - max(r))) for r in X]"),
        ("softmax", f"X = X.astype('float32'); {E}; return P"),
        ("cross-entropy", f"{CE}; return L.mean(), (P - T) / B"),
        ("cross-entropy", f"{CE}; return -(T * np.log(P + 1e-7)).sum() / B, P / B - T / B"),
        ("cross-entropy", f"{CE}; return L.mean(keepdims=True), ((P - T) / B).tolist()"),
        ("dense-backward", LOOPS),
        ("dense-backward", "return [G.dot(W.T), np.einsum('bi,bo->io', x, G), sum(G)]"),
        ("dense-backward", "return (W @ G.T).T, (G.T @ x).T, G.sum(0, keepdims=True)"),
        ("dense-backward", "G = np.matrix(G); return G * W.T, x.T * G, G.sum(0)"),
        ("dense-backward", "return (a for a in (G @ W.T, x.T @ G, G.mean(0) * len(G)))"),
        ("dense-backward", "import math; print(x); G *= 1; return G @ W.T, x.T @ G, G.sum(0)"),
        ("dense-backward", "x, W, G = map(np.float32, (x, W, G)); return G @ W.T, x.T @ G, sum(G)"),
        ("sgd", "import sys; sys.stdout.buffer.write(b'a'); sys.stdout.close(); return w - lr * g"),
        ("sgd", "w = w.copy(); w -= g * lr; return w"),
        ("sgd", "return np.add(w, -lr * g)"),
    ],
)
def test_any_correct_solution_passes(exercise, body):
    verdict = with_body(exercise, body)
    assert verdict.status == "passed", verdict.summary


@pytest.mark.parametrize(
    ("exercise", "body", "named"),
    [
        ("dense-forward", "return x @ W", "no bias"),
        ("dense-forward", "return x @ W - b", "sign"),
        ("dense-forward", "return x @ W.T + b", "transpose"),
        ("dense-forward", "return (x @ W + b).T", "transpose"),
        ("dense-forward", "return x * W + b", "* for @"),
        ("dense-forward", "x += 1; return (x - 1) @ W + b", "changed input"),
        ("dense-forward", "y = 0 * x @ W; y[0] = x[0] @ W + b; return y", "one sample"),
        ("dense-forward", "return [x[-1] @ W + b] * len(x)", "shared rows"),
        ("relu", "return np.max(x, 0)", "max for maximum"),
        ("relu", "return x > 0", "slope"),
        ("relu", "x[x < 0] = 0; return x", "changed input"),
        ("relu", "return np.maximum(x, 0).astype(int)", "integers"),
        ("softmax", "return np.exp(X) / np.exp(X).sum(1)[:, None]", "no shift by the maximum"),
        (
            "softmax",
            "e = np.exp(X - X.max()); return e / e.sum(1)[:, None]",
            "one shift for the batch",
        ),
        (
            "softmax",
            "e = np.exp(X - X.mean(1)[:, None]); return e / e.sum(1)[:, None]",
            "no shift by the maximum",
        ),
        ("softmax", "e = np.exp(X - X.max(0)); return e / e.sum(0)", "wrong axis"),
        ("softmax", "e = np.exp(X - X.max()); return e / e.sum()", "wrong axis"),
        ("softmax", f"{E}; return e / e.sum(0)", "wrong axis"),
        ("softmax", f"{E}; return e / e.sum(1)", "no keepdims"),
        ("softmax", "return np.exp(X) / np.exp(X).sum(0)", "no shift by the maximum, wrong axis"),
        (
            "softmax",
            "X -= X.max(1)[:, None]; return np.exp(X) / np.exp(X).sum(1)[:, None]",
            "changed input",
        ),
        ("softmax", f"X = X / X.max(1)[:, None]; {E}; return P", "divided by the maximum"),
        ("cross-entropy", f"{CE}; return L.mean(), T * (P - 1) / B", "true class only"),
        ("cross-entropy", f"{CE}; return L.mean(), (P - np.roll(T, -1, 1)) / B", "off by one"),
        ("cross-entropy", f"{CE}; return L.mean(), (P - (e == 1)) / B", "prediction for label"),
        ("cross-entropy", f"{CE}; return -np.log(abs(1 - T - P)).sum() / B, (P - T) / B", "binary"),
        ("cross-entropy", f"{CE}; return L.mean(), P - T", "1/B missing"),
        ("cross-entropy", f"{CE}; return L.sum(), (P - T) / B", "1/B missing"),
        ("cross-entropy", f"{CE}; return L.mean(), (P - T) / B / B", "1/B twice"),
        ("cross-entropy", f"{CE}; return L.mean(), P / B - T", "1/B on one term"),
        ("cross-entropy", f"{CE}; return -L.mean(), T - P", "1/B missing, sign, sign"),
        ("cross-entropy", f"{CE}; return L, (P - T) / B", "no mean"),
        ("cross-entropy", f"{CE}; return -(T * np.log(P)).mean(), (P - T) / B", "mean for sum"),
        ("cross-entropy", f"{CE}; return (P - T) / B, L.mean()", "order, order"),
        (
            "cross-entropy",
            f"{E}; X = P; {CE}; return L.mean(), (P - T) / B",
            "softmax twice, softmax twice",
        ),
        (
            "cross-entropy",
            f"{UNSHIFTED}; return L.mean(), (P - T) / B",
            "no shift by the maximum, no shift by the maximum",
        ),
        ("dense-backward", "return G @ W, x.T @ G, G.sum(0)", "transpose"),
        ("dense-backward", "return G @ W.T, x @ G, G.sum(0)", "transpose"),
        ("dense-backward", "return W.T @ G, G @ x.T, G.sum(0)", "transpose, transpose"),
        ("dense-backward", "return G @ W.T, (G.T @ x).reshape(W.shape), G.sum(0)", "transpose"),
        ("dense-backward", "return G @ W.T, x.T @ G, G.sum(1)", "wrong axis"),
        ("dense-backward", "return G @ W.T, x.T @ G, G.mean(1)", "mean for sum, wrong axis"),
        ("dense-backward", "return G @ W.T, x.T @ G, G.sum()", "wrong axis"),
        ("dense-backward", "return G @ W.T, x.T @ G, G", "no sum"),
        ("dense-backward", "return G @ W.T, x.T @ G, 0 * G[0]", "zeros"),
        ("dense-backward", "return G @ W.T, x.T @ G, G.sum(0)[:, None]", "shape"),
        ("dense-backward", "return G @ W.T, (x.T @ G).ravel(), G.sum(0)", "shape"),
        ("dense-backward", "return G @ W.T, np.outer(x[-1], G[-1]), G.sum(0)", "= for +="),
        ("dense-backward", "return G @ W.T, x.T @ G * len(x), G.sum(0)", "times B"),
        ("dense-backward", "return G @ W.T * 1.01, x.T @ G, G.sum(0)", "factor"),
        ("dense-backward", "return G @ W.T, (x.T @ G).round(3), G.sum(0)", "nearly"),
        ("dense-backward", "return G @ W.T + 0.01, x.T @ G, G.sum(0)", "offset"),
        ("dense-backward", "return G @ W.T * np.nan, x.T @ G, G.sum(0)", "not finite"),
        ("dense-backward", "return x.T @ G, G @ W.T, G.sum(0)", "order, order"),
        (
            "dense-backward",
            "return x.T @ G, G.mean(0), G @ W.T",
            "mean for sum, order, order, order",
        ),
        ("dense-backward", "r = G @ W.T, x.T @ G, G.sum(0); W -= r[1]; return r", "changed input"),
        (
            "dense-backward",
            "G /= len(G); return G @ W.T, x.T @ G, G.sum(0) * len(G)",
            "changed input, mean for sum, mean for sum",
        ),
        ("dense-backward", "return G @ W.T, x[:2].T @ G[:2], G.sum(0)", "only some inputs"),
        ("dense-backward", "return G @ W.T * (x > 0), x.T @ G, G.sum(0)", "activation"),
        ("sgd", "return w + lr * g", "sign"),
        ("sgd", "return w - g", "no rate"),
        ("sgd", "return w - lr * np.sign(g)", "no size"),
        ("sgd", "return w - lr * g.mean()", "one step for all"),
        ("sgd", "return w - 0.1 * g", "rate"),
        ("sgd", "return w - lr * w * g", "multiplicative"),
        ("sgd", "w -= lr * g; return w", "changed input"),
    ],
)
def test_a_wrong_solution_is_named(exercise, body, named):
    assert ", ".join(slips(with_body(exercise, body))) == named


@given(st.lists(st.tuples(st.booleans(), st.booleans(), st.booleans()), min_size=3, max_size=3))
def test_combined_slips_are_each_named_on_their_own_output(choices):
    outputs, expected = [], {}
    right = {"dx": "G @ W.T", "dW": "x.T @ G", "db": "G.sum(0)"}
    for (name, formula), (negate, average, turn) in zip(right.items(), choices, strict=True):
        turn = turn and name != "db"
        outputs.append(f"{'-' * negate}({formula}){'.T' * turn}{' / len(x)' * average}")
        if named := ["mean for sum"] * average + ["sign"] * negate + ["transpose"] * turn:
            expected[f"`{name}`"] = named
    verdict = with_body("dense-backward", f"return {', '.join(outputs)}")
    found = {f.problem.split()[0]: sorted(s.name for s in f.slips) for f in verdict.findings}
    assert found == expected


@pytest.mark.parametrize(
    ("expression", "named"),
    [
        ("G * (x >= 0)", None),
        ("np.where(x > 0, G, 0)", None),
        ("G", "no mask"),
        ("x > 0", "no G"),
        ("G[x > 0]", "indexing"),
        ("np.where(x > 0, G, x)", "not blocked"),
        ("np.maximum(G, 0)", "wrong mask"),
        ("G * relu(x)", "value for slope"),
        ("G * (x > 0) / len(x)", "mean for sum"),
    ],
)
def test_relu_backward(expression, named):
    verdict = verdict_on("relu", RIGHT["relu"].replace("G * (x > 0)", expression))
    assert slips(verdict) == [named] if named else verdict.status == "passed"


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("W1 = sgd_step(W1, dW1, lr)", "W1 -= lr * dW1", "agrees"),
        ("relu_backward(z, dh)", "relu_backward(h, dh)", "agrees"),
        ("yield loss, (W1, b1, W2, b2)", "yield [loss, [W1, b1, W2, b2]]", "agrees"),
        ("in batches", "in [batches[k] for k in range(len(batches))]", "agrees"),
        ("dense_backward(h,", "dense_backward(z,", "values after `relu`"),
        ("relu_backward(z, dh)", "dh", "skips `relu_backward`"),
        ("relu_backward(z, dh)", "relu_backward(dh, z)", "are swapped"),
        ("cross_entropy(logits", "cross_entropy(softmax(logits)", "applied twice"),
        ("b1 = sgd_step", "sgd_step", "never changes"),
        ("dW2, lr", "-dW2, lr", "sign is wrong"),
        ("dW1, lr", "dW1 / len(x), lr", "1/B is applied twice"),
        ("        z = dense", "        W1, b1, W2, b2 = params\n        z = dense", "starts again"),
        ("        yield", "    yield", "too few times"),
        ("yield loss", "return loss", "not return"),
        ("loss, (W1, b1, W2, b2)", "loss, (W1, W2, b1, b2)", "order W1, b1, W2, b2"),
        ("dense_backward(h, W2, G)", "dense_backward(h, W1, G)", "line 8"),
    ],
)
def test_the_training_loop(old, new, told):
    verdict = verdict_on("training-loop", RIGHT["training-loop"].replace(old, new))
    assert (verdict.status == "passed") == (told == "agrees")
    assert told in verdict.summary + "".join(s.text for f in verdict.findings for s in f.slips)


def test_a_slip_in_a_part_does_not_count_against_the_loop():
    code = "\n".join(RIGHT.values()).replace("w - lr * g", "w + lr * g")
    assert verdict_on("sgd", code).status == "failed"
    assert verdict_on("training-loop", code).status == "passed"


CITY_BLOCK = "-abs(x[:, :, None] - W).sum(1)"
SIGNS = "(np.sign(x[:, :, None] - W) * G[:, None])"


@pytest.mark.parametrize(
    ("z", "gradients", "told"),
    [
        (CITY_BLOCK, f"-{SIGNS}.sum(2), {SIGNS}.sum(0)", "agrees"),
        ("np.sin(x @ W)", "(G * np.cos(x @ W)) @ W.T, x.T @ (G * np.cos(x @ W))", "agrees"),
        (CITY_BLOCK, f"{SIGNS}.sum(2), {SIGNS}.sum(0)", "sign is wrong"),
        ("np.sin(x @ W)", "G @ W.T, x.T @ G", "plain weighted sum"),
        ("np.sin(x @ W)", "np.cos(x @ W) @ W.T, x.T @ np.cos(x @ W)", "`G` is left out"),
        ("x * x @ W", "x * (G @ W.T), (x * x).T @ G", "0.5 times"),
        ("(x @ W).T", "G @ W.T, x.T @ G", "wrong shape"),
        ("np.sqrt(x @ W)", "G @ W.T, x.T @ G", "NaN"),
        ("0 * x @ W", "0 * x, 0 * W", "does not depend"),
        ("(x - x.mean(0)) @ W", "G @ W.T, x.T @ G", "other samples"),
    ],
)
def test_a_gamma_is_checked_against_its_own_forward_pass(z, gradients, told):
    code = f"def gamma_forward(x, W): return {z}\ndef gamma_backward(x, W, G): return {gradients}"
    verdict = verdict_on("gamma", code)
    assert (verdict.status == "passed") == (told == "agrees")
    assert told in verdict.summary + "".join(s.text for f in verdict.findings for s in f.slips)


@pytest.mark.parametrize(
    ("body", "told", "line"),
    [
        ("pass", "returns None", None),
        ("return G @ W.T, x.T @ G", "returns 2 values, not 3", None),
        ("return G @ W.T", "returns one ndarray", None),
        ("return G @ W.T, None, G.sum(0)", "`dW` is None", None),
        ("return G @ W.T, ..., G.sum(0)", "`dW` is still the starter's", None),
        ("return G @ W.T, 'dW', G.sum(0)", "this str is not one", None),
        ("return G @ W.T, [[1], [1, 2]], G.sum(0)", "this list is not one", None),
        ("return G @ W.T, np.zeros((0, 3)), G.sum(0)", "wrong shape", None),
        ("dx = G @ W.T\nreturn dx, dw, 0", "NameError", 3),
        ("dx = (G @ W.T\nreturn dx", "SyntaxError", 2),
        ("dx = 1\n  dW = 2", "IndentationError", 3),
        ("import sys\nsys.exit(0)", "exit()", 3),
        ("input('x?')", "input()", 2),
        ("raise KeyboardInterrupt", "KeyboardInterrupt", 2),
        ("return dense_backward(x, W, G)", "RecursionError", 2),
        ("return np.linalg.inv(x)", "LinAlgError", 2),
        ("return relu(x)", "relu, which is not written yet", 2),
    ],
)
def test_what_is_no_answer_at_all_is_explained(body, told, line):
    verdict = with_body("dense-backward", body)
    finding = verdict.findings[0]
    assert verdict.status == "failed"
    assert told in (finding.fault.message if line else finding.problem)
    assert line is None or finding.fault.trace[-1].line == line


def test_expected_stands_beside_actual_with_the_evidence():
    verdict = with_body("dense-backward", "print('hello')\nreturn G @ W.T, x.T @ G, -G.sum(0)")
    (finding,) = verdict.findings
    sums = finding.inputs["G"].sum(axis=0, keepdims=True)
    np.testing.assert_allclose(finding.comparison.expected, sums)
    np.testing.assert_allclose(finding.comparison.actual, -sums)
    assert f"slope of {sums[0, abs(sums).argmax()]:.4g}" in finding.comparison.evidence
    assert (verdict.right, verdict.printed) == (["dx", "dW"], "hello\n")


def test_state_kept_between_calls_is_pointed_out():
    code = (
        "def sgd_step(w, g, lr, calls=[]):\n    calls.append(1)\n    return w - lr * g * len(calls)"
    )
    assert "keeps state" in slips(verdict_on("sgd", code))


def test_one_of_two_functions_is_unfinished_not_wrong():
    assert verdict_on("relu", "def relu(x): return x.clip(0)").status == "unfinished"


def test_a_function_that_was_never_tried_is_not_called_right():
    code = "def gamma_forward(x, W): return x ^ 2\ndef gamma_backward(x, W, G): return 0, 0"
    verdict = verdict_on("gamma", code)
    assert verdict.right == [] and "`**`" in verdict.findings[0].fault.advice


def test_a_batch_need_not_hold_every_class():
    body = CE.replace("X.shape[1]", "labels.max() + 1")
    assert with_body("cross-entropy", f"{body}; return L.mean(), (P - T) / B").status == "failed"


def test_the_unfused_loss_passes_with_a_note():
    verdict = verdict_on("cross-entropy", RIGHT["softmax"] + RIGHT["cross-entropy"])
    assert verdict.status == "passed"
    assert "fused" in verdict.notes[0]


def test_a_cell_runs_only_if_it_is_needed():
    work = RIGHT | {"relu": "def relu(:", "sgd": "raise SystemExit", "scratch": "1 / 0"}
    work["dense-forward"] += "\ndef half(a): return a / 2\n"
    work["softmax"] = work["softmax"].replace("return e", "return half(e + e)")
    cells = [Cell(*item) for item in work.items()]
    assert check(cells, EXERCISES["cross-entropy"]).status == "passed"
    assert check(cells, EXERCISES["relu"]).findings[0].fault.trace[0].cell == "relu"


def test_the_reference_loop_is_pynn_s_own_training():
    a = spec_of("training_loop").trials[0].cases[0].args
    params, x, labels = (a.W1, a.b1, a.W2, a.b2), a.x[0], a.labels[0]
    net = pynn.Network(pynn.Dense.of(a.W1, a.b1), pynn.ReLU(), pynn.Dense.of(a.W2, a.b2))
    step = next(pynn.train(net, pynn.Dataset(x, labels), optimizer=pynn.SGD(a.lr)))
    loss, stepped = next(reference.training_loop(params, [(x, labels)], a.lr))
    assert loss == pytest.approx(step.loss)
    for ours, theirs in zip(stepped, net.arrays().values(), strict=True):
        np.testing.assert_allclose(ours, theirs)
