import pytest

from catan.analysis.review.coach import Coach
from catan.analysis.review.judge import ready_for
from catan.analysis.review.practice import can_retry
from catan.analysis.review.verdicts import gain_words, trade_words
from catan.engine import Kind, Move, Rules
from catan.engine.terms import NOTHING
from tests.catan.analysis.games import FOUR, table
from tests.catan.analysis.review.reviews import (
    LAVISH,
    LUMBER,
    ORE,
    PLAIN,
    WITHDRAW,
    WOOL,
    no,
    offer,
    reviewed,
    yes,
)


def losses(review):
    return [(d.seat, d.topic) for d in review.decisions if d.loss and d.is_trading]


def test_a_bad_offer_that_is_repeated_and_made_counts_once():
    bad, made = offer(LAVISH, LUMBER), Move(Kind.PLAYER_TRADE, 1, LAVISH, LUMBER)
    _, review = reviewed(bad, WITHDRAW, bad, yes(1), made)
    assert losses(review) == [(0, "bad offer")]
    (trade,) = review.trades
    assert trade_words(trade, FOUR) == "Ann gave Bo 4 wool, 1 grain for 1 lumber"
    assert gain_words(trade, FOUR) == "Bo" and trade.gains[0] < 0
    ledger = review.players[0].ledger
    assert ledger.trades == pytest.approx(trade.gains[0]) and ledger.trading_loss == ledger.loss
    assert ledger.unexplained == pytest.approx(0, abs=1e-5)


def test_answers_are_graded_in_any_order_and_only_the_last_counts():
    _, review = reviewed(offer(LAVISH, LUMBER), no(3), no(2), no(1), yes(1))
    assert losses(review) == [(0, "bad offer"), (2, "good trade declined")]
    assert [d.seat for d in review.decisions] == [0, 2, 1]  # Di has no lumber, so no choice
    assert review.decisions[1].why.startswith("Giving Ann 1 lumber for 4 wool, 1 grain is better")


def test_both_sides_of_a_trade_without_an_offer_are_graded():
    record, review = reviewed(Move(Kind.PLAYER_TRADE, 1, WOOL, (4, 0, 0, 0, 1)))
    assert losses(review) == [(1, "bad trade accepted")]
    assert [d.seat for d in review.decisions] == [1, 0]
    assert not can_retry(record.states()[0], review.decisions[0])


def test_counter_offers_and_the_choice_of_partner_are_graded():
    rich = (4, 0, 0, 0, 1)
    talk = offer(WOOL, LUMBER), offer(rich, WOOL, 1), yes(2), no(3)
    _, review = reviewed(*talk, Move(Kind.PLAYER_TRADE, 2, WOOL, LUMBER))
    assert losses(review) == [(1, "bad counter-offer"), (0, "choice of partner")]
    assert review.decisions[-1].best == Move(Kind.PLAYER_TRADE, 1, WOOL, rich)
    assert losses(reviewed(*talk, WITHDRAW)[1])[-1] == (0, "good trade declined")


def test_a_trade_that_hands_over_the_game_is_a_blunder():
    state = table(
        (0, 0, 2, 2, 2), (0, 0, 0, 2, 4), NOTHING, NOTHING, rules=Rules(seats=4, points=3)
    )
    record, review = reviewed(offer((0, 0, 2, 0, 0), ORE), yes(1), state=state)
    (error,) = (d for d in review.errors if d.seat == 1)
    assert (error.severity, error.best) == ("blunder", no(1))
    assert "It gives Ann the cards for a city." in error.why
    view = ready_for(record.states()[1], 1).view(1)
    assert can_retry(view, error)
    coach = Coach(PLAIN, 64)
    assert coach.mark(view, [no(1)], error).solved and not coach.mark(view, [yes(1)], error).solved
