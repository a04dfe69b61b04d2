"""Keeping the other accounts of this computer off the board, by a secret in its address."""

import hmac
import html
import os
import secrets
import sys
import tempfile
import webbrowser
from contextlib import suppress
from pathlib import Path

from search.support.folders import user_folder

_KEY_BYTES = 32


def token_for(port: int) -> str:
    """The same in each run, so that a page outlives a restart, but of no use on another port."""
    return hmac.new(_key(), b"%d" % port, "sha256").hexdigest()[:32]


def _key() -> bytes:
    path = user_folder() / "board-key"
    with suppress(OSError):
        is_private = sys.platform == "win32" or not path.stat().st_mode & 0o077
        if is_private and len(key := path.read_bytes()) == _KEY_BYTES:
            return key
    key = secrets.token_bytes(_KEY_BYTES)
    with suppress(OSError):  # a key that cannot be stored still serves this run
        path.parent.mkdir(parents=True, exist_ok=True)
        _write_private(path.parent, ".part", key).replace(path)
    return key


def _write_private(folder: Path, suffix: str, data: bytes) -> Path:
    handle, name = tempfile.mkstemp(suffix, "catan-nexus-", folder)
    try:
        with open(handle, "wb") as file:
            file.write(data)
    except OSError:
        os.unlink(name)
        raise
    return Path(name)


class Launcher:
    """Opens an address in the browser. On Linux every account can read a command line.

    So there the browser is given a private page that leads on to the address. That page is in the
    home folder, since a snap browser can read neither hidden folders nor /tmp.
    """

    def __init__(self, url: str) -> None:
        self._target: str | None = url
        self._page: Path | None = None
        if sys.platform not in ("win32", "darwin"):
            self._target = None
            page = f'<meta http-equiv="refresh" content="0;url={html.escape(url)}">'
            with suppress(OSError, RuntimeError):  # the address is printed too
                self._page = _write_private(Path.home(), ".html", page.encode())
                self._target = self._page.as_uri()

    def open(self) -> None:
        """A browser in text mode holds the caller until it quits."""
        if self._target is None or not webbrowser.open(self._target):
            self.clear()

    def clear(self) -> None:
        if self._page is not None:
            with suppress(OSError):
                self._page.unlink()
