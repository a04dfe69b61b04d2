import pytest

from catan.analysis import Record
from catan.analysis.reports.tallies import tally
from catan.engine import Kind, Move, Phase, Rules, State
from catan.engine.geometry import CORNER_HEXES
from tests.catan.analysis.games import BOARD, middle, random_game


def test_the_counts_are_those_of_the_moves():
    record = random_game(2, 10)
    found, kinds = tally(record), [move.kind for move in record.events]
    assert sum(roll.rolled for roll in found.rolls) == record.rolls
    assert sum(roll.expected for roll in found.rolls) == pytest.approx(record.rolls)
    assert found.rolls[0].expected == found.rolls[-1].expected == record.rolls / 36
    assert found.rolls[5].rolled == record.events.count(Move(Kind.DICE, 7)) > 0
    assert sum(cards.stolen for cards in found.cards) == kinds.count(Kind.STEAL) > 0
    for seat, cards in enumerate(found.cards):
        discards = [m for m in record.events if m.kind is Kind.DISCARD and m.seat == seat]
        assert cards.discarded == len(discards)


def test_one_roll_on_the_robbers_hex():
    free = middle(phase=Phase.DICE, rolled=False, rules=Rules(balanced_dice=False))
    hex = next(h for h in CORNER_HEXES[free.seats[0].settlements[0]] if BOARD.numbers[h])
    robbed = middle(phase=Phase.DICE, rolled=False, rules=free.rules, robber=hex)
    roll = (Move(Kind.DICE, BOARD.numbers[hex]),)
    paid, blocked = (tally(Record(start, events=roll)).cards[0] for start in (free, robbed))
    assert paid.expected_income == pytest.approx(sum(State.from_position(free).production(0)) / 36)
    assert paid.blocked == 0 < blocked.blocked == paid.income - blocked.income
    assert blocked.expected_income < paid.expected_income


def test_a_monopoly_is_counted_for_its_victim():
    start = middle({"cards": (0, 0, 1, 0, 0)}, {"hand": (0, 0, 0, 1, 4)})
    found = tally(Record(start, events=(Move(Kind.MONOPOLY, 4),)))
    assert [cards.monopolised for cards in found.cards] == [0, 4]
