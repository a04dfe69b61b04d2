"""Cross-builds the Windows wheel, installs it under Wine, and runs the smoke test and the suite.

`python -m tests.windows_check` does all of it, on Debian with micromamba. Further words go to
pytest in place of the whole suite. What it makes is kept in build/windows, for the next run.
"""

import os
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import platformdirs

ROOT = Path(__file__).resolve().parents[1]
WORK = ROOT / "build/windows"
WINDOWS, TREE, WHEELS, TOOLS = (WORK / name for name in ("python", "tree", "wheels", "tools"))
# Wine's own folder links to the whole disk, which no tool that walks a clone must meet.
PREFIX = platformdirs.user_cache_path("catan-nexus") / "wine"
PYTHON, EXE = "3.13", WINDOWS / "python.exe"
ZIG = [TOOLS / "ziglang/zig", "cc", "-target", "x86_64-windows-gnu"]
TESTING = ["pytest", "pytest-timeout", "pyte", "playwright", "psutil", "pettingzoo", "catanatron"]
TESTING += ["colorama"]  # pytest asks for it only on Windows, and Linux's pip fetches the wheels
WITH_TORCH = ["tests/nn/experience", "tests/nn/model", "tests/nn/training"]
# Wheels that are written in Rust need this function, which Wine 8 lacks.
PROCESS_PRNG = """
int SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *to, size_t size) { return SystemFunction036(to, size); }
"""
# Wine 8 also lacks these, which websocket-client and shutil use wherever Python has their names.
WITHOUT = """
import socket; del socket.TCP_KEEPIDLE, socket.TCP_KEEPINTVL, socket.TCP_KEEPCNT
import _winapi; del _winapi.CopyFile2
"""


def run(*command, **options):
    subprocess.run(command, check=True, **options)


def pip(*words, **options):
    run(sys.executable, "-m", "pip", "--quiet", *words, **options)


def wine(*command, cwd=WORK):
    """With pipes for all three streams, since Python under Wine cannot start on a file."""
    outside = ("CI", "PATH", "PYTHON")
    environment = {k: v for k, v in os.environ.items() if not k.startswith(outside)} | {
        "PATH": os.defpath,
        "LC_ALL": "C.UTF-8",  # for file names. Text still defaults to Windows-1252.
        "WINEPREFIX": str(PREFIX),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "ucrtbase=n,b",  # Wine's own C runtime is too little for numpy
    }
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(["wine", *command], cwd=cwd, env=environment, **pipes) as process:
        process.stdin.close()
        while said := process.stdout.read1():
            print(said.decode("cp1252", "replace"), end="", flush=True)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)


def install_tools():
    if not shutil.which("wine"):
        apt = ["sudo", "apt-get"] if os.geteuid() else ["apt-get"]
        run(*apt, "update", "--quiet")
        run(*apt, "install", "--yes", "--quiet", "--no-install-recommends", "wine", "wine64")
    if not (TOOLS / "ziglang").exists():
        pip("install", "--target", TOOLS, "ziglang", "wheel")
    PREFIX.mkdir(parents=True, exist_ok=True)
    wine("winecfg", "-v", "win10")
    prng = WINDOWS / "bcryptprimitives.dll"
    if prng.exists():
        return
    if not shutil.which(conda := os.environ.get("CONDA", "micromamba")):
        sys.exit("Python for Windows comes from conda-forge: install micromamba, or set CONDA.")
    where = ["--prefix", WINDOWS, "--platform=win-64", "--override-channels", "-c", "conda-forge"]
    run(conda, "create", "--yes", "--quiet", *where, f"python={PYTHON}", "pip")
    (WINDOWS / "DLLs/_wmi.pyd").unlink()  # it crashes under Wine, and Python does without it
    (WINDOWS / "Lib/site-packages/wine.pth").write_text(WITHOUT)
    (WORK / "prng.c").write_text(f"#include <stddef.h>{PROCESS_PRNG}")
    run(*ZIG, "-shared", WORK / "prng.c", "-ladvapi32", "-o", prng)


def copy_tree():
    """With the files' times, so that only what has changed is compiled again."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(listing, cwd=ROOT, text=True).split("\0")
    TREE.mkdir(exist_ok=True)
    for old in TREE.iterdir():
        if old.name != "build":
            shutil.rmtree(old) if old.is_dir() else old.unlink()
    for name in names:
        if (ROOT / name).is_file():
            (TREE / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, TREE / name)
    if not (WORK / "shared").is_symlink():
        (WORK / "shared").symlink_to(ROOT.parent / "shared")


def build_wheel():
    """With setup.py, as on Windows. Only the compiler and Python's headers are swapped."""
    version, compiler = PYTHON.replace(".", ""), shlex.join(map(str, ZIG))
    headers, library = WINDOWS / "include", WINDOWS / f"libs/python{version}.lib"
    cross = {
        "CC": compiler,
        "CFLAGS": shlex.join(["-w", "-DNDEBUG", "-DMS_WIN64", f"-I{headers}"]),
        "LDSHARED": f"{compiler} -shared -s {shlex.quote(str(library))}",
        "SETUPTOOLS_EXT_SUFFIX": f".cp{version}-win_amd64.pyd",
    }
    for old in TREE.glob("build/lib.*/**/*.*"):  # or a module that is gone would still be packed
        source = TREE.joinpath(*old.relative_to(TREE).parts[2:])
        if not source.with_name(source.name.split(".")[0] + ".pyx").exists():
            old.unlink()
    alone = ["--no-deps", "--no-build-isolation", "--wheel-dir", TREE / "dist"]
    pip("wheel", *alone, TREE, env=os.environ | cross)
    tags = ["--remove", "--platform-tag=win_amd64"]
    tags += [f"--python-tag=cp{version}", f"--abi-tag=cp{version}"]
    run(sys.executable, "-m", "wheel", "tags", *tags, *TREE.glob("dist/*.whl"), cwd=TOOLS)
    return next(TREE.glob("dist/*.whl"))


def install(wheel):
    """Into Windows' Python for the smoke test, and the compiled modules into the tree as well."""
    target = ["--platform", "win_amd64", "--python-version", PYTHON, "--only-binary", ":all:"]
    pip("download", "--dest", WHEELS, *target, wheel, *TESTING)
    offline = ["-m", "pip", "install", "--quiet", "--no-warn-script-location", "--no-index"]
    wine(EXE, *offline, "--force-reinstall", "--no-deps", wheel.name, cwd=wheel.parent)
    wine(EXE, *offline, "--find-links", WHEELS.name, "catan-nexus", *TESTING)
    with zipfile.ZipFile(wheel) as packed:
        packed.extractall(TREE, [name for name in packed.namelist() if name.endswith(".pyd")])


def main():
    WORK.mkdir(parents=True, exist_ok=True)
    install_tools()
    copy_tree()
    install(build_wheel())
    if not (words := sys.argv[1:]):
        wine(EXE, "tests/smoke.py", cwd=TREE)
        words = [f"--ignore={path}" for path in WITH_TORCH]
    wine(EXE, "-um", "pytest", "-p", "tests.without_torch", *words, cwd=TREE)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(str(error))
