"""A pocket calculator for the arithmetic that Explain typesets. It knows nothing of pynn."""

import math
import re

FUNCTIONS = {"max": lambda *numbers: max(numbers), "ln": math.log, "e": math.e}
FUNCTIONS |= {"sqrt": math.sqrt, "tanh": math.tanh}
REWRITES = [
    (r"_\{\\text\{[\d,]+ more\}\}|\\underbrace|\\role\{\w+\}|, \\ldots", ""),
    (r"\{\\cdot\}10\^\{(-?\d+)\}", r"e\1"),
    (r"\\tfrac12", "0.5"),
    (r"\\frac", ""),
    (r"\}\{", "}/{"),
    (r"\\times", "*"),
    (r"\^", "**"),
    (r"\{|\\lbrack|\\open", "("),
    (r"\}|\\rbrack|\\close", ")"),
    (r"\\", ""),
]


def calculate(tex):
    for pattern, replacement in REWRITES:
        tex = re.sub(pattern, replacement, tex)
    return float(eval(tex, {"__builtins__": {}}, FUNCTIONS))
