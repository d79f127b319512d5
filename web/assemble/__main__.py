import subprocess
import sys

from web.assemble.files import ROOT
from web.assemble.site import assemble

try:
    assemble(ROOT / "dist")
except subprocess.CalledProcessError as error:  # the step has said why already
    sys.exit(error.returncode)
