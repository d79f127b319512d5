"""Saving and loading networks.

A model is a JSON description and one array for each name in `Network.arrays`. Users' models are
one `.npz`, with the description as the string `model`; shipped ones are a folder with `model.json`
and `.npy` files.
"""

import io
import json
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from pynn import architecture
from pynn.errors import PynnError
from pynn.layers import Dense, Params
from pynn.network import Network
from pynn.npy import read_npy, read_npz

FORMAT = 1
SHIPPED = Path(__file__).parent / "weights"
MAX_DESCRIPTION = 1_000_000


@dataclass(frozen=True)
class Saved:
    """What a model file holds. A run's checkpoint is a model with more notes and arrays."""

    net: Network
    notes: dict[str, Any] = field(default_factory=dict)
    extra: Params = field(default_factory=dict)

    def to_bytes(self) -> bytes:
        description, arrays = self._parts()
        file = io.BytesIO()
        np.savez(file, allow_pickle=False, model=np.array(json.dumps(description)), **arrays)
        return file.getvalue()

    def to_folder(self, folder: Path) -> None:
        description, arrays = self._parts()
        folder.mkdir(parents=True, exist_ok=True)
        for stale in folder.glob("*.npy"):
            stale.unlink()
        (folder / "model.json").write_text(json.dumps(description, indent=2) + "\n")
        for name, array in arrays.items():
            np.save(folder / f"{name}.npy", array)

    @classmethod
    def from_bytes(cls, content: bytes, name: str) -> "Saved":
        arrays = read_npz(content, name)
        text = arrays.pop("model", None)
        if text is None or not text.dtype.str.startswith("<U") or text.shape:
            raise PynnError(f"{name} is not a pynn model: it has no description of its layers.")
        return cls._assemble(text.tobytes().decode("utf-32-le", "replace"), arrays, name)

    @classmethod
    def from_folder(cls, folder: Path) -> "Saved":
        arrays = {p.stem: read_npy(p.read_bytes(), p.name) for p in folder.glob("*.npy")}
        return cls._assemble((folder / "model.json").read_text("utf-8"), arrays, folder.name)

    def _parts(self) -> tuple[dict[str, Any], Params]:
        net, shape = self.net, self.net.input_shape
        if shape is None and isinstance(net.layers[0], Dense):
            shape = net.layers[0].params["W"].shape[:1]
        if shape is None:
            raise PynnError("Set this network's input_shape, or train it, before saving it.")
        try:
            architecture.plan(net.spec, shape)
        except PynnError as error:
            raise PynnError(f"This network could not be loaded again. {error}") from None
        arrays = net.arrays() | self.extra
        if net.scaling is not None:
            arrays |= {"input.mean": net.scaling[0], "input.spread": net.scaling[1]}
        description = {"format": FORMAT, "net": net.spec, "input": shape, "classes": net.classes}
        return description | {"spots_junk": net.spots_junk, "notes": self.notes}, arrays

    @classmethod
    def _assemble(cls, text: str, arrays: Params, name: str) -> "Saved":
        spec, shape, classes, description = _read_description(text, name)
        try:
            planned = architecture.plan(spec, shape)
        except PynnError as error:
            raise PynnError(f"{name} is damaged. {error}") from None
        if sum(layer.parameters for layer in planned) > sum(a.size for a in arrays.values()):
            raise PynnError(f"{name} is damaged: it holds too few weights for {spec}.")
        outputs = planned[-1].shape
        if len(outputs) != 1 or len(classes) not in (0, outputs[0]):
            raise PynnError(f"{name} is damaged: its last layer does not match its classes.")

        dtype = np.float64 if all(a.itemsize == 8 for a in arrays.values()) else np.float32

        def take(key: str, wanted: tuple[int, ...]) -> Any:
            array = arrays.pop(key, None)
            if array is None or array.shape != wanted or array.dtype.kind != "f":
                raise PynnError(f"{name} is damaged: it needs an array {key} shaped {wanted}.")
            if not (np.abs(array) <= np.finfo(dtype).max).all():
                raise PynnError(f"{name} is damaged: {key} holds NaN or infinity.")
            return array.astype(dtype, order="C")

        net = architecture.build(spec, shape, init="zeros")
        net.classes = classes or tuple(map(str, range(outputs[0])))
        net.spots_junk = description.get("spots_junk") is True
        net.assign({key: take(key, blank.shape) for key, blank in net.arrays().items()})
        if "input.mean" in arrays:
            net.scaling = take("input.mean", shape), take("input.spread", shape)
        return cls(net, description["notes"], arrays)


def _read_description(text: str, name: str) -> tuple[str, tuple[int, ...], tuple[str, ...], Any]:
    # Deep nesting overflows the browser's stack inside json.loads, which no `except` survives.
    if len(text) > MAX_DESCRIPTION or _nesting(text) > 50:
        raise PynnError(f"{name} is damaged: its description is too large.")
    try:
        description = json.loads(text)
    except ValueError:
        description = None
    match description:
        case {"format": int(version)} if version > FORMAT:
            raise PynnError(f"{name} was saved by a newer pynn (format {version}). Update pynn.")
        case {
            "format": 1,
            "net": str(spec),
            "input": [*shape],
            "classes": [*names],
            "notes": dict(),
        }:
            if 1 <= len(shape) <= 3 and all(type(n) is int and n > 0 for n in shape):
                return spec, tuple(shape), tuple(map(str, names)), description
    raise PynnError(f"{name} is damaged: its description cannot be read.")


def _nesting(text: str) -> int:
    """How deeply JSON text nests, counting only brackets that stand outside strings."""
    outside = "".join(text.replace("\\\\", "").replace('\\"', "").split('"')[::2])
    codes = np.frombuffer(outside.encode(errors="replace"), np.uint8)
    steps = np.isin(codes, list(b"[{")).astype(np.int32) - np.isin(codes, list(b"]}"))
    return int(steps.cumsum().max(initial=0))


def save(net: Network, path: str | PathLike[str]) -> None:
    """Write the network as one `.npz` file, which `np.load` opens too."""
    Path(path).write_bytes(Saved(net).to_bytes())


def load(model: str | PathLike[str]) -> Network:
    """A shipped model by name ("reader", "mlp"), or a saved one by its path."""
    shipped = sorted(folder.name for folder in SHIPPED.iterdir() if folder.is_dir())
    path = SHIPPED / str(model) if model in shipped else Path(model)
    if (path / "model.json").is_file():
        return Saved.from_folder(path).net
    if not path.is_file():
        raise PynnError(f"There is no model file {path}. Shipped models: {', '.join(shipped)}.")
    return Saved.from_bytes(path.read_bytes(), path.name).net
