import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from search.support import cli

SCRIPT = """
import warnings
from search.support import cli
def main():
    parser = cli.Parser("demo", "A demo.", [("--games 2", "play two games")])
    parser.add_argument("--games", type=cli.whole(1))
    parser.parse_args()
    {}
cli.run(main)
"""


def command(body, *arguments):
    return [sys.executable, "-c", SCRIPT.format(body), *arguments]


def run(body, *arguments, **environment):
    return subprocess.run(
        command(body, *arguments), capture_output=True, text=True, env=os.environ | environment
    )


@pytest.mark.parametrize(
    ("body", "arguments", "status", "message"),
    [
        ("pass", ["--games", "0"], 2, "--games: must be at least 1, not 0"),
        ("raise ValueError('no such player')", [], 2, "error: no such player"),
        ("open('absent.json')", [], 2, "error: absent.json: No such file"),
        ("raise ModuleNotFoundError(name='torch')", [], 2, "catan-nexus[train]"),
        ("open('a?b/c')", [], 2, "error: a?b/c: "),
        ("raise KeyboardInterrupt", [], 130, "interrupted"),
        ("warnings.warn('cut off'); return 1", [], 1, "warning: cut off"),
    ],
)
def test_trouble_takes_one_line(body, arguments, status, message):
    done = run(body, *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", 1)
    assert message in done.stderr


def test_any_missing_part_of_an_extra_names_it():
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())["project"]
    for extra, requirements in project["optional-dependencies"].items():
        names = {re.match(r"[\w-]+", line)[0] for line in requirements} - {project["name"]}
        for name in names if extra != "dev" else ():
            assert f"catan-nexus[{extra}]" in cli.explain(ModuleNotFoundError(name=name))


def test_a_bug_keeps_its_traceback():
    assert "Traceback" in run("{}[1]").stderr


def test_help_shows_the_examples():
    assert "python -m demo --games 2\n      play two games" in run("pass", "--help").stdout


def test_a_console_without_a_glyph_still_prints():
    assert run("print('a\\u2603')", PYTHONIOENCODING="ascii").stdout == "a?\n"


def test_a_closed_pipe_is_no_error():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command("while True: print('x' * 1000)"), **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == cli.BROKEN_PIPE


def test_another_invalid_argument_is_not_taken_for_a_closed_pipe():
    done = run("raise OSError(22, 'Invalid argument')")
    assert (done.returncode, done.stderr) == (2, "error: Invalid argument\n")
