"""Requests about the worker itself."""

from pynn import linalg
from pynn.app import request
from pynn.data import mnist


@request
def backend() -> str:
    return linalg.backend()


@request
def install_mnist(files: dict[str, bytes]) -> None:
    mnist.install(files)
