"""What a seat knows of the other hands."""

import copy
import functools
import pickle
import random
import subprocess
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import pytest

from catan.analysis import read_record
from catan.engine import IllegalMove, Kind, Move, Phase, Resource, State
from catan.engine.terms import NOTHING, count_up
from tests.catan.engine.invariants import check
from tests.catan.engine.setups import (
    FOUR,
    THREE,
    all_odds,
    hand_sizes,
    look_alikes,
    position,
    random_game,
    random_steps,
    seen_by,
)
from tests.fuzzing import SCALE

MANY_STEALS = Path(__file__).with_name("many-steals.jsonl.gz")
LUMBER, BRICK, WOOL, GRAIN, ORE = (count_up(kind) for kind in Resource)


def robbed(card):
    """Seat 0, which lacks only ore for a card, steals from seat 1."""
    thief = {"hand": (0, 0, 1, 1, 0), "cards": (0, 0, 1, 0, 0), "settlements": (0,)}
    victim = {"hand": (3, 0, 0, 0, 1), "cards": (1, 0, 0, 0, 0)}
    state = position(
        thief, victim, {"hand": BRICK}, rules=FOUR, phase=Phase.STEAL, victim=1, rolled=True
    )
    return state.after(Move(Kind.STEAL, card))


def test_a_bystander_knows_the_sizes_and_the_sums_but_not_the_card():
    view = robbed(Resource.ORE).view(2)
    assert view.hand_odds(0) == {(1, 0, 1, 1, 0): 0.75, (0, 0, 1, 1, 1): 0.25}
    assert view.hand_odds(1) == {(2, 0, 0, 0, 1): 0.75, (3, 0, 0, 0, 0): 0.25}
    assert (view.hand(0), view.hand(1), view.hand(2)) == ((0, 0, 1, 1, 0), (2, 0, 0, 0, 0), BRICK)
    assert view.bank == robbed(Resource.ORE).bank
    for twin in (robbed(Resource.LUMBER).view(2), robbed(None)):
        assert (twin.hand(0), all_odds(twin)) == (view.hand(0), all_odds(view))


@pytest.mark.parametrize("seat", [0, 1])
def test_the_thief_and_the_victim_know_the_card(seat):
    assert robbed(Resource.ORE).view(seat).hand_odds(0) == {(0, 0, 1, 1, 1): 1}


@pytest.mark.parametrize(
    "moves",
    [
        [Move(Kind.BUY_CARD)],
        [Move(Kind.OFFER, None, ORE, BRICK, 0)],
        [Move(Kind.PLAYER_TRADE, 2, ORE, BRICK)],
        [Move(Kind.OFFER, None, WOOL, (3, 0, 0, 0, 0), 0), Move(Kind.ACCEPT, seat=1)],
        [Move(Kind.MONOPOLY, Resource.ORE, take=(1, 0, 0, 0, 0))],
    ],
    ids=lambda moves: str(moves[-1]),
)
def test_a_move_that_needs_the_card_settles_what_it_was(moves):
    truth, view = robbed(Resource.ORE), robbed(Resource.ORE).view(2)
    for move in moves:
        truth, view = truth.after(move), view.after(move)
    assert view.hand_odds(1) == truth.view(2).hand_odds(1) == {(3, 0, 0, 0, 0): 1}


def test_a_second_steal_does_not_show_a_bystander_what_the_first_one_left():
    def after_both(first, second):
        moves = (
            Move(Kind.END_TURN),
            Move(Kind.KNIGHT),
            Move(Kind.ROBBER, 0),
            Move(Kind.STEAL, second),
        )
        return all_odds(functools.reduce(State.after, moves, robbed(first)).view(2))

    odds = after_both(Resource.ORE, Resource.ORE)
    assert odds[0][0, 0, 1, 1, 0] == pytest.approx(1 / 3) and len(odds[0]) == 5
    assert odds == after_both(Resource.LUMBER, Resource.WOOL) == after_both(None, None)


