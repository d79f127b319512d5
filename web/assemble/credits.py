"""The credits and licences of everything that the site carries."""

import json

from web.assemble.files import ROOT, WEB
from web.assemble.runtime import numpy_folder

OPENING = """\
pynn is built on the work of others.

MNIST is by Yann LeCun, Corinna Cortes and Christopher J. C. Burges.
Pyodide (MPL-2.0, source at https://github.com/pyodide/pyodide) brings CPython (PSF licence) to the
browser, and PyScript (Apache-2.0; changed here to start without storage) starts it.
NumPy (BSD-3-Clause) does the arithmetic.
The licences of pynn, of NumPy, of the maths font and of the JavaScript packages follow.
"""


def credits_text() -> str:
    notices = {"pynn": [ROOT / "LICENSE"]}
    notices["NumPy"] = sorted(numpy_folder().glob("numpy-*.dist-info/licenses/**/*"))
    notices["STIX Two Math"] = sorted((WEB / "src").rglob("stix-*-licence.txt"))
    packages = json.loads((WEB / "package-lock.json").read_text("utf-8"))["packages"]
    for place, package in packages.items():
        if place and not package.get("dev"):
            name = place.rpartition("node_modules/")[2]
            title = f"{name} {package['version']} ({package.get('license', 'see below')})"
            notices[title] = sorted((WEB / place).glob("[Ll][Ii][Cc][Ee][Nn]*"))
    parts = [OPENING]
    for title, paths in notices.items():
        parts += [f"===== {title} =====\n", *(p.read_text("utf-8") for p in paths if p.is_file())]
    return "\n".join(parts)
