"""Positions and games for the board's tests."""

import random
from dataclasses import replace

from catan.analysis import Record
from catan.engine import Board, Phase, Rules, State
from catan.web import CatanView
from catan.web.transcripts import transcript_of
from colonist_bridge import load_record
from search.web.server import Server

BOARD = Board.generate(5)


def view():
    return CatanView(load_record, simulations=16)


def serve(record=None, seconds=0.05):
    return Server(view(), record and transcript_of(record), seconds=seconds, seed=1)


def random_game(length, names=("Ann", "Bo")):
    rng, state, events = random.Random(1), State(BOARD, Rules(friendly_robber=False)), []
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


def about_to_win():
    record = after_setup(hand=(0, 0, 0, 2, 3))
    return replace(record, start=replace(record.start, rules=Rules(points=3)))
