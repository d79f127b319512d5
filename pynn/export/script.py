"""A run as a short Python script that repeats it."""

from dataclasses import asdict
from string import Template

from pynn.data.source import Source
from pynn.data.toys import TOYS
from pynn.recipe import Recipe

_SCRIPT = Template('''\
"""Train a network with pynn, and save it as model.npz."""

import pynn
$imports
data = $data
recipe = pynn.Recipe(
$settings)

run = recipe.start(data)
for step in run:  # one batch each; step.layers holds every input, output and gradient
    epoch, within = divmod(run.steps, run.steps_per_epoch)
    if within == 0:
        test = pynn.evaluate(run.net, data.test, run.loss)
        print(f"epoch {epoch}: test loss {test.loss:.4f}, test accuracy {test.accuracy:.2%}")

pynn.save(run.net, "model.npz")
''')


def _loading(name: str) -> tuple[str, str]:
    """The import and the expression that give this data. Users' text goes through `repr`."""
    if name.lower() == "mnist":
        return "", "pynn.load_mnist()"
    if name.lower() in TOYS:
        return "from pynn.data.toys import toy\n", f"toy({name.lower()!r})"
    source = Source.parse(name)
    arguments = [*map(repr, source.files), *(f"{k}={v!r}" for k, v in source.answers.items())]
    call = f"with_test_set(pynn.load_dataset({', '.join(arguments)}))"
    return "from pynn.data.split import with_test_set\n", call


def run_script(recipe: Recipe) -> str:
    imports, data = _loading(recipe.data)
    settings = (f"    {k}={value!r},\n" for k, value in asdict(recipe).items() if k != "data")
    return _SCRIPT.substitute(imports=imports, data=data, settings="".join(settings))
