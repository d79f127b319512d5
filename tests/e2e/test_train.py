"""Designing, running, watching, comparing and taking away a run."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import pynn
from pynn.modelfile import Saved
from tests.train_page import TrainPage

PLAIN = "net=dense:128,relu,dense:10&data=mnist&optimizer=sgd&lr=0.1&batch=64&epochs=1&seed=0"
SHORT = "net=dense:16,relu,dense:10&samples=6400"
ENDLESS = "net=dense:16,relu,dense:10&epochs=1000"
SOME = re.compile(r"^[1-9]")


@pytest.fixture
def opened(regular):
    """Opens a recipe on a fresh bench, whatever the test before has left there."""

    def open_recipe(recipe):
        regular.open("#/train?data=moons&seed=99")
        return TrainPage.open(regular, recipe)

    return open_recipe


def test_a_bare_address_is_the_first_preset_and_a_play_button(regular):
    page = regular.open("#/train")
    expect(page.get_by_test_id("start")).to_be_enabled()
    expect(page.get_by_label("Preset").locator("option:checked")).to_have_text("Quick start")
    expect(page).to_have_url(re.compile(r"#/train\?net=dense:.*&data=mnist"))
    expect(page.get_by_role("textbox", name="Learning rate")).to_be_hidden()


def test_a_link_gives_the_same_run_however_it_is_stepped(opened):
    train = opened(PLAIN)
    accuracy = train.finish()
    data = pynn.load_mnist()
    natively = pynn.evaluate(pynn.Recipe.parse(PLAIN).start(data).finish(), data.test).accuracy
    assert accuracy == pytest.approx(natively, abs=0.005)
    assert train.samples == 60_000

    train.press("step", "step", "step")
    expect(train.run).to_have_attribute("data-samples", "192")
    train.wait_for("paused")
    assert train.finish() == accuracy


def test_pause_step_and_reset(opened):
    train = opened(ENDLESS)
    train.press("start")
    expect(train.run).to_have_attribute("data-samples", SOME)
    train.press("pause")
    train.wait_for("paused")
    before = train.samples
    train.press("step")
    last_of_epoch = before % 60_000 == 59_968
    expect(train.run).to_have_attribute("data-samples", str(before + (32 if last_of_epoch else 64)))
    train.press("reset")
    train.wait_for("idle")
    assert train.samples == 0


def test_a_run_goes_on_in_another_view_which_can_use_its_network(opened):
    train = opened(ENDLESS)
    train.press("start")
    train.page.get_by_role("link", name="Draw", exact=True).click()
    expect(train.page.get_by_text("Your network (from Train)").first).to_be_attached()
    train.page.evaluate("location.hash = '#/train'")
    train.wait_for("running")
    expect(train.page).to_have_url(re.compile("epochs=1000"))


def test_a_storm_of_clicks_and_view_changes_leaves_a_sound_run(opened):
    expected = opened(SHORT).finish()
    train = opened(SHORT)
    train.page.evaluate("""async () => {
      const moves = "start pause start reset step start away pause step reset start".split(" ");
      for (let i = 0; i < 60; i++) {
        const move = moves[(i * 7) % moves.length];
        const tab = (name) => document.querySelector(`nav a[href^="#/${name}"]`).click();
        if (move === "away") tab("draw"), await new Promise(setTimeout), tab("train");
        else document.querySelector(`[data-testid=${move}]`)?.click();
        await new Promise((next) => setTimeout(next, i % 4 ? 0 : 20));
      }
    }""")
    train.press("reset")
    assert train.finish() == expected
    expect(train.alert).to_have_count(0)


def test_a_diverged_run_names_the_learning_rate(opened):
    train = opened("net=dense:64,dense:64,dense:10&lr=10")
    train.press("start")
    train.wait_for("diverged")
    expect(train.alert).to_contain_text("Lower the learning rate from 10")


@pytest.mark.parametrize(
    ("recipe", "words"),
    [
        ("net=dense:8,rleu,dense:10", "Layer 2, “rleu”"),
        ("lr=<b>fast</b>", "“<b>fast</b>”"),
        ("net=dense:6000,dense:6000,dense:10", "too large for a tab"),
        ("data=%E0%A4&&=", "Unknown"),
    ],
)
def test_a_bad_recipe_names_the_bad_part(opened, recipe, words):
    train = opened(recipe)
    expect(train.alert).to_contain_text(words)
    expect(train.page.get_by_test_id("start")).to_be_disabled()


def test_a_link_that_was_mangled_on_its_way_can_still_be_run(opened):
    train = opened("net=dense:2&amp;data=xor&amp;batch=500&fbclid=x")
    expect(train.alert).to_contain_text("fbclid")
    train.click("Leave it out")
    train.page.get_by_role("heading", name="Design").click()
    train.click("Train this network")
    train.wait_for("done")
    expect(train.page).to_have_url(re.compile("net=dense:2&data=xor.*batch=500"))
    expect(train.page.get_by_test_id("start")).to_be_focused()


def test_the_editor_writes_the_address_and_explains_its_network(opened):
    train = opened("net=dense:8,dense:2&data=circles")
    page, design = train.page, train.page.get_by_role("heading", name="Design")
    design.click()
    train.click("Add ReLU")
    page.get_by_role("combobox", name="Γ", exact=True).first.select_option("distance")
    expect(page.get_by_text("distance is never positive")).to_be_visible()
    train.click("Move later: layer 2, ReLU")
    expect(page).to_have_url(re.compile("net=dense:8:distance,dense:2,relu&"))
    train.click("Remove: layer 3, ReLU")
    train.click("Add Conv")
    expect(train.alert).to_contain_text("needs an image")
    train.click("Remove: layer 1, Conv")
    page.get_by_role("combobox", name="Optimizer", exact=True).select_option("adam")
    page.get_by_label("Neurons").first.fill("5")
    train.press("start")  # leaving the field changes the recipe under the very click
    train.wait_for("done")
    expect(page).to_have_url(re.compile("net=dense:5:distance,dense:2&.*adam&lr=0.001"))
    expect(page.get_by_text("→ 5 · 15 parameters")).to_be_visible()
    page.go_back()
    expect(page.get_by_label("Neurons").first).to_have_value("8")
    design.click()


def test_charts_by_keyboard_and_as_a_table_and_the_digits_behind_a_cell(opened):
    train = opened(SHORT)
    train.finish()
    page, chart = train.page, train.page.get_by_role("slider", name="Loss by step").first
    chart.press("Home")
    expect(chart).to_have_attribute("aria-valuetext", re.compile(r"^step 0: .*test 2\.\d"))
    train.click("Table of Accuracy")
    last = page.get_by_role("region", name="Accuracy, as a table").get_by_role("row").last
    step, _, shown = last.locator("th, td").all_inner_texts()
    assert (step, float(shown[:-1])) == ("100", pytest.approx(train.accuracy * 100, abs=0.051))
    train.click("Table of Accuracy")
    assert train.download("PNG of Loss").startswith(b"\x89PNG")

    train.click("Mistakes")
    page.get_by_role("button", name=re.compile("^4 read as 9")).click()
    expect(page.get_by_role("img", name=re.compile(": 4 read as 9"))).to_have_count(20)
    train.click("Weights")


def test_a_sweep_is_kept_compared_named_deleted_and_brought_back(opened):
    train = opened(SHORT)
    page = train.page
    page.get_by_label("Values").fill("0.01, nonsense")
    train.click("Queue 2 runs")
    expect(train.alert).to_contain_text("nonsense")
    page.get_by_label("Values").fill("0,01 0,3")
    train.click("Queue 2 runs")
    differences = page.get_by_role("region", name="Differences in recipe")
    expect(differences.locator("mark")).to_have_text(["0.01", "0.3"])
    train.click("By second")
    expect(page.get_by_role("slider", name="Test loss by second")).to_be_visible()

    name = "=<img src=x onerror=alert(1)>"
    page.get_by_label("Name of lr 0.3").fill(name)
    page.keyboard.press("Enter")
    expect(differences).to_contain_text(name)
    assert f"'{name},test,100," in train.download("CSV of the compared runs").decode()
    train.click(f"Delete {name}")
    expect(page.get_by_label(f"Name of {name}")).to_have_count(0)
    expect(page.get_by_role("button", name="Restore")).to_be_focused()
    page.keyboard.press("Enter")
    train.click(f"Open {name}")
    train.wait_for("done")
    assert train.samples == 6400
    train.click("Tick none")


def test_a_model_leaves_and_comes_back_with_the_same_logits(opened):
    train = opened(SHORT)
    accuracy, content = train.finish(), train.download("Model (.npz)")
    net, test = Saved.from_bytes(content, "model").net, pynn.load_mnist().test
    assert pynn.evaluate(net, test).accuracy == pytest.approx(accuracy, abs=2e-4)
    assert b"samples=6400" in train.download("pynn script")
    assert b"nn.Linear" in train.download("PyTorch script")

    def load(content):
        file = {"name": "mine.npz", "mimeType": "application/zip", "buffer": content}
        train.page.get_by_test_id("model-input").set_input_files(file)

    load(content[:500])
    expect(train.alert).to_contain_text("mine.npz")
    assert train.accuracy == accuracy
    newer = Saved.from_bytes(content, "model")
    newer.notes["run"]["format"] += 1
    load(newer.to_bytes())
    expect(train.alert).to_contain_text("newer pynn")
    assert train.accuracy == accuracy
    for file in (content, Saved(net).to_bytes()):
        opened("data=xor&net=dense:2")
        load(file)
        train.wait_for("done")
        assert train.accuracy == accuracy
        again = Saved.from_bytes(train.download("Model (.npz)"), "model").net
        np.testing.assert_array_equal(again(test.x[:50]), net(test.x[:50]))


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_everything_is_accessible_and_fits_a_phone(regular, opened, scheme):
    train = opened("net=dense:8,tanh,dense:2&data=xor&batch=100&epochs=2")
    page = train.page
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": 360, "height": 740})
    train.finish()
    train.kept.first.get_by_role("checkbox").check()
    page.get_by_role("heading", name="Design").click()
    panels = {"Mistakes": "Worst mistakes", "Layers": "Gradient size", "Map": "class 0"}
    for panel, text in panels.items():
        train.click(panel)
        expect(page.get_by_text(text).first).to_be_visible()
        assert not regular.overflows()
        assert regular.accessibility_faults() == []
    assert regular.widths_that_overflow() == []
    page.get_by_role("heading", name="Design").click()
    page.set_viewport_size({"width": 1366, "height": 768})
