"""The matrix product C = A·B, in two ways that give the same sums in the same order.

A[i, k] lies at `rows[i] + columns[k]` bytes from its start. Those two tables describe a transpose,
or every window of a convolution, as easily as a plain matrix, so A is never copied.
"""

from pynn.simd.layout import DEPTH, PROBES, SPAN, STRIPS, TILES
from pynn.simd.wat import Int, Kernel, constant, load, splat


class Product(Kernel):
    def __init__(self, name: str, relaxed: bool) -> None:
        super().__init__(name)
        self.relaxed = relaxed
        self.A, self.B, self.C, self.scratch, plan = map(self.array, range(5))
        self.m, self.k, self.n, self.b_down, self.b_across, self.sparse_below = (
            self.integer(plan[i]) for i in range(6)
        )
        self.rows = self.integer(plan + 24)
        self.columns = self.integer(self.rows + self.m * 4)

    def accumulate(self, total: str, a: str, b: str) -> None:
        """total += a·b, in one instruction where the browser has relaxed SIMD."""
        fused, plain = f"(f32x4.relaxed_madd {a} {b} {total})", f"(f32x4.mul {a} {b})"
        self.set(total, fused if self.relaxed else f"(f32x4.add {total} {plain})")

    def copy(self, target: Int, source: Int, count: Int) -> None:
        with self.loop(0, count * 4, 4) as offset:
            self.store_int(target + offset, (source + offset)[0])


def _pack(f: Product, width: int, panel: Int, k0: Int, depth: Int, j0: Int) -> None:
    """Copy a panel of B, whatever its strides, so that a tile can read it in one line."""
    first = f.B + k0 * f.b_down
    with f.when(f.b_across.op("eq", 4).op("and", j0 + (width - 1) < f.n)):
        source = f.integer(first + j0 * 4)
        with f.loop(panel, panel + depth * (4 * width), 4 * width) as target:
            for v in range(width // 4):
                f.store(target, load(source, v), v)
            f.set(source, source + f.b_down)
        f.otherwise()
        with f.loop(0, width, 4) as j:  # past the last column, just copy the last one again
            sources = [
                f.integer(first + (j0 + j + c).at_most(f.n - 1) * f.b_across) for c in range(4)
            ]
            down = f.integer(0)
            with f.loop(panel + j * 4, panel + depth * (4 * width), 4 * width) as target:
                for c, source in enumerate(sources):
                    f.store_int(target, (source + down)[0], c)
                f.set(down, down + f.b_down)


def _tile(f: Product, width: int, panel: Int, k0: Int, depth: Int, i0: Int, j0: Int) -> None:
    """Add one panel's share to one tile of C."""
    rows = [(i0 + r).at_most(f.m - 1) for r in range(TILES[width])]  # or the last row again
    places = [f.C + (row * f.n + j0) * 4 for row in rows]
    sums = [[f.vector(constant(0)) for _ in range(width // 4)] for _ in rows]
    # A tile that overhangs the last column goes to and from C by way of a spare row.
    wide, spare = f.integer(f.n - j0), f.scratch
    overhangs = wide < width

    with f.when(k0):
        for place, row_sums in zip(places, sums, strict=True):
            source = f.integer(place)
            with f.when(overhangs):
                f.copy(spare, source, wide)
                f.set(source, spare)
            for v, total in enumerate(row_sums):
                f.set(total, load(source, v))

    starts = [f.integer(f.A + f.rows[row]) for row in rows]
    b_row = f.integer(panel)
    with f.loop(f.columns + k0 * 4, f.columns + (k0 + depth) * 4, 4) as entry:
        column = f.integer(entry[0])
        b = [f.vector(load(b_row, v)) for v in range(width // 4)]
        for start, row_sums in zip(starts, sums, strict=True):
            a = f.vector(splat(start + column))
            for v, total in enumerate(row_sums):
                f.accumulate(total, a, b[v])
        f.set(b_row, b_row + 4 * width)

    for place, row_sums in zip(places, sums, strict=True):
        target = f.integer(overhangs.choose(spare, place))
        for v, total in enumerate(row_sums):
            f.store(target, total, v)
        with f.when(overhangs):
            f.copy(f.integer(place), spare, wide)


def tiles(width: int, relaxed: bool) -> Kernel:
    """For dense A: a small tile of C stays in registers while k runs."""
    f = Product(f"tiles_{width}", relaxed)
    with f.loop(0, f.n, SPAN) as left, f.loop(0, f.k, DEPTH) as k0:
        right, depth = f.integer((left + SPAN).at_most(f.n)), f.integer((f.k - k0).at_most(DEPTH))

        def panel(j0: Int) -> Int:
            return f.integer(f.scratch + ((j0 - left) * depth + width) * 4)

        with f.loop(left, right, width) as j0:
            _pack(f, width, panel(j0), k0, depth, j0)
        with f.loop(0, f.m, TILES[width]) as i0, f.loop(left, right, width) as j0:
            _tile(f, width, panel(j0), k0, depth, i0, j0)
    return f


def strips(width: int, relaxed: bool) -> Kernel:
    """For A with many zeros, such as pixels: each row of C is a sum of only a few rows of B.

    B's rows must be contiguous and at least `width` long. A skipped 0 × NaN counts as 0.
    """
    f = Product(f"strips_{width}", relaxed)
    with f.loop(0, f.m) as i:
        # List the row's non-zeros with their rows of B. To avoid a branch, write every entry, and
        # move on only past those that count.
        start, end, b_row = f.integer(f.A + f.rows[i]), f.integer(f.scratch), f.integer(f.B)
        fours = f.columns + f.k.op("and", -4) * 4
        for begin, stop, count in ((f.columns, fours, 4), (fours, f.columns + f.k * 4, 1)):
            with f.loop(begin, stop, 4 * count) as entry:
                for next_one in range(count):
                    bits = f.integer((start + entry[next_one])[0])
                    f.store_int(end, bits)
                    f.store_int(end, b_row, 1)
                    f.set(end, end + (bits + bits).op("ne", 0) * 8)  # doubling makes −0 zero too
                    f.set(b_row, b_row + f.b_down)

        with f.loop(0, f.n, width) as j:
            column = f.integer(j.at_most(f.n - width) * 4)  # the last strip overlaps the one before
            sums = [f.vector(constant(0)) for _ in range(width // 4)]
            with f.loop(f.scratch, end, 8) as entry:
                a, b = f.vector(splat(entry)), f.integer(entry[1] + column)
                for v, total in enumerate(sums):
                    f.accumulate(total, a, load(b, v))
            target = f.integer(f.C + i * f.n * 4 + column)
            for v, total in enumerate(sums):
                f.store(target, total, v)
    return f


def either(width: int) -> Kernel:
    """Skips zeros if, of a scattered few entries of A, enough are zero to repay it."""
    f = Product(f"either_{width}", relaxed=False)
    others = f.integer(0)
    with f.loop(0, PROBES) as p:
        i, k = (p * 40503).op("rem_u", f.m), (p * 25717).op("rem_u", f.k)
        bits = f.integer((f.A + f.rows[i] + f.columns[k])[0])
        f.set(others, others + (bits + bits).op("ne", 0))
    with f.when(others < f.sparse_below):
        f.call(f"strips_{STRIPS[0]}")
        f.otherwise()
        f.call(f"tiles_{width}")
    return f


def products(relaxed: bool) -> list[Kernel]:
    return [
        *(tiles(width, relaxed) for width in TILES),
        *(strips(width, relaxed) for width in STRIPS),
        *(either(width) for width in TILES),
    ]
