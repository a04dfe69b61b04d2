"""Every name, argument, command, flag and cimport that a release documented still works."""

import importlib
import inspect
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LINES = (ROOT / "tests/samples/public-surface.txt").read_text("utf-8").splitlines()
NAMES = dict(re.findall(r"^([\w.]+:[\w.]+)(?:\((.*)\))?$", "\n".join(LINES), re.MULTILINE))
COMMANDS = {line.split()[2]: line.split()[3:] for line in LINES if line.startswith("python -m")}
CIMPORTS = [line for line in LINES if " cimport " in line]


def test_every_line_is_checked():
    listed = [line for line in LINES if line and not line.startswith("#")]
    assert len(NAMES) + len(COMMANDS) + len(CIMPORTS) == len(listed) > 150


def check_arguments(found, arguments):
    """Calls by position and by keyword both bind, with and without the optional arguments."""
    parameters = inspect.signature(found).parameters.values()
    signature = inspect.Signature([each for each in parameters if each.name != "self"])
    positional = re.findall(r"\w+", arguments.partition("*")[0])
    assert list(signature.bind_partial(*positional).arguments) == positional
    signature.bind(**dict.fromkeys(re.findall(r"\w+", arguments)))
    signature.bind(**dict.fromkeys(re.findall(r"(\w+)(?:,|$)", arguments)))


@pytest.mark.parametrize("name", NAMES)
def test_a_name_is_there_with_its_arguments(name):
    found = pkgutil.resolve_name(name)
    if NAMES[name]:
        check_arguments(found, NAMES[name])


@pytest.mark.parametrize("module", COMMANDS)
def test_a_command_is_there_with_its_flags(module, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [module, "--help"])
    with pytest.raises(SystemExit, match="0"):
        importlib.import_module(module).main()
    offered = re.findall(r"--[\w-]+", capsys.readouterr().out.partition("examples:")[0])
    assert [flag for flag in COMMANDS[module] if flag not in offered] == []


def test_the_cimports_compile(tmp_path):
    importlib.import_module("Cython")  # see tests/without_torch.py
    (source := tmp_path / "outside.pyx").write_text("\n".join(CIMPORTS) + "\n", "utf-8")
    command = [sys.executable, "-m", "cython", "-3", "-I", ROOT, source]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
