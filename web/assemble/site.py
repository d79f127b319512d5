"""Putting the parts together."""

import json
import shutil
from pathlib import Path
from typing import Any

from pynn.data.mnist import FILES, FOLDER
from web.assemble import mnist
from web.assemble.api_types import api_types
from web.assemble.credits import credits_text
from web.assemble.files import MODULES, WEB, Asset, digest, node, publish
from web.assemble.package import package
from web.assemble.runtime import PYODIDE, runtime

PYSCRIPT = MODULES / "@pyscript" / "core" / "dist"


def _copy_together(site: Path, name: str, sources: list[Path]) -> str:
    """Files that find each other by name go in one folder, whose name holds their hash."""
    folder = f"python/{name}-{digest(*(source.read_bytes() for source in sources))}/"
    (site / folder).mkdir(parents=True)
    for source in sources:
        shutil.copy(source, site / folder)
    return folder


def _python(site: Path) -> dict[str, Any]:
    prepared = runtime()
    archives = {path.stem: path.read_bytes() for path in sorted(prepared.glob("*.bin"))}
    archives["pynn"] = package()
    # PyScript fetches these few plug-ins on every page, and the rest only for its own widgets.
    wanted = (
        "core",
        "codemirror-",
        "deprecations",
        "donkey",
        "error",
        "py-editor",
        "py-game",
        "py-terminal",
    )
    scripts = sorted(p for p in PYSCRIPT.glob("*.js") if p.name.startswith(wanted))
    pyscript = _copy_together(site, "pyscript", scripts)
    starters = {p.name: Asset(path=pyscript + p.name, size=p.stat().st_size) for p in scripts}
    starters["worker"] = publish(site, "python/worker.py", (WEB / "worker.py").read_bytes())
    return {
        "starters": starters,
        "archives": {name: publish(site, f"python/{name}.bin", a) for name, a in archives.items()},
        "pyodide": _copy_together(site, "pyodide", sorted(prepared.glob("*.mjs"))),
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
