"""The runtime from npm and the libraries from PyPI, each fetched once."""

import hashlib
import shutil
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path

from tools.site.compiling import run

PYODIDE = "314.0.8"  # Python 3.14, as the toolchain in the Makefile
REQUIREMENTS = Path(__file__).with_name("requirements.txt")
# ijson has no wheel for Pyodide. That for Linux holds a parser in pure Python too.
PLATFORMS = ["pyemscripten_2026_0_wasm32", "manylinux2014_x86_64"]


def runtime(work: Path) -> Path:
    def fetch(folder: Path) -> None:
        run("npm", "pack", "--silent", f"pyodide@{PYODIDE}", "--pack-destination", folder)
        with tarfile.open(next(folder.glob("*.tgz"))) as archive:
            archive.extractall(folder, filter="data")

    return _once(work / f"pyodide-{PYODIDE}", fetch) / "package"


def libraries(work: Path) -> Path:
    def fetch(folder: Path) -> None:
        options = ["--quiet", "--no-deps", "--no-compile", "--only-binary=:all:"]
        options += ["--root-user-action=ignore", *(f"--platform={name}" for name in PLATFORMS)]
        run("python", "-m", "pip", "install", *options, "--target", folder, "-r", REQUIREMENTS)

    digest = hashlib.sha256(REQUIREMENTS.read_bytes()).hexdigest()[:12]
    return _once(work / f"libraries-{digest}", fetch)


def _once(folder: Path, fetch: Callable[[Path], None]) -> Path:
    if not folder.exists():
        draft = Path(tempfile.mkdtemp(dir=folder.parent))
        try:
            fetch(draft)
            draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return folder
