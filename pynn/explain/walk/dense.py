"""A dense layer's operations, for each Γ."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pynn.backprop import LayerRecord
from pynn.explain.tex import Operand, factor, products, total
from pynn.explain.walk.operation import Operation, Passes, flow, parameter
from pynn.gamma import Gamma, distance, dot, pairwise
from pynn.layers import Dense
from pynn.linalg import Array


@dataclass(frozen=True)
class Notation:
    """How one Γ is written. The templates take an input `x`, its weight `w` and their sum `s`."""

    says: str
    forward: str
    by_weight: str
    by_input: str
    input_slopes: Callable[[Array, Array, Array], Array]
    """`by_input` in numbers, to rank the terms of a long sum and add up those left out."""


NOTATION: dict[Gamma, Notation] = {
    dot: Notation(
        "Each neuron $j$ multiplies every input $i$ by its own weight for that input, and adds the "
        "products up.",
        r"\sum_i \x_i \W_{ij}",
        "{x}",
        "{w}",
        lambda x, w, s: w,
    ),
    distance: Notation(
        "Each neuron $j$ measures how far the inputs lie from its own weights.",
        r"-\tfrac12 \sum_i (\x_i - \W_{ij})^2",
        "({x} - {w})",
        "({w} - {x})",
        lambda x, w, s: w - x,
    ),
    pairwise: Notation(
        r"Each neuron $j$ takes its weighted sum $s_j = \sum_i \x_i \W_{ij}$, plus the product of "
        "every pair of that sum's terms.",
        r"s_j + \tfrac12 (s_j^2 - \sum_i \x_i^2 \W_{ij}^2)",
        r"{x} \times (1 + {s} - {x} \times {w})",
        r"{w} \times (1 + {s} - {x} \times {w})",
        lambda x, w, s: w * (1 + s - x * w),
    ),
}
SYMBOLS = {"x": r"\x_i", "w": r"\W_{ij}", "s": "s_j"}


def combination(gamma: Gamma, x: Operand, W: Operand, j: int, sample: int = 0) -> str:
    """Γ for neuron `j`, with the numbers in."""
    inputs, neurons = W.values.shape
    row, column = sample * inputs + np.arange(inputs), j + neurons * np.arange(inputs)
    if gamma is dot:
        return products(x, row, W, column)
    xs, ws = x.values.ravel()[row], W.values[:, j]
    if gamma is distance:
        gaps = total((xs - ws) ** 2, lambda i: f"({x[row[i]]} - {W[column[i]]})^2")
        return rf"-\tfrac12 \times \open {gaps} \close"
    s = factor(xs @ ws)
    squares = total((xs * ws) ** 2, lambda i: rf"({x[row[i]]} \times {W[column[i]]})^2")
    return rf"{s} + \tfrac12 \times {s}^2 - \tfrac12 \times \open {squares} \close"


def operations(seen: LayerRecord) -> Passes:
    assert isinstance(seen.layer, Dense)
    gamma = seen.layer.gamma
    notation = NOTATION[gamma]
    x, y, G, dx = flow(seen)
    (W, dW), (b, db) = parameter(seen, "W"), parameter(seen, "b")
    neurons = b.values.size
    unfolded = f" The input counts as one row of {seen.x.size:,} numbers." * (seen.x.ndim > 2)

    def sums() -> Array:
        return dot(seen.x.reshape(1, -1), W.values)[0][0]

    def times_G(slope: str, i: int, j: int, s: Array) -> str:
        entries = {"x": (x, i), "w": (W, i * neurons + j)}
        quoted = {key: of[at] for key, (of, at) in entries.items() if f"{{{key}}}" in slope}
        return rf"{slope.format(s=factor(s[j]), **quoted)} \times {G[j]}"

    def to_input(i: int) -> str:
        s = sums()
        terms = notation.input_slopes(seen.x.flat[i], W.values[i], s) * seen.dy[0]
        return total(terms, lambda j: times_G(notation.by_input, i, j, s))

    def formulas(whole: str, entry: str) -> list[str]:
        return [whole, entry] if gamma is dot else [entry]

    forward = Operation(
        "Combine inputs and weights",
        f"{notation.says} Then it adds its bias.{unfolded}",
        formulas(r"\y = \x\W + \b", rf"\y_j = {notation.forward} + \b_j"),
        [x, W, b],
        y,
        lambda j: f"{combination(gamma, x, W, j)} + {b[j]}",
        [(Dense.forward, "self.gamma(", " y = "), (gamma, " z = ", " s = ")],
    )
    to_weights = Operation(
        "Gradient of the weights",
        r"The weight $\W_{ij}$ reaches the loss only through neuron $j$. So its gradient is how "
        r"fast it moves that neuron, times the neuron's own gradient $\G_j$."
        + (
            r" The raised $\mathsf{T}$, for *transpose*, swaps rows and columns."
            if gamma is dot
            else ""
        )
        + unfolded,
        formulas(
            r"\grad{W} = \x^\mathsf{T} \G",
            rf"\grad{{W_{{ij}}}} = {notation.by_weight.format(**SYMBOLS)} \times \G_j",
        ),
        [x, G] if gamma is dot else [x, W, G],
        dW,
        lambda at: times_G(notation.by_weight, *divmod(at, neurons), sums()),
        [(gamma, "def to_W", "matmul(x.T")],
    )
    to_biases = Operation(
        "Gradient of the biases",
        "Raise a bias by 1 and its neuron rises by 1, so the bias has the neuron's own gradient. "
        "A batch would add up one row for each sample.",
        [r"\grad{b_j} = 1 \times \G_j"],
        [G],
        db,
        lambda j: rf"1 \times {G[j]}",
        [(Dense.forward, '"b":')],
    )
    to_inputs = Operation(
        "Gradient of the input",
        r"Input $i$ feeds every neuron $j$ of this layer, so it collects a share of each $\G_j$. "
        r"The result is the $\G$ of whatever came before.",
        formulas(
            r"\grad{x} = \G \W^\mathsf{T}",
            rf"\grad{{x_i}} = \sum_j {notation.by_input.format(**SYMBOLS)} \times \G_j",
        ),
        [W, G] if gamma is dot else [x, W, G],
        dx,
        to_input,
        [(gamma, "def to_x", "W.T)")],
    )
    return Passes([forward], [to_weights, to_biases, to_inputs])
