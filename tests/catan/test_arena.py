import json
import shutil
import subprocess
import sys

import pytest

import nn.players
from catan import arena
from catan.agent import ROSTER, CatanGame, default_checkpoint
from catan.analysis import parse_position, read_record
from catan.engine import Kind, Move, Phase, Rules
from catan.engine.terms import count_up
from search.players import PlayerError


def test_a_pair_has_one_board_and_one_run_of_dice(tmp_path, capsys):
    flags = "--games 4 --workers 1 --seed 1 --points 8 --dice plain --no-friendly-robber --json"
    arena.main(["heuristic:20", "random", *flags.split(), "--save", str(tmp_path)])
    result = json.loads(capsys.readouterr().out)
    records = [read_record(path.read_bytes()) for path in sorted(tmp_path.iterdir())]
    winners = [record.names[record.winner] for record in records]
    assert result["wins"] == [winners.count("heuristic:20"), winners.count("random")]
    assert (result["games"], result["draws"]) == (4, 0)
    assert result["elo_interval"][0] < result["elo"] < result["elo_interval"][1]
    first, second, third, _ = records
    assert first.start == second.start != third.start
    assert first.names == second.names[::-1]
    assert first.start.rules == Rules(points=8, balanced_dice=False, friendly_robber=False)
    dice = [[e.value for e in record.events if e.kind is Kind.DICE][:20] for record in records]
    assert dice[0] == dice[1] != dice[2]


@pytest.mark.parametrize("seats", [3, 4])
def test_one_player_takes_each_seat_in_turn_against_a_table_of_the_other(seats, tmp_path, capsys):
    ours, theirs = "heuristic:lookahead", "random"
    flags = f"--seats {seats} --games {seats + 1} --workers 1 --seed 1 --points 7 --json"
    arena.main([ours, theirs, *flags.split(), "--save", str(tmp_path)])
    result = json.loads(capsys.readouterr().out)
    records = [read_record(path.read_bytes()) for path in sorted(tmp_path.iterdir())]
    assert [record.names.index(ours) for record in records] == [*range(seats), 0]
    assert all(record.names.count(theirs) == seats - 1 for record in records)
    assert [record.start == records[0].start for record in records] == [True] * seats + [False]
    assert records[0].start.rules == Rules(seats=seats, points=7)
    winners = [record.names[record.winner] for record in records]
    assert result["wins"] == [winners.count(ours), winners.count(theirs)]
    assert (result["seats"], result["games"], result["draws"]) == (seats, seats + 1, 0)
    assert result["score"] == winners.count(ours) / (seats + 1)
    assert result["rules"] == {
        "points": 7,
        "discard_limit": 7,
        "friendly_robber": False,
        "balanced_dice": False,
    }


class Haggler:
    """Offers one card a turn for any other, and takes every trade that it can."""

    last_turn = None

    def choose(self, view, moves):
        me, hand = view.to_move, view.hand(view.to_move)
        if view.phase is Phase.MAIN and any(hand) and self.last_turn != view.turns_done:
            self.last_turn, most = view.turns_done, hand.index(max(hand))
            return Move(Kind.OFFER, give=count_up(most), take=count_up((most + 1) % 5), seat=me)
        wishes = (Kind.ACCEPT, Kind.PLAYER_TRADE, Kind.CITY, Kind.SETTLEMENT, Kind.BUY_CARD)
        return next((move for kind in wishes for move in moves if move.kind is kind), moves[0])


def test_a_class_of_the_users_may_make_offers(tmp_path):
    flags = "--seats 3 --games 1 --workers 1 --seed 1 --points 4 --save"
    arena.main([f"{__name__}:Haggler", "random", *flags.split(), str(tmp_path)])
    (record,) = (read_record(path.read_bytes()) for path in tmp_path.iterdir())
    assert {event.seat for event in record.events if event.kind is Kind.OFFER} == {0}
    assert any(event.kind is Kind.PLAYER_TRADE for event in record.events)


def test_workers_change_nothing_but_the_time(capsys):
    results = []
    for workers in "12":
        flags = ["--games", "12", "--seed", "5", "--json", "--workers", workers]
        arena.main(["heuristic:10", "heuristic:lookahead", *flags])
        results.append(json.loads(capsys.readouterr().out) | {"cpu_seconds": None})
    assert results[0] == results[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("nexos random", "unknown player 'nexos'"),
        ("random", "at least 2 players"),
        ("random random --seats 5", "at most 4"),
        ("random random random --seats 3", "name two players"),
    ],
)
def test_bad_input_exits_2_with_one_message(arguments, message):
    command = [sys.executable, "-m", "catan.arena", *arguments.split()]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