def test_a_no_shows_nothing():
    state = robbed(Resource.ORE).after(Move(Kind.OFFER, None, WOOL, ORE, 0))
    assert all_odds(state.after(Move(Kind.DECLINE, seat=1)).view(2)) == all_odds(state.view(2))


def test_a_view_lists_and_takes_the_moves_of_any_possible_hand_and_no_others():
    view = robbed(Resource.LUMBER).view(2)
    assert Move(Kind.BUY_CARD) in view.legal_moves()
    view.apply(Move(Kind.OFFER, None, ORE, LUMBER, 0))
    with pytest.raises(IllegalMove, match="seat 1 is short of 1 ore"):
        view.apply(Move(Kind.OFFER, None, ORE, WOOL, 1))
    view.apply(Move(Kind.WITHDRAW))
    with pytest.raises(IllegalMove, match="short of 1 brick"):
        view.apply(Move(Kind.OFFER, None, BRICK, ORE, 0))


def histories(worlds, move, seen, after):
    """Brute force: every game that looks like this one so far, each with all its hands known."""
    following = {}
    for state, weight in worlds:
        for world, odds in look_alikes(state, seen if move.kind is Kind.STEAL else move, after):
            hands = tuple(world.hand(seat) for seat in range(world.rules.seats))
            following.setdefault(hands, [world, 0])[1] += weight * odds
    return list(following.values())


@pytest.mark.parametrize("rules", [THREE, FOUR])
@pytest.mark.parametrize("seed", range(6 * SCALE))
def test_the_odds_are_those_of_a_count_of_all_histories(rules, seed):
    seat, (start,) = seed // 2 % rules.seats, random_game(seed, rules, limit=1)
    worlds, followed, most = [(start, 1)], start.view(seat), 0
    for state, move in random_steps(seed, rules, limit=900, offers=seed % 2):
        if move is None or state.after(move).winner is not None or len(worlds) > 150:
            break
        seen, after = seen_by(seat, state, move), state.after(move)
        worlds, followed = histories(worlds, move, seen, after), followed.after(seen)
        assert followed == after.view(seat)
        summed, most = sum(weight for _, weight in worlds), max(most, len(worlds))
        for other in range(rules.seats):
            odds = defaultdict(float)
            for world, weight in worlds:
                odds[world.hand(other)] += weight / summed
            assert after.view(seat).hand_odds(other) == pytest.approx(odds, abs=1e-6)
            assert followed.hand_odds(other) == pytest.approx(odds, abs=1e-6)
            assert followed.hand(other) == tuple(map(min, zip(*odds, strict=True)))
    assert most > 1


def test_a_position_keeps_the_odds_of_hands_and_without_them_deals_evenly():
    position = robbed(Resource.ORE).view(2).position()
    odds = State.from_position(position).hand_odds(0)
    assert odds == {(1, 0, 1, 1, 0): 0.75, (0, 0, 1, 1, 1): 0.25}
    rebuilt = State.from_position(replace(position, beliefs=None))
    assert rebuilt.hand_odds(0) == {(1, 0, 1, 1, 0): 0.5, (0, 0, 1, 1, 1): 0.5}


@pytest.mark.parametrize("seed", range(SCALE))
def test_a_game_goes_on_from_the_position_of_any_view(seed):
    steps = [step for step in random_steps(seed, FOUR, limit=900) if step[1]][:-1]
    for start in range(100, len(steps), 100):
        seat = start // 100 % 4
        view = State.from_position(steps[start][0].view(seat).position())
        for state, move in steps[start : start + 200]:
            assert all(state.hand(other) in view.hand_odds(other) for other in range(4))
            view.apply(seen_by(seat, state, move))


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda state: pickle.loads(pickle.dumps(state))])
def test_a_copy_keeps_the_odds_and_what_each_seat_knows(clone):
    for index, state in enumerate(list(random_game(1, FOUR, limit=900, offers=True))[:-1:7]):
        seat = index % 4
        assert all_odds(clone(state).view(seat)) == all_odds(state.view(seat))
        view, twin = state.view(seat), clone(state.view(seat))
        assert (twin, twin.to_move, all_odds(twin)) == (view, view.to_move, all_odds(view))
        assert (twin.legal_moves(), twin.outcomes()) == (view.legal_moves(), view.outcomes())


