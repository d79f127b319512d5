"""Putting the parts together."""

import json
import shutil
from pathlib import Path
from typing import Any

from pynn.data.mnist import FILES, FOLDER
from web.assemble import mnist, pyscript
from web.assemble.api_types import api_types
from web.assemble.credits import credits_text
from web.assemble.files import WEB, Asset, Files, digest, node, publish
from web.assemble.package import package
from web.assemble.runtime import PYODIDE, runtime


def _publish_together(site: Path, name: str, files: Files) -> str:
    """Files that find each other by name go in one folder, whose name holds their hash."""
    folder = f"python/{name}-{digest(*files.values())}/"
    (site / folder).mkdir(parents=True)
    for file, content in files.items():
        (site / folder / file).write_bytes(content)
    return folder


def _python(site: Path) -> dict[str, Any]:
    prepared, scripts = runtime(), pyscript.scripts()
    archives = {path.stem: path.read_bytes() for path in sorted(prepared.glob("*.bin"))}
    archives["pynn"] = package()
    pyodide = {path.name: path.read_bytes() for path in sorted(prepared.glob("*.mjs"))}
    folder = _publish_together(site, "pyscript", scripts)
    starters = {name: Asset(path=folder + name, size=len(text)) for name, text in scripts.items()}
    starters["worker"] = publish(site, "python/worker.py", (WEB / "worker.py").read_bytes())
    return {
        "starters": starters,
        "archives": {name: publish(site, f"python/{name}.bin", a) for name, a in archives.items()},
        "pyodide": _publish_together(site, "pyodide", pyodide),
        "pyodideInfo": json.loads((PYODIDE / "pyodide-lock.json").read_text())["info"],
    }


def assemble(site: Path) -> None:
    """Write the whole site to this folder, replacing what is there."""
    mnist.install()
    shutil.rmtree(site, ignore_errors=True)
    shutil.copytree(WEB / "public", site)
    (site / "credits.txt").write_text(credits_text(), "utf-8-sig")  # hosts often name no charset
    assets = _python(site)
    assets["mnist"] = {
        name: publish(site, f"mnist/{name}.bin", (FOLDER / f"{name}.gz").read_bytes())
        for name in FILES
    }
    (WEB / "src" / "python" / "api.ts").write_text(api_types(), "utf-8")
    node("bundle.mjs", site, json.dumps(assets))
