"""Small reviews. The heuristic judges wherever a grade is asserted."""

from functools import cache
from pathlib import Path

from catan.analysis import Record
from catan.analysis.review import review_game
from catan.engine import Kind, Move, Resource
from catan.engine.terms import NOTHING, count_up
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
    state = state or table(*HANDS)
    record = Record(state.position(), names[: state.rules.seats], moves)
    return record, review_game(record, PLAIN, simulations=400, threads=1)


@cache
def whole(seats, viewer=None):
    game = bazaar(seats, seats, points=5)
    game = game if viewer is None else seen_from(game, viewer)
    return game, review_game(game, simulations=8, threads=1)
