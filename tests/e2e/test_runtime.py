"""The core's tests, and the kernels' own, run by pytest inside the page's worker."""

import sysconfig
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.site import ROOT
from tests.tab import Tab, amend_worker
from web.assemble.files import unzipped, zipped
from web.assemble.runtime import PYODIDE

PYTEST = ("pytest", "_pytest", "pluggy", "iniconfig", "packaging", "pygments")
RUN = """
import contextlib, io, shutil, sys
shutil.unpack_archive("/tmp/suite.zip", "/suite")
sys.path.append("/suite")
import pytest
with contextlib.redirect_stdout(io.StringIO()) as output, contextlib.redirect_stderr(output):
    status = pytest.main(
        ["/suite/{target}", "-q", "--capture=sys", "--tb=short", "--assert=plain", "-W", "error"]
        + [f"-pno:{{name}}" for name in ("junitxml", "faulthandler", "cacheprovider", "debugging")]
    )
f"{{int(status)}} {{output.getvalue()}}"
"""


def suite():
    packages = Path(sysconfig.get_path("purelib"))
    found = [(packages, packages / "py.py"), (ROOT, ROOT / "tests/samples/model-1.npz")]
    found += [(packages, path) for name in PYTEST for path in (packages / name).rglob("*.py")]
    for folder in ("unit/core", "in_tab"):
        found += [(ROOT, path) for path in (ROOT / "tests" / folder).glob("*.py")]
    files = {path.relative_to(top).as_posix(): path.read_bytes() for top, path in found}
    library = unzipped(PYODIDE / "python_stdlib.zip")  # pytest needs a little that the site drops
    return zipped(
        files | {n: text for n, text in library.items() if n.startswith(("email/", "bdb"))}
    )


@pytest.mark.parametrize("target", ["tests/unit/core", "tests/in_tab/kernel_checks.py"])
def test_inside_pyodide(visitor, target):
    tab = Tab(visitor)
    tab.write("/tmp/suite.zip", suite())
    status, output = tab.run(RUN.format(target=target)).split(" ", 1)
    assert status == "0", output
    assert " passed" in output and "skipped" not in output


def test_the_page_is_on_the_simd_path(visitor):
    expect(visitor.open().get_by_test_id("status")).to_have_attribute("data-backend", "simd")


def test_without_relaxed_simd_the_plain_kernels_do_the_main_job(visitor):
    refusal = "import js\njs.WebAssembly.validate = lambda _: False\n"
    check = "\nassert linalg._kernels._library._name.endswith('plain.wasm')\n"
    page = visitor.page
    amend_worker(page, refusal, check)
    visitor.open("#/train?net=dense:64,relu,dense:10&lr=0.3&schedule=linear")
    page.get_by_test_id("start").click()
    expect(page.get_by_test_id("run")).to_have_attribute("data-state", "done")
    assert float(page.get_by_test_id("test-accuracy").get_attribute("data-value")) > 0.92
    expect(page.get_by_test_id("status")).to_have_attribute("data-backend", "simd")
    visitor.open("#/draw").get_by_role("button", name="Sample digit 4").click()
    expect(page.get_by_test_id("prediction")).to_have_text("4")
