"""The pad, images and the panels that explain a reading."""

import base64
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.unit.draw.writing import STROKES, as_file, model_file, page_of, upload


@pytest.fixture
def page(regular):
    page = regular.open("#/draw")
    page.get_by_test_id("clear").click()
    page.get_by_label("Model", exact=True).select_option("reader")
    return page


def reads(page, text):
    prediction = page.get_by_test_id("prediction")
    expect(prediction).to_have_attribute("aria-busy", "false")
    assert prediction.text_content() == text


def write(visitor, digits):
    for place, digit in enumerate(digits):
        visitor.draw(STROKES[digit], (0.08 + 0.3 * place, 0.25, 0.22, 0.5))


def canvas(locator):
    return locator.evaluate("canvas => canvas.toDataURL()")


def test_a_digit_is_read_while_the_pen_is_down_and_announced_after(page):
    reads(page, "")
    pad = page.get_by_test_id("pad").bounding_box()
    assert pad["y"] + pad["height"] < page.viewport_size["height"]
    page.mouse.move(pad["x"] + 100, pad["y"] + 50)
    page.mouse.down()
    page.mouse.move(pad["x"] + 230, pad["y"] + 50, steps=3)
    page.mouse.move(pad["x"] + 150, pad["y"] + 250, steps=3)
    reads(page, "7")
    expect(page.locator(".probabilities .best b")).to_have_text("7")
    expect(page.locator(".why-units b.lit")).to_have_text("7")
    announcement = page.locator(".draw-reading").get_by_role("status")
    expect(announcement).to_be_empty()
    page.mouse.up()
    expect(announcement).to_contain_text("Read as 7.")
    undo = page.get_by_role("button", name="Undo")
    undo.press("Enter")
    expect(announcement).to_have_text("The pad is blank.")
    expect(undo).to_be_focused()


def test_a_stroke_carries_on_through_a_resize(page):
    def move(x, y):
        pad = page.get_by_test_id("pad").bounding_box()
        page.mouse.move(pad["x"] + x * pad["width"], pad["y"] + y * pad["height"])

    size = page.viewport_size
    move(0.3, 0.2)
    page.mouse.down()
    move(0.7, 0.2)
    page.set_viewport_size({"width": 1000, "height": 700})
    move(0.45, 0.85)
    page.mouse.up()
    page.set_viewport_size(size)
    reads(page, "7")


def test_a_number_has_a_box_for_each_digit_and_can_be_undone(page, regular):
    write(regular, "470")
    reads(page, "470")
    expect(page.locator(".draw-boxes > div b")).to_have_text(["4", "7", "0"])
    digits = page.get_by_role("group", name="Digit to inspect").get_by_role("radio")
    expect(digits.last).to_be_checked()
    digits.last.press("ArrowLeft")
    expect(page.locator(".probabilities .best b")).to_have_text("7")
    page.keyboard.press("Control+z")
    reads(page, "47")
    page.get_by_test_id("clear").click()
    reads(page, "")
    page.get_by_role("button", name="Undo").click()
    reads(page, "47")


@pytest.mark.parametrize("strokes", [[[(0.5, 0.5)]], STROKES["x"]])
def test_a_dot_or_a_scribble_is_no_digit_and_the_page_says_so(page, regular, strokes):
    regular.draw(strokes)
    reads(page, "?")
    expect(page.locator(".draw-remark")).to_contain_text("? means no clear digit")
    expect(page.locator(".draw-reading").get_by_role("status")).to_have_text("No clear digit.")


def test_every_sample_is_read_by_both_models(page):
    for model in ("reader", "mlp"):
        page.get_by_label("Model", exact=True).select_option(model)
        for digit in "0123456789":
            page.get_by_label(f"Sample digit {digit}").press("Enter")
            reads(page, digit)


def test_a_small_digit_in_a_corner_needs_the_stages(page, regular):
    regular.draw(STROKES["7"], (0.03, 0.05, 0.06, 0.12))
    reads(page, "7")
    given, switch = page.get_by_label("The 28×28 input"), page.get_by_role("switch", name="Fit")
    before = canvas(given)
    switch.uncheck()
    expect(page.get_by_test_id("prediction")).not_to_have_text("7")
    assert canvas(given) != before
    switch.check()
    reads(page, "7")
    assert canvas(given) == before


