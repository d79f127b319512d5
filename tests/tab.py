"""Running Python inside the page's own worker, to test and time the browser's runtime."""

import base64

from tests.site import ROOT

DOOR = "\nimport pyodide_js\njs.runPython = pyodide_js.runPython\n"


class Tab:
    """Opens the site with one line added to `worker.py`, through which code can be sent in."""

    def __init__(self, visitor):
        script = (ROOT / "web" / "worker.py").read_text("utf-8") + DOOR
        visitor.page.route("**/worker-*.py", lambda route: route.fulfill(body=script))
        self.worker = visitor.open("#/draw").workers[0]

    def run(self, code):
        """The value of the code's last expression, which should be a number or a string."""
        return self.worker.evaluate("code => runPython(code)", code)

    def write(self, path, content):
        text = base64.b64encode(content).decode()
        self.run(
            f"import base64\nwith open({path!r}, 'wb') as f: f.write(base64.b64decode({text!r}))"
        )
