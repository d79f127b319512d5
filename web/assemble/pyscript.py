"""The part of PyScript that the site needs."""

from web.assemble.files import MODULES, Files

SOURCE = MODULES / "@pyscript" / "core" / "dist"
PLUG_INS = ("codemirror-", "deprecations", "donkey", "error", "py-editor", "py-game", "py-terminal")
"""What PyScript fetches on every page. It asks for the rest only for its own widgets."""

PATCHES = {
    b"await l.sync(),": b"",  # opening a cache of packages
    b"await l.close(),": b"",  # and closing it
    b'new BroadcastChannel("dc78209b-186c-4f83-80e9-406becb7d9f3")': b"{}",  # to its service worker
}
"""Two things that pynn does not use and no setting skips. Where a browser blocks storage they fail,
and Python would not start."""


def scripts() -> Files:
    paths = sorted(
        path for path in SOURCE.glob("*.js") if path.name.startswith(("core", *PLUG_INS))
    )
    files = {path.name: path.read_bytes() for path in paths}
    for old, new in PATCHES.items():
        if not any(old in content for content in files.values()):
            raise SystemExit(f"This PyScript differs from the one that {__file__} was written for.")
        files = {name: content.replace(old, new) for name, content in files.items()}
    return files
