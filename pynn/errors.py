"""The errors that pynn raises on purpose. Their text is written to be shown to a user as it is."""


class PynnError(ValueError):
    """Bad input, with a message that names the cause."""


class Diverged(PynnError):
    """Training blew up. The network is left with its last finite weights."""
