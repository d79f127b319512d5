"""These read numbers off the page, and redo the arithmetic without pynn's backward pass."""

import math

import numpy as np
import pytest
from playwright.sync_api import expect

import pynn
from tests.calculator import calculate

CHAPTERS = ["pixels", "neuron", "layers", "activation", "loss", "chain-rule", "backward", "update"]
CHAPTERS += ["gamma", "convolution", "slips"]
PHONE = {"width": 360, "height": 740}
SEVEN = [[(0, 0), (0.5, 0), (1, 0), (0.7, 0.5), (0.4, 1)]]


def settle(page):
    expect(page.get_by_test_id("chapter")).to_be_visible()
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    return page


def read(visitor, chapter):
    page = visitor.open(f"#/explain/{chapter}")
    name = chapter.partition("?")[0]
    expect(page.locator(f".explain-contents [aria-current][href*='/{name}']")).to_be_attached()
    return settle(page)


def values(page, name, attribute="value"):
    found = settle(page).get_by_test_id(name)
    return [float(v) for v in found.evaluate_all(f"all => all.map(e => e.dataset.{attribute})")]


def value(page, name, attribute="value"):
    [only] = values(page, name, attribute)
    return only


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def check_working(page):
    working = settle(page).get_by_test_id("working")
    arithmetic = working.get_attribute("data-arithmetic")
    assert calculate(arithmetic) == pytest.approx(value(page, "working"), rel=5e-3, abs=5e-3)


def walk_through(visitor):
    """Every step, by arrow key, at a phone's width. Returns their titles."""
    page = visitor.page
    page.set_viewport_size(PHONE)
    titles, operation = [], page.get_by_test_id("operation")
    for step in range(1, int(operation.get_attribute("data-steps")) + 1):
        expect(operation).to_have_attribute("data-step", str(step))
        check_working(page)
        assert page.locator("[data-testid=source] mark").count() > 0
        assert not visitor.overflows(), operation.inner_text()
        titles.append(operation.inner_text())
        page.keyboard.press("ArrowRight")
    return "\n".join(titles)


def check_update(page):
    names = ("weight-before", "weight-after", "learning-rate", "gradient", "gradient-numeric")
    before, after, rate, gradient, numeric = (value(page, name) for name in names)
    assert after == before - rate * gradient
    assert numeric == pytest.approx(gradient, rel=1e-3, abs=1e-10)
    assert math.prod(values(page, "factor")) == pytest.approx(gradient, rel=1e-12)
    return before, after, gradient


@pytest.fixture
def student(regular):
    """A visitor with a blank pad."""
    regular.page.set_viewport_size({"width": 1366, "height": 768})
    regular.open("#/explain").get_by_test_id("clear").click()
    return regular


def test_addresses(student):
    page = student.page
    expect(page.get_by_role("heading", level=1)).to_have_text("From ink to numbers")
    page.locator("[rel=next]").click()
    expect(page.get_by_role("heading", level=1)).to_be_focused()
    assert page.url.endswith("#/explain/neuron")
    student.open("#/explain/<b>nothing")
    expect(page.get_by_role("alert")).to_contain_text("There is no chapter called")
    read(student, "backward?model=gone&step=x")
    expect(page.get_by_text("That network is not here")).to_be_visible()


def test_a_pixel_and_a_neuron(student):
    page = read(student, "pixels")
    assert value(page, "pixel") == pytest.approx(value(page, "pixel", "grey") / 255)
    read(student, "neuron")
    page.get_by_role("slider", name="Bias").fill("2")
    assert value(page, "output") == pytest.approx(value(page, "sum") + 2)
    assert value(page, "with-constant") == pytest.approx(value(page, "output"))
    before = value(page, "sum")
    student.draw(SEVEN)
    assert value(page, "sum") != before


