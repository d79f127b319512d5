"""Timing from inside the page, so that the test driver's own delays do not count."""

from playwright.sync_api import expect

CLICK_UNTIL = """([button, state]) => new Promise((done) => {
  const find = (id) => document.querySelector(`[data-testid="${id}"]`);
  const start = performance.now();
  new MutationObserver((_, observer) => {
    if (find("run").dataset.state !== state) return;
    observer.disconnect();
    done((performance.now() - start) / 1000);
  }).observe(document.body, { subtree: true, attributeFilter: ["data-state"] });
  find(button).click();
})"""


def click_until(page, button, state):
    """Seconds from a click on one of Train's buttons until the run is in this state."""
    expect(page.get_by_test_id(button)).to_be_enabled()
    return page.evaluate(CLICK_UNTIL, [button, state])


def open_recipe(visitor, recipe):
    page = visitor.open(f"#/train?{recipe}")
    expect(page.get_by_test_id("run")).to_have_attribute("data-state", "idle")
    return page
