"""Discards that are not seen."""

import pickle
import random
from dataclasses import replace
from itertools import product
from math import comb, prod

import pytest

from catan.analysis import Record, format_record, read_record
from catan.engine import Board, IllegalMove, Kind, Move, Phase, Resource, Rules, State
from catan.engine.position_text import format_position, parse_position

NONE = (0, 0, 0, 0, 0)


def before_the_roll(*hands):
    state = State(Board.generate(5), Rules(seats=len(hands), discard_limit=7))
    while state.phase is not Phase.ROLL:
        state.apply(state.legal_moves()[-1])
    start = state.position()
    seats = tuple(replace(held, hand=hand) for held, hand in zip(start.seats, hands, strict=True))
    return replace(start, seats=seats)


def after_a_seven(*hands):
    state = State.from_position(before_the_roll(*hands))
    return state.after(Move(Kind.ROLL)).after(Move(Kind.DICE, 7))


@pytest.mark.parametrize("seats", [3, 4])
def test_every_card_is_as_likely_to_go_as_the_next(seats):
    hand = (3, 0, 2, 1, 2)
    before = after_a_seven(NONE, hand, *[NONE] * (seats - 2))
    state = before.after(Move(Kind.DISCARD, 4, seat=1))
    kept = [left for left in product(*(range(n + 1) for n in hand)) if sum(left) == 4]
    odds = {left: prod(map(comb, hand, left)) / comb(8, 4) for left in kept}
    assert state.hand_odds(1) == pytest.approx(odds)
    assert (state.phase, state.bank) == (Phase.ROBBER, before.bank)
    opened = State.from_position(parse_position(format_position(state.position())))
    assert opened == state and opened.hand_odds(1) == pytest.approx(odds)


def test_a_discard_may_be_seen_in_part_and_is_recorded_so():
    before = after_a_seven(NONE, (7, 0, 0, 0, 1), NONE)
    move = Move(Kind.DISCARD, 3, give=(1, 0, 0, 0, 0), seat=1)
    record = Record(before.position(), events=(move,))
    text = format_record(record)
    assert '"give": {"lumber": 1, "unknown": 3}' in text and read_record(text.encode()) == record
    assert str(move) == "discard 1 lumber and 3 cards face down"
    for count, cause in (("4", "owes 4"), ("-1", "unseen cards"), ('"x"', "unseen cards")):
        with pytest.raises(ValueError, match=cause):
            read_record(text.replace('"unknown": 3', f'"unknown": {count}').encode())


def test_two_seats_must_name_their_discards():
    with pytest.raises(IllegalMove, match="must be named"):
        after_a_seven(NONE, (8, 0, 0, 0, 0)).after(Move(Kind.DISCARD, 4, seat=1))


def as_watched(truth, move):
    """`move` as it is entered by seat 0, which sees no discard of the others."""
    if move.kind is Kind.DISCARD and move.seat:
        return Move(Kind.DISCARD, 1, seat=move.seat)
    if move.kind is Kind.STEAL and not truth.sees_outcome(0):
        return Move(Kind.STEAL)
    return move


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 15, 27])  # in the last two a Monopoly starts over
def test_the_truth_stays_possible_through_a_game_with_monopolies(seed):
    rng, rich = random.Random(seed), (2, 2, 2, 2, 2)
    start = before_the_roll(*[rich] * 4)
    seats = [replace(held, cards=(0, 0, s % 2, 0, 0)) for s, held in enumerate(start.seats)]
    truth = State.from_position(replace(start, seats=tuple(seats)))
    seen = truth.copy()
    for step in range(300):
        moves = [Move(Kind.ROLL), Move(Kind.DICE, 7)][step : step + 1] or truth.legal_moves()
        move = rng.choice(moves) if moves else truth.sample_outcome(rng)
        after, entered = truth.after(move), as_watched(truth, move)
        if move.kind is Kind.MONOPOLY:
            held = [truth.hand(s)[move.value] * (s != truth.turn) for s in range(4)]
            held[truth.turn] = 19 - seen.bank[move.value] - sum(held)
            entered = replace(move, take=(*held, 0))
        truth, seen = after, seen.after(entered)
        for seat in range(4):
            assert seen.hand_size(seat) == truth.hand_size(seat)
            assert all(seen.hand(seat)[r] <= truth.hand(seat)[r] for r in Resource)
        assert all(map(int.__le__, seen.bank, truth.bank))
        if step % 60 == 30:
            assert pickle.loads(pickle.dumps(seen)) == seen
