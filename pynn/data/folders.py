"""Image files, one folder to a class."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import takewhile

import numpy as np

from pynn.data.parts import Part, lies_in, role_of, words
from pynn.data.questions import Decisions, listed
from pynn.data.shapes import parse_shape, text_of
from pynn.data.table import Table
from pynn.errors import PynnError
from pynn.ink.photo import frame_picture
from pynn.ink.photo.filters import shrink
from pynn.ink.photo.prepare import prepare
from pynn.linalg import Array
from pynn.npy import MAX_UNPACKED

Folders = tuple[str, ...]

_NO_CLASS = re.compile(
    r"(image|img|picture|pic|photo|scan|sample|digit|file)s?|data|unlabel+ed|new"
)


def thumbnail(pixels: Array, longest: int) -> Array:
    """Decoded pixels as opaque uint8 planes, (1 or 3, height, width)."""
    planes = prepare(pixels)[0]
    if (planes == planes[0]).all():
        planes = planes[:1].copy()
    factor = min(math.ceil(max(planes.shape[1:]) / longest), *planes.shape[1:])
    return shrink(planes, factor)


def _scaled(planes: Array, height: int, width: int) -> Array:
    """Each new pixel is the mean of 4×4 evenly spaced points."""
    for axis, size in ((1, 4 * height), (2, 4 * width)):
        points = (np.arange(size) + 0.5) * (planes.shape[axis] / size)
        planes = planes.take(points.astype(np.intp), axis)
    return shrink(planes, 4)


def _is_handwriting(planes: Array) -> bool:
    """Mostly light, even paper, with some marks on it."""
    darkest = planes.min(axis=0).astype(np.int16)
    paper = np.median(darkest)
    return bool(paper > 110 and 0.7 < (np.abs(darkest - paper) < 40).mean() < 1)


def _converter(pictures: list[Array], decisions: Decisions) -> Callable[[Array], Array]:
    """The function that gives every picture the same shape."""
    sizes = {planes.shape[1:] for planes in pictures}
    some = pictures[:: math.ceil(len(pictures) / 50)]
    options = {"ink": "Handwriting, framed as MNIST's is"}
    evident = "32x32"
    if len(sizes) == 1:
        evident = text_of(pictures[0].shape[1:])
    if (len(sizes) > 1 or max(pictures[0].shape) > 64) and np.mean(
        [*map(_is_handwriting, some)]
    ) > 0.8:
        evident = "ink"
    given = decisions.answers.get("shape", evident).lower()
    own = [text_of(size) for size in sizes] if len(sizes) == 1 else []
    for text in (*own, "28x28", "32x32", "64x64", given):
        options.setdefault(text, f"Whole pictures, {text.replace('x', '×')}")
    chosen = decisions.decide("shape", "How should the pictures be used?", options, evident)
    if chosen == "ink":
        return lambda planes: np.rint(frame_picture(np.moveaxis(planes, 0, 2)) * 255)
    height, width, *colour = parse_shape(chosen)
    channels = 3 if colour else max(map(len, pictures))
    if len(pictures) * height * width * channels > MAX_UNPACKED:
        raise PynnError(f"At {chosen} the pictures come to over {MAX_UNPACKED // 10**6} MB.")

    def convert(planes: Array) -> Array:
        if planes.shape[1:] != (height, width):
            planes = _scaled(planes, height, width)
        if channels == 1:
            return planes[0]
        return np.broadcast_to(planes, (3, height, width)).transpose(1, 2, 0)

    return convert


def _common(paths: Iterable[Folders]) -> Folders:
    levels = zip(*set(paths), strict=False)
    return tuple(level[0] for level in takewhile(lambda level: len(set(level)) == 1, levels))


def _inside_common(paths: dict[str, Folders]) -> dict[str, Folders]:
    """Without the folders that all of them lie in."""
    shared = len(_common(paths.values()))
    return {name: folders[shared:] for name, folders in paths.items()}


def _by_role(names: Iterable[str], test: str) -> dict[str, dict[str, Folders]]:
    """Each picture's folders, below the one that says train or test if there is such a level."""
    paths = _inside_common({name: tuple(name.split("/")[:-1]) for name in names})
    if chosen := {name: folders[1:] for name, folders in paths.items() if lies_in(name, test)}:
        rest = {name: folders for name, folders in paths.items() if name not in chosen}
        return {"train": rest, "test": chosen} if rest else {"": paths}
    roles = {top: role_of(top) for top in {folders[0] for folders in paths.values() if folders}}
    held_back = [
        folders
        for folders in set(paths.values())
        if folders and roles[folders[0]] not in ("", "train")
    ]
    if not held_back or ("train" not in roles.values() and all(len(f) == 1 for f in held_back)):
        return {"": paths}  # a class may well be called "train"
    groups: dict[str, dict[str, Folders]] = defaultdict(dict)
    for name, folders in paths.items():
        if folders:
            groups[roles[folders[0]] or "train"][name] = folders[1:]
    return groups


