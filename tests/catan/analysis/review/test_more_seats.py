"""Reviews of three and four seats. The heuristic judges wherever a grade is asserted."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from catan.analysis import Record
from catan.analysis.reports.html_report import review_html
from catan.analysis.reports.summary import outing_of, seat_of, summarise
from catan.analysis.reports.tallies import tally
from catan.analysis.review import review_game
from catan.analysis.review.coach import Coach
from catan.analysis.review.judge import ready_for
from catan.analysis.review.practice import can_retry, mark_retry
from catan.analysis.review.reasons import explain
from catan.analysis.review.verdicts import gain_words, topic_of, trade_words
from catan.engine import Card, Kind, Move, Phase, Resource, Rules, State
from catan.engine.terms import NOTHING, count_up
from colonist_bridge import load_record
from tests.catan.analysis.games import FOUR, bazaar, seen_from, table

PLAIN = Path("heuristic")
LUMBER, BRICK, WOOL, GRAIN, ORE = map(count_up, Resource)
HANDS = (0, 0, 4, 1, 0), (4, 0, 0, 0, 1), (1, 2, 0, 0, 0), NOTHING
LAVISH = (0, 0, 4, 1, 0)
WITHDRAW, END = Move(Kind.WITHDRAW), Move(Kind.END_TURN)


def offer(give, take, seat=0):
    return Move(Kind.OFFER, None, give, take, seat)


def yes(seat):
    return Move(Kind.ACCEPT, seat=seat)


def no(seat):
    return Move(Kind.DECLINE, seat=seat)


def reviewed(*moves, state=None, names=FOUR):
    record = Record((state or table(*HANDS)).position(), names, moves)
    return record, review_game(record, PLAIN, simulations=64, threads=1)


def losses(review):
    return [(d.seat, d.topic) for d in review.decisions if d.loss and d.is_dealing]


def edited(state, seat, **changes):
    position = state.position()
    seats = list(position.seats)
    seats[seat] = replace(seats[seat], **changes)
    return State.from_position(replace(position, seats=tuple(seats)))


@cache
def whole(seats, viewer=None):
    game = bazaar(seats, seats, points=5)
    game = game if viewer is None else seen_from(game, viewer)
    return game, review_game(game, simulations=8, threads=1)


@pytest.mark.parametrize(("seats", "viewer"), [(3, None), (4, None), (4, 1)])
def test_every_seat_has_a_win_chance_and_the_luck_adds_up(seats, viewer):
    game, review = whole(seats, viewer)
    assert (len(review.players), review.viewer) == (seats, viewer)
    assert len(review.seat_chances) == len(game.events) + 1
    for chances in review.seat_chances:
        assert min(chances) >= 0 and sum(chances) == pytest.approx(1, abs=1e-4)
    for shares in (*(c.lucks for c in review.chances), *(t.gains for t in review.trades)):
        assert len(shares) == seats and sum(shares) == pytest.approx(0, abs=1e-4)
    assert sum(p.luck for p in review.players) == pytest.approx(0, abs=1e-3)
    assert sum(p.unexplained for p in review.players) == pytest.approx(0, abs=1e-3)
    assert [t.move for t in review.trades] == [
        m for m in game.events if m.kind is Kind.PLAYER_TRADE
    ]
    assert review.errors and all(d.why and "opponent" not in d.why for d in review.errors)
    if viewer is None:
        assert review.seat_chances[-1][game.winner] == 1


def test_threads_change_nothing():
    game, review = whole(3)
    assert review_game(game, simulations=8, threads=3) == review


def test_a_recording_is_judged_on_what_its_seat_saw():
    """Even if the file shows the cards that the others drew."""
    game, (recording, review) = bazaar(4, 4, points=5), whole(4, 1)
    pairs = zip(game.events, recording.events, strict=False)
    leaky = replace(recording, events=tuple(a if a.kind is Kind.DRAW else b for a, b in pairs))
    assert leaky != recording
    second = review_game(leaky, simulations=8, threads=1)
    assert (second.players, second.seat_chances) == (review.players, review.seat_chances)
    assert not any(c.luck for c in review.chances if c.move.value is None)
    assert tally(recording).cards == tally(replace(game, events=game.events[:-1])).cards


def test_nobody_is_blamed_over_a_card_that_the_file_hides():
    state = table((0, 0, 0, 2, 1), ORE, ORE, ORE, rules=Rules(seats=4, points=3))
    held = edited(state, 0, cards=count_up(Card.MONOPOLY))
    assert reviewed(END, state=held)[1].players[0].loss > 0
    assert reviewed(END, state=held.view(1))[1].players[0].loss == 0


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
    assert review.decisions[1].why.startswith("Giving Ann 1 lumber for 4 wool, 1 grain changes")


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
    state = table((0, 0, 3, 2, 2), ORE, NOTHING, NOTHING, rules=Rules(seats=4, points=3))
    record, review = reviewed(offer((0, 0, 3, 0, 0), ORE), yes(1), state=state)
    (error,) = (d for d in review.errors if d.seat == 1)
    assert (error.severity, error.best) == ("blunder", no(1))
    assert "It gives Ann the cards for a city." in error.why
    view = ready_for(record.states()[1], 1).view(1)
    assert can_retry(view, error)
    judge = Coach(PLAIN, 64).judge()
    assert mark_retry(judge, view, error, [no(1)]).solved
    assert not mark_retry(judge, view, error, [yes(1)]).solved


def test_the_choice_of_victim_is_graded_with_its_reason():
    state = table(
        (0, 0, 0, 2, 2), WOOL, WOOL, WOOL, phase=Phase.ROBBER, rules=Rules(seats=4, points=3)
    )
    state = next(s for s in map(state.after, state.legal_moves()) if s.phase is Phase.VICTIM)
    rich, poor, *_ = state.legal_moves()
    state = edited(state, rich.value, hand=ORE)
    (error,) = reviewed(poor, state=state)[1].errors
    assert (error.topic, error.best) == ("missed win", rich)
    assert topic_of(state, [poor], [rich], ()) == "choice of victim"
    words = explain(state, [rich], [poor], most=5, names=FOUR).words("It")
    assert f"gets ore, which you need, 100% of the time from {FOUR[rich.value]}" in words


def test_reasons_name_the_rival():
    state = table(*HANDS, phase=Phase.ROBBER)
    moves = state.legal_moves()
    said = " ".join(explain(state, [m], moves[:1], names=FOUR).words("It") for m in moves)
    assert all(f"of {name}'s cards" in said for name in FOUR[1:]) and "Ann" not in said
    state = edited(table(*HANDS), 0, cards=count_up(Card.MONOPOLY))
    words = explain(state, [Move(Kind.MONOPOLY, Resource.LUMBER), END], [END]).words("It")
    assert words.startswith("It takes 5 lumber from the others.")


def test_rollouts_tell_a_win_from_a_wait():
    state = table(
        NOTHING, (0, 0, 0, 2, 3), NOTHING, turn=1, turns_done=7, rules=Rules(seats=3, points=3)
    )
    city = Move(Kind.CITY, state.holdings(1).settlements[0])
    found = Coach(simulations=40, threads=1).play_out(state, [(city,), (END,)])
    assert found.win_chances[0].mean == 1 and 0.33 < found.win_chances[1].mean < 1


def test_names_are_escaped_in_the_page():
    names = [f"<i>{name}" for name in FOUR]
    made = Move(Kind.PLAYER_TRADE, 1, LAVISH, LUMBER)
    page = review_html(*reviewed(made, names=tuple(names)))
    assert "<i>" not in page and "Giving &lt;i&gt;Bo" in page and "Ann gave &lt;i&gt;Bo" in page


def test_a_game_of_four_has_no_skill_band():
    game, review = whole(4)
    summary = summarise("Di", [outing_of("game", game, review, seat_of(game, "di"))])
    assert summary.overall.moves == review.players[3].moves >= 20
    assert summary.band is review.players[3].band is None and "band" not in summary.averages


@pytest.mark.parametrize(
    ("name", "viewer", "trades"),
    [("ranked-replay.json", None, 8), ("capture-against-bots.jsonl", 2, 11)],
)
def test_the_sites_games_are_reviewed(recordings, name, viewer, trades):
    record = load_record((recordings / "four-seats" / name).read_bytes())
    review = review_game(record, simulations=16, threads=1)
    assert (review.viewer, len(review.trades)) == (viewer, trades)
    assert review.players[record.winner].ledger.end == 1
