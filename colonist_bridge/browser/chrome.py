"""Finding Chrome or Edge, and starting it: with a debugging port, or without one to sign in."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path

from colonist_bridge.browser.cdp import list_tabs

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
PORT_FILE, LOG_FILE = "DevToolsActivePort", "chrome.log"  # in the profile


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


def open_window(profile: Path, url: str, executable: str | None = None) -> None:
    """Show `url` in an ordinary window of `profile`, and wait until the user quits the browser."""
    if _live_port(profile / PORT_FILE):
        raise OSError(
            "the bridge's browser is still open, under remote control: quit it, and try again"
        )
    if _launch(profile, executable, url).wait():
        raise OSError(f"the browser stopped with an error{_last_words(profile)}")


def is_new(profile: Path) -> bool:
    """Whether no browser has used `profile` yet, so that nobody is signed in there."""
    return not (profile / "Default").is_dir()


def start_chrome(profile: Path, executable: str | None = None) -> int:
    """The debugging port of the Chrome that has `profile` open, which is started if need be.

    Chrome 136 and later refuse debugging on the default profile, so the bridge has its own.
    """
    port_file = profile / PORT_FILE
    if port := _live_port(port_file):
        return port
    port_file.unlink(missing_ok=True)
    process = _launch(profile, executable, "--remote-debugging-port=0", "about:blank")
    deadline = time.monotonic() + START_TIMEOUT
    while not (port := _live_port(port_file)):
        if process.poll() or time.monotonic() > deadline:  # a launcher may exit with 0 at once
            raise OSError(
                "the browser did not open a debugging port. Quit any browser that uses the profile "
                f"{profile}, such as that of --sign-in, and try again{_last_words(profile)}"
            )
        time.sleep(0.1)
    return port


def _launch(profile: Path, executable: str | None, *arguments: str) -> subprocess.Popen[bytes]:
    command = [
        executable or find_chrome(),
        f"--user-data-dir={profile.resolve()}",
        "--no-first-run",
        "--no-default-browser-check",
        *arguments,
    ]
    profile.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (profile / LOG_FILE).open("wb") as output:
        # Apart from this process's group, so that Ctrl-C leaves the game open to be played on.
        return subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )


def _last_words(profile: Path) -> str:
    lines = (profile / LOG_FILE).read_text(encoding="utf-8", errors="replace").strip().splitlines()
    return f". It said: {lines[-1][:300]}" if lines else ""


def _live_port(port_file: Path) -> int | None:
    try:
        port = int(port_file.read_text(encoding="utf-8").partition("\n")[0])
        return port if list_tabs(port) else None
    except (OSError, ValueError):
        return None
