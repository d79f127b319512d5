"""Just enough to write WebAssembly text as Python: integers, loops, and vectors of four floats."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

from pynn.simd.layout import PAYLOAD


@dataclass(frozen=True)
class Int:
    """A 32-bit integer or address, known when the kernel runs."""

    text: str

    def __str__(self) -> str:
        return self.text

    def op(self, name: str, other: "Int | int") -> "Int":
        return Int(f"(i32.{name} {self} {as_int(other)})")

    def __add__(self, other: "Int | int") -> "Int":
        return self.op("add", other)

    def __sub__(self, other: "Int | int") -> "Int":
        return self.op("sub", other)

    def __mul__(self, other: "Int | int") -> "Int":
        return self.op("mul", other)

    def __lt__(self, other: "Int | int") -> "Int":
        return self.op("lt_u", other)

    def choose(self, if_true: "Int", if_false: "Int | int") -> "Int":
        return Int(f"(select {if_true} {as_int(if_false)} {self})")

    def at_most(self, other: "Int | int") -> "Int":
        return (self < other).choose(self, other)

    def __getitem__(self, index: "Int | int") -> "Int":
        """The integer at this index of the table that starts at this address."""
        if isinstance(index, int):
            return Int(f"(i32.load offset={4 * index} {self})")
        return (self + index * 4)[0]


SELF, ARGUMENTS, COUNT = (Int(f"(local.get {index})") for index in range(3))


def as_int(value: Int | int) -> Int:
    return value if isinstance(value, Int) else Int(f"(i32.const {value})")


def load(address: Int, vector: int = 0) -> str:
    """Four floats, from `vector` vectors past the address."""
    return f"(v128.load offset={16 * vector} {address})"


def splat(address: Int) -> str:
    """One float, in all four lanes."""
    return f"(v128.load32_splat {address})"


def constant(value: float) -> str:
    return f"(v128.const f32x4{f' {value!r}' * 4})"


class Kernel:
    """An exported function with the signature of a Python built-in: (self, arguments, count)."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._locals: list[str] = []
        self._body: list[str] = []

    def array(self, index: int) -> Int:
        """Where the numbers are, of the array passed as this argument."""
        return self.integer(ARGUMENTS[index][PAYLOAD // 4])

    def number(self, index: int) -> str:
        """The Python float passed as this argument, in all four lanes."""
        value = f"(f64.load offset={PAYLOAD} {ARGUMENTS[index]})"
        return self.vector(f"(f32x4.splat (f32.demote_f64 {value}))")

    def call(self, name: str) -> None:
        """Hand the same arguments to another kernel."""
        self.do(f"(drop (call ${name} {SELF} {ARGUMENTS} {COUNT}))")

    def do(self, instruction: str) -> None:
        self._body.append(instruction)

    def _local(self, kind: str, value: Int | str) -> str:
        self._locals.append(kind)
        local = f"(local.get {2 + len(self._locals)})"
        self.set(local, value)
        return local

    def integer(self, value: Int | int) -> Int:
        """A new variable."""
        return Int(self._local("i32", as_int(value)))

    def vector(self, value: str) -> str:
        """A new variable of four floats."""
        return self._local("v128", value)

    def set(self, variable: Int | str, value: Int | str) -> None:
        self.do(f"{str(variable).replace('get', 'set')[:-1]} {value})")

    def store(self, address: Int, value: str, vector: int = 0) -> None:
        self.do(f"(v128.store offset={16 * vector} {address} {value})")

    def store_int(self, address: Int, value: Int, index: int = 0) -> None:
        self.do(f"(i32.store offset={4 * index} {address} {value})")

    @contextlib.contextmanager
    def when(self, condition: Int) -> Iterator[None]:
        self.do(f"{condition} if")
        yield
        self.do("end")

    def otherwise(self) -> None:
        """Inside `when`: what follows runs if the condition is false."""
        self.do("else")

    @contextlib.contextmanager
    def loop(self, start: Int | int, stop: Int | int, step: Int | int = 1) -> Iterator[Int]:
        """`for i in range(start, stop, step)`."""
        i, end = self.integer(start), self.integer(stop)
        with self.when(i < end):
            self.do("loop")
            yield i
            self.set(i, i + step)
            self.do(f"(br_if 0 {i < end}) end")

    def __str__(self) -> str:
        head = f'(func ${self.name} (export "{self.name}") (param i32 i32 i32) (result i32)'
        end = f"{SELF})"  # it returns its `self`, which is None
        return "\n".join([head, f"(local {' '.join(self._locals)})", *self._body, end])
