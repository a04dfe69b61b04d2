"""The installed command, called as the program that an installer makes of it does."""

import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def nexus(*words):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    module, function = project["scripts"]["catan-nexus"].split(":")
    command = [sys.executable, "-c", f"from {module} import {function}; {function}()", *words]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


@pytest.mark.parametrize("name", ["play", "board", "replay", "analyse", "arena", "train"])
def test_each_command_is_listed_and_calls_itself_by_its_installed_name(name):
    assert f"\n    {name} " in nexus().stdout
    assert nexus(name, "--help").stdout.startswith(f"usage: catan-nexus {name} ")


def test_arguments_results_and_exit_statuses_pass_through():
    done = nexus("replay", "tests/samples/capture-v1.jsonl", "--check", "--json")
    assert (done.returncode, json.loads(done.stdout)["winner"]) == (0, 0)
    for words, cause in ((["replay", "absent.json"], "absent.json"), (["plya"], "invalid choice")):
        done = nexus(*words)
        assert (done.returncode, cause in done.stderr) == (2, True)
