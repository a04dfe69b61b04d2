"""Whatever position the engine accepts, however unlike a game, the agent can think about."""

import contextlib
import random
from dataclasses import replace

import numpy as np
import pytest

from catan.agent import CatanGame, Player, Thinker
from catan.engine import Board, DiceState, Holdings, Phase, Position, Resource, Rules, State
from catan.engine.geometry import CORNER_NEIGHBOURS, NUM_CORNERS, NUM_EDGES, NUM_HEXES
from catan.engine.terms import NOTHING, count_up
from tests.fuzzing import SCALE


def odd_board(rng):
    usual, kinds = (
        Board.generate(rng.getrandbits(32)),
        rng.sample(list(Resource), rng.randint(1, 5)),
    )
    terrain = tuple(None if kind is None else rng.choice(kinds) for kind in usual.terrain)
    return replace(usual, terrain=terrain, ports=tuple(rng.choices([None, *kinds], k=9)))


def odd_seats(rng, seats):
    """Pieces anywhere, with no regard for roads, and hands of up to the whole bank."""
    free, corners = set(range(NUM_CORNERS)), []
    while free:
        corners.append(corner := rng.choice(sorted(free)))
        free -= {corner, *CORNER_NEIGHBOURS[corner]}
    start = rng.randrange(NUM_EDGES - 30)  # edges with close numbers make loops
    edges = rng.sample(range(start, start + 30) if rng.random() < 0.5 else range(NUM_EDGES), 30)
    deck = [0] * 14 + [1] * 5 + [2, 2, 3, 3, 4, 4]
    rng.shuffle(deck)

    def some(pile, most):
        return tuple(pile.pop() for _ in range(min(rng.randint(0, most), len(pile))))

    return tuple(
        Holdings(
            settlements=some(corners, 5),
            cities=some(corners, 4),
            roads=some(edges, 15),
            hand=tuple(rng.choice((0, 0, 0, 1, 2, 4, 9, 19)) * 2 // seats for _ in Resource),
            cards=count_up(*some(deck, 8)),
            played=count_up(*(card for card in some(deck, 8) if card != 1)),
            discards_owed=rng.choice((*[0] * 2 * seats, 1, 7)),
        )
        for _ in range(seats)
    )


def half_known(position, viewer):
    """The same, where `viewer` has seen only the sizes of the other hands."""
    others = [held.hand for seat, held in enumerate(position.seats) if seat != viewer]
    seats = tuple(
        held if seat == viewer else replace(held, hand=NOTHING, unknown_resources=sum(held.hand))
        for seat, held in enumerate(position.seats)
    )
    return replace(
        position, seats=seats, unseen_resources=tuple(map(sum, zip(*others, strict=True)))
    )


def odd_state(rng, seats=2):
    while True:
        phase = rng.choice(list(Phase)[2:])
        with contextlib.suppress(ValueError):
            position = Position(
                board=odd_board(rng),
                rules=Rules(
                    points=rng.randint(3, 22),
                    discard_limit=rng.choice((1, 7, 95)),
                    friendly_robber=rng.random() < 0.5,
                    balanced_dice=rng.random() < 0.5,
                    seats=seats,
                ),
                seats=odd_seats(rng, seats),
                phase=phase,
                turn=rng.randrange(seats),
                turns_done=rng.choice((2 * seats, 50, 10**9)),
                rolled=rng.random() < 0.5,
                free_roads=rng.randint(1, 2) * (phase is Phase.FREE_ROAD),
                robber=rng.randrange(NUM_HEXES),
                longest_road=rng.choice((None, *range(seats))),
                largest_army=rng.choice((None, *range(seats))),
                victim=rng.randrange(seats) if phase is Phase.STEAL and seats > 2 else None,
                dice=DiceState(
                    deck=tuple(rng.randint(0, most) for most in DiceState().deck),
                    recent=tuple(rng.choices((6, 7, 8), k=5)),
                    streak=rng.choice((-30000, 0, 3)),
                ),
            )
            return State.from_position(position)


@pytest.mark.parametrize("seed", range(2 * SCALE))
def test_any_accepted_position_can_be_searched(seed):
    rng, thinker, encoder = random.Random(seed), Thinker(seed=seed), CatanGame().encoder()
    for _ in range(100):
        state, seat = odd_state(rng), rng.randrange(2)
        assert np.isfinite(encoder.observation(CatanGame(state), seat)[0]).all()
        thinker.set_position(state, seat)
        thinker.run(100)
        assert 0 <= thinker.report().win_chance <= 1
        assert state.to_move != seat or thinker.best_move() in state.legal_moves()


@pytest.mark.parametrize("seats", [3, 4])
@pytest.mark.parametrize("seed", range(SCALE))
def test_so_can_one_of_more_seats_however_little_is_known_of_the_hands(seed, seats):
    rng, thinker, player = random.Random(seed), Thinker(seed=seed), Player("nexus:0", seed)
    for _ in range(40):
        state, seat = odd_state(rng, seats), rng.randrange(seats)
        state = State.from_position(half_known(state.position(), seat))
        thinker.set_position(state, seat)
        thinker.run(30)
        assert 0 <= thinker.report().win_chance <= 1
        if state.to_move == seat:
            state.apply(player.choose(state))
