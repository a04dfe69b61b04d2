"""Positions and games for the board's tests."""

import random
from dataclasses import replace

from catan.analysis import Record
from catan.engine import Board, Kind, Move, Phase, Rules, State
from catan.web import CatanView
from catan.web.transcripts import transcript_of
from colonist_bridge import load_games
from search.web.server import Server

BOARD = Board.generate(5)
FOUR = ("You", "Blue", "White", "Orange")
SEATS = (2, 3, 4)
NONE, LUMBER, ORE = (0, 0, 0, 0, 0), (1, 0, 0, 0, 0), (0, 0, 0, 0, 1)
MIXED = (1, 0, 0, 0, 3)
AGAINST_BOTS = {"seat": "0", "opponent": "beginner", "advice": "off", "pause": "off"}
AT_A_TABLE = {"seat": "0", "mode": "analysis", "view": "0", "rolls": "entered", "advice": "off"}


def view():
    return CatanView(load_games, simulations=16)


class ScriptedBots(CatanView):
    """Its bots make the `moves` that they are given, and otherwise say no and end their turns."""

    def __init__(self, *moves):
        super().__init__(load_games, simulations=16)
        self.planned = list(moves)

    def analyst(self, seed):
        analyst = super().analyst(seed)
        analyst.choose = self._choose
        return analyst

    def _choose(self, state, level):
        if self.planned:
            return self.planned.pop(0)
        moves = state.legal_moves()
        quiet = (Kind.DECLINE, Kind.PLAYER_TRADE, Kind.WITHDRAW, Kind.END_TURN, Kind.ROLL)
        return next((move for kind in quiet for move in moves if move.kind is kind), moves[0])


def serve(record=None, seconds=0.05, bots=None, port=0):
    opening = record and transcript_of(record)
    return Server(bots or view(), opening, seconds=seconds, seed=1, port=port)


def random_game(length, names=("Ann", "Bo")):
    rules = Rules(friendly_robber=False, seats=len(names))
    rng, state, events = random.Random(1), State(BOARD, rules), []
    start = state.position()
    while len(events) < length:
        moves = state.legal_moves()
        events.append(rng.choice(moves) if moves else state.sample_outcome(rng))
        state.apply(events[-1])
    return Record(start, names, tuple(events))


def after_setup(phase=Phase.MAIN, other=None, **own):
    """A record with no moves, in which seat 0 is to play with these holdings."""
    position = random_game(8).states()[-1].position()
    seats = (replace(position.seats[0], **own), replace(position.seats[1], **(other or {})))
    rolled = phase is not Phase.ROLL
    return Record(replace(position, seats=seats, phase=phase, rolled=rolled), ("Ann", "Bo"))


def four_seats(*hands, turn=0, phase=Phase.MAIN, names=FOUR, **notes):
    """A record with no moves, in which the seats hold these hands, and `turn` is to play."""
    position = random_game(16, names).states()[-1].position()
    seats = tuple(replace(s, hand=hand) for s, hand in zip(position.seats, hands, strict=True))
    start = replace(position, seats=seats, turn=turn, turns_done=8 + turn, phase=phase)
    return Record(replace(start, rolled=phase is not Phase.ROLL), names, info=notes)


def robbery(record, victim, card):
    """`record`, going on from the robber's phase with a steal from `victim`."""
    state = record.states()[-1]
    for robber in state.legal_moves():
        after, moves = state.after(robber), [robber]
        if after.phase is Phase.VICTIM and Move(Kind.VICTIM, victim) in after.legal_moves():
            moves.append(Move(Kind.VICTIM, victim))
            after.apply(moves[-1])
        if after.phase is Phase.STEAL and after.position().victim == victim:
            return replace(record, events=(*record.events, *moves, Move(Kind.STEAL, card)))
    raise AssertionError("nobody can rob this seat")


def about_to_win():
    record = after_setup(hand=(0, 0, 0, 2, 3))
    return replace(record, start=replace(record.start, rules=Rules(points=3)))


def white_robs_blue(card, **notes):
    record = four_seats(NONE, MIXED, NONE, NONE, turn=2, phase=Phase.ROBBER, **notes)
    return robbery(record, 1, card)


def rolls(*totals):
    """Each ends a turn, and is all that happens in the next."""
    return tuple(
        m for n in totals for m in (Move(Kind.END_TURN), Move(Kind.ROLL), Move(Kind.DICE, n))
    )


def table_game(*totals, hands=(NONE,) * 4, **notes):
    return replace(four_seats(*hands, **AT_A_TABLE | notes), events=rolls(*totals))


def long_game():
    """Six rounds of two, after which seat 0 has rolled and can build a road."""
    return replace(after_setup(hand=(1, 1, 0, 0, 0)), events=rolls(*(2, 12, 3, 11) * 3))
