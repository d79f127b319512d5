"""The hook through which hatchling puts the built site into the wheel."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class SiteHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        # pip's PYTHONPATH would hide the packages of the environment that build.py makes.
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        subprocess.run([sys.executable, root / "build.py", "site"], check=True, env=environment)
        if version != "editable":
            sample = "pynn/assets/mnist/sample.npz"
            build_data["force_include"] |= {"dist": "pynn/assets/site", sample: sample}
