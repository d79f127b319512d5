import gc
import json
import math
from dataclasses import dataclass
from typing import Literal, NotRequired, TypedDict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

import pynn
from pynn import app
from pynn.app import models
from pynn.app.wire import decode, encode
from pynn.linalg import Array
from pynn.modelfile import Saved
from web.assemble.api_types import Translator

arrays = hnp.arrays(
    st.sampled_from([np.uint8, np.int32, np.float32, np.float64]),
    hnp.array_shapes(min_side=0, max_side=3),
)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary() | arrays,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("abc"), inner, max_size=3),
)


def refuse(constant):
    raise AssertionError(f"{constant} is not JSON")


@given(values)
def test_anything_crosses_unchanged_as_strict_json(value):
    text, buffers = encode(value)
    json.loads(text, parse_constant=refuse)
    np.testing.assert_equal(decode(text, buffers), value)


def test_numpys_own_types_become_the_pages():
    crossed = decode(*encode([np.float32("inf"), np.bool_(True), np.arange(4).reshape(2, 2).T]))
    assert crossed[:2] == [math.inf, True]
    np.testing.assert_array_equal(crossed[2], np.int32([[0, 2], [1, 3]]), strict=True)


def test_a_reply_is_freed_without_the_garbage_collector():
    gc.collect()
    encode({"weights": [np.zeros(3)]})
    assert gc.collect() == 0


def ask(request, **arguments):
    return decode(*app.handle(request, *encode(arguments)))


def test_a_bad_model_is_a_sentence_and_leaves_the_last_one_in_place():
    content = Saved(pynn.build("dense:3", (2,))).to_bytes()
    assert ask("models.put", name="m", content=content)["value"]["parameters"] == 9
    reply = ask("models.put", name="m", content=b"<html>", file="x.npz")
    assert reply == {"error": "x.npz is not an .npz file, or is damaged or cut short."}
    assert models.get("m").spec == "dense:3"


def test_a_bug_is_reported_with_its_traceback():
    reply = ask("system.backend", surplus=1)
    assert "TypeError" in reply["error"]
    assert "Traceback" in reply["traceback"]


class Options(TypedDict):
    kind: Literal["a", "b"]
    size: NotRequired[int]


@dataclass
class Result:
    picture: Array | None
    pairs: list[tuple[str, float]]


def test_annotations_become_typescript():
    def example(options: Options, file: bytes = b"") -> dict[str, Result]: ...

    translator = Translator()
    assert translator.request(example) == (
        "{ args: { options: Options; file?: Uint8Array<ArrayBuffer> }; "
        "reply: Record<string, Result> }"
    )
    assert translator.interfaces == [
        "export interface Result { picture: Tensor | null; pairs: Array<[string, number]> }",
        'export interface Options { kind: "a" | "b"; size?: number }',
    ]
    with pytest.raises(TypeError, match="cannot cross"):
        translator.type(set[int])
