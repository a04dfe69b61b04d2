import os
import shutil
import signal
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"
BROWSERS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"]

# A shell's background job ignores SIGINT and passes that on, and the Ctrl-C tests would hang.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP"):  # and so does nohup with this one
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


def missing(reason):
    """Skip on a developer's machine; in CI nothing may go untested."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def recordings():
    """The real colonist.io games, which are not part of the repository.

    A clone has no such folder beside it. Where there is one, a test fails for a missing file.
    """
    if not SHARED.is_dir():
        pytest.skip(f"the real recordings are not in {SHARED}")
    return SHARED / "colonist"


@pytest.fixture(scope="session")
def chromium():
    """The path of a Chromium executable."""
    found = next(filter(None, map(shutil.which, BROWSERS)), None)
    if found is None:
        missing("no Chromium or Chrome on the PATH")
    return found


@pytest.fixture(scope="session")
def built_site():
    """The folder that `make site` writes, if no source has changed since."""
    root = Path(__file__).parents[1]
    page = root / "build/site/index.html"
    folders = ("search", "nn", "catan", "colonist_bridge", "checkpoints", "tools/site")
    kinds = (".py", ".pyx", ".pxd", ".h", ".js", ".css", ".html", ".safetensors")
    sources = (
        path for name in folders for path in (root / name).rglob("*") if path.suffix in kinds
    )
    if not page.exists() or page.stat().st_mtime < max(path.stat().st_mtime for path in sources):
        missing("the static site is not built, or is out of date: run make site")
    return page.parent


@pytest.fixture(autouse=True)
def private_user_folders(tmp_path_factory, monkeypatch):
    """Keep the games that tests play out of the user's own folders."""
    monkeypatch.setenv("CATAN_NEXUS_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture(autouse=True)
def no_inherited_terminal_size(monkeypatch):
    """Parallel workers inherit a size from readline, which would overrule a pseudo-terminal's."""
    monkeypatch.delenv("COLUMNS", raising=False)
    monkeypatch.delenv("LINES", raising=False)
