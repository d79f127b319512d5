"""The main job in Firefox, which Playwright cannot drive. `python3 build.py firefox` runs it."""

import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.site import serving

SEVEN = [(-60, -90), (0, -92), (60, -90), (30, -30), (0, 30), (-20, 90)]


@pytest.fixture
def firefox(request):
    options = webdriver.FirefoxOptions()
    options.add_argument("--headless")
    options.enable_bidi = True
    options.binary_location = shutil.which("firefox") or shutil.which("firefox-esr") or ""
    for name, value in request.param.items():
        options.set_preference(name, value)
    service = webdriver.FirefoxService(shutil.which("geckodriver"))
    with webdriver.Firefox(options, service) as driver:
        driver.set_window_size(1366, 900)
        yield driver


def element(driver, test_id, attribute="data-testid", value=None):
    """Waits for the element, and for this attribute of it to have this value."""
    selector = f'[data-testid="{test_id}"][{attribute}="{value or test_id}"]:not(:disabled)'
    return WebDriverWait(driver, 90, 0.1).until(lambda d: d.find_element(By.CSS_SELECTOR, selector))


SETTINGS = {
    "as it comes": {},
    "without relaxed SIMD": {"javascript.options.wasm_relaxed_simd": False},
    "with all storage blocked": {"network.cookie.cookieBehavior": 2},
}


@pytest.mark.parametrize("firefox", SETTINGS.values(), ids=SETTINGS, indirect=True)
def test_draw_train_and_explain(firefox):
    errors = []
    firefox.script.add_javascript_error_handler(lambda error: errors.append(error.text))
    with serving() as address:
        firefox.get(address)
        assert (
            element(firefox, "status", "data-state", "ready").get_attribute("data-backend")
            == "simd"
        )

        pad, pen = element(firefox, "pad"), webdriver.ActionChains(firefox, duration=10)
        pen.move_to_element_with_offset(pad, *SEVEN[0]).click_and_hold()
        for point in SEVEN[1:]:
            pen.move_to_element_with_offset(pad, *point)
        pen.release().perform()
        assert element(firefox, "prediction", "aria-busy", "false").text == "7"

        firefox.find_element(By.LINK_TEXT, "Train").click()
        element(firefox, "start").click()
        element(firefox, "run", "data-state", "done")
        assert float(element(firefox, "test-accuracy").get_attribute("data-value")) > 0.975

        firefox.get(f"{address}#/explain/update")
        analytic, numeric = (
            float(element(firefox, name).get_attribute("data-value"))
            for name in ("gradient", "gradient-numeric")
        )
        assert analytic == pytest.approx(numeric, rel=1e-2, abs=1e-7)
    refusals = ("Storage access is restricted", "IDBFactory.open")  # Firefox logs these regardless
    assert [error for error in errors if not any(text in error for text in refusals)] == []
