import random

import pytest

from catan.agent import CatanGame, Limit, Player, Thinker
from catan.agent.levels import LEVELS
from catan.engine import Board, Holdings, Kind, Move, Phase, Position, Rules, State
from catan.engine.position_text import parse_position
from search.evaluator import Uniform
from tests.catan.agent.test_thinker import rollouts_of

BY_A_CUT = (
    "catan2/G8L4W11W12O9G10W8L3L6O2W5G10G3B6L5B4DB9O11/G3W3BO33L/seats=4,win=10,limit=7/c=18.38.4"
    "8,r=22.46.47.49.50.70.71,h=2L3B3W3G2O,d=1K1V,p=1K/s=0,c=4.44,r=4.5.10.57,h=2L6B3W4G,d=2K2V,p"
    "=4K1M2Y/s=2.10.30.50,r=0.1.16.36.40.59.64.65.67.68,h=1L2B1G,p=4K1R/s=6.8.23.25,r=7.8.23.27.2"
    "8.29,h=1W,d=1V1R,p=1K/-/done=96,seat=0,robber=14,road=2,army=2,rolled,phase=main"
)
BY_A_CITY = (
    "catan2/G11L4W8B10G5O2O6W3L8W10B9L12G6G3O9W4DB5L11/33B3WG3LO/seats=3,win=10,limit=7/s=15.31.3"
    "7.41,r=21.36.42.43.44.48.49.53.54.55,h=3B2G2O,d=3V,p=5K1M/s=24.28,c=48.51,r=26.27.33.34.58.6"
    "0.61.63.65.66,h=1L2W2G3O,d=1V,p=3K1M1R/c=6.8.26,r=6.7.8.11.31,h=4L1B3W2G3O,d=1V,p=6K1R2Y/-/d"
    "one=88,seat=1,robber=17,road=1,army=2,rolled,phase=main"
)


def turn_of(player, state):
    moves = []
    while state.winner is None and state.to_move == state.turn and len(moves) < 20:
        moves.append(player.choose(state))
        state.apply(moves[-1])
    return moves


@pytest.mark.parametrize("spec", [*LEVELS, "nexus:1", "nexus:1ms"])
@pytest.mark.parametrize(
    ("text", "line"),
    [
        (BY_A_CUT, [Move(Kind.ROAD, 69), Move(Kind.SETTLEMENT, 52)]),
        (BY_A_CITY, [Move(Kind.CITY, 24)]),
    ],
)
def test_every_level_wins_at_once_with_no_offer_first(spec, text, line):
    for seed in range(3):
        assert turn_of(Player(spec, seed), State.from_position(parse_position(text))) == line


def test_a_report_gives_the_win_as_certain_with_its_line():
    thinker = Thinker(seed=1)
    thinker.set_position(State.from_position(parse_position(BY_A_CUT)), 0)
    thinker.think(Limit(50), lines=3, offers=True)
    best = (report := thinker.report()).candidates[0]
    assert (best.move, *best.line) == (Move(Kind.ROAD, 69), Move(Kind.SETTLEMENT, 52))
    assert report.chances == best.chances == (1, 0, 0, 0)


def test_a_rollout_takes_a_certain_win_in_the_turn_that_it_starts_in():
    game = CatanGame(State.from_position(parse_position(BY_A_CUT)))
    assert rollouts_of(Uniform()).run(game, 0, range(4), 1) == [[(1, 0, 0, 0)]] * 4


def one_point_short(seats, hand, theirs=(0, 0, 0, 0, 0), phase=Phase.MAIN, **own):
    mine = Holdings(settlements=(18, 2), roads=(30, 1), hand=hand, **own)
    held = (
        mine,
        Holdings(settlements=(41,), roads=(49,), hand=theirs),
        *[Holdings()] * (seats - 2),
    )
    rules = Rules(
        seats=seats, points=3, friendly_robber=False, discard_limit=7, balanced_dice=False
    )
    start = Position(
        phase=phase, board=Board.generate(1), rules=rules, seats=held, turns_done=4 * seats
    )
    return State.from_position(start)


def first_move(state):
    game = CatanGame(state)
    return None if (action := game.winning_action()) is None else game.move(action).kind


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_steal_counts_only_if_every_card_would_do(seats):
    def by_knight(theirs):
        return first_move(one_point_short(seats, (0, 0, 0, 2, 2), theirs, cards=(1, 0, 0, 0, 0)))

    assert by_knight((0, 0, 0, 0, 2)) is Kind.KNIGHT
    assert by_knight((1, 0, 0, 0, 2)) is None


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_discard_keeps_the_cards_that_win(seats):
    state = one_point_short(seats, (2, 2, 1, 2, 3), (0, 9, 0, 0, 0), Phase.DICE)
    state.apply(Move(Kind.DICE, 7))
    player, rng = Player("beginner", 0), random.Random(0)
    while state.winner is None and state.turn == 0:
        state.apply(state.sample_outcome(rng) if state.is_chance else player.choose(state))
    assert state.winner == 0


def wins_by_force(state, seat, failed):
    """By the bare rules, with the seat's own moves alone."""
    if state.winner is not None or state.to_move != seat or state.position() in failed:
        return state.winner == seat
    failed.add(state.position())
    return any(wins_by_force(state.after(move), seat, failed) for move in state.legal_moves())


@pytest.mark.parametrize("seats", [2, 4])
def test_it_finds_what_brute_force_finds_and_each_claim_comes_true(seats):
    claims = 0
    for seed in range(12):
        state, rng = State(Board.generate(seed), Rules(seats=seats, points=8)), random.Random(seed)
        player, claimed = Player("nexus:0", seed), None
        while not state.is_over:
            if state.is_chance:
                state.apply(state.sample_outcome(rng))
                continue
            game = CatanGame(state)
            action = game.winning_action()
            assert action is not None or claimed is None or state.to_move != claimed
            is_near = state.phase is Phase.MAIN and state.points(state.turn) >= 5
            if action is None and is_near and sum(state.hand(state.turn)) < 10:
                assert not wins_by_force(state, state.turn, set())
            claimed = claimed if action is None else state.turn
            state.apply(player.choose(state) if action is None else game.move(action))
        assert claimed in (None, state.winner)
        claims += claimed is not None
    assert claims > 6