def test_a_cell_of_the_product_lights_its_row_and_column(student):
    page = read(student, "layers")
    cell = page.locator(".explain-product tbody tr").nth(2).get_by_role("button").nth(3)
    cell.hover()
    expect(page.locator("tbody tr:nth-child(3) th.explain-lit")).to_have_count(1)
    expect(page.locator("thead th:nth-child(5).explain-lit")).to_have_count(1)
    check_working(page)
    assert float(cell.inner_text().replace("−", "-")) == round(value(page, "working"), 2)


def test_dragged_logits_and_overflow(student):
    page = read(student, "loss")
    page.get_by_test_id("label").select_option("2")
    page.get_by_role("slider", name="Logit 2", exact=True).fill("-3")
    powers = np.exp(values(page, "logit"))
    assert powers[2] == pytest.approx(math.exp(-3))
    assert values(page, "probability") == pytest.approx(powers / powers.sum())
    assert value(page, "loss") == pytest.approx(-math.log(powers[2] / powers.sum()))
    page.get_by_role("slider", name="Add to every logit").fill("120")
    assert math.isnan(value(page, "naive")) and 0 < value(page, "safe") <= 1


def test_the_chain_rule(student):
    page = read(student, "chain-rule")
    gradients = []
    for _ in range(2):
        s = 1 / (1 + math.exp(-value(page, "ds-dy", "input")))
        factors = [value(page, name) for name in ("de-ds", "ds-dy", "dy-dw")]
        assert factors[:2] == pytest.approx([s - 1, s * (1 - s)])
        gradients.append(value(page, "de-dw"))
        assert gradients[-1] == pytest.approx(math.prod(factors))
        assert gradients[-1] == pytest.approx(value(page, "measured"))
        student.draw(SEVEN)
    assert gradients[0] != gradients[1]


def test_every_step_of_the_mlp_checks_with_a_calculator(student):
    page = read(student, "backward")
    assert "Back through ReLU" in walk_through(student)
    press(page, "Back")
    assert value(page, "operation", "step") == value(page, "operation", "steps") - 1


def test_the_tiny_network_follows_what_is_typed(student):
    page = read(student, "backward?model=tiny")
    page.get_by_label("layer 1 weight 0, 1").fill("0,75")
    page.get_by_label("input 1").fill("not a number")
    typed = page.locator(".explain-pair input")
    page.get_by_label("input 1").blur()
    numbers = np.array(typed.evaluate_all("all => all.map(e => Number(e.value))"))
    assert numbers[3] == 0.75

    def loss(numbers):
        x, W1, b1, W2, b2 = np.split(numbers, [2, 8, 11, 17])
        logits = np.maximum(x @ W1.reshape(2, 3) + b1, 0) @ W2.reshape(3, 2) + b2
        return math.log(np.exp(logits).sum()) - logits[0]

    assert value(page, "loss") == pytest.approx(loss(numbers))
    slopes = [(loss(numbers + h) - loss(numbers - h)) / 2e-6 for h in np.eye(len(numbers)) * 1e-6]
    shown = [
        gradient
        for name in ("-1", "0.W", "0.b", "2.W", "2.b")
        for gradient in page.get_by_test_id(f"tiny-d{name}")
        .locator("[data-value]")
        .evaluate_all("all => all.map(e => Number(e.dataset.value))")
    ]
    assert shown == pytest.approx(slopes, abs=1e-7)
    press(page, "Apply the update")
    assert value(page, "loss") < loss(numbers)


