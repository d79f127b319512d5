"""Reloads, second tabs, lost workers and failing storage lose no run."""

import re
from pathlib import Path

from playwright.sync_api import expect

from pynn.modelfile import Saved
from tests.site import asks_before_leaving
from tests.train_page import TrainPage

SAMPLES = Path(__file__).parent.parent / "samples"
LONG = "net=dense:8,tanh,dropout:0.1,dense:2&data=moons&optimizer=adam&batch=8&epochs=10"
QUICK = "net=dense:2&data=moons"
LONG_FRAMES = """{
  const wait = setTimeout;
  window.setTimeout = (next, ms, ...more) => wait(next, ms === 30 ? 1000 : ms, ...more);
}"""
"""Slow motion then lasts half a minute, nearly all of it with no call to the worker under way."""


def weights(train):
    net = Saved.from_bytes(train.download("Model (.npz)"), "model").net
    return {name: array.tolist() for name, array in net.arrays().items()}


def test_a_run_survives_a_reload_a_second_tab_and_a_dead_worker_exactly(visitor):
    visitor.page.add_init_script(LONG_FRAMES)
    train = TrainPage.open(visitor, LONG)
    page = train.page
    train.press("start")  # in slow motion, so that a checkpoint comes before the end
    expect(train.kept).to_contain_text("unfinished")
    page.reload()
    train.wait_for("paused")
    resumed_at = train.samples
    assert 0 < resumed_at < 5000

    other = TrainPage(visitor.context.new_page())
    other.page.goto(page.url)
    expect(other.page.get_by_test_id("start")).to_be_enabled()
    assert other.samples == 0
    other.click("Open Run 1")
    expect(other.page.get_by_text("so this is a copy")).to_be_visible()
    other.page.get_by_label("Slow motion").uncheck()
    other.finish()
    expect(train.kept).to_contain_text([re.compile(r"\d\.\d\d%"), "unfinished"])
    copied = weights(other)
    other.page.close()

    train.press("start")
    expect(train.run).not_to_have_attribute("data-samples", str(resumed_at))
    page.workers[-1].evaluate("setTimeout(close)")
    expect(page.get_by_text("picked up from its last checkpoint")).to_be_visible()
    page.get_by_label("Slow motion").uncheck()
    train.wait_for("done")
    survived = weights(train)

    train.press("reset")
    train.finish()
    assert weights(train) == survived == copied


def test_a_run_at_full_speed_goes_on_after_its_worker_dies(visitor):
    train = TrainPage.open(visitor, "net=dense:10&epochs=1000")
    train.press("start")
    expect(train.run).not_to_have_attribute("data-samples", "0")
    train.page.workers[-1].evaluate("setTimeout(close)")
    expect(train.page.get_by_text("picked up from its last checkpoint")).to_be_visible()
    expect(train.run).not_to_have_attribute("data-samples", str(train.samples))
    train.wait_for("running")
    expect(train.alert).to_have_count(0)


def test_stored_runs_old_new_and_damaged_and_then_a_full_store(visitor):
    train = TrainPage(visitor.open("#/draw", ready=False))
    page, record = train.page, (SAMPLES / "kept-run-1.json").read_text("utf-8")
    train.store("runs", "sample", record)
    checkpoint = (SAMPLES / "run-1.npz").read_bytes()
    train.store("runs", "newer", '{"format": 2}')
    train.store("runs", "damaged", '{"format": 1, "name": 3}')
    TrainPage.open(visitor, QUICK)
    expect(train.alert).to_contain_text(["newer pynn", "damaged"])
    train.click("Remove damaged")
    expect(train.alert).to_contain_text(["newer pynn"])
    train.store("checkpoints", "sample", checkpoint[:-100])
    train.click("Open Stored sample")
    expect(train.alert.first).to_contain_text(re.compile("Stored sample .*damaged.* Reset starts"))
    train.press("reset")
    train.store("checkpoints", "sample", checkpoint)
    train.click("Open Stored sample")
    expect(train.run).to_have_attribute("data-samples", "628")
    page.get_by_label("Slow motion").uncheck()

    page.evaluate("""() => {
      window.put = IDBObjectStore.prototype.put;
      IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError") };
    }""")
    assert train.finish() > 0.9
    expect(train.alert.first).to_contain_text("storage is full")
    assert asks_before_leaving(page)
    assert Saved.from_bytes(train.download("Download the run"), "run").notes["run"]["steps"] == 160
    page.evaluate("() => { IDBObjectStore.prototype.put = window.put }")
    train.press("start")
    train.click("Delete Run 1")  # which makes room for the one that was refused
    expect(page.get_by_text("storage is full")).to_have_count(0)
    expect(train.kept).not_to_contain_text("Not stored")
    assert not asks_before_leaving(page)


def test_blocked_storage_and_a_missing_mnist(visitor):
    visitor.context.add_init_script("""{
      const refuse = function () { throw new DOMException("", "SecurityError") };
      IDBFactory.prototype.open = window.BroadcastChannel = refuse;
    }""")
    visitor.page.route("**/train-images*", lambda route: route.fulfill(body="<html>"))
    train = TrainPage.open(visitor, "net=dense:10&samples=6400")
    expect(train.alert.filter(has_text="storage is blocked").first).to_be_visible()
    expect(train.alert.filter(has_text="train-images")).to_be_visible()
    visitor.page.unroute("**/train-images*")
    train.click("Try again")
    train.finish()
    expect(train.kept).to_contain_text("Not stored")
    assert Saved.from_bytes(train.download("Download the run"), "run").net.spec == "dense:10"
