"""The manual's examples work, and so do those of each command's --help."""

import argparse
import doctest
import importlib
import json
import re
import shlex
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

from catan import arena
from catan.analysis import parse_position, read_record
from nn.players import ROSTER
from search.web.boards import view_of

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("checkpoints/*.md")])
COMMAND = re.compile(r"python -m ((?:catan|nn|benchmarks)\.[\w.]+)((?:\\\n|[^`\n|])*)")
MODULES = sorted(
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for package in ("catan", "nn", "benchmarks")
    for path in (ROOT / package).rglob("*.py")
    if "cli.run(main)" in path.read_text("utf-8")
)


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_api_examples_run():
    result = doctest.testfile(str(ROOT / "docs/api.md"), module_relative=False, encoding="utf-8")
    assert (result.failed, result.attempted > 15) == (0, True)


@pytest.mark.parametrize(
    ("page", "number", "printed"),
    [
        ("formats.md", 0, r"settlement on .+\n"),
        ("review.md", 0, r"(?s).+luck.+"),
        ("review.md", 1, r"(?s)(True|False) .+ changes your win chance .+"),
        ("games.md", 0, r"(1[5-9]|20) \d \(.+\)\n"),
        ("games.md", 1, r"-?1\.0\n"),
        ("games.md", 2, r"\(64, 1389\)\n"),
        ("games.md", 3, r"\[\]\n"),
        ("training.md", 1, r"-?0\.\d+\n"),
    ],
)
def test_the_python_runs(page, number, printed, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "tests/samples", tmp_path / "tests/samples")
    shutil.copytree(ROOT / "tests/samples/nn/run", tmp_path / "runs/pig")
    (script := tmp_path / "example.py").write_text(blocks(page, "python")[number], "utf-8")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert re.fullmatch(printed, done.stdout), done.stderr


def test_the_example_bot_beats_random(tmp_path, monkeypatch, capsys):
    (tmp_path / "mybot.py").write_text(blocks("api.md", "python")[0], "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    arena.main(
        ["mybot:MyBot", "random", "--games=20", "--points=8", "--workers=1", "--seed=1", "--json"]
    )
    assert json.loads(capsys.readouterr().out)["score"] > 0.7


def test_the_board_example_serves_a_view(monkeypatch):
    pages, fetch = [], urllib.request.build_opener(urllib.request.ProxyHandler({})).open
    monkeypatch.setattr("search.web.server.Server.open_browser", lambda server: None)
    monkeypatch.setattr(
        "search.web.server.Server.wait", lambda server: pages.append(fetch(server.url).read())
    )
    exec(blocks("board.md", "python")[0], {"MyView": lambda: view_of("gomoku", ROSTER)})
    assert b'id="board"' in pages[0]


def test_the_formats_open():
    assert len(read_record(blocks("formats.md", "json")[0].encode()).events) == 2
    assert [parse_position(text).rules.seats for text in blocks("formats.md", "text")] == [2, 4]
    sample = (ROOT / "tests/samples/record-v2-four-seats.jsonl").read_text("utf-8")
    assert blocks("formats.md", "jsonl")[1] in sample


class Accepted(Exception):
    pass


def check_commands(text, monkeypatch):
    """Run each command in `text` as far as its parser, which exits if it refuses the words."""
    commands = [(m, shlex.split(w.replace("\\\n", ""), True)) for m, w in COMMAND.findall(text)]

    def stopping(parse):
        def parse_and_stop(*arguments):
            parse(*arguments)
            raise Accepted

        return parse_and_stop

    for name in ("parse_args", "parse_intermixed_args"):
        parse = stopping(getattr(argparse.ArgumentParser, name))
        monkeypatch.setattr(f"search.support.cli.Parser.{name}", parse, raising=False)
    for module, words in commands:
        main = importlib.import_module(module).main
        if words:  # without any, the text may only be naming the command
            monkeypatch.setattr(sys, "argv", [module, *words])
            with pytest.raises(Accepted):
                main()
    return len(commands)


def test_every_command_in_the_manual_is_accepted(monkeypatch):
    text = "\n".join(page.read_text("utf-8") for page in PAGES if page.name != "CHANGELOG.md")
    text = re.sub(
        r"\bcatan-nexus (?=play|board|replay|analyse|arena|train)", "python -m catan.", text
    )
    assert check_commands(re.sub(r" \[FILE\]", "", text), monkeypatch) > 50


@pytest.mark.parametrize("module", [m for m in MODULES if not m.startswith("benchmarks")])
def test_every_example_in_the_help_is_accepted(module, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [module, "--help"])
    with pytest.raises(SystemExit, match="0"):
        importlib.import_module(module).main()
    examples = capsys.readouterr().out.partition("examples:")[2]
    assert check_commands(examples, monkeypatch) > 0


@pytest.mark.parametrize("module", [m for m in MODULES if re.fullmatch(r"(catan|nn)\.\w+", m)])
def test_help_loads_nothing_slow(module):
    command = [sys.executable, "-X", "importtime", "-m", module, "--help"]
    imports = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stderr
    assert not re.search(r"\| +(numpy|torch|rich|aiohttp)$", imports, re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), f"{path} is missing"
        assert not anchor or anchor in anchors(target), f"{path} has no heading {anchor}"
