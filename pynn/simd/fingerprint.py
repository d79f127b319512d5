"""A kernel that sums up its arguments' types, shapes and strides as one `bytes` object.

That is the key under which a plan is remembered. Made in Python, it would cost more than a small
product does.
"""

from pynn.simd.layout import PAYLOAD
from pynn.simd.wat import ARGUMENTS, COUNT, SELF, Int, Kernel

IMPORT = '(import "env" "PyBytes_FromStringAndSize" (func $bytes (param i32 i32) (result i32)))'
TYPE, AXES, SHAPE, STRIDES, DTYPE = 1, 3, 4, 5, 7
"""Places of fields in C's `PyArrayObject`, which NumPy keeps fixed for compiled extensions."""


def fingerprint() -> Kernel:
    """Its `self` is an array to write in. Of anything but a plain array, only the type counts."""
    f = Kernel("fingerprint")
    start = f.integer(SELF[PAYLOAD // 4])
    end = f.integer(start)

    def write(value: Int) -> None:
        f.store_int(end, value)
        f.set(end, end + 4)

    with f.loop(0, COUNT) as index:
        array = f.integer(ARGUMENTS[index])
        write(array[TYPE])
        with f.when(array[TYPE].op("eq", SELF[TYPE])):
            write(array[DTYPE])
            write(array[AXES])
            with f.loop(0, array[AXES]) as axis:
                write(array[SHAPE][axis])
                write(array[STRIDES][axis])
    f.do(f"(return (call $bytes {start} {end - start}))")
    return f
