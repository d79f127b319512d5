"""`pynn train`: a recipe, from flags or from a link, to a saved model."""

import argparse
import itertools
import math
import sys
import time
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from tqdm import tqdm

from pynn.augment import AUGMENTATIONS
from pynn.cli import files
from pynn.data.split import with_test_set
from pynn.dataset import Dataset
from pynn.evaluation import evaluate
from pynn.export.tables import to_csv
from pynn.initial import INITS
from pynn.losses import LOSSES
from pynn.modelfile import Saved
from pynn.optim import OPTIMIZERS
from pynn.parsing import choice
from pynn.presets import PRESETS
from pynn.recipe import Recipe
from pynn.schedules import SCHEDULES
from pynn.training import Run

SETTINGS = {
    "net": "the layers (default: dense:128,relu,dense:CLASSES)",
    "loss": ", ".join(LOSSES),
    "optimizer": ", ".join(OPTIMIZERS),
    "lr": "the learning rate (default: the optimizer's usual one)",
    "batch": "samples in a step (default: 64)",
    "epochs": "passes over the data (default: 1)",
    "seed": "the same seed gives the same run (default: 0)",
    "schedule": ", ".join(SCHEDULES),
    "decay": "weight decay (default: 0)",
    "init": ", ".join(["auto", *INITS]),
    "augment": f"any of {', '.join(AUGMENTATIONS)}, joined by commas",
    "samples": "train on only this many",
}
CURVES = ("step", "samples", "epoch", "seconds", "train_loss", "test_loss", "test_accuracy")
LINES, POINTS = 20, 50
"""The most epochs that are reported, and the points that are added for curves."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("recipe", nargs="?", default="", help="a link to a run, or net=…&lr=…")
    parser.add_argument(
        "-o", "--out", type=Path, help="the model's file (default: model.npz, or model-2.npz…)"
    )
    parser.add_argument("--curves", type=Path, metavar="CSV", help="write the learning curves here")
    group = parser.add_argument_group(
        "recipe", "A flag overrides the link, and the link the preset."
    )
    group.add_argument("--preset", help=f"start from one of {', '.join(PRESETS)}")
    for name, meaning in SETTINGS.items():
        group.add_argument(f"--{name}", help=meaning)
    files.add_data_flags(parser)


def _settings(args: argparse.Namespace) -> dict[str, Any]:
    """Those that were given; the rest take their defaults, which may depend on these."""
    settings = asdict(PRESETS[choice(args.preset, "preset", PRESETS)].recipe) if args.preset else {}
    linked = asdict(Recipe.parse(args.recipe))
    in_link = {name.strip().lower() for name, _ in parse_qsl(args.recipe.rpartition("?")[2])}
    settings |= {name: value for name, value in linked.items() if name in in_link}
    return settings | {name: getattr(args, name) for name in SETTINGS if getattr(args, name)}


def _free_name() -> Path:
    names = itertools.chain(["model.npz"], (f"model-{n}.npz" for n in itertools.count(2)))
    return next(path for path in map(Path, names) if not path.exists())


def _train(run: Run, test: Dataset, curves: list[tuple[object, ...]], points: int) -> None:
    """Take every step. A row is added to `curves` at each measurement."""
    report_every = run.steps_per_epoch * math.ceil(run.epochs / LINES)
    measure_every = math.ceil(run.total_steps / points)
    start, losses = time.perf_counter(), []
    # In a log, a run that fails at once should leave its message alone, with no bar before it.
    say, delay = (tqdm.write, 0.0) if sys.stderr.isatty() else (print, 0.1)
    with tqdm(run, total=run.total_steps, unit="step", leave=False, delay=delay) as bar:
        for step in bar:
            losses.append(step.loss)
            report = run.done or run.steps % report_every == 0
            if not (report or run.steps % measure_every == 0):
                continue
            result, loss = evaluate(run.net, test, run.loss), sum(losses) / len(losses)
            epoch, seconds = run.steps / run.steps_per_epoch, time.perf_counter() - start
            figures = epoch, seconds, loss, result.loss, result.accuracy
            curves.append((run.steps, run.samples, *(round(figure, 6) for figure in figures)))
            losses.clear()
            if report:
                say(
                    f"epoch {epoch:g}/{run.epochs}: training loss {loss:.4f}, "
                    f"test loss {result.loss:.4f}, test accuracy {result.accuracy:.2%}"
                )


def run(args: argparse.Namespace) -> int:
    settings = _settings(args)
    source = files.find_source(args, settings.get("data", Recipe.data))
    # The recipe goes into the model's file, which should not give away this computer's folders.
    names = (Path(name).name if Path(name).is_absolute() else name for name in source.files)
    recipe = Recipe.of(settings | {"data": str(replace(source, files=tuple(names)))})
    out = args.out or _free_name()
    files.check_writable(out, [*source.files, args.test, args.curves])
    if args.curves:
        files.check_writable(args.curves, [*source.files, args.test])

    loaded = files.load(source)
    data = with_test_set(loaded.data)
    assert data.test is not None
    if "net" not in settings:
        recipe = replace(recipe, net=f"{recipe.net.rpartition(':')[0]}:{len(data.classes)}")
    training = recipe.start(data)
    print(recipe)
    print(
        f"{training.net.size:,} parameters; {len(data.classes)} classes; "
        f"{len(training.data):,} samples to train on and {len(data.test):,} to test on"
    )
    curves: list[tuple[object, ...]] = [CURVES]
    status = 0
    try:
        try:
            _train(training, data.test, curves, POINTS if args.curves else 1)
        except KeyboardInterrupt:
            print(f"Stopped after {training.steps:,} of {training.total_steps:,} steps.")
            status = 130
            out = _free_name() if out.exists() else out  # half a run replaces nothing
        notes = {"recipe": str(recipe), "columns": loaded.columns}
        files.write(out, Saved(training.net, notes).to_bytes())
        print(f"Saved the model as {out}")
    finally:  # the curves of a run that diverged show why it did
        if args.curves:
            files.write(args.curves, to_csv(curves).encode())
    return status
