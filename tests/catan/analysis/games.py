"""Games and positions for the tests of records, reviews and views."""

import random
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from catan.analysis import Ending, Reason, Record
from catan.engine import Board, IllegalMove, Kind, Move, Phase, Position, Rules, State
from catan.engine.terms import count_up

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


@cache
def bazaar(seed, seats=4, points=6):
    """As random_game(), with offers, answers in any order, changes of mind and bare trades."""
    rng, moves = random.Random(seed), []
    state = State(Board.generate(seed), Rules(seats=seats, points=points))
    start = state.position()
    while state.winner is None:
        move = state.sample_outcome(rng) if state.is_chance else _any_move(state, rng)
        with suppress(IllegalMove):
            state.apply(move)
            moves.append(move)
    return Record(start, FOUR[:seats], tuple(moves), Ending(Reason.WIN, state.winner))


def _any_move(state, rng):
    legal, seat = state.legal_moves(), rng.randrange(state.rules.seats)
    give, take = (count_up(kind) for kind in rng.sample(range(5), 2))
    unusual = {
        Phase.MAIN: [
            Move(Kind.OFFER, None, give, take, state.turn),
            Move(Kind.PLAYER_TRADE, seat, give, take),
        ],
        Phase.ANSWER: [
            Move(Kind.OFFER, None, give, take, seat),
            Move(Kind.ACCEPT, seat=seat),
            Move(Kind.DECLINE, seat=seat),
            Move(Kind.WITHDRAW),
        ],
    }
    if state.phase in unusual and rng.random() < 0.4:
        return rng.choice(unusual[state.phase])
    return rng.choice([m for m in legal if m.kind in (*_EAGER, Kind.BUY_CARD)] or legal)


def seen_from(record, seat):
    """The game as a recording from `seat` would have it, up to the move before the win."""
    moves = []
    for move, state in zip(record.events[:-1], record.states(), strict=False):
        witnesses = (state.turn, state.position().victim)
        if move.kind in (Kind.DRAW, Kind.STEAL) and seat not in witnesses:
            move = Move(move.kind)
        elif move.kind is Kind.MONOPOLY:
            others = (s != state.turn and s < state.rules.seats for s in range(5))
            haul = tuple(state.hand(s)[move.value] if o else 0 for s, o in enumerate(others))
            move = replace(move, take=haul)
        moves.append(move)
    return Record(record.start, record.names, tuple(moves), info={"seat": str(seat)})


def missed_win(names=("Ann", "Bob")):
    """Ann could trade and build the winning city. She ends her turn, and Bob builds his."""
    start = middle({"hand": (0, 0, 4, 2, 2)}, {"hand": (0, 0, 0, 2, 3)}, rules=Rules(points=3))
    city = Move(Kind.CITY, start.seats[1].settlements[0])
    moves = (Move(Kind.END_TURN), Move(Kind.ROLL), Move(Kind.DICE, 2), city)
    return Record(start, names, moves, Ending(Reason.WIN, 1))


def edited(state, seat, **changes):
    position = state.position()
    seats = list(position.seats)
    seats[seat] = replace(seats[seat], **changes)
    return State.from_position(replace(position, seats=tuple(seats)))
