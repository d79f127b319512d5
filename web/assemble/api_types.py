"""TypeScript types for every request that `pynn.app` answers, written from its annotations.

So the two sides of the message boundary cannot drift apart without `tsc` noticing.
"""

import dataclasses
import inspect
import json
import types
import typing
from collections import abc
from typing import Any

import numpy as np

from pynn import app

PLAIN: dict[Any, str] = {
    int: "number",
    float: "number",
    str: "string",
    bool: "boolean",
    bytes: "Uint8Array<ArrayBuffer>",
    np.ndarray: "Tensor",
    None: "null",
    type(None): "null",
    Any: "unknown",
    object: "unknown",
}


class Translator:
    def __init__(self) -> None:
        self.names: dict[type, str] = {}
        self.interfaces: list[str] = []

    def type(self, hint: Any) -> str:
        origin, arguments = typing.get_origin(hint) or hint, typing.get_args(hint)
        if origin in PLAIN:
            return PLAIN[origin]
        if origin is typing.Literal:
            return " | ".join(json.dumps(value) for value in arguments)
        if origin in (typing.Union, types.UnionType):
            return " | ".join(dict.fromkeys(map(self.type, arguments)))
        if origin in (list, abc.Sequence) or (origin is tuple and arguments[-1] is ...):
            return f"Array<{self.type(arguments[0])}>"
        if origin is tuple:
            return f"[{', '.join(map(self.type, arguments))}]"
        if origin in (dict, abc.Mapping):
            return f"Record<string, {self.type(arguments[1])}>"
        if dataclasses.is_dataclass(hint) or typing.is_typeddict(hint):
            return self.names.get(hint) or self.interface(hint)
        raise TypeError(f"{hint} cannot cross to the page.")

    def interface(self, record: Any) -> str:
        name = record.__name__
        if name in self.names.values():
            name = record.__module__.rpartition(".")[2].title().replace("_", "") + name
        self.names[record] = name
        hints = typing.get_type_hints(record)
        if dataclasses.is_dataclass(record):
            hints = {field.name: hints[field.name] for field in dataclasses.fields(record)}
        members = self.members(hints, getattr(record, "__optional_keys__", ()))
        self.interfaces.append(f"export interface {name} {members}")
        return name

    def members(self, hints: dict[str, Any], optional: abc.Container[str]) -> str:
        fields = (f"{k}{'?' * (k in optional)}: {self.type(hint)}" for k, hint in hints.items())
        return f"{{ {'; '.join(fields)} }}" if hints else "Record<string, never>"

    def request(self, function: abc.Callable[..., Any]) -> str:
        hints = typing.get_type_hints(function)
        reply = self.type(hints.pop("return"))
        parameters = inspect.signature(function).parameters.values()
        optional = [p.name for p in parameters if p.default is not p.empty]
        return f"{{ args: {self.members(hints, optional)}; reply: {reply} }}"


def api_types() -> str:
    translator = Translator()
    requests = [f'  "{name}": {translator.request(f)};' for name, f in app.all_requests().items()]
    return "\n".join(
        [
            "// Written by web/assemble/api_types.py from the annotations in pynn/app.",
            'export type Tensor = import("./tensor").Tensor;',
            *translator.interfaces,
            "export interface Api {",
            *requests,
            "}\n",
        ]
    )
