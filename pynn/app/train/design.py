"""Reading a recipe for the editor: its settings, its layers, and all that is wrong with it."""

import math
from dataclasses import asdict, dataclass, replace
from urllib.parse import parse_qsl

from pynn import architecture, diagnosis, presets
from pynn.app import request
from pynn.app.data import dataset
from pynn.app.train import cost
from pynn.app.train.plane import is_planar
from pynn.augment import AUGMENTATIONS
from pynn.data.source import Source
from pynn.data.toys import BUILT_IN, TOYS
from pynn.errors import PynnError
from pynn.gamma import GAMMAS
from pynn.initial import INITS
from pynn.linalg import Shape
from pynn.losses import LOSSES
from pynn.optim import OPTIMIZERS
from pynn.parsing import choice
from pynn.recipe import Recipe
from pynn.schedules import SCHEDULES


@dataclass(frozen=True)
class PresetEntry:
    name: str
    title: str
    lesson: str
    recipe: str
    contrast: presets.Contrast | None


@dataclass(frozen=True)
class Catalogue:
    presets: list[PresetEntry]
    choices: dict[str, list[str]]
    """For each setting that is picked from a list, and for Γ."""
    defaults: dict[str, str]


@dataclass(frozen=True)
class RecipeReading:
    recipe: str
    """In its standard spelling; empty where it has a problem."""
    settings: dict[str, str]
    """Every setting, a bad one as it was typed."""
    problem: str


@dataclass(frozen=True)
class DesignedLayer:
    spec: str
    shape: Shape | None
    """None from the first impossible layer on."""
    parameters: int


@dataclass(frozen=True)
class RunDesign:
    input: Shape
    classes: tuple[str, ...]
    planar: bool
    available: int
    samples: int
    layers: list[DesignedLayer]
    cautions: list[diagnosis.Caution]
    steps: int
    memory: int
    problem: str


def _texts(recipe: Recipe) -> dict[str, str]:
    return {
        name: str(value).removesuffix(".0") if isinstance(value, float) else str(value)
        for name, value in asdict(recipe).items()
    }


def _parse(query: str) -> Recipe:
    recipe = Recipe.parse(query) if query else presets.DEFAULT.recipe
    if "." in recipe.data or Source.parse(recipe.data).checksum:
        return recipe
    return replace(recipe, data=choice(recipe.data, "data set", BUILT_IN))


@request
def catalogue() -> Catalogue:
    entries = [
        PresetEntry(name, preset.title, preset.lesson, str(preset.recipe), preset.contrast)
        for name, preset in presets.PRESETS.items()
    ]
    choices = {
        "data": [*BUILT_IN],
        "gamma": [*GAMMAS],
        "loss": [*LOSSES],
        "optimizer": [*OPTIMIZERS],
        "schedule": [*SCHEDULES],
        "init": ["auto", *INITS],
        "augment": [*AUGMENTATIONS],
    }
    return Catalogue(entries, choices, _texts(Recipe()))


@request
def read(query: str) -> RecipeReading:
    """The recipe in an address. With none there, it is the default preset."""
    query = query.replace("&amp;", "&")  # as a link comes out of some course pages
    try:
        recipe = _parse(query)
    except PynnError as error:
        settings = _texts(Recipe())
        typed = {name.strip().lower(): value for name, value in parse_qsl(query)}
        return RecipeReading("", {k: typed.get(k, v) for k, v in settings.items()}, str(error))
    return RecipeReading(str(recipe), _texts(recipe), "")


@request
def plan(recipe: str) -> RunDesign:
    """As much as can be worked out, even for a network that cannot be built."""
    parsed = Recipe.parse(recipe)
    data = dataset(parsed.data)
    layers, memory, problem = [], 0, ""
    shape: Shape | None = data.shape
    for spec in architecture.split(parsed.net):
        try:
            planned = architecture.plan_layer(spec, shape) if shape else None
        except PynnError:
            planned = None
        shape = planned.shape if planned else None
        layers.append(DesignedLayer(spec, shape, planned.parameters if planned else 0))
    try:
        memory = cost.memory(parsed, data)
    except PynnError as error:
        problem = str(error)
    samples = cost.samples(parsed, data)
    return RunDesign(
        input=data.shape,
        classes=data.classes,
        planar=is_planar(data),
        available=len(data),
        samples=samples,
        layers=layers,
        cautions=diagnosis.cautions(parsed),
        steps=parsed.epochs * math.ceil(samples / parsed.batch),
        memory=memory,
        problem=problem,
    )


@request
def switch_data(query: str, name: str) -> str:
    """A recipe for other data: this one where it was made by hand and suits, else a usual one."""
    try:
        old = _parse(query)
    except PynnError:
        old = presets.DEFAULT.recipe
    if name in TOYS:
        return str(replace(old if old.data in TOYS else presets.ON_A_PLANE, data=name))
    if name == "mnist":
        return str(presets.DEFAULT.recipe)
    data = dataset(name)
    *hidden, last = architecture.split(old.net)
    if last.startswith("dense:") and all(old != p.recipe for p in presets.PRESETS.values()):
        output = ":".join(["dense", str(len(data.classes)), *last.split(":")[2:]])
        kept = replace(old, data=name, net=",".join([*hidden, output]))
        try:
            cost.memory(kept, data)
        except PynnError:
            pass
        else:
            return str(kept)
    return str(presets.starter(name, data))