def test_an_image_is_turned_upright_and_undo_brings_back_the_drawing(page, regular):
    write(regular, "1")
    exif = Image.Exif()
    exif[0x0112] = 6
    sideways = page_of("704 17", (2400, 1800)).transpose(Image.Transpose.ROTATE_90)
    page.get_by_test_id("image-input").set_input_files(as_file(sideways, "jpeg", exif=exif))
    reads(page, "704\n17")
    page.locator(".draw-boxes > div").nth(2).click()
    expect(page.locator(".probabilities .best b")).to_have_text("4")
    page.get_by_role("button", name="Undo").click()
    reads(page, "1")


@pytest.mark.parametrize(("way", "ink"), [("drop", "black"), ("paste", "white")])
def test_a_transparent_image_can_be_dropped_or_pasted(page, way, ink):
    image = as_file(page_of("40", paper=(0, 0, 0, 0), ink=ink, mode="RGBA"))
    page.evaluate(
        """([way, text]) => {
            const data = new DataTransfer();
            const bytes = Uint8Array.from(atob(text), (c) => c.charCodeAt(0));
            data.items.add(new File([bytes], "clear.png", { type: "image/png" }));
            document.body.dispatchEvent(way === "drop"
                ? new DragEvent(way, { dataTransfer: data, bubbles: true })
                : new ClipboardEvent(way, { clipboardData: data, bubbles: true }));
        }""",
        [way, base64.b64encode(image["buffer"]).decode()],
    )
    reads(page, "40")
    page.get_by_test_id("clear").click()
    reads(page, "")


def test_a_bad_file_gets_a_message_and_the_drawing_stays(page, regular):
    write(regular, "7")
    for file, message in [
        (upload("<b>notes</b>.png", b"no image"), "<b>notes</b>.png could not be read as an image"),
        (upload("empty.jpg", b""), "empty.jpg could not be read"),
        (as_file(Image.new("1", (16_000, 16_000))), "too large: 256 megapixels"),
    ]:
        page.get_by_test_id("image-input").set_input_files(file)
        expect(page.get_by_role("alert")).to_contain_text(message)
        reads(page, "7")
    page.get_by_test_id("image-input").set_input_files(as_file(Image.new("L", (90, 90), 255)))
    expect(page.locator(".draw-remark")).to_contain_text("No handwriting")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_neuron_and_a_layer_open_by_keyboard(page):
    page.get_by_label("Model", exact=True).select_option("mlp")
    page.get_by_label("Sample digit 3").press("Enter")
    expect(page.locator(".why-units b.lit")).to_have_text("3")
    expect(page.locator(".why-links path:not(.resting)").first).to_be_attached()
    neurons = page.get_by_role("group", name="Layer 1").get_by_role("radio")
    neurons.first.press("Space")
    figures = page.locator(".why-neuron dd")
    expect(figures).to_have_count(4)
    products, bias, total, activation = (
        float(figure.get_attribute("data-value")) for figure in figures.all()
    )
    assert products + bias == pytest.approx(total)
    assert activation == max(total, 0) > 0
    page.get_by_label("Close this neuron").press("Enter")
    expect(neurons.first).to_be_focused()

    page.get_by_role("button", name="dense", expanded=False).first.press("Enter")
    expect(neurons).to_have_count(96)
    page.get_by_label("Later neurons").press("Enter")
    expect(neurons.first).to_have_accessible_name(re.compile("Neuron 96:"))
    page.get_by_role("button", expanded=True).press("Enter")
    expect(neurons).to_have_count(8)


def test_the_evidence_is_for_whichever_digit_is_chosen(page):
    page.get_by_label("Sample digit 3").click()
    before = canvas(page.get_by_label("What more ink in each pixel would add to 3"))
    page.get_by_role("group", name="Class to argue for").get_by_label("8").check()
    assert canvas(page.get_by_label("What more ink in each pixel would add to 8")) != before


def test_a_model_file_is_loaded_and_a_close_call_names_both_classes(page):
    load = page.get_by_test_id("model-input").set_input_files
    load(upload("toy.npz", model_file("dense:2", (2,))))
    expect(page.get_by_role("alert")).to_contain_text("Draw makes 28×28 images")
    load(upload("unsure.npz", model_file("maxpool:4,dense:4,tanh,dense:2,sigmoid")))
    page.get_by_label("Sample digit 1").click()
    expect(page.locator(".probabilities li")).to_have_count(2)
    expect(page.locator(".draw-remark")).to_have_text(re.compile(r"close call: \d.+ or \d"))
    page.get_by_label("Delete unsure").click()
    expect(page.get_by_label("Model", exact=True)).to_have_value("reader")
    reads(page, "1")


