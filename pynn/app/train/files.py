"""Runs on their way out of the page as files, and models on their way in."""

import math
from typing import TypedDict
from urllib.parse import urlencode

from pynn.app import request
from pynn.data.toys import BUILT_IN
from pynn.errors import PynnError
from pynn.export.pytorch import pytorch_script
from pynn.export.script import run_script
from pynn.export.tables import to_csv
from pynn.layers import Sigmoid
from pynn.linalg import Array
from pynn.modelfile import Saved
from pynn.recipe import Recipe

DIGIT = 28 * 28


class NamedCurves(TypedDict):
    name: str
    training: Array
    test: Array


@request
def identify(content: bytes, name: str, data: str) -> str:
    """This model file's recipe; or if it has none, its layers and the data to test it on.

    That is `data`, the page's present set, unless it is a built-in one and the model reads digits.
    """
    saved = Saved.from_bytes(content, name)
    net, recipe = saved.net, saved.notes.get("recipe")
    reads_digits = math.prod(net.input_shape or ()) == DIGIT and len(net.classes) == 10
    if isinstance(recipe, str):
        try:
            return str(Recipe.parse(recipe))
        except PynnError as error:
            raise PynnError(f"{name} has a recipe that cannot be read. {error}") from None
    known = {"net": net.spec, "data": "mnist" if reads_digits and data in BUILT_IN else data}
    if isinstance(net.layers[-1], Sigmoid):
        known["loss"] = "squared-error"
    return urlencode(known, safe=":,")


@request
def curves(runs: list[NamedCurves]) -> str:
    """One CSV row for each point of each curve."""
    rows = [
        (run["name"], part, int(step), round(seconds, 4), float(f"{loss:.6g}"), round(accuracy, 6))
        for run in runs
        for part, table in (("training", run["training"]), ("test", run["test"]))
        for step, seconds, loss, accuracy in table.tolist()
    ]
    return to_csv([("run", "set", "step", "seconds", "loss", "accuracy"), *rows])


@request
def script(recipe: str) -> str:
    return run_script(Recipe.parse(recipe))


@request
def pytorch(content: bytes, file: str) -> str:
    """A script that loads this model into PyTorch, from a file of this name."""
    return pytorch_script(Saved.from_bytes(content, file).net, file)
