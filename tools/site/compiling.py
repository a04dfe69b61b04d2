"""Cython's C, as WebAssembly modules that Pyodide can import."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

TOOLS = Path(sys.prefix, "bin")
GENERATED = Path("build/cython")  # by setup.py, and the same for every platform
# Without contraction, a seed gives the same game as natively.
FLAGS = ["-fPIC", "-O2", "-msimd128", "-fno-math-errno", "-ffp-contract=off", "-DNDEBUG", "-w"]
# emcc cannot link, since conda-forge pairs it with a wasm-opt that is too old for it.
LINK_FLAGS = [
    *("-shared", "--experimental-pic", "--import-memory", "--unresolved-symbols=import-dynamic"),
    *("--export-if-defined=__wasm_call_ctors", "--export-if-defined=__wasm_apply_data_relocs"),
    *("--strip-all", "--compress-relocations", "-Bsymbolic"),
]
_POINTER_SIZED = r"(#define (?:SIZEOF|ALIGNOF)_(?:LONG|SIZE_T|UINTPTR_T|VOID_P|PTHREAD_T)) 8"
_NATIVE_ONLY = r"#define \w*(?:GCC_ASM|UINT128|PERF_TRAMPOLINE|MIMALLOC).*"


class Module(NamedTuple):
    source: Path  # a .pyx file
    flags: tuple[str, ...] = ()


def compile_all(modules: Sequence[Module], work: Path) -> list[Path]:
    """The compiled files. `work` keeps them, so only what has changed is compiled again."""
    headers, built = _python_headers(work / "include"), work / "modules"
    built.mkdir(exist_ok=True)
    files = {module: built / f"{module.source.stem}-{_digest(module)}.so" for module in modules}
    missing = [module for module in modules if not files[module].exists()]
    missing.sort(key=lambda module: -_c_file(module.source).stat().st_size)

    def make(module: Module) -> None:
        source = module.source
        flags = [*module.flags, f"-I{headers}", f"-I{source.parent}"]
        compile_library(_c_file(source), files[module], f"PyInit_{source.stem}", flags)

    if missing:
        print(f"Compiling {len(missing)} modules to WebAssembly.", flush=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(make, missing))
    for stale in {*built.iterdir()} - {*files.values()}:
        stale.unlink()
    return [files[module] for module in modules]


def compile_library(source: Path, library: Path, export: str, flags: Sequence[str]) -> None:
    """A C file as a library that offers the function `export`."""
    code, draft = library.with_suffix(".o"), library.with_suffix(".part")
    run("emcc", "-c", *FLAGS, *flags, "-I.", source, "-o", code)
    run("wasm-ld", *LINK_FLAGS, f"--export={export}", code, "-o", draft)
    draft.replace(library)


def _c_file(source: Path) -> Path:
    return GENERATED / source.with_suffix(".c")


def _digest(module: Module) -> str:
    """Of all that a module is made from. The C file's head lists the headers that it needs."""
    source, flags = module
    code = _c_file(source).read_text(encoding="utf-8")
    listed = re.findall(r'"([\w/]+\.h)"', code.partition("END: Cython Metadata")[0])
    headers = sorted({*map(Path, listed), *source.parent.rglob("*.h")})
    texts = [code, *(header.read_text(encoding="utf-8") for header in headers)]
    return hashlib.sha256(repr([texts, flags, FLAGS, LINK_FLAGS]).encode()).hexdigest()[:16]


def _python_headers(folder: Path) -> Path:
    """Those of this Python, which has Pyodide's version, as they would be on 32 bits."""
    shutil.copytree(sysconfig.get_path("include"), folder, dirs_exist_ok=True)
    config = folder / "pyconfig.h"
    config.write_text(re.sub(_NATIVE_ONLY, "", re.sub(_POINTER_SIZED, r"\1 4", config.read_text())))
    return folder


def run(tool: str, *arguments: str | Path) -> None:
    """One of the toolchain's programs. They find each other on the PATH."""
    path = f"{TOOLS}{os.pathsep}{os.environ['PATH']}"
    subprocess.run([TOOLS / tool, *arguments], check=True, env=os.environ | {"PATH": path})