def test_a_stylus_takes_over_from_a_resting_palm(page, regular):
    session, pad = regular.context.new_cdp_session(page), page.get_by_test_id("pad")
    pad.scroll_into_view_if_needed()
    x, y = (pad.bounding_box()[axis] for axis in "xy")
    for kind, down in (("touchStart", 200), ("touchMove", 280)):
        palm = [{"x": x + 380, "y": y + down}]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": palm})
    expect(page.get_by_test_id("prediction")).not_to_be_empty()
    stylus = {"pointerType": "pen", "button": "left", "buttons": 1, "clickCount": 1}
    path = [("Pressed", 60, 50), ("Moved", 190, 50), ("Moved", 110, 250), ("Released", 110, 250)]
    for kind, right, down in path:
        event = {"type": f"mouse{kind}", "x": x + right, "y": y + down}
        session.send("Input.dispatchMouseEvent", stylus | event)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    reads(page, "7")


def test_the_network_in_training_reads_and_changes_as_it_learns(page, regular):
    regular.open("#/train?net=dense:16,relu,dense:10&lr=0.05&epochs=1000")
    page.get_by_test_id("start").click()
    expect(page.get_by_test_id("run")).to_have_attribute("data-samples", re.compile(r"\d{5}"))
    regular.open("#/draw?model=training")
    expect(page.get_by_label("Model", exact=True)).to_have_value("training")
    write(regular, "0")
    expect(page.get_by_test_id("prediction")).to_have_text("0")
    expect(page.get_by_test_id("prediction")).to_have_attribute("aria-busy", "false")
    bar = page.locator(".probabilities li").nth(8)
    expect(bar).not_to_have_attribute("data-value", bar.get_attribute("data-value"))
    page.get_by_role("link", name="Train").click()
    page.get_by_test_id("pause").click()
    expect(page.get_by_test_id("run")).to_have_attribute("data-state", "paused")


def test_touch_draws_without_scrolling_on_a_phone_and_after_turning_it(visit):
    phone = visit(
        viewport={"width": 360, "height": 640},
        has_touch=True,
        is_mobile=True,
        device_scale_factor=3,
    )
    page = phone.open()
    expect(page.get_by_label("Camera")).to_have_attribute("capture", "environment")
    expect(page.get_by_text("Camera")).to_be_visible()
    session, pad = phone.context.new_cdp_session(page), page.get_by_test_id("pad")

    def swipe(points):
        box = pad.bounding_box()
        for step, (x, y) in enumerate(points):
            point = {"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]}
            kind = "touchMove" if step else "touchStart"
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    swipe([(0.2, 0.8), (0.21, 0.5), (0.22, 0.2)])
    reads(page, "1")
    assert page.evaluate("scrollY") == 0
    for answer in (page.get_by_test_id("prediction"), page.locator(".probabilities li").last):
        expect(answer).to_be_in_viewport(ratio=0.9)
    assert not phone.overflows()
    page.set_viewport_size({"width": 740, "height": 360})
    expect(pad).to_have_js_property("width", round(pad.bounding_box()["width"] * 3))
    swipe([(0.5, 0.2), (0.8, 0.2), (0.62, 0.8)])
    reads(page, "17")


def test_ink_waits_for_python_through_a_failed_start_and_a_dead_worker(visitor):
    runtime, held = "**/interpreter-*", []
    visitor.context.route(runtime, lambda route: held.append(route))
    page = visitor.open(ready=False)
    pad = page.get_by_test_id("pad").bounding_box()
    page.mouse.move(pad["x"] + 35, pad["y"] + 80)
    page.mouse.down()
    while not held:
        page.evaluate("new Promise(requestAnimationFrame)")
    held[0].fulfill(body="<html>")
    expect(page.get_by_test_id("status")).to_have_attribute("data-state", "failed")
    assert page.get_by_test_id("pad").bounding_box() == pad  # the message waits for the pen
    page.mouse.move(pad["x"] + 125, pad["y"] + 80)
    page.mouse.move(pad["x"] + 70, pad["y"] + 235)
    page.mouse.up()
    retry = page.get_by_role("alert").get_by_role("button", name="Retry")
    expect(retry).to_be_visible()
    expect(page.get_by_test_id("prediction")).to_have_attribute("aria-busy", "true")
    visitor.context.unroute(runtime)
    retry.click()
    reads(page, "7")

    with page.expect_worker():
        page.workers[-1].evaluate("setTimeout(close)")
    visitor.draw(STROKES["1"], (0.6, 0.25, 0.2, 0.5))
    reads(page, "71")
    expect(page.get_by_role("alert")).to_have_count(0)