def test_a_weight_steps_and_the_model_stays_as_it_was(student):
    page = read(student, "update")
    before, after, gradient = check_update(page)
    assert any(before in W for W in pynn.load("mlp").arrays().values())
    press(page, "Step this weight")
    assert check_update(page)[0] == after
    page.get_by_role("slider", name="Learning rate").press("ArrowRight")
    assert value(page, "learning-rate") == 0.2
    page.get_by_label("Parameters").select_option("0.W")
    assert len(values(page, "factor")) == 3
    for name, index in (("From input", "406"), ("To neuron", "5")):
        page.get_by_label(name).fill(index)
        page.keyboard.press("Enter")
        settle(page)
    assert value(page, "weight-before") == pynn.load("mlp").arrays()["0.W"][406, 5]
    check_update(page)
    press(page, "Step all")
    press(page, "Reset")
    assert check_update(page)[::2] == (before, gradient)

    student.draw(SEVEN)
    drawn = check_update(page)
    expect(page.get_by_test_id("label")).to_have_value("7")
    page.get_by_role("button", name="Pretend it is").click()
    expect(page.get_by_test_id("label")).not_to_have_value("7")
    assert len({gradient, drawn[2], check_update(page)[2]}) == 3
    assert value(page, "loss-after") < value(page, "loss-before")


def test_swapping_gamma_and_the_race(student):
    page = read(student, "gamma")
    assert value(page, "plane-accuracy") > 0.95
    assert value(page, "race-sgd") > value(page, "race-multiplicative") + 0.3
    page.get_by_role("button", name="Dot").first.click()
    assert value(page, "plane-accuracy") < 0.7


def test_the_filter_slides_by_keyboard(student):
    page = read(student, "convolution")
    before = value(page, "working")
    page.get_by_role("img", name="The filter's map").press("ArrowRight")
    check_working(page)
    assert value(page, "working") != before
    working = page.get_by_test_id("working")
    still = working.inner_text()
    page.get_by_role("button", name="Slide").click()
    expect(working).not_to_have_text(still, use_inner_text=True)
    press(page, "Pause")


def test_each_slip_fails_its_check(student):
    page = read(student, "slips")
    agree = np.isclose(values(page, "claimed"), values(page, "measured"), rtol=1e-5)
    assert len(agree) >= 20 and agree.tolist() == [False, True] * (len(agree) // 2)
    verdicts = [text.strip() for text in page.get_by_test_id("verdict").all_inner_texts()]
    assert verdicts == ["passes" if close else "fails" for close in agree]


@pytest.mark.parametrize(
    ("recipe", "layer"),
    [
        ("net=conv:3:5:2,batchnorm,relu,maxpool:2,dropout:0.2,dense:10", "Normalise"),
        ("net=dense:4:distance,tanh,dense:2&data=circles&loss=squared-error", "Squared error"),
    ],
)
def test_a_run_paused_in_train(student, recipe, layer):
    page = student.open(f"#/train?{recipe}")
    page.get_by_test_id("step").click()
    expect(page.get_by_test_id("run")).to_have_attribute("data-state", "paused")
    read(student, "backward?model=training")
    expect(page.locator(".explain-track")).to_contain_text(recipe[4:].partition(",")[0])
    assert layer in walk_through(student)
    page.locator("[rel=next]").click()
    expect(page.get_by_test_id("gradient")).to_be_visible()
    expect(page.get_by_label("Network")).to_have_value("training")
    assert value(page, "gradient") == pytest.approx(value(page, "gradient-numeric"), rel=1e-3)


def test_a_chapter_outlives_its_worker(student):
    page = read(student, "update")
    press(page, "Step all")
    stepped = check_update(page)
    with page.expect_worker():
        page.workers[0].evaluate("setTimeout(close)")
    press(page, "Reset")
    press(page, "Step all")
    assert check_update(page) == stepped
    assert value(page, "ball-end") < value(page, "ball-start")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_every_chapter_is_accessible_and_fits_a_phone(student):
    page = student.page
    page.set_viewport_size(PHONE)
    for chapter in [*CHAPTERS, "backward?model=tiny&step=7", "backward?model=reader&step=3"]:
        read(student, chapter)
        expect(page.get_by_test_id("pad")).to_be_visible()
        assert not student.overflows(), chapter
        for scheme in ("dark", "light"):
            page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
            assert student.accessibility_faults() == [], (chapter, scheme)
