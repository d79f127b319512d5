// Usage: precompile.mjs TOOLS FOLDER OPTIMISE. Compiles the Python in each zip of FOLDER, in place.
// Bytecode must come from the Python that will run it, so pyodide-build runs inside Pyodide.
import { loadPyodide } from "pyodide";

const [tools, folder, optimise] = process.argv.slice(2);
const pyodide = await loadPyodide({ env: { PYTHONOPTIMIZE: optimise } });
pyodide.mountNodeFS("/tools", tools);
pyodide.mountNodeFS("/archives", folder);
pyodide.runPython(`
import sys
sys.path.insert(0, "/tools")
from pyodide_build.cli.py_compile import main
main(["/archives", "--silent", "--compression-level", "0"], standalone_mode=False)
`);
