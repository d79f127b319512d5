"""`pynn eval`: how well a model does on labelled data, or what it makes of unlabelled data."""

import argparse
import sys
from pathlib import Path

import numpy as np
from tqdm import tqdm

from pynn import modelfile
from pynn.cli import files
from pynn.data.fitting import fit_to
from pynn.data.split import with_test_set
from pynn.evaluation import Evaluation
from pynn.export.tables import predictions_csv
from pynn.layers import Sigmoid
from pynn.linalg import Array
from pynn.losses import LOSSES
from pynn.modelfile import Saved
from pynn.network import CHUNK, Network
from pynn.recipe import Recipe

WIDEST_MATRIX = 26
"""With more classes than this, the commonest mistakes are listed instead."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", help="a shipped model (reader, mlp) or a model's file")
    parser.add_argument("files", nargs="*", help="the same as --data (default: the model's own)")
    parser.add_argument(
        "-o", "--out", type=Path, metavar="CSV", help="write each sample's prediction here"
    )
    files.add_data_flags(parser)


def _open_model(name: str) -> Saved:
    path = Path(name)
    if path.is_file() and not (modelfile.SHIPPED / path.name).is_dir():
        return Saved.from_bytes(path.read_bytes(), path.name)
    return Saved(modelfile.load(name))


def _outputs(net: Network, values: Array) -> Array:
    starts = tqdm(range(0, len(values), CHUNK), unit="batch", leave=False, delay=0.5)
    return np.concatenate([net(values[start : start + CHUNK]) for start in starts])


def _confusion(counts: Array, classes: tuple[str, ...]) -> str:
    names = [name if name.isprintable() else ascii(name) for name in classes]
    if len(names) > WIDEST_MATRIX:
        wrong = counts - np.diag(counts.diagonal())
        cells = (divmod(int(at), len(names)) for at in np.argsort(-wrong, axis=None)[:10])
        lines = [f"{wrong[i, j]:7,} × {names[i]} as {names[j]}" for i, j in cells if wrong[i, j]]
        return "\n".join(["commonest mistakes:", *lines] if lines else ["no mistakes"])
    rows = [
        ["", *names],
        *([name, *map(str, row)] for name, row in zip(names, counts, strict=True)),
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.rjust, row, widths)) for row in rows]
    return "\n".join(["confusion (true class down, predicted across):", *lines])


def run(args: argparse.Namespace) -> int:
    model = _open_model(args.model)
    net, recipe = model.net, Recipe.parse(str(model.notes.get("recipe", "")))
    args.data = [*args.files, *(args.data or [])]
    source = files.find_source(args, recipe.data)
    if args.out:
        files.check_writable(args.out, [*source.files, args.test, args.model])
    loaded = files.load(source)
    whole = loaded.data if args.data else with_test_set(loaded.data)
    data = fit_to(model, whole if whole.test is None else whole.test, loaded.columns)
    labels = None if data.labels is None else data.with_classes(net.classes).labels
    outputs = _outputs(net, data.values)

    if args.out or labels is None:
        names = loaded.names if whole is loaded.data else []
        table = predictions_csv(net.probabilities(outputs), net.classes, names)
        if not args.out:
            sys.stdout.buffer.write(table.encode())
            return 0
        files.write(args.out, table.encode())
        print(f"Saved {len(data):,} predictions as {args.out}")
    if labels is not None:
        squashed = isinstance(net.layers[-1], Sigmoid) and "recipe" not in model.notes
        loss = "squared-error" if squashed else recipe.loss
        result = Evaluation.of(outputs, labels, LOSSES[loss])
        right, which = (result.predictions == labels).sum(), "test " * (whole.test is not None)
        print(f"accuracy {result.accuracy:.2%} ({right:,} of {len(data):,} {which}samples)")
        print(f"loss {result.loss:.4f} ({loss})")
        print(_confusion(result.confusion, net.classes))
    return 0