class Trader:
    """Makes a trade whenever it can, which the search's pruning would seldom list."""

    def choose(self, view, moves):
        assert not any(view.holdings(1 - view.to_move).cards), "the opponent's cards are hidden"
        return next((move for move in moves if move.kind is Kind.TRADE), moves[-1])


class Cheat:
    def choose(self, view, moves):
        return Move(Kind.CITY, 3)


def match(capsys, *words):
    arena.main([*map(str, words), "--workers", "1", "--seed", "1", "--json"])
    return json.loads(capsys.readouterr().out)


def test_a_class_may_make_any_legal_move(capsys):
    result = match(capsys, f"{__name__}:Trader", "heuristic:lookahead", "--games", 4, "--points", 8)
    assert result["games"] == 4 and result["decisions"][0] > 0


def test_an_illegal_move_names_the_player_and_a_position_that_opens(capsys):
    with pytest.raises(ValueError, match="Cheat' chose city 3, which is not") as caught:
        match(capsys, "random", f"{__name__}:Cheat")
    position = parse_position(str(caught.value).split()[-1])
    assert (position.turn, len(position.seats[0].settlements)) == (1, 1)


def test_a_level_and_a_runs_folder_are_players(tmp_path, capsys):
    shutil.copy(default_checkpoint(), tmp_path / "best.safetensors")
    flags = ["--games", 2, "--points", 5]
    by_folder = match(capsys, f"{tmp_path}:8", "beginner", *flags)
    assert by_folder["decisions"] == match(capsys, "nexus:8", "beginner", *flags)["decisions"]
    with pytest.raises(ValueError, match=r"has no best\.safetensors"):
        match(capsys, tmp_path.parent, "random")


def test_subtracting_luck_narrows_the_interval_of_the_same_games(capsys):
    words = ["nexus:lookahead", "nexus:0", "--games", 60, "--points", 10]
    plain, judged = match(capsys, *words), match(capsys, *words, "--subtract-luck")
    assert (judged["wins"], judged["raw_score"]) == (plain["wins"], plain["score"])
    (low, high), (raw_low, raw_high) = judged["score_interval"], plain["score_interval"]
    assert high - low < 0.95 * (raw_high - raw_low)


@pytest.mark.parametrize("name", ["nexus:8", "heuristic:0", "casual", f"{__name__}:Trader"])
def test_the_tools_for_any_game_offer_catans_own_players(name):
    game = CatanGame()
    theirs, ours = (roster.player(name, game, 1) for roster in (nn.players.ROSTER, ROSTER))
    assert (type(theirs), theirs.choose(game)) == (type(ours), ours.choose(game))
    assert nn.players.ROSTER.checkpoint("nexus", game) == default_checkpoint()


NAGGER = """
from catan.engine import Kind, Move, Phase
from catan.engine.terms import count_up

class Same:
    def take(self, others):
        return count_up(others[0])

    def choose(self, view, moves):
        hand = view.hand(view.to_move)
        if view.phase is not Phase.MAIN or not any(hand):
            return next((move for move in moves if move.kind is Kind.WITHDRAW), moves[0])
        give = hand.index(max(hand))
        take = self.take([kind for kind in range(5) if kind != give])
        return Move(Kind.OFFER, None, count_up(give), take, view.to_move)

class Varied(Same):
    def take(self, others):
        self.made = getattr(self, "made", 0) + 1
        every = [count_up(a, b, c) for a in others for b in others for c in others]
        every += [count_up(a, b) for a in others for b in others]
        return sorted(set(every))[self.made % 30]
"""


@pytest.mark.parametrize(("bot", "fault"), [("Same", "the same offer"), ("Varied", "500 offers")])
def test_a_bot_that_offers_for_ever_is_stopped_and_named(bot, fault, tmp_path):
    (tmp_path / "nagger.py").write_text(NAGGER)
    flags = "--seats 4 --games 1 --workers 1 --seed 1"
    with pytest.raises(PlayerError, match=f"nagger.py:{bot}' made .*{fault}.* as seat 0"):
        arena.main([f"{tmp_path / 'nagger.py'}:{bot}", "random", *flags.split()])
