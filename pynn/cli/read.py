"""`pynn read IMAGE…`: print the handwritten numbers in image files."""

import argparse
import sys
from pathlib import Path

from pynn.errors import PynnError
from pynn.ink.photo import LONGEST_SIDE, read_image
from pynn.ink.pictures import decode_picture
from pynn.modelfile import load
from pynn.network import Network


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("images", nargs="+", type=Path, metavar="IMAGE", help="a photo or a scan")
    parser.add_argument(
        "--model", default="reader", help="a shipped model's name, or a path (default: reader)"
    )


def _read(path: Path, net: Network) -> str:
    try:
        pixels = decode_picture(path, enough=LONGEST_SIDE)
    except OSError as error:
        raise PynnError(f"{path}: {error.strerror}") from None
    try:
        return read_image(pixels, net).text
    except PynnError as error:
        raise PynnError(f"{path}: {error}") from None


def run(args: argparse.Namespace) -> int:
    """One image's text is printed bare. With several, each line starts with its file's name."""
    net, status = load(args.model), 0
    for path in args.images:
        try:
            text = _read(path, net)
        except PynnError as error:
            print(f"pynn read: {error}", file=sys.stderr)
            status = 1
            continue
        for line in text.split("\n"):
            print(f"{path}: {line}" if len(args.images) > 1 else line, flush=True)
    return status
