"""Games and positions at the stand-in referee."""

import functools
from dataclasses import replace

from catan.engine import Board, Holdings, Phase, Position, Rules, State
from catan.engine.geometry import CORNER_EDGES, CORNER_HEXES, CORNER_NEIGHBOURS
from catan.openhex import NexusBot
from tests.catan.openhex.referee import Referee, as_objects


def new_bot(seed=1):
    return NexusBot(simulations=8, seed=seed, threads=1)


@functools.cache
def played(seats, through_client=False, seed=1):
    referee = Referee(seats, seed)
    referee.bots = {colour: new_bot() for colour in referee.colours}
    return referee.play(referee.bots, as_objects if through_client else lambda view: view)


def table(*seats, phase=Phase.MAIN, rules=None, **fields):
    """A referee at a position in which each seat also has a settlement and a road."""
    seats = [
        held if held.settlements else replace(held, settlements=(c,), roads=CORNER_EDGES[c][:1])
        for held, c in zip(seats, (2, 14, 26, 38), strict=False)
    ]
    position = Position(
        board=Board.generate(1),
        rules=rules or Rules(seats=len(seats)),
        seats=tuple(seats),
        phase=phase,
        turns_done=2 * len(seats),
        **fields,
    )
    return Referee(state=State.from_position(position))


def all_but_one_hex():
    """Eight corners, no two of them neighbours, and the one hex that none of them touches."""

    def cover(corners, bare):
        if len(corners) == 8 or len(bare) < 2:
            return (corners, *bare) if len(corners) == 8 and len(bare) == 1 else None
        for corner in range(54):
            is_free = set(corners).isdisjoint((corner, *CORNER_NEIGHBOURS[corner]))
            helps = min(bare) in CORNER_HEXES[corner] and len(bare) <= 25 - 3 * len(corners)
            rest = bare - set(CORNER_HEXES[corner])
            if is_free and helps and (found := cover((*corners, corner), rest)):
                return found
        return None

    return cover((), set(range(19)))


def barred(phase, **first):
    """Four seats that the friendly robber spares, and it stands on the only other hex."""
    corners, robber = all_but_one_hex()
    seats = [Holdings(settlements=corners[i : i + 2]) for i in range(0, 8, 2)]
    seats[0] = replace(seats[0], **first)
    return table(*seats, phase=phase, rules=Rules(seats=4, friendly_robber=True), robber=robber)
