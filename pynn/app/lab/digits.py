"""“Train with my code”: one run at a time, a slice at a time, and a pad to draw to it."""

import time
from dataclasses import dataclass

from pynn.app import request
from pynn.app.lab.work import cells_of
from pynn.app.train.curves import Curve
from pynn.data.mnist import load_mnist
from pynn.errors import PynnError
from pynn.ink.strokes import Pad, frame_strokes
from pynn.lab.containment import Printer
from pynn.lab.faults import Fault, attempt
from pynn.lab.own_network import BATCH, OwnNetwork
from pynn.linalg import Array
from pynn.modelfile import Saved

SLICE = 0.06
"""Seconds of training between chances to draw or to stop."""


@dataclass(frozen=True)
class OwnProgress:
    steps: int
    total_steps: int
    seconds: float
    samples_per_second: float
    loss: Array
    """Rows of step, seconds and value, as is `accuracy`."""
    accuracy: Array
    done: bool
    printed: str
    """Since the last slice."""
    fault: Fault | None


@dataclass(frozen=True)
class OwnReading:
    pixels: Array
    probabilities: Array | None
    fault: Fault | None


class _Session:
    def __init__(self, network: OwnNetwork) -> None:
        self.network, self.readings = network, network.train()
        self.curves = {"loss": Curve(1), "accuracy": Curve(1, average=False)}
        self.printed: list[str] = []
        self.printer = Printer(self.printed.append)
        self.seconds, self.done = 0.0, False

    def advance(self) -> None:
        start = time.perf_counter()
        for kind, value in self.readings:
            if kind in self.curves:
                self.curves[kind].add(self.network.steps, self.seconds, value)
            if time.perf_counter() - start > SLICE:
                break
        else:
            self.done = True
        self.seconds += time.perf_counter() - start


_session: _Session | None = None


def _current() -> _Session:
    if _session is None:
        raise PynnError("Python was restarted, and your network went with it. Train it again.")
    return _session


@request
def start(work: dict[str, str], hidden: int, lr: float, epochs: int) -> None:
    global _session
    _session = _Session(OwnNetwork(cells_of(work), load_mnist(), hidden, lr, epochs))


@request
def advance() -> OwnProgress:
    session = _current()
    network = session.network
    fault = attempt(session.advance, network.program, session.printer)
    if session.done or fault:
        session.printer.finish()
    printed = "".join(session.printed)
    session.printed.clear()
    return OwnProgress(
        network.steps,
        network.total_steps,
        session.seconds,
        network.steps * BATCH / max(session.seconds, 1e-9),
        session.curves["loss"].table,
        session.curves["accuracy"].table,
        session.done and not fault,
        printed,
        fault,
    )


@request
def read(strokes: list[list[tuple[float, float]]], pad: dict[str, float]) -> OwnReading:
    """What the student's own forward pass and softmax make of a drawing."""
    network, pixels = _current().network, frame_strokes(strokes, pad=Pad(**pad))
    found: list[Array] = []
    fault = attempt(
        lambda: found.append(network.probabilities(pixels[None]).reshape(10)),
        network.program,
        Printer(lambda _: None),
    )
    return OwnReading(pixels, found[0] if found else None, fault)


@request
def model() -> bytes:
    """The weights as a model file, for Draw and Explain."""
    return Saved(_current().network.as_network()).to_bytes()
