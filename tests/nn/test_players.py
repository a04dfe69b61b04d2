import subprocess
import sys
from functools import partial

import pytest

from nn.players import ROSTER, default_evaluator
from search import games
from search.game import GAME_OVER
from search.matches import Tournament
from search.python_game import PythonGame
from search.web.boards import view_of
from search.web.boards.analyst import Position
from tests.search.bluff import Bluff


def squares_of(game):
    return {game.action_name(square): square for square in game.actions()}


@pytest.mark.parametrize("name", ["gomoku", "gomoku,size=11", "onitama"])
def test_nexus_beats_the_reference(name):
    match = Tournament(partial(games.load, name), ["nexus:400", "reference"], ROSTER, seed=1)
    match.run(games=10, workers=1)
    assert match.tallies[0, 1].wins >= 7


@pytest.mark.parametrize("budget", [0, 20, 2000])
@pytest.mark.parametrize(
    ("moves", "wanted"),
    [
        ("h8 g8 i8 a1 j8 a3 k8", {"l8"}),
        ("c3 a15 d4 b2 f6 o1 g7", {"e5"}),
        ("h8 a1 i8 a15 j8 o1 k8", {"g8", "l8"}),
        ("h8 h9 i8 a1 j8", {"g8", "k8"}),
        ("h8 a1 h9 o1 h11", {"h7", "h10", "h12"}),
        ("h8 c3 i8 d3 j8 e3", {"g8", "k8"}),
    ],
    ids=["four", "split four", "lost anyway", "open three", "split three", "a faster win"],
)
def test_gomokus_nexus_blocks_unless_it_wins_first(moves, wanted, budget):
    game = games.load("gomoku")
    squares = squares_of(game)
    for name in moves.split():
        game.play(squares[name])
    assert game.action_name(ROSTER.player(f"nexus:{budget}", game).choose(game)) in wanted


@pytest.mark.parametrize("level", ["quick", "steady", "strong"])
def test_the_board_stops_five_stones_laid_in_a_line(level):
    game = games.load("gomoku")
    analyst = view_of("gomoku", ROSTER, default_evaluator(game)).analyst(0)
    squares, state = squares_of(game), Position("gomoku", 0, game)
    for name in ("h8", "i8", "j8", "k8", "g8", "l8", "f8"):
        if not state.is_over and squares[name] in state.game.actions():
            state = state.after(squares[name])
            assert state.game.turn() != GAME_OVER
            state = state.after(analyst.choose(state, level))


@pytest.mark.parametrize("name", ["gomoku", "onitama"])
def test_nexus_is_the_default_opponent_and_needs_no_torch(name):
    script = "import sys; sys.modules['torch'] = None; from nn import play; play.main(sys.argv[1:])"
    command = [sys.executable, "-c", script, name, "--seat", "1"]
    done = subprocess.run(command, input="", capture_output=True, text=True)
    assert done.stdout.startswith("nexus:20000 (seat 0): "), done.stderr
    assert games.load(name).how_to_win in done.stderr


def test_another_game_has_no_nexus_and_no_reference_whatever_its_name():
    game = PythonGame(type("Gomoku", (Bluff,), {}))
    assert default_evaluator(game) == "rollout"
    for name, cause in [("nexus", "no net is shipped"), ("reference", "only the built-in")]:
        with pytest.raises(ValueError, match=cause):
            ROSTER.player(name, game)
