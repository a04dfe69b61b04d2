"""All the Python that the site runs, as bytecode and without the parts that it never imports."""

import hashlib
import importlib.util
import io
import marshal
import pickle
import sysconfig
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from compression import zstd

from tools.site.compiling import Module, compile_all

PACKAGES = ("search", "nn", "catan", "colonist_bridge")
OURS_LEFT_OUT = (
    *("search/conformance", "search/games", "search/python_game", "search/web/boards"),
    *("nn/experience", "nn/training", "nn/workers"),
    *("catan/benchmarks", "catan/commands", "catan/engine/perft", "catan/terminal"),
    *("colonist_bridge/browser", "colonist_bridge/live"),
)
LIBRARIES_LEFT_OUT = (
    *("bin/", "numpy/f2py", "numpy/fft", "numpy/ma/", "numpy/polynomial", "numpy/random"),
    *("numpy/testing", "numpy/core", "numpy/_pyinstaller", "numpy/linalg/lapack_lite"),
    *(f"platformdirs/{system}" for system in ("android", "ios", "macos", "windows")),
)
# Only OpenHex's logs need these. They are fetched when one is opened: see bundled/entry.py.
SELDOM_NEEDED = ("pydantic", "typing_extensions", "typing_inspection")
_STARTING_PROCESSES = (
    *("dummy", "forkserver", "heap", "managers", "pool", "popen", "queues", "resource", "shared"),
    *("spawn", "synchronize"),
)
STANDARD_LEFT_OUT = (
    *("_pydatetime", "_pyio", "_pyrepl", "bdb", "cProfile", "dbm", "difflib", "doctest", "email"),
    *("ftplib", "http", "imaplib", "mailbox", "optparse", "pdb", "pickletools", "plistlib"),
    *("poplib", "profile", "pstats", "pydoc", "smtplib", "sqlite3", "tarfile", "trace.", "wave"),
    *("unittest", "urllib/request", "wsgiref", "xml"),
    *("compileall", "configparser", "modulefinder", "socketserver", "tomllib", "html/parser"),
    *("asyncio/proactor", "asyncio/windows", "ctypes/macholib", "logging/config"),
    *("logging/handlers", "concurrent/futures/process", "concurrent/interpreters"),
    *(f"multiprocessing/{part}" for part in _STARTING_PROCESSES),
)
# static/python.js takes this build of the kernels where the browser can run it.
RELAXED = Module(Path("nn/inference/native.pyx"), ("-mrelaxed-simd",))
_LIBRARY_SUFFIXES = (".py", ".bin")
_WASM_SUFFIX = "-wasm32-emscripten.so"


def standard_library(source: Path) -> bytes:
    """Pyodide's own zip file holds source, which it would compile at every start."""
    packed = io.BytesIO()
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(packed, "w") as new:
        for name in old.namelist():
            if name.endswith(".py") and not name.startswith(STANDARD_LEFT_OUT):
                code = _bytecode(name, old.read(name))
                new.writestr(zipfile.ZipInfo(f"{name}c"), code, zipfile.ZIP_DEFLATED, 9)
    return packed.getvalue()


def packages(libraries: Path, work: Path) -> bytes:
    """Our packages, their nets and the libraries that most visits need."""
    usual = (found for found in _libraries(libraries) if not found[0].startswith(SELDOM_NEEDED))
    return _packed([*_ours(work), *usual])


def seldom_needed(libraries: Path) -> bytes:
    """pydantic reads the metadata of packages, for which Python needs its package `email`."""
    email = Path(sysconfig.get_path("stdlib"), "email").glob("*.py")
    seldom = (found for found in _libraries(libraries) if found[0].startswith(SELDOM_NEEDED))
    return _packed([*seldom, *((f"email/{path.name}", path) for path in email)])


def _packed(paths: Iterable[tuple[str, Path]]) -> bytes:
    """As static/python.js unpacks them."""
    files = {}
    for name, path in sorted(paths):
        data = path.read_bytes()
        if name.endswith(".py"):
            name, data = f"{name}c", _bytecode(name, data)
        files[name] = data, _time_of(name, data)
    level = zstd.CompressionParameter.compression_level
    window = zstd.CompressionParameter.window_log  # wide, for what compiled modules share
    return zstd.compress(pickle.dumps(files), options={level: 19, window: 25})


def _time_of(name: str, data: bytes) -> int:
    """A kept review counts while its net's size and time are the same, so this follows the net."""
    return (
        int.from_bytes(hashlib.sha256(data).digest()[:3]) if name.startswith("checkpoints") else 0
    )


def _ours(work: Path) -> Iterator[tuple[str, Path]]:
    paths = [path for package in PACKAGES for path in sorted(Path(package).rglob("*.py*"))]
    paths = [path for path in paths if not path.as_posix().startswith(OURS_LEFT_OUT)]
    yield from ((path.as_posix(), path) for path in paths if path.suffix == ".py")
    modules = [RELAXED, *(Module(path) for path in paths if path.suffix == ".pyx")]
    for module, file in zip(modules, compile_all(modules, work), strict=True):
        yield module.source.with_suffix(".relaxed" if module is RELAXED else ".so").as_posix(), file
    yield from ((net.as_posix(), net) for net in Path("checkpoints").glob("*.safetensors"))
    bundled = Path(__file__).with_name("bundled")
    yield from ((path.relative_to(bundled).as_posix(), path) for path in bundled.rglob("*.py"))


def _libraries(folder: Path) -> Iterator[tuple[str, Path]]:
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        is_needed = name.endswith((*_LIBRARY_SUFFIXES, _WASM_SUFFIX))
        is_test = "tests" in PurePosixPath(name).parts or "_tests." in name
        if is_needed and not is_test and not name.startswith(LIBRARIES_LEFT_OUT):
            yield name, path


def _bytecode(name: str, source: bytes) -> bytes:
    """A .pyc file that needs no source. Only our own code keeps its assertions and docstrings."""
    code = compile(source, name, "exec", optimize=0 if name.startswith(PACKAGES) else 2)
    return importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
