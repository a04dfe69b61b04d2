"""The installed command, `catan-nexus play` and its kin. Each is also `python -m catan.NAME`."""

import argparse
import importlib
import sys
from importlib import metadata

from search.support import cli

NAME = "catan-nexus"
COMMANDS = {
    "play": "play nexus in the terminal, or play a live game on colonist.io",
    "board": "play, analyse and review in the browser",
    "replay": "step through a game, check it, or review it",
    "analyse": "answer JSON queries about positions, for another program",
    "arena": "play matches between agents",
    "train": "train your own net by self-play",
}


def run() -> None:
    """The entry point that installers make a program of."""
    cli.run(_dispatch)


def _dispatch() -> int | None:
    parser = argparse.ArgumentParser(
        prog=NAME,
        description="A strong agent for Catan, and a tool for learning from it.",
        epilog=f"Each command has its own --help. To start a game, run: {NAME} play",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"{NAME} {metadata.version(NAME)}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")
    for name, job in COMMANDS.items():
        commands.add_parser(name, help=job, add_help=False)
    command = parser.parse_args(sys.argv[1:2]).command
    if command is None:
        parser.print_help()
        return 0
    del sys.argv[1]
    cli.PROGRAM_NAMES[f"catan.{command}"] = f"{NAME} {command}"
    status: int | None = importlib.import_module(f"catan.commands.{command}").main()
    return status
