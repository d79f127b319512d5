"""The operations at the turn of the walk, the loss, and at its end, the update."""

import numpy as np

from pynn import losses, optim
from pynn.backprop import LayerRecord, Record
from pynn.explain.tex import Operand, factor, number, total
from pynn.explain.walk.operation import Operation, Passes, parameter

LOGIT_DIGITS = 6
"""An exponential magnifies rounding, so what goes into one is quoted more exactly."""


def _operands(record: Record) -> tuple[Operand, Operand, Operand]:
    return (
        Operand(r"\T", "target", "input", losses.one_hot(record.labels, record.logits)),
        Operand(r"\L", "loss", "loss", np.array([record.loss])),
        Operand(r"\G", "gradient", "gradient", record.layers[-1].dy),
    )


def cross_entropy(record: Record) -> Passes:
    X = Operand(r"\X", "logits", "output", record.logits)
    p = Operand(r"\p", "probabilities", "output", losses.softmax(record.logits))
    T, L, G = _operands(record)
    top, t = int(record.logits.argmax()), int(record.labels[0])
    others = factor(np.delete(p.values, top).sum() / p.values[0, top])

    def shifted(j: int) -> str:
        return f"{X.quote(j, LOGIT_DIGITS)} - {X.quote(top, LOGIT_DIGITS)}"

    softmax = Operation(
        "Softmax",
        r"The last outputs are the logits $\X$. Softmax turns them into probabilities $\p$. Taking "
        "the largest logit $m$ from all of them changes nothing, and keeps the powers small: its "
        "own term is $e^0 = 1$.",
        [r"\p_j = \frac{e^{\X_j - m}}{\sum_k e^{\X_k - m}}"],
        [X],
        p,
        lambda j: rf"\frac{{e^{{{shifted(j)}}}}}{{1 + {others}}}",
        [(losses._exponentials, "shifted =", " e = ", "return"), (losses.softmax, "return")],
    )
    loss = Operation(
        "Cross-entropy",
        r"The loss $\L$ is small when the true class $t$ has a probability near 1. It is worked "
        "out straight from the logits, where $m$ is again the largest.",
        [r"\L = -\ln \p_t", r"\L = \ln \bigl(\sum_k e^{\X_k - m}\bigr) - (\X_t - m)"],
        [X, T],
        L,
        lambda _: rf"\ln(1 + {others}) - ({shifted(t)})",
        [(losses.cross_entropy, "_exponentials", "loss =")],
    )
    gradient = Operation(
        "Gradient of the loss",
        r"The way back starts here. $\G_j$ is the slope of the loss along logit $j$: its "
        r"probability, less its target $\T_j$, which is 1 for the true class and otherwise 0. "
        "$B$ is the number of samples, here one.",
        [r"\G_j = \grad{X_j} = \frac{\p_j - \T_j}{B}"],
        [p, T],
        G,
        lambda j: rf"\frac{{{p[j]} - {T[j]}}}{{1}}",
        [(losses.cross_entropy, " T = ", "T[target]", "return"), (losses._gradient, "return")],
    )
    return Passes([softmax, loss], [gradient])


def squared_error(record: Record) -> Passes:
    s = Operand(r"\s", "outputs", "output", record.logits)
    T, L, G = _operands(record)

    def squares(_: int) -> str:
        misses = total((T.values - s.values)[0] ** 2, lambda j: f"({T[j]} - {s[j]})^2")
        return rf"\tfrac12 \times \open {misses} \close"

    loss = Operation(
        "Squared error",
        r"Each output $\s_j$ should equal its target $\T_j$: 1 for the true class, otherwise 0. "
        r"The loss $\L$ adds up the squared misses.",
        [r"\L = \tfrac12 \sum_j (\T_j - \s_j)^2"],
        [s, T],
        L,
        squares,
        [(losses.squared_error, "miss =", "return")],
    )
    gradient = Operation(
        "Gradient of the loss",
        r"The way back starts here. $\G_j$ is the slope of the loss along output $j$, which is "
        "just its miss. $B$ is the number of samples, here one.",
        [r"\G_j = \grad{s_j} = \frac{\s_j - \T_j}{B}"],
        [s, T],
        G,
        lambda j: rf"\frac{{{s[j]} - {T[j]}}}{{1}}",
        loss.code,
    )
    return Passes([loss], [gradient])


def update(seen: LayerRecord, rate: float) -> Operation:
    W, dW = parameter(seen, next(iter(seen.params)))
    after = optim.sgd(W.values, dW.values, rate, 1.0)
    return Operation(
        "Update",
        "Every gradient is now known. Each parameter takes a small step against its own, scaled by "
        r"the learning rate $\eta$. These are the last layer's; all the others move the same way.",
        [rf"{W.symbol}^\text{{new}} = {W.symbol} - \eta \times {dW.symbol}"],
        [W, dW],
        Operand(rf"{{{W.symbol}^\text{{new}}}}", f"new {W.name}", W.role, after),
        lambda at: rf"{W[at]} - {number(rate)} \times {dW[at]}",
        [(optim.sgd, "return")],
    )
