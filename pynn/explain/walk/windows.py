"""The operations of convolution and pooling."""

import numpy as np

from pynn.backprop import LayerRecord
from pynn.explain.tex import column_total, products
from pynn.explain.walk.operation import Operation, Passes, flow, parameter
from pynn.layers import Conv, MaxPool
from pynn.layers.convolution import windows, with_channels
from pynn.linalg import Array

PADDING = -1


def window_places(x: Array, size: int, stride: int, padding: int = 0) -> Array:
    """For one sample, the flat position in `x` of all that each window covers, or `PADDING`.

    The shape is (windows, size · size, channels).
    """
    places = with_channels(np.arange(x.size).reshape(x.shape))
    border = (padding, padding)
    padded = np.pad(places, ((0, 0), border, border, (0, 0)), constant_values=PADDING)
    return windows(padded, size, stride).reshape(-1, size * size, places.shape[-1])


def convolution(seen: LayerRecord) -> Passes:
    layer = seen.layer
    assert isinstance(layer, Conv)
    x, y, G, dx = flow(seen)
    (W, dW), (b, db) = parameter(seen, "W"), parameter(seen, "b")
    size, _, _, filters = W.values.shape

    def patches() -> Array:
        places = window_places(seen.x, size, layer.stride, layer.padding)
        return places.reshape(len(places), -1)

    def slide(at: int) -> str:
        p, f = divmod(at, filters)
        patch = patches()[p]
        taps = np.flatnonzero(patch != PADDING)
        return f"{products(x, patch[taps], W, taps * filters + f)} + {b[f]}"

    def to_weight(at: int) -> str:
        k, f = divmod(at, filters)
        under = patches()[:, k]
        stops = np.flatnonzero(under != PADDING)
        return products(x, under[stops], G, stops * filters + f)

    def to_input(at: int) -> str:
        stops, taps = (
            (found[:, None] * filters + np.arange(filters)).ravel()
            for found in np.nonzero(patches() == at)
        )
        return products(W, taps, G, stops)

    forward = Operation(
        "Slide the filters",
        "A filter $f$ is one small neuron, used at every position $p$ of the image. The index $k$ "
        r"runs over its weights, and $\x_{p+k}$ is the input that lies under weight $k$.",
        [r"\y_{pf} = \sum_k \x_{p+k} \W_{kf} + \b_f"],
        [x, W, b],
        y,
        slide,
        [(Conv.forward, "view = ", "patches = ", " y = ")],
    )
    to_weights = Operation(
        "Gradient of the filters",
        "A filter's weight was used at every position $p$, so its gradient adds up one product "
        "for each: the input under it, times the gradient there.",
        [r"\grad{W_{kf}} = \sum_p \x_{p+k} \G_{pf}"],
        [x, G],
        dW,
        to_weight,
        [(Conv.forward, '"W":')],
    )
    to_biases = Operation(
        "Gradient of the biases",
        "A filter's bias was added at every position $p$, so it collects all their gradients.",
        [r"\grad{b_f} = \sum_p \G_{pf}"],
        [G],
        db,
        lambda f: column_total(G, f),
        [(Conv.forward, '"b":')],
    )
    to_inputs = Operation(
        "Gradient of the input",
        "The input at $q$ lay in many windows. From each, and for each filter $f$, it collects the "
        "weight $k$ that lay over it times the gradient there.",
        [r"\grad{x_q} = \sum_{k,f} \W_{kf} \G_{q-k,f}"],
        [W, G],
        dx,
        to_input,
        [(Conv.forward, "dx = ", "for under", "add_to(")],
    )
    return Passes([forward], [to_weights, to_biases, to_inputs])


def pooling(seen: LayerRecord) -> Passes:
    assert isinstance(seen.layer, MaxPool)
    size = seen.layer.size
    x, y, G, dx = flow(seen)

    def blocks() -> Array:
        """One row for each output: the positions that it chose among."""
        return window_places(seen.x, size, size).transpose(0, 2, 1).reshape(-1, size * size)

    def choose(at: int) -> str:
        block = blocks()[at]
        strongest = np.sort(block[np.argsort(-seen.x.ravel()[block], kind="stable")[:9]])
        more = r", \ldots" if len(block) > len(strongest) else ""
        return rf"\max \open {', '.join(x[place] for place in strongest)}{more} \close"

    def route(at: int) -> str:
        rows = blocks()
        for output in np.nonzero(rows == at)[0]:
            winner = rows[output, seen.x.ravel()[rows[output]].argmax()]
            return rf"{int(winner == at)} \times {G[int(output)]}"
        return "0"  # a row or column that was left over

    forward = Operation(
        "Keep each block's largest",
        f"The image is cut into {size}×{size} blocks, and only the largest number of each goes on.",
        [r"\y = \max(\text{block of } \x)"],
        [x],
        y,
        choose,
        [(MaxPool.forward, "candidates = ", " y = ")],
    )
    backward = Operation(
        "Gradient to the winners",
        "Only a block's largest number reached the output, so it takes the block's whole gradient. "
        "Nudging any of the others changes nothing.",
        [r"\grad{x} = (1 \text{ if largest, else } 0) \times \G"],
        [x, G],
        dx,
        route,
        [(MaxPool.forward, "_claim(", "add_to(")],
    )
    return Passes([forward], [backward])
