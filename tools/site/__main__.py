"""python -m tools.site PYTHON, where PYTHON has the project built. It runs in the toolchain."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from tools.site import downloads, packing, pages
from tools.site.licences import licences

SITE, WORK = Path("build/site"), Path("build/wasm")


def main(python: str) -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    runtime, libraries = downloads.runtime(WORK), downloads.libraries(WORK)
    lock = json.loads((runtime / "pyodide-lock.json").read_bytes())
    files = pages.pages() | {
        "splash.json": subprocess.check_output([python, "-m", "tools.site.splash"]),
        "licences.txt": licences(libraries).encode("utf-8-sig"),  # few hosts name the encoding
        "runtime/pyodide.js": (runtime / "pyodide.mjs").read_bytes(),
        "runtime/pyodide.asm.js": (runtime / "pyodide.asm.mjs").read_bytes(),
        "runtime/pyodide.asm.wasm": (runtime / "pyodide.asm.wasm").read_bytes(),
        # With no packages listed, Pyodide has nothing to fetch from its own host.
        "runtime/pyodide-lock.json": json.dumps(lock | {"packages": {}}).encode(),
        "runtime/python_stdlib.zip": packing.standard_library(runtime / "python_stdlib.zip"),
        "runtime/packages.zst": packing.packages(libraries, WORK),
    }
    files[pages.SERVICE_WORKER] = pages.service_worker(files)
    files["runtime/seldom.zst"] = packing.seldom_needed(libraries)  # not kept for use offline
    shutil.rmtree(SITE, ignore_errors=True)
    for name, data in files.items():
        (SITE / name).parent.mkdir(parents=True, exist_ok=True)
        (SITE / name).write_bytes(data)
    print(f"The site is in {SITE}. To try it: python -m http.server -b 127.0.0.1 -d {SITE}")


if __name__ == "__main__":
    main(*sys.argv[1:])
