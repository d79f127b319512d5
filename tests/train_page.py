"""The Train view as a user works it. Shared by its end-to-end tests and its benchmarks."""

from playwright.sync_api import expect

STORE = """([name, key, value]) => new Promise((done, fail) => {
  const typed = (_, v) => (v?.float64 ? new Float64Array(v.float64) : v);
  const opening = indexedDB.open(`pynn-${name}`);
  opening.onupgradeneeded = () => opening.result.createObjectStore(name);
  opening.onerror = fail;
  opening.onsuccess = () => {
    const writing = opening.result.transaction(name, "readwrite");
    const item = Array.isArray(value) ? new Uint8Array(value) : JSON.parse(value, typed);
    writing.objectStore(name).put(item, key);
    writing.oncomplete = () => done(opening.result.close());
  };
})"""


class TrainPage:
    def __init__(self, page):
        self.page = page
        self.run = page.get_by_test_id("run")
        self.alert = page.get_by_role("alert")
        self.kept = page.get_by_role("region", name="Runs").get_by_role("listitem")

    @classmethod
    def open(cls, visitor, recipe=""):
        train = cls(visitor.open(f"#/train?{recipe}"))
        train.wait_for("idle")
        return train

    def press(self, *ids):
        for name in ids:
            self.page.get_by_test_id(name).click()

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).first.click()

    def wait_for(self, state):
        expect(self.run).to_have_attribute("data-state", state)

    def finish(self):
        """Runs to the end, and returns the test accuracy."""
        self.press("start")
        self.wait_for("done")
        return self.accuracy

    def download(self, name):
        with self.page.expect_download() as caught:
            self.click(name)
        return caught.value.path().read_bytes()

    def store(self, name, key, value):
        """Puts bytes, or JSON text, straight into one of the browser's stores."""
        self.page.evaluate(STORE, [name, key, list(value) if isinstance(value, bytes) else value])

    @property
    def samples(self):
        return int(self.run.get_attribute("data-samples"))

    @property
    def accuracy(self):
        return float(self.page.get_by_test_id("test-accuracy").get_attribute("data-value"))
