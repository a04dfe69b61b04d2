"""WebAssembly computes what the native build does."""

import json
import subprocess

import pytest

from tests.nn.inference.test_kernels import SOURCE, hashes
from tests.site.hosting import ROOT
from tests.site.probe import Probe

KERNELS = ["wasm", "portable"]
_COMPILE = """
import sys, pathlib
from tools.site.compiling import compile_library
compile_library(*map(pathlib.Path, sys.argv[1:3]), "check", ["-Dmain=check", *sys.argv[3:]])
"""


def seeded_game(seats):
    """Each move, with the net's win chances before it."""
    import random

    from catan.agent import CatanGame, Player
    from catan.agent.players import load_native
    from catan.engine import Board, Rules, State

    state, rng = State(Board.generate(3), Rules(seats=seats, points=8)), random.Random(3)
    net, steps = load_native(seats=seats), []
    players = [Player("nexus:60", seat) for seat in range(seats)]
    while not state.is_over:
        move = (
            state.sample_outcome(rng) if state.is_chance else players[state.to_move].choose(state)
        )
        steps.append([str(move), *net.chances(CatanGame(state), state.turn)])
        state.apply(move)
    return steps


def kernels():
    from nn.inference.native import available_kernels

    return available_kernels()


def printed_by(library):
    import ctypes
    import os
    import pathlib

    pathlib.Path("/check.so").write_bytes(bytes.fromhex(library))
    os.dup2(os.open("/printed", os.O_WRONLY | os.O_CREAT), 1)
    ctypes.CDLL("/check.so").check()
    ctypes.CDLL(None).fflush(None)
    return pathlib.Path("/printed").read_text()


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return hashes(tmp_path_factory.mktemp("plain"), "gcc", "-DLANES_PLAIN")


@pytest.mark.parametrize("relaxed", [False, True], ids=["strict", "relaxed"])
def test_kernels_and_seeded_games_are_as_natively(built_site, context, plain, tmp_path, relaxed):
    library, flags = tmp_path / "check.so", ["-mrelaxed-simd"] * relaxed
    python = ROOT / "build/toolchain/bin/python"
    subprocess.run([python, "-c", _COMPILE, SOURCE, library, *flags], check=True, cwd=ROOT)
    with Probe(context, relaxed) as probe:
        context.homes.append(probe.url)
        assert probe.call(kernels) == KERNELS
        for seats in (2, 4):
            assert probe.call(seeded_game, seats) == json.loads(json.dumps(seeded_game(seats)))
        lines = probe.call(printed_by, library.read_bytes().hex()).splitlines()
    expected = dict.fromkeys(KERNELS, plain["portable"]) | {"lanes": plain["lanes"]}
    assert dict(line.split() for line in lines) == expected
