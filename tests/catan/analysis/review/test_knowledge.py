from dataclasses import replace

import pytest

from catan.analysis.reports.tallies import tally
from catan.analysis.review import review_game
from catan.engine import Card, Kind, Rules
from catan.engine.moves import CARD_PLAYS
from catan.engine.terms import count_up
from colonist_bridge import load_record
from tests.catan.analysis.games import bazaar, edited, table
from tests.catan.analysis.review.reviews import (
    END,
    reviewed,
    whole,
)


def test_a_recording_is_judged_on_what_its_seat_saw():
    """Even if the file shows the cards that the others drew."""
    game, (recording, review) = bazaar(4, 4, points=5), whole(4, 1)
    pairs = zip(game.events, recording.events, strict=False)
    leaky = replace(recording, events=tuple(a if a.kind is Kind.DRAW else b for a, b in pairs))
    assert leaky != recording
    second = review_game(leaky, simulations=8, threads=1)
    assert (second.players, second.win_chances) == (review.players, review.win_chances)
    assert not any(any(c.luck) for c in review.chances if c.move.value is None)
    assert tally(recording).cards == tally(replace(game, events=game.events[:-1])).cards


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_nobody_is_blamed_over_a_card_that_the_file_hides(seats):
    hands = [(0, 0, 0, 2, 3)] * (seats - 1)
    state = table((0, 0, 0, 2, 1), *hands, rules=Rules(seats=seats, points=3))
    held = edited(state, 0, cards=count_up(Card.MONOPOLY))
    assert reviewed(END, state=held)[1].players[0].loss > 0
    assert reviewed(END, state=held.view(1))[1].players[0].loss == 0


def test_no_better_line_of_a_real_recording_plays_a_card_that_it_does_not_show(recordings):
    record = load_record((recordings / "captures" / "two-player-seat-b.jsonl").read_bytes())
    review, states = review_game(record, simulations=100), record.states()
    theirs = [d for d in review.decisions if d.seat != record.own_seat]
    assert review.viewer == record.own_seat
    assert any(states[d.index].holdings(d.seat).unknown_cards for d in theirs)
    for decision in theirs:
        better, played = ({move.kind for move in line} for line in decision.compared)
        assert (better - played).isdisjoint(CARD_PLAYS)