# With more possible hands than are kept

CROWDED = [(1, 1, 1, 1, 1), (12, 1, 0, 1, 0), (0, 12, 1, 0, 1), (1, 0, 6, 6, 6)]


def crowded():
    """The truth, and a view that has only seat 0's hand, the sizes and the sums."""
    first, *rest = CROWDED
    own = {"hand": first, "cards": (0, 0, 1, 0, 0)}
    truth = position(own, *({"hand": hand} for hand in rest), rules=FOUR)
    others = ({"unknown_resources": sum(hand)} for hand in rest)
    unseen = tuple(map(sum, zip(*rest, strict=True)))
    return truth, position(own, *others, rules=FOUR, unseen_resources=unseen)


def test_no_card_is_called_sure_because_the_hands_without_it_were_dropped():
    truth, view = crowded()
    assert truth.hand(1) not in view.hand_odds(1)
    assert [view.hand(seat) for seat in range(4)] == [CROWDED[0], NOTHING, NOTHING, NOTHING]
    check(view)


@pytest.mark.parametrize("clone", [State.copy, lambda state: pickle.loads(pickle.dumps(state))])
def test_a_hand_that_was_dropped_comes_back_when_it_is_shown_and_nothing_sure_is_lost(clone):
    truth, view = crowded()
    moves = [
        Move(Kind.OFFER, None, WOOL, ORE, 0),
        Move(Kind.OFFER, None, (12, 0, 0, 0, 0), WOOL, 1),
        Move(Kind.OFFER, None, (0, 12, 0, 0, 0), WOOL, 2),
        Move(Kind.PLAYER_TRADE, 1, WOOL, (12, 0, 0, 0, 0)),
        Move(Kind.MONOPOLY, Resource.GRAIN, take=(1, 1, 0, 6, 0)),
    ]
    for move in moves:
        truth, view = truth.after(move), clone(view).after(move)
        check(view)
        assert view.hand_odds(0) == {truth.hand(0): 1}
    assert view.hand(2) == (0, 12, 0, 0, 0)
    assert all(truth.hand(seat) in view.hand_odds(seat) for seat in range(4))
    with pytest.raises(IllegalMove):
        view.apply(Move(Kind.PLAYER_TRADE, 3, LUMBER, (0, 2, 0, 0, 0)))


@pytest.mark.parametrize("seed", range(SCALE))
def test_a_view_with_too_many_hands_never_refuses_the_true_game(seed):
    rng = random.Random(seed)
    truth, view = crowded()
    for _ in range(40):
        moves = truth.legal_moves()
        move = truth.sample_outcome(rng) if truth.is_chance else rng.choice(moves)
        truth, view = truth.after(move), view.after(seen_by(0, truth, move))
        for seat in range(4):
            assert min(map(int.__sub__, truth.hand(seat), view.hand(seat))) >= 0
    assert (view.hand(0), hand_sizes(view)) == (truth.hand(0), hand_sizes(truth))


def test_states_that_share_their_possible_hands_do_not_change_one_another():
    record = read_record(MANY_STEALS.read_bytes())
    states, alone = record.states(), State.from_position(record.start)
    for index, move in enumerate(record.events):
        if index % 100 == 0:
            states[index].copy().apply(move)
            assert all_odds(states[index].view(0)) == all_odds(alone.view(0))
        alone.apply(move)
    assert max(len(state.view(0).hand_odds(1)) for state in states[::50]) > 20


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
def test_the_states_of_a_long_game_with_many_unseen_steals_take_little_memory():
    program = (
        "import sys, catan.analysis as a; states = a.read_record(sys.stdin.buffer).states();"
        "[state.position() for state in states]; print(open('/proc/self/status').read())"
    )
    status = subprocess.check_output(
        [sys.executable, "-c", program], input=MANY_STEALS.read_bytes()
    )
    assert int(status.partition(b"VmHWM:")[2].split()[0]) < 200_000  # kB
