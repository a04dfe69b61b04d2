"""A user's class as a player, and one player on two threads."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

from search import games
from search.matches import Tournament
from search.players import Player, PlayerError, Roster
from search.python_game import PythonGame
from tests.search.bluff import Bluff


class Picky:
    def __init__(self, index=0, answer=None):
        self.index, self.answer, self.seeds = index, answer, []

    def start(self, seed):
        self.seeds.append(seed)

    def choose(self, view, moves):
        view.play(moves[0])  # which must not reach the referee's game
        return np.int64(moves[self.index]) if self.answer is None else self.answer


class Last(Player):
    def decide(self, view, actions):
        return actions[-1]


class Peeker:
    def choose(self, view, moves):
        self.seen = view.position_key(0)
        return moves[0]


class Waiting:
    def __init__(self):
        self.entered, self.release = threading.Event(), threading.Event()

    def choose(self, view, moves):
        self.entered.set()
        self.release.wait(60)
        return moves[0]


def player(words, game):
    return Roster().player(f"{__name__}:{words}", game)


@pytest.mark.parametrize(("words", "action"), [("Picky", 0), ("Picky, index=-2", 23), ("Last", 24)])
def test_a_class_chooses_among_the_legal_moves(words, action):
    game = games.load("gomoku,size=5")
    chosen = player(words, game).choose(game)
    assert (chosen, type(chosen), len(game.actions())) == (action, int, 25)


def test_a_class_plays_in_worker_processes(tmp_path, monkeypatch):
    source = "class Bot:\n    def choose(self, view, moves):\n        return moves[0]\n"
    (tmp_path / "first_move.py").write_text(source, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", list(sys.path))
    (tmp_path / "my bots").mkdir()
    (tmp_path / "my bots" / "by_path.py").write_text(source, encoding="utf-8")
    players = ["first_move:Bot", "my bots/by_path.py:Bot", "random"]
    event = Tournament(partial(games.load, "gomoku,size=7"), players, seed=1)
    event.run(10, workers=2)
    assert event.tallies[0, 1].score == 0.5 and event.tallies[0, 2].wins > 5


def test_a_class_is_not_shown_a_hidden_card():
    seen = []
    for card in range(3):
        game = PythonGame(Bluff)
        game.play(card)
        game.play(1)
        (peeker := player("Peeker", game)).choose(game)
        seen.append(peeker.bot.seen)
    assert seen[0] == seen[1] == seen[2]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("Picky,answer=99", r"Picky' chose 99, which is not one of .* seat 0 in this position:\n"),
        ("Picky,answer=c3", "chose 'c3', which is not"),
        (
            "Picky,index=99",
            r"(?s)raised IndexError \(.*\) on line \d+ of test_bots.py as seat 0.* a b",
        ),
        ("Picky,depth=2", "raised TypeError .*depth.* when it was created"),
        ("Absent", "has no class Absent"),
        ("PlayerError", r"needs a method choose\(self, view, moves\)"),
    ],
)
def test_a_fault_names_the_player_and_the_position(words, message):
    game = games.load("gomoku,size=5")
    with pytest.raises(PlayerError, match=message):
        player(words, game).choose(game)


def test_a_word_after_the_colon_may_be_a_mistyped_budget_or_module():
    with pytest.raises(ValueError, match=r"no module 'rollout' .* 'fast' is not a budget"):
        Roster().player("rollout:fast", games.load("pig"))


def test_a_second_thread_is_refused_and_the_first_goes_on():
    game = games.load("gomoku,size=5")
    shared = player("Waiting", game)
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(shared.choose, game)
        assert shared.bot.entered.wait(60)
        with pytest.raises(RuntimeError, match="each thread its own player"):
            shared.choose(game)
        shared.bot.release.set()
    assert first.result() == shared.choose(game) == 0
