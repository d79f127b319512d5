"""The matrix product C = A·B, in two ways that give the same sums in the same order.

A[i, k] lies at `rows[i] + columns[k]` bytes from its start. Those two tables describe a transpose,
or every window of a convolution, as easily as a plain matrix, so A is never copied.
"""

from pynn.simd.layout import DEPTH, STRIPS, TILES
from pynn.simd.wat import Int, Kernel, constant, load, splat

PROBES = 64
"""Entries of A that are looked at to judge how many are zero."""


class Product(Kernel):
    def __init__(self, name: str, relaxed: bool) -> None:
        super().__init__(name)
        self.relaxed = relaxed
        self.A, self.B, self.C, self.scratch, plan = (
            self.integer(self.arguments[i].data) for i in range(5)
        )
        self.m, self.k, self.n, self.b_down, self.b_across = (
            self.integer(plan[i]) for i in range(5)
        )
        self.rows = self.integer(plan + 20)
        self.columns = self.integer(self.rows + self.m * 4)

    def accumulate(self, total: str, a: str, b: str) -> None:
        """total += a·b, in one instruction where the browser has relaxed SIMD."""
        fused, plain = f"(f32x4.relaxed_madd {a} {b} {total})", f"(f32x4.mul {a} {b})"
        self.set(total, fused if self.relaxed else f"(f32x4.add {total} {plain})")

    def copy(self, target: Int, source: Int, count: Int, stride: Int | int = 4) -> None:
        """Floats, one at a time, to adjoining places."""
        with self.loop(0, count) as j:
            self.store_int(target + j * 4, (source + j * stride)[0])


def tiles(width: int, relaxed: bool) -> Kernel:
    """For dense A: a small tile of C stays in registers while k runs."""
    f = Product(f"tiles_{width}", relaxed)
    height, vectors = TILES[width], range(width // 4)
    edge, panel = f.scratch, f.integer(f.scratch + 4 * width)

    with f.loop(0, f.k, DEPTH) as k0, f.loop(0, f.n, width) as j0:
        depth, wide = f.integer((f.k - k0).at_most(DEPTH)), f.integer((f.n - j0).at_most(width))
        full = f.integer(wide.op("eq", width))

        # Pack this panel of B, whatever its strides, so that the inner loop reads it in a line.
        with f.loop(0, depth) as k:
            source = f.integer(f.B + (k0 + k) * f.b_down + j0 * f.b_across)
            target = f.integer(panel + k * (4 * width))
            with f.when(full.op("and", f.b_across.op("eq", 4))):
                for v in vectors:
                    f.store(target, load(source, v), v)
                f.otherwise()
                for v in vectors:
                    f.store(target, constant(0), v)
                f.copy(target, source, wide, f.b_across)

        with f.loop(0, f.m, height) as i0:
            # Past the last row, a tile just works out the last row again.
            rows = [(i0 + r).at_most(f.m - 1) for r in range(height)]
            places = [f.C + (row * f.n + j0) * 4 for row in rows]
            sums = [[f.vector(constant(0)) for _ in vectors] for _ in rows]
            with f.when(k0):  # carry on from the panels before
                for place, row_sums in zip(places, sums, strict=True):
                    source = f.integer(place)
                    with f.when(wide < width):
                        f.copy(edge, source, wide)
                        f.set(source, edge)
                    for v, total in enumerate(row_sums):
                        f.set(total, load(source, v))

            starts = [f.integer(f.A + f.rows[row]) for row in rows]
            b_row = f.integer(panel)
            with f.loop(f.columns + k0 * 4, f.columns + (k0 + depth) * 4, 4) as entry:
                column = f.integer(entry[0])
                b = [f.vector(load(b_row, v)) for v in vectors]
                for start, row_sums in zip(starts, sums, strict=True):
                    a = f.vector(splat(start + column))
                    for v, total in enumerate(row_sums):
                        f.accumulate(total, a, b[v])
                f.set(b_row, b_row + 4 * width)

            for place, row_sums in zip(places, sums, strict=True):
                target = f.integer(Int(f"(select {place} {edge} {full})"))
                for v, total in enumerate(row_sums):
                    f.store(target, total, v)
                with f.when(wide < width):
                    f.copy(f.integer(place), edge, wide)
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
        with f.loop(f.columns, f.columns + f.k * 4, 4) as entry:
            bits = f.integer((start + entry[0])[0])
            f.store_int(end, bits)
            f.store_int(end + 4, b_row)
            f.set(end, end + (bits + bits).op("ne", 0) * 8)  # doubling drops the sign of −0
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
    """Skips zeros if more than half of a scattered few entries of A are zero."""
    f = Product(f"either_{width}", relaxed=False)
    zeros = f.integer(0)
    with f.loop(0, PROBES) as p:
        i, k = (p * 40503).op("rem_u", f.m), (p * 25717).op("rem_u", f.k)
        bits = f.integer((f.A + f.rows[i] + f.columns[k])[0])
        f.set(zeros, zeros + (bits + bits).op("eq", 0))
    with f.when(zeros < PROBES // 2):
        f.do(f"(call $tiles_{width} {f.arguments})")
        f.otherwise()
        f.do(f"(call $strips_{STRIPS[0]} {f.arguments})")
    return f


def products(relaxed: bool) -> list[Kernel]:
    return [
        *(tiles(width, relaxed) for width in TILES),
        *(strips(width, relaxed) for width in STRIPS),
        *(either(width) for width in TILES),
    ]
