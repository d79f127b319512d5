"""Mistakes in ReLU and in the SGD step."""

import numpy as np

from pynn.lab.slips import mistake

RELU_Y = [
    mistake("no bend", "It is `x` unchanged. Negative numbers become 0.", lambda a: a.x),
    mistake("min for max", "It keeps the negative numbers instead.", lambda a: np.minimum(a.x, 0)),
    mistake("abs", "Negative numbers are flipped. They become 0.", lambda a: abs(a.x)),
    mistake("slope", "That is ReLU's slope, 0 or 1, not its value.", lambda a: 1.0 * (a.x > 0)),
    mistake("capped", "It is capped at 1. ReLU has no upper limit.", lambda a: a.x.clip(0, 1)),
    mistake("leaky", "That is leaky ReLU. Use plain 0.", lambda a: np.maximum(a.x, 0.01 * a.x)),
    mistake(
        "max for maximum",
        "`np.max(x, 0)` takes the largest along axis 0. `np.maximum` compares entry by entry.",
        lambda a: a.x.max(axis=0),
    ),
]
RELU_DX = [
    mistake("no mask", "All of `G` gets through. Block it where `x` is negative.", lambda a: a.G),
    mistake("no G", "That is the slope alone. Multiply it by `G`.", lambda a: 1.0 * (a.x > 0)),
    mistake(
        "wrong mask",
        "The mask comes from `G`. It is `x` that decides which entries were let through.",
        lambda a: a.G * (a.G > 0),
    ),
    mistake("wrong mask", "The mask is the wrong way round.", lambda a: a.G * (a.x < 0)),
    mistake(
        "value for slope",
        "`G` is multiplied by ReLU's value. The chain rule wants its slope, 0 or 1.",
        lambda a: a.G * np.maximum(a.x, 0),
    ),
    mistake(
        "not blocked",
        "Where `x` is negative it gives `x`. The gradient there is 0.",
        lambda a: np.where(a.x > 0, a.G, a.x),
    ),
    mistake(
        "indexing",
        "`G[x > 0]` picks entries out, and loses the shape. Multiply by the mask.",
        lambda a: a.G[a.x > 0],
    ),
    mistake("no G", "That is the forward pass again.", lambda a: np.maximum(a.x, 0)),
    mistake("order", "`x` and `G` have changed places.", lambda a: a.x * (a.G > 0)),
]


SGD_W = [
    mistake("sign", "The sign is wrong: this step goes uphill.", lambda a: a.w + a.lr * a.g),
    mistake("no rate", "The learning rate `lr` is not used.", lambda a: a.w - a.g),
    mistake("rate", "It divides by `lr`. Multiply by it.", lambda a: a.w - a.g / a.lr),
    mistake("rate", "`lr` should scale the gradient alone.", lambda a: a.lr * (a.w - a.g)),
    mistake("rate", "`lr` should scale the gradient, not `w`.", lambda a: a.lr * a.w - a.g),
    mistake("step alone", "That is the step alone. Take it from `w`.", lambda a: a.lr * a.g),
    mistake("no size", "Only the sign of `g` is used.", lambda a: a.w - a.lr * np.sign(a.g)),
    mistake(
        "one step for all",
        "`g` is averaged into one number. Each weight steps by its own entry.",
        lambda a: a.w - a.lr * a.g.mean(),
    ),
    mistake("no step", "It is `w` unchanged.", lambda a: a.w),
    mistake(
        "multiplicative",
        "The step is also multiplied by `w`, so negative weights climb and zeros never move.",
        lambda a: a.w - a.lr * a.w * a.g,
    ),
    mistake(
        "1/B twice",
        "The gradient is divided by its length. It holds the batch's 1/B already.",
        lambda a: a.w - a.lr * a.g / len(a.g),
    ),
    *(
        mistake(
            "rate",
            f"The rate is fixed at {rate}. Use `lr`.",
            lambda a, rate=rate: a.w - rate * a.g,  # type: ignore[misc]
        )
        for rate in (0.1, 0.01, 0.001)
    ),
]
