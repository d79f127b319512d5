"""All the kernels as one WebAssembly module that `ctypes` can open."""

from pynn import linalg
from pynn.simd.fingerprint import IMPORT, fingerprint
from pynn.simd.gather import gather
from pynn.simd.loops import loop
from pynn.simd.product import products


def module_text(relaxed: bool) -> str:
    """With a loop for each formula imported so far. It works in the interpreter's own memory."""
    kernels = [fingerprint(), gather(), *products(relaxed), *map(loop, linalg.FORMULAS)]
    head = '(module (@dylink.0 (mem-info)) (import "env" "memory" (memory 0))'
    return "\n".join([head, IMPORT, *map(str, kernels), ")"])
