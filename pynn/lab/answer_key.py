"""A worksheet laid out: its tables, their formulas, and the arithmetic behind each cell."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from pynn.lab.worksheet import PARAMS, RATES, Numbers, SheetChoice, draw, loss_after, solve
from pynn.linalg import Array

Working = Callable[[int, int], str]


@dataclass(frozen=True)
class SheetTable:
    name: str
    formula: str
    values: list[list[str]]
    working: list[list[str]]
    """For each cell, the formula with that cell's numbers in it. Empty for what is given."""


@dataclass(frozen=True)
class SheetPart:
    title: str
    tables: list[SheetTable]


@dataclass(frozen=True)
class Worksheet:
    choice: SheetChoice
    samples: int
    layers: list[int]
    rate: float
    given: list[SheetTable]
    parts: list[SheetPart]
    loss_after: str


def written(value: float) -> str:
    """In full if five decimals hold it, and else to four."""
    exact = abs(value - round(value, 5)) < 1e-12
    text = f"{round(value, 5 if exact else 4) + 0.0:.5f}".rstrip("0").removesuffix(".")
    return text.replace("-", "−")


def _term(value: float) -> str:
    text = written(value)
    return f"({text})" if text.startswith("−") else text


def _sum(values: Iterable[float]) -> str:
    return " + ".join(map(_term, values))


def _dot(a: Array, b: Array) -> str:
    return " + ".join(f"{_term(p)}×{_term(q)}" for p, q in zip(a, b, strict=True))


def _loss_steps(n: Numbers, loss: str) -> dict[str, tuple[str, Working]]:
    y, T, B = n["y"], n["T"], len(n["y"])
    out = n.get("σ", y)

    def mean(text: str) -> str:
        return f"({text}) / {B}" if B > 1 else text

    def miss(i: int, j: int) -> str:
        return f"{written(out[i, j])} − {written(T[i, j])}"

    G = mean(f"{'σ' if 'σ' in n else 'y'} − T"), lambda i, j: mean(miss(i, j))
    if loss == "squared-error":
        squares = " + ".join(f"({miss(i, j)})²" for i, j in np.ndindex(y.shape))
        return {"L": (mean("½ Σ (y − T)²"), lambda i, j: mean(f"½ × ({squares})")), "G": G}
    logs = "−" + " − ".join(f"ln {written(p)}" for p in out[T == 1])

    def share(i: int, j: int) -> str:
        powers = [f"exp({written(logit)})" for logit in y[i]]
        return f"{powers[j]} / ({' + '.join(powers)})"

    return {
        "σ": ("exp(y) / its row's sum", share),
        "L": (mean(f"−{'Σ ' * (B > 1)}ln σ of the true class"), lambda i, j: mean(logs)),
        "G": G,
    }


def _steps(n: Numbers, loss: str) -> dict[str, dict[str, tuple[str, Working]]]:
    def dense(x: str, W: str, b: str) -> tuple[str, Working]:
        return f"{x} · {W} + {b}", lambda i, j: f"{_dot(n[x][i], n[W][:, j])} + {_term(n[b][0, j])}"

    def weights(x: str, G: str) -> tuple[str, Working]:
        return f"{x}ᵀ · {G}", lambda i, j: _dot(n[x][:, i], n[G][:, j])

    def biases(G: str) -> tuple[str, Working]:
        if len(n[G]) == 1:
            return f"1 · {G}", lambda i, j: _dot(np.ones(1), n[G][:, j])
        return f"{G} summed over the samples", lambda i, j: _sum(n[G][:, j])

    def step(w: str) -> tuple[str, Working]:
        return (
            f"{w} − η · d{w}",
            lambda i, j: f"{written(n[w][i, j])} − {RATES[loss]}×{_term(n[f'd{w}'][i, j])}",
        )

    return {
        "Forward": {
            "z": dense("x", "W1", "b1"),
            "h": ("max(z, 0)", lambda i, j: f"max({written(n['z'][i, j])}, 0)"),
            "y": dense("h", "W2", "b2"),
        },
        "Loss": _loss_steps(n, loss),
        "Backward": {
            "dW2": weights("h", "G"),
            "db2": biases("G"),
            "dh": ("G · W2ᵀ", lambda i, j: _dot(n["G"][i], n["W2"][j])),
            "dz": (
                "dh where z > 0, else 0",
                lambda i, j: f"{_term(n['dh'][i, j])}×{int(n['z'][i, j] > 0)}",
            ),
            "dW1": weights("x", "dz"),
            "db1": biases("dz"),
        },
        "Update": {f"new {name}": step(name) for name in PARAMS},
    }


def lay_out(choice: SheetChoice) -> Worksheet:
    given = draw(choice)
    n = {name: np.atleast_2d(a) for name, a in (given | solve(given, choice.loss)).items()}

    def table(name: str, formula: str, working: Working | None = None) -> SheetTable:
        rows, columns = map(range, n[name].shape)
        values = [[written(n[name][i, j]) for j in columns] for i in rows]
        worked = [[working(i, j) for j in columns] for i in rows] if working else []
        return SheetTable(name, formula, values, worked)

    meanings = {"x": "inputs", "T": "targets", "W": "weights", "b": "biases"}
    return Worksheet(
        choice,
        samples=len(n["x"]),
        layers=[*n["W1"].shape, n["W2"].shape[1]],
        rate=RATES[choice.loss],
        given=[table(name, meanings[name[0]]) for name in given],
        parts=[
            SheetPart(title, [table(name, *step) for name, step in steps.items()])
            for title, steps in _steps(n, choice.loss).items()
        ],
        loss_after=written(loss_after(given, choice.loss)),
    )
