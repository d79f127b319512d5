"""Running Python inside the page's own worker, to test and time the browser's runtime."""

import base64
import itertools

from tests.site import ROOT

DOOR = "\nimport pyodide_js\njs.runPython = pyodide_js.runPython\n"


def amend_worker(page, before="", after=""):
    """Have this page's workers run more Python round `worker.py`."""
    script = (ROOT / "web" / "worker.py").read_text("utf-8")
    # The page fetches the file once to check it, and then PyScript fetches it to run it.
    bodies = itertools.chain([script], itertools.repeat(before + script + after))
    page.route("**/worker-*.py", lambda route: route.fulfill(body=next(bodies)))


class Tab:
    """Opens the site with a door in its workers, through which code can be sent in."""

    def __init__(self, visitor):
        amend_worker(visitor.page, after=DOOR)
        self.worker = visitor.open("#/draw").workers[0]

    def run(self, code):
        """The value of the code's last expression, which should be a number or a string."""
        return self.worker.evaluate("code => runPython(code)", code)

    def write(self, path, content):
        text = base64.b64encode(content).decode()
        self.run(
            f"import base64\nwith open({path!r}, 'wb') as f: f.write(base64.b64decode({text!r}))"
        )