def _folder_labels(
    paths: dict[str, Folders], known: set[str], decisions: Decisions
) -> dict[str, str]:
    """The class of each picture that lies in a class's folder."""
    inner = _inside_common(paths)
    if not any(inner.values()):  # a single folder is a class only if the training set has it
        return {name: f[-1] for name, f in paths.items() if f and f[-1] in known}
    filed = {name: folders for name, folders in inner.items() if folders}
    inner = _inside_common(filed) if len(set(filed.values())) > 1 else filed
    level, deepest = 0, max(inner.values(), key=len)
    if len(deepest) > 1:
        text = f"Folders lie within folders, as in {'/'.join(deepest)}. Which name the classes?"
        options = {
            "inner": f"The inner ones, such as {deepest[-1]}",
            "outer": f"The outer ones, such as {deepest[0]}",
        }
        level = -1 if decisions.decide("folders", text, options) == "inner" else 0
    return {name: re.sub(r"\.zip$", "", f[level]) for name, f in inner.items() if f}


def _lone_class(names: list[str], decisions: Decisions) -> dict[str, object]:
    """The folder that all the pictures share may be their class, or only hold them."""
    *above, folder = names[0].split("/")[:-1] or [""]
    if not folder or role_of(folder) or "." in folder:  # a dot, as in an archive's name
        return {}
    wraps = (
        not above or above[-1].startswith(folder) or any(map(_NO_CLASS.fullmatch, words(folder)))
    )
    text = f"All the pictures are in one folder, {folder}. Is that their class?"
    options = {"inner": "Yes, they are all of one class", "none": "No: predict them"}
    evident = "none" if wraps and not folder.isdecimal() else None
    labelled = decisions.decide("folders", text, options, evident) == "inner"
    return dict.fromkeys(names, folder) if labelled else {}


def _listed_labels(names: Iterable[str], tables: Iterable[Table]) -> dict[str, object]:
    """Labels from tables of two columns: a picture's file name, then its label."""
    written: dict[str, object] = {}
    for table in tables:
        keys = (re.sub(r".*[/\\]|\.0$", "", str(key)) for key in table.column(0))
        written.update(zip(keys, table.labels(1).tolist(), strict=True))
    bases = {name: name.rpartition("/")[2] for name in names}
    found = {
        name: written.get(base, written.get(base.rpartition(".")[0]))
        for name, base in bases.items()
    }
    return {name: label for name, label in found.items() if label is not None}


def read_folders(
    pictures: dict[str, Array],
    tables: list[Table],
    decisions: Decisions,
    progress: Callable[[float], object],
) -> list[Part]:
    """From each file's `thumbnail`, by name."""
    convert = _converter(list(pictures.values()), decisions)
    parts, known, done = [], set[str](), 0
    groups = _by_role(pictures, decisions.answers.get("test", ""))
    for role, paths in sorted(groups.items(), key=lambda item: item[0] != "train"):
        labels: dict[str, object] = {**_folder_labels(paths, known, decisions)}
        labels = labels or _listed_labels(paths, tables)
        if not labels and role in ("", "train"):
            labels = _lone_class(list(paths), decisions)
        known.update(map(str, labels.values()))
        if labels and (loose := [name for name in paths if name not in labels]):
            decisions.notes.append(f"Left out, for lack of a class: {listed(loose)}.")
        names = list(labels or paths)
        values = np.empty((len(names), *convert(pictures[names[0]]).shape), np.uint8)
        for row, name in enumerate(names):
            values[row] = convert(pictures[name])
            progress((done := done + 1) / len(pictures))
        column = np.array(list(labels.values()), object) if labels else None
        title = _common(tuple(name.split("/")) for name in names)
        parts.append(
            Part("/".join(title) or "the pictures", role, values, column, np.array(names, object))
        )
    return parts
