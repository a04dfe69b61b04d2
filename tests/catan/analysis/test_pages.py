"""The examples in the docs work."""

import re
import shlex

import pytest

from catan import play, replay
from catan.analysis import parse_position, read_record
from tests.catan.terminal.terminal import ROOT


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.mark.parametrize("page", ["formats.md", "review.md"])
def test_the_python_runs(page, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    (code,) = blocks(page, "python")
    exec(code, {})
    assert capsys.readouterr().out


def test_the_formats_open():
    assert len(read_record(blocks("formats.md", "json")[0].encode()).events) == 2
    assert parse_position(blocks("formats.md", "text")[0]).rolled


@pytest.mark.parametrize("page", ["commands.md", "review.md"])
def test_the_commands_have_those_flags(page):
    parsers = {"catan.play": play.make_parser(), "catan.replay": replay.make_parser()}
    lines = "".join(blocks(page, "sh")).splitlines()
    for _, _, module, *arguments in (shlex.split(line, comments=True) for line in lines):
        assert parsers[module].parse_known_args(arguments)[1] == []
    assert lines
