"""Picking numbers out of an array by their places, which NumPy in the tab is slow at."""

from pynn.simd.wat import Kernel, as_int


def gather() -> Kernel:
    """A place beyond either end gives the number at that end, so none reads outside the array."""
    f = Kernel("gather")
    values, places, picked, plan = map(f.array, range(4))
    last = f.integer(plan[0] - 1)
    with f.loop(0, plan[1] * 4, 4) as offset:
        place = f.integer((places + offset)[0])
        inside = place.op("lt_s", 0).choose(as_int(0), place.at_most(last))
        f.store_int(picked + offset, values[inside])
    return f
