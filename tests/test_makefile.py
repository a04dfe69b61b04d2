"""Which Python `make` makes its environment with. Scripts stand in for the Pythons."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="make is not used on Windows")
PYTHON = """#!/bin/sh
case "$1 $2" in
    "-c "*) exit {too_old} ;;
    "-m venv") mkdir -p "$3/bin"; cp "$0" "$3/bin/python"; cp "$0" "$3/bin/python3"
        touch "$3/pyvenv.cfg" ;;
    "-m catan.play") echo "playing with {version}" ;;
    --version*) echo "Python {version}" ;;
esac
"""


@pytest.fixture
def clone(tmp_path):
    shutil.copy(Path(__file__).parents[1] / "Makefile", tmp_path)
    for name in ("bin", "search", "nn", "catan", "colonist_bridge"):
        (tmp_path / name).mkdir()
    for name in ("pyproject.toml", "setup.py", "search/game.pyx"):
        (tmp_path / name).touch()
    for tool in ("make", "find", "ls", "touch", "mkdir", "cp", "rm", "test", "echo"):
        (tmp_path / "bin" / tool).symlink_to(shutil.which(tool))
    install(tmp_path / "bin/cc", "3.13")
    return tmp_path


def install(path, version):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(PYTHON.format(version=version, too_old=int(version == "3.9")), "utf-8")
    path.chmod(0o755)


def play(clone):
    tools = clone / "bin"
    done = subprocess.run(
        [tools / "make", "play"],
        cwd=clone,
        env={"PATH": str(tools)},
        capture_output=True,
        text=True,
    )
    return done.stdout + done.stderr


def test_an_old_python_is_named_and_leaves_nothing_behind(clone):
    install(clone / "bin/python3", "3.9")
    assert "needs Python 3.11 or later, and python3 is Python 3.9" in play(clone)
    assert not (clone / ".venv").exists()


@pytest.mark.parametrize("name", ["python3", "python3.12"])
def test_after_an_upgrade_the_old_environment_is_made_again(clone, name):
    for old in ("bin/python3", ".venv/bin/python", ".venv/bin/python3"):
        install(clone / old, "3.9")
    for mark in ("pyvenv.cfg", ".installed", ".built"):
        (clone / ".venv" / mark).touch()
    install(clone / "bin" / name, "3.12")
    said = play(clone)
    assert "Compiling" in said
    assert "playing with 3.12" in said
    assert "Compiling" not in play(clone)


def test_a_missing_compiler_is_named(clone):
    install(clone / "bin/python3", "3.12")
    (clone / "bin/cc").unlink()
    assert "needs a C compiler" in play(clone)
