"""The operations of layers that treat each number by itself."""

from typing import NamedTuple

from pynn.backprop import LayerRecord
from pynn.explain.tex import Operand, factor, total
from pynn.explain.walk.operation import Operation, Passes, flow, parameter
from pynn.layers import BatchNorm, Dropout, ReLU, Sigmoid, Tanh
from pynn.layers.activations import Activation


class Notation(NamedTuple):
    """How an activation is written. `#` is its input in `function`, and its output in `slope`."""

    function: str
    slope: str
    forward: str
    backward: str


NOTATION: dict[type, Notation] = {
    ReLU: Notation(
        r"\max(#, 0)",
        r"\lbrack # > 0 \rbrack",
        "Negative numbers become 0, and the rest pass unchanged.",
        r"The slope $\lbrack \y > 0 \rbrack$ is 1 where the number passed, and 0 where it was cut "
        "off. So the gradient passes, or stops, at the same places.",
    ),
    Sigmoid: Notation(
        r"\frac{1}{1 + e^{-#}}",
        r"# \times (1 - #)",
        "Each number is squashed to lie between 0 and 1.",
        r"Each gradient is multiplied by the sigmoid's slope there, which is $\y(1 - \y)$.",
    ),
    Tanh: Notation(
        r"\tanh(#)",
        "(1 - #^2)",
        "Each number is squashed to lie between −1 and 1.",
        r"Each gradient is multiplied by the slope of tanh there, which is $1 - \y^2$.",
    ),
}


def activation(seen: LayerRecord) -> Passes:
    layer = seen.layer
    assert isinstance(layer, Activation)
    notation, name = NOTATION[type(layer)], type(layer).__name__
    x, y, G, dx = flow(seen)
    forward = Operation(
        f"Apply {name}",
        notation.forward,
        [r"\y = " + notation.function.replace("#", r"\x")],
        [x],
        y,
        lambda at: notation.function.replace("#", x[at]),
        [(layer.function, "return")],
    )
    backward = Operation(
        f"Back through {name}",
        notation.backward,
        [r"\grad{x} = \G \times " + notation.slope.replace("#", r"\y")],
        [G, y],
        dx,
        lambda at: rf"{G[at]} \times " + notation.slope.replace("#", y[at]),
        [(layer.derivative, "return")],
    )
    return Passes([forward], [backward])


def dropout(seen: LayerRecord) -> Passes:
    x, y, G, dx = flow(seen)
    says = "Dropout silences numbers at random only while training. Reading one sample, it lets {}."
    forward = Operation(
        "Pass through dropout",
        says.format("everything through"),
        [r"\y = \x"],
        [x],
        y,
        lambda at: rf"1 \times {x[at]}",
        [(Dropout.forward, "is None", "return x,")],
    )
    backward = Operation(
        "Back through dropout",
        says.format("the whole gradient back"),
        [r"\grad{x} = \G"],
        [G],
        dx,
        lambda at: rf"1 \times {G[at]}",
        forward.code,
    )
    return Passes([forward], [backward])


def batch_norm(seen: LayerRecord) -> Passes:
    x, y, G, dx = flow(seen)
    (scale, dscale), (shift, dshift) = parameter(seen, "scale"), parameter(seen, "shift")
    mean = Operand(r"\mu", "running means", "input", seen.layer.state["mean"])
    var = Operand("v", "running variances", "input", seen.layer.state["var"])
    n = scale.values.size
    normal = r"\frac{\x - \mu}{\sqrt{v + \varepsilon}}"

    def spread(at: int) -> str:
        return rf"\sqrt{{{var[at % n]} + {factor(BatchNorm.EPSILON)}}}"

    def normalised(at: int) -> str:
        return rf"\frac{{{x[at]} - {mean[at % n]}}}{{{spread(at)}}}"

    def to_scale(f: int) -> str:
        std = (var.values[f] + BatchNorm.EPSILON) ** 0.5
        terms = seen.dy.ravel()[f::n] * (seen.x.ravel()[f::n] - mean.values[f]) / std
        return total(terms, lambda k: rf"{G[k * n + f]} \times {normalised(k * n + f)}")

    forward = Operation(
        "Normalise",
        r"Take away each feature's mean $\mu$ and divide by its spread, the root of its variance "
        r"$v$. Both were averaged in training; the tiny $\varepsilon$ avoids dividing by 0. Then "
        rf"apply a learnt scale ${scale.symbol}$ and shift ${shift.symbol}$.",
        [rf"\y = {normal} \times {scale.symbol} + {shift.symbol}"],
        [x, mean, var, scale, shift],
        y,
        lambda at: rf"{normalised(at)} \times {scale[at % n]} + {shift[at % n]}",
        [(BatchNorm.forward, "std = ", " y = ")],
    )
    to_scales = Operation(
        "Gradient of the scales",
        "A scale multiplied each normalised input of its feature, so it collects those inputs, "
        "each times its gradient.",
        [rf"{dscale.symbol} = \sum \G \times {normal}"],
        [G, x, mean, var],
        dscale,
        to_scale,
        [(BatchNorm.forward, "dscale, dshift =")],
    )
    to_shifts = Operation(
        "Gradient of the shifts",
        "A shift is a bias: it collects the gradient of each number that it was added to.",
        [rf"{dshift.symbol} = \sum \G"],
        [G],
        dshift,
        lambda f: total(seen.dy.ravel()[f::n], lambda k: G[k * n + f]),
        to_scales.code,
    )
    to_inputs = Operation(
        "Gradient of the input",
        "With the mean and variance fixed, the layer is a straight line, and this is its slope. "
        "In training they come from the batch, which adds two more terms.",
        [rf"\grad{{x}} = \G \times \frac{{{scale.symbol}}}{{\sqrt{{v + \varepsilon}}}}"],
        [G, scale, var],
        dx,
        lambda at: rf"{G[at]} \times \frac{{{scale[at % n]}}}{{{spread(at)}}}",
        [(BatchNorm.forward, "dx = multiply")],
    )
    return Passes([forward], [to_scales, to_shifts, to_inputs])
