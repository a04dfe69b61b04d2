import io

import pytest

from catan.agent import Limit
from catan.analysis import Recorder
from catan.engine import Kind, Move
from catan.terminal.playing import Game
from catan.terminal.screen import Screen
from search.players import PlayerError
from tests.catan.analysis.games import FOUR, table
from tests.catan.terminal.games import (
    BRICK,
    GRAIN,
    HANDS,
    LUMBER,
    ORE,
    WOOL,
    offer,
)


class Scripted:
    """Makes its moves, and then declines, closes its offers and ends its turns."""

    def __init__(self, *moves):
        self.moves = list(moves)

    def choose(self, state):
        idle = (Kind.DECLINE, Kind.WITHDRAW, Kind.END_TURN, Kind.ROLL)
        legal = state.legal_moves()
        return self.moves.pop(0) if self.moves else next(m for m in legal if m.kind in idle)


@pytest.fixture
def play(monkeypatch, capsys):
    """Ann types `typed` against three scripts. Returns the moves, and what she was shown."""

    def run(typed, *scripts, turn=0):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        monkeypatch.setattr("catan.analysis.review.advice.advice_limit", lambda _: Limit(50))
        players = [None, *(Scripted(*moves).choose for moves in (*scripts, [], [], [])[:3])]
        with Recorder(table(*HANDS, turn=turn).position(), FOUR) as recorder:
            Game(Screen(), recorder, players, seed=1, pace=0, title="", checkpoint=None).play()
        return recorder.record.events, capsys.readouterr().out

    return run


def test_a_person_offers_sees_each_answer_and_picks_a_partner(play):
    answers = [offer(1, ORE, HANDS[0])], [Move(Kind.ACCEPT, seat=2)]
    moves, shown = play("o 1 wool for 1 ore\n\n", *answers)
    assert all(
        said in shown for said in ("Bo would give 1 ore for 2 wool", "Cy accepts", "○ declines")
    )
    assert moves[-1] == Move(Kind.PLAYER_TRADE, 2, WOOL, ORE)
    assert "gave ◆ Cy 1 wool for 1 ore" in shown
    assert play("o w o\n2\n", *answers)[0][-1] == Move(Kind.PLAYER_TRADE, 1, HANDS[0], ORE)


def test_enter_takes_no_counter_offer_and_new_terms_replace_the_old(play):
    counter = [offer(1, ORE, HANDS[0])]
    assert play("o w o\n\n", counter)[0][-1] == Move(Kind.WITHDRAW)
    moves, _ = play("o w o\no w b\n", counter)
    assert moves[4:6] == (Move(Kind.WITHDRAW), offer(0, WOOL, BRICK))


def test_an_offer_that_all_decline_closes_itself_and_undo_goes_back_before_it(play):
    moves, shown = play("o w o\n")
    assert moves[-1] == Move(Kind.WITHDRAW)
    assert "△ Bo declines, ◆ Cy declines, ○ Di declines" in shown
    assert play("o w o\nu\n")[0] == ()


def test_a_bad_offer_can_be_typed_again_or_left(play):
    moves, shown = play("o ore for wool\nw b\no\nescape\n")
    assert "You do not have 1 ore" in shown
    assert [move for move in moves if move.kind is Kind.OFFER] == [offer(0, WOOL, BRICK)]


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("a\n", Move(Kind.ACCEPT, seat=0)),
        ("d\n", Move(Kind.DECLINE, seat=0)),
        ("\n", Move(Kind.DECLINE, seat=0)),
        ("c w ll\n", offer(0, WOOL, (2, 0, 0, 0, 0))),
    ],
)
def test_a_person_answers_an_offer(play, typed, answer):
    moves, shown = play(typed, [], [], [offer(3, LUMBER, WOOL)], turn=3)
    assert "○ Di offers 1 lumber for your 1 wool" in shown and moves[1] == answer


def test_offers_that_are_muted_or_cannot_be_paid_are_declined_unasked(play):
    close = Move(Kind.WITHDRAW)
    script = [
        offer(3, LUMBER, GRAIN),
        close,
        offer(3, LUMBER, WOOL),
        close,
        offer(3, LUMBER, HANDS[0]),
    ]
    moves, shown = play("x\nu\n", [], [], script, turn=3)
    assert moves.count(Move(Kind.DECLINE, seat=0)) == 3 and shown.count("for your") == 1
    assert "offers muted" in shown and "no move of yours" in shown


def test_hints_cover_answers_and_the_count_is_a_key_away(play):
    moves, shown = play("i\nh\n1\n", [], [], [offer(3, LUMBER, WOOL)], turn=3)
    assert "surely  1 brick, 1 ore" in shown
    assert "agree to give Di 1 wool for 1 lumber" in shown and moves[1].seat == 0
    assert "end turn" in play("h\n")[1].split("would choose")[1]


def test_a_bot_that_repeats_an_offer_for_ever_is_stopped_and_named(play):
    again = [offer(3, LUMBER, GRAIN), Move(Kind.WITHDRAW)] * 1000
    with pytest.raises(PlayerError, match="'Di' made the same offer more than 20 times"):
        play("", [], [], again, turn=3)
