"""`pynn serve`: the whole site, from this computer."""

import argparse
import errno

from pynn.errors import PynnError
from pynn.server import Server, site_folder

USUAL_PORT = 8000


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help=f"default: {USUAL_PORT}, or a free one after it")
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        help="default: this computer only; 0.0.0.0 lets everyone on the network in",
    )


def _listen(host: str, ports: range) -> Server:
    for port in ports:
        try:
            return Server(site_folder(), host, port)
        except OverflowError:
            raise PynnError(f"{port} is not a port: choose one from 0 to 65535.") from None
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise PynnError(f"cannot listen on {host}:{port}: {error.strerror}.") from None
    raise PynnError(f"port {ports[0]} is in use. Choose another with --port.")


def run(args: argparse.Namespace) -> int:
    first, tries = (USUAL_PORT, 20) if args.port is None else (args.port, 1)
    with _listen(args.host, range(first, first + tries)) as server:
        print(f"pynn is at http://{args.host}:{server.server_port}/ (Ctrl+C stops it)", flush=True)
        server.serve_forever()
    return 0
