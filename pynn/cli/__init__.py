"""The `pynn` command.

Each subcommand is the module of that name here, with `configure(parser)` and `run(args)`, which
returns the exit status. Only the one asked for is imported.
"""

import argparse
import importlib
import sys
from collections.abc import Sequence
from typing import NoReturn

from pynn.errors import PynnError

COMMANDS = {
    "serve": "run the site on this computer",
    "site": "write the site to a folder, for any static host",
    "train": "train a network from a recipe",
    "eval": "measure a model on a data set, or predict its labels",
    "read": "read the handwritten numbers in images",
    "check": "check solutions to the Lab's exercises (this runs their code)",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    parser = _Parser(prog="pynn", description="See, try and understand a neural network.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = commands.add_parser(name, help=summary, description=summary)
        if words[:1] == [name]:
            command = importlib.import_module(f"pynn.cli.{name}")
            command.configure(subparser)
            subparser.set_defaults(run=command.run)
    args = parser.parse_args(words)
    try:
        return args.run(args)
    except PynnError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except MemoryError:
        message = "there is not enough memory for this."
    except KeyboardInterrupt:
        return 130
    print(f"pynn {args.command}: {message}", file=sys.stderr)
    return 1
