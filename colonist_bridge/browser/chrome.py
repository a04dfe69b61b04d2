"""Finding Chrome, and starting it with a debugging port."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path

from colonist_bridge.browser.cdp import list_tabs

START_TIMEOUT = 60.0
COMMANDS = ("google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome")
MAC_APPS = ("Google Chrome", "Chromium")
WINDOWS_ROOTS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
WINDOWS_APPS = ("Google/Chrome", "Chromium")


def find_chrome(platform: str = sys.platform, environ: Mapping[str, str] = os.environ) -> str:
    places: list[Path] = []
    if platform == "darwin":
        folders = (Path("/Applications"), Path(environ.get("HOME", "/"), "Applications"))
        places = [f / f"{app}.app/Contents/MacOS/{app}" for app in MAC_APPS for f in folders]
    elif platform == "win32":
        roots = [environ[name] for name in WINDOWS_ROOTS if name in environ]
        places = [Path(r, app, "Application/chrome.exe") for app in WINDOWS_APPS for r in roots]
    installed = [str(place) for place in places if place.is_file()]
    on_path = [shutil.which(command, path=environ.get("PATH", "")) for command in COMMANDS]
    found = next(filter(None, installed + on_path), None)
    if found is None:
        raise OSError("Chrome was not found: install it, or give its path with --chrome")
    return found


def start_chrome(profile: Path, executable: str | None = None) -> int:
    """The debugging port of the Chrome that has `profile` open, which is started if need be.

    Chrome 136 and later refuse debugging on the default profile, so the bridge has its own.
    """
    port_file = profile / "DevToolsActivePort"
    if port := _live_port(port_file):
        return port
    profile.mkdir(mode=0o700, parents=True, exist_ok=True)
    port_file.unlink(missing_ok=True)
    command = [
        executable or find_chrome(),
        f"--user-data-dir={profile.resolve()}",
        "--remote-debugging-port=0",
        "--no-first-run",
        "--no-default-browser-check",
        "about:blank",
    ]
    log = profile / "chrome.log"
    with log.open("wb") as output:
        # Apart from this process's group, so that Ctrl-C leaves the game open to be played on.
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    deadline = time.monotonic() + START_TIMEOUT
    while not (port := _live_port(port_file)):
        if process.poll() or time.monotonic() > deadline:  # a launcher may exit with 0 at once
            said = log.read_text(encoding="utf-8", errors="replace").strip().splitlines()[-1:]
            raise OSError(
                "Chrome did not open a debugging port. Close any window that uses the profile "
                f"{profile}, and try again" + "".join(f". It said: {line[:300]}" for line in said)
            )
        time.sleep(0.1)
    return port


def _live_port(port_file: Path) -> int | None:
    try:
        port = int(port_file.read_text(encoding="utf-8").partition("\n")[0])
        return port if list_tabs(port) else None
    except (OSError, ValueError):
        return None
