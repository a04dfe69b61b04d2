"""Finding Chrome or Edge, and starting it: behind the relay, or on its own to sign in."""

import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from catan.analysis.records.locks import is_held

START_TIMEOUT = 60.0
COMMANDS = (
    *("google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome"),
    *("microsoft-edge", "microsoft-edge-stable", "msedge"),
)
MAC_APPS = ("Google Chrome", "Chromium", "Microsoft Edge")
WINDOWS_ROOTS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
WINDOWS_APPS = (
    "Google/Chrome/Application/chrome.exe",
    "Chromium/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)
RELAY = Path(__file__).with_name("relay.py")
ADDRESS_FILE, LOCK_FILE, LOG_FILE = "relay-address", "relay.lock", "chrome.log"  # in the profile
SNAP_COMMAND = re.compile(rb"/snap/bin/([\w-]+)")


def find_chrome(platform: str = sys.platform, environ: Mapping[str, str] = os.environ) -> str:
    """The path of Chrome, or else of Chromium or Edge, which speak the same protocol."""
    places: list[Path] = []
    if platform == "darwin":
        folders = (Path("/Applications"), Path(environ.get("HOME", "/"), "Applications"))
        places = [f / f"{app}.app/Contents/MacOS/{app}" for app in MAC_APPS for f in folders]
    elif platform == "win32":
        roots = [environ[name] for name in WINDOWS_ROOTS if name in environ]
        places = [Path(root, app) for app in WINDOWS_APPS for root in roots]
    installed = [str(place) for place in places if place.is_file()]
    on_path = [shutil.which(command, path=environ.get("PATH", "")) for command in COMMANDS]
    found = next(filter(None, installed + on_path), None)
    if found is None:
        raise OSError("found neither Chrome nor Edge: install one, or give its path with --chrome")
    return found


class Chrome:
    """The browser that has the bridge's `profile`, which is `executable` if one must be started.

    Chrome 136 and later refuse debugging on the default profile, so the bridge has its own.
    """

    def __init__(self, profile: Path, executable: str | None = None) -> None:
        self._profile, self._given = profile.resolve(), executable

    @property
    def is_new(self) -> bool:
        """Whether no browser has used the profile yet, so that nobody is signed in there."""
        return not self._address() and not (self._data_folder / "Default").is_dir()

    def open_window(self, url: str) -> None:
        """Show `url` in an ordinary window, and wait until the user quits the browser."""
        if self._address():
            raise OSError(
                "the bridge's browser is still open, under remote control: quit it, and try again"
            )
        process = self._launch(*self._command, url)
        while process.poll() is None:  # on Windows, Ctrl-C would not break process.wait()
            time.sleep(0.1)
        if process.returncode:
            raise OSError(f"the browser stopped with an error{self._last_words()}")

    def start(self, *flags: str) -> str:
        """The browser's debugging address, which is a secret. It is started if need be."""
        if address := self._address():
            return address
        lock, address_file = self._profile / LOCK_FILE, self._profile / ADDRESS_FILE
        address_file.unlink(missing_ok=True)
        relay = [sys.executable, "-P", str(RELAY), str(lock), str(address_file)]
        process = self._launch(*relay, *self._command, *flags, "about:blank")
        deadline = time.monotonic() + START_TIMEOUT
        while not (address := self._address()):
            if process.poll() is not None or time.monotonic() > deadline:
                raise OSError(
                    "the browser did not start under remote control. Quit any browser that uses "
                    f"the profile {self._data_folder}, such as that of --sign-in, and try again"
                    f"{self._last_words()}"
                )
            time.sleep(0.1)
        return address

    def _address(self) -> str | None:
        """That of a relay that has died is not used, since anyone may have its port by now."""
        try:
            address = (self._profile / ADDRESS_FILE).read_text(encoding="utf-8")
        except FileNotFoundError:
            return None
        return address if is_held(self._profile / LOCK_FILE) else None

    @cached_property
    def _executable(self) -> str:
        if found := shutil.which(self._given or find_chrome()):
            return found
        raise OSError(f"--chrome {self._given}: there is no such program")

    @cached_property
    def _data_folder(self) -> Path:
        """The profile, unless the browser is a snap, which may not write below a hidden folder."""
        hidden = any(part.startswith(".") for part in self._profile.parts)
        snap = _snap_name(Path(self._executable)) if hidden else None
        return Path.home() / "snap" / snap / "common" / "catan-nexus" if snap else self._profile

    @property
    def _command(self) -> list[str]:
        quiet = ["--no-first-run", "--no-default-browser-check"]
        return [self._executable, f"--user-data-dir={self._data_folder}", *quiet]

    def _launch(self, *command: str) -> subprocess.Popen[bytes]:
        for folder in (self._profile, self._data_folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        apart = 0
        if sys.platform == "win32":
            apart = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        with (self._data_folder / LOG_FILE).open("wb") as output:
            # Apart from the terminal, so that Ctrl-C leaves the game open to be played on.
            return subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                creationflags=apart,
            )

    def _last_words(self) -> str:
        log = (self._data_folder / LOG_FILE).read_text(encoding="utf-8", errors="replace")
        return f". It said: {log.strip().splitlines()[-1][:300]}" if log.strip() else ""


def _snap_name(executable: Path) -> str | None:
    """A snap's command is a link to `snap`. Ubuntu's chromium-browser is a script that runs one."""
    if executable.resolve().name == "snap" or executable.parent.match("snap/bin"):
        return executable.name
    with executable.open("rb") as file:
        head = file.read(8192)
    found = SNAP_COMMAND.search(head) if head.startswith(b"#!") else None
    return found[1].decode() if found else None
