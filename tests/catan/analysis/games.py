"""Games and positions for the tests of records, reviews and views."""

import random
from dataclasses import replace
from functools import cache
from pathlib import Path

from catan.analysis import Ending, Reason, Record
from catan.engine import Board, Kind, Move, Phase, Position, Rules, State

SAMPLES = Path(__file__).resolve().parents[2] / "samples"
BOARD = Board.generate(3)
SHELTERED = (  # the second seat can build a city, which would end the friendly robber's shelter
    "catan1/G11O12B9O10G8B3L6W2L5G10B8W4G6W5L4DL9W3O11/OLWB3G333/win=15,limit=9,friendly,balanced"
    "/s=10.37,r=11.48.49.53,h=2L2G1O/s=15.49,r=21.61,h=1W3G3O"
    "/deck=12345632211,recent=9.9.11.8.10,sevens=0.0/done=9,seat=1,robber=15,rolled,phase=main"
)
_EAGER = (Kind.CITY, Kind.SETTLEMENT)


@cache
def random_game(seed, points=8):
    """A whole game of random moves, building whenever it can."""
    rng, state, moves = random.Random(seed), State(Board.generate(seed), Rules(points=points)), []
    start = state.position()
    while state.winner is None:
        if state.is_chance:
            moves.append(state.sample_outcome(rng))
        else:
            legal = state.legal_moves()
            moves.append(rng.choice([m for m in legal if m.kind in _EAGER] or legal))
        state.apply(moves[-1])
    return Record(start, ("Ann", "Bob"), tuple(moves), Ending(Reason.WIN, state.winner))


def middle(first=None, second=None, **changes):
    """Seat 0 has rolled, in the first turn after the setup. `first` and `second` edit the seats."""
    record = random_game(3)
    seats = next(s for s in record.states() if s.turns_done == 4).position().seats
    blank = {"hand": (0, 0, 0, 0, 0)}
    seats = tuple(
        replace(s, **blank | (edit or {})) for s, edit in zip(seats, (first, second), strict=True)
    )
    position = Position(board=BOARD, seats=seats, phase=Phase.MAIN, turns_done=4, rolled=True)
    return State.from_position(replace(position, **changes)).position()


FOUR = ("Ann", "Bo", "Cy", "Di")


def table(*hands, **changes):
    """A State with a seat for each of `hands`, in which seat 0 has rolled for the first time."""
    rng, state = random.Random(1), State(BOARD, Rules(seats=len(hands)))
    while state.phase is not Phase.ROLL:
        state.apply(rng.choice(state.legal_moves()))
    start = state.position()
    seats = tuple(replace(own, hand=hand) for own, hand in zip(start.seats, hands, strict=True))
    start = replace(start, seats=seats, phase=Phase.MAIN, rolled=True)
    return State.from_position(replace(start, **changes))


def missed_win(names=("Ann", "Bob")):
    """Ann could trade and build the winning city. She ends her turn, and Bob builds his."""
    start = middle({"hand": (0, 0, 4, 2, 2)}, {"hand": (0, 0, 0, 2, 3)}, rules=Rules(points=3))
    city = Move(Kind.CITY, start.seats[1].settlements[0])
    moves = (Move(Kind.END_TURN), Move(Kind.ROLL), Move(Kind.DICE, 2), city)
    return Record(start, names, moves, Ending(Reason.WIN, 1))
