import numpy as np
import pytest

import pynn
from pynn.app import models
from pynn.app.draw import inside, kept, reading, slow
from pynn.app.wire import encode
from pynn.modelfile import Saved
from pynn.why import tuning
from tests.unit.draw.writing import STROKES, frame, model_file, page_of

PAD = {"width": 400, "height": 300, "pen": 13}


def written(digit, left=100, size=150):
    return [(np.array(s) * (0.65 * size, size) + (left, 40)).tolist() for s in STROKES[digit]]


def test_each_digit_of_a_number_comes_with_its_box_input_and_strokes():
    number = reading.ink("reader", written("4", 30) + written("7", 220), PAD, [])
    assert number.text == "47"
    assert [len(digit.strokes) for digit in number.digits] == [2, 1]
    assert number.digits[1].box == pytest.approx((220, 40, 317.5, 190))
    assert number.probabilities.argmax(axis=1).tolist() == [4, 7]
    assert (reading.stages(number.digits[1].strokes, PAD, [])["centre"] == number.pixels[1]).all()


def test_a_stage_that_is_switched_off_changes_the_input_but_not_what_is_kept():
    small = written("7", size=40)
    usual, raw = (reading.ink("mlp", small, PAD, skip) for skip in ([], ["crop", "light"]))
    assert raw.pixels.sum() < usual.pixels.sum() / 2
    first, second = (kept.keep(n.pixels[0], n.digits[0].strokes, PAD, 7) for n in (usual, raw))
    assert first == second


def test_a_photo_is_examined_once_and_read_by_any_model():
    pictures = reading.examine(np.asarray(page_of("71 40")), ["crop"])
    assert all(np.median(picture) < 20 and picture.max() > 100 for picture in pictures.values())
    assert reading.photo("reader").text == reading.photo("mlp").text == "71\n40"
    reading.examine(np.full((50, 50), 255, np.uint8), [])
    assert reading.photo("reader").text == ""


@pytest.mark.parametrize(
    ("spec", "shape", "kinds"),
    [
        ("dense:10", (784,), "classes"),
        ("dense:200,relu,dense:3:distance,dense:26", (28, 28), "weights values classes"),
        ("conv:12:5,relu,maxpool:2,dense:10,sigmoid", (28, 28, 1), "maps maps classes"),
        ("batchnorm,maxpool:2,dropout:0.5,dense:2", (28, 28), "maps classes"),
    ],
)
def test_any_network_lights_up_and_every_neuron_on_show_opens(spec, shape, kinds):
    models.put("mine", model_file(spec, shape))
    layers = inside.network("mine", frame("4"), 1).layers
    assert [layer.kind for layer in layers] == kinds.split()
    sources = [0]
    for index, layer in enumerate(layers):
        assert layer.links
        assert all(s in sources and t in layer.units for s, t, _ in layer.links)
        sources = layer.units
        chosen = {"layer": index, "unit": layer.units[-1], "place": None}
        lit = inside.network("mine", frame("4"), 1, chosen=chosen)
        assert encode(lit)
        if layer.kind != "classes":
            assert lit.neuron.values[-1] == layer.levels[-1]
        assert lit.neuron.combined + (lit.neuron.bias or 0) == pytest.approx(lit.neuron.values[0])


def test_the_pages_of_an_open_layer_hold_every_neuron():
    models.put("mine", model_file("dense:200,relu,dense:10"))
    pages = [inside.network("mine", frame("1"), 1, {"layer": 0, "page": n}) for n in range(3)]
    assert pages[0].layers[0].pages == 3
    assert [unit for page in pages for unit in page.layers[0].units] == list(range(200))


def test_a_selected_neuron_stays_on_show_however_little_it_matters():
    hidden = next(
        u for u in range(20) if u not in inside.network("mlp", frame("1"), 1).layers[0].units
    )
    chosen = {"layer": 0, "unit": hidden, "place": None}
    assert hidden in inside.network("mlp", frame("1"), 1, chosen=chosen).layers[0].units


def test_a_sevens_bar_argues_against_a_one():
    found = inside.evidence("mlp", frame("7"), 1)
    assert found.ink[:10].sum() < 0
    assert not found.ink[frame("7") == 0].any()
    assert sum(found.totals) == pytest.approx(found.ink.sum(), abs=1e-4)


def test_drawings_come_back_from_their_file_with_the_same_ids():
    mine = [kept.keep(frame(digit), [], PAD, int(digit)) for digit in "0147"]
    assert len({drawing["id"] for drawing in mine}) == 4
    assert kept.restore(kept.export(mine), "mine.npz") == mine


def test_only_models_of_28_by_28_images_are_taken():
    kept.check_model(model_file("dense:10", (784,)), "flat.npz")
    with pytest.raises(pynn.PynnError, match=r"toy\.npz takes inputs shaped 2,"):
        kept.check_model(model_file("dense:2", (2,)), "toy.npz")


def test_a_search_and_a_tuning_take_turns(monkeypatch):
    monkeypatch.setattr(tuning, "TEST_DIGITS", 100)
    slow.start_search("mlp", frame("0"))
    slow.start_tuning("mlp", [kept.keep(frame("7"), [], PAD, 7)])
    while min(slow.advance("search"), slow.advance("tuning")) < 1:
        pass
    assert list(slow.finish_search().by_pixels.labels) == [0] * 8
    tuned = slow.finish_tuning()
    assert Saved.from_bytes(tuned.content, "tuned").net.spec == models.get("mlp").spec
    with pytest.raises(pynn.PynnError, match="Start it again"):
        slow.advance("tuning")
