import contextlib
import pickle
import random
import warnings
from dataclasses import fields, replace

import pytest

from catan.engine import (
    Board,
    DiceState,
    Holdings,
    IllegalMove,
    Kind,
    Move,
    Phase,
    Position,
    Rules,
    State,
)
from catan.engine.perft import perft
from tests.catan.engine.audit import audit
from tests.catan.engine.invariants import check
from tests.catan.engine.setups import (
    ALL_RULES,
    BOARD,
    FOUR,
    MORE_SEATS,
    RICH,
    THREE,
    all_odds,
    chain,
    four,
    position,
    random_game,
    random_steps,
)
from tests.fuzzing import SCALE

JUNK = [
    None,
    -1,
    0,
    1,
    2,
    5,
    19,
    54,
    72,
    255,
    2**40,
    2**70,
    1.5,
    "7",
    True,
    (),
    (0,),
    (1, 1),
    [0] * 5,
]


@pytest.mark.parametrize("rules", ALL_RULES)
@pytest.mark.parametrize("seed", range(3))
def test_random_games_conserve_everything(rules, seed):
    for state in random_game(seed, rules):
        check(state)
    assert state.turns_done > 20


@pytest.mark.parametrize("rules", MORE_SEATS)
@pytest.mark.parametrize("seed", range(SCALE))
def test_so_do_games_with_offers_and_each_seats_view_of_them(rules, seed):
    phases = set()
    for index, state in enumerate(random_game(seed, rules, limit=900, offers=True)):
        check(state.view(index % rules.seats) if index % 5 and state.winner is None else state)
        phases.add(state.phase)
    assert phases >= {Phase.ANSWER, Phase.PARTNER, Phase.STEAL}


@pytest.mark.parametrize("seats", [3, 4])
def test_native_games_with_offers_keep_the_invariants_and_the_true_hands(seats):
    assert audit(240 * SCALE, seats) > 80 * SCALE


def test_thousands_of_native_games_keep_the_invariants():
    assert audit(3000) > 2500


def test_perft():
    # Counted by hand: 54 corners; 2 * 72 roads; 18 corners of degree 2 and 36 of degree 3 then
    # leave 51 and 50 sites.
    start = State(BOARD)
    assert [perft(start, depth) for depth in (1, 2, 3)] == [54, 144, 18 * 2 * 51 + 36 * 3 * 50]
    middle = position(
        {
            "settlements": (48, 28),
            "roads": chain(48, 53, 52),
            "hand": RICH,
            "cards": (1, 0, 1, 1, 1),
        },
        {"cities": (6, 40), "roads": chain(6, 7, 8), "hand": (3, 0, 4, 2, 3), "cards": (1,) * 5},
        rules=Rules(),
    )
    assert perft(middle, 3) == slow_perft(middle, 3)
    assert (perft(start, 5), perft(middle, 5)) == (897_180, 61_424_798)


def test_perft_with_four_seats():
    start = State(BOARD, FOUR)
    assert perft(start, 3) == perft(State(BOARD), 3)
    middle = four(
        {"settlements": (0,), "hand": (1, 1, 0, 4, 0), "cards": (1, 0, 1, 0, 0), "roads": (0,)},
        *({"settlements": (corner,), "hand": (2, 0, 1, 0, 1)} for corner in (48, 50, 52)),
    )
    assert perft(middle, 4) == slow_perft(middle, 4)


def slow_perft(state, depth):
    moves = state.legal_moves() or [move for move, _ in state.outcomes()]
    return sum(slow_perft(state.after(m), depth - 1) for m in moves) if depth and moves else 1


def any_move(rng):
    counts = [tuple(rng.choice((0, 0, 0, 1, 2, 4)) for _ in range(5)) for _ in range(2)]
    extras = {"value": rng.randrange(rng.choice((5, 13, 72))), "seat": rng.randrange(4)}
    extras |= {"give": counts[0], "take": counts[1]}
    while True:
        with contextlib.suppress(ValueError):
            names = rng.sample(sorted(extras), rng.randrange(4))
            return Move(rng.choice(list(Kind)), **{name: extras[name] for name in names})


@pytest.mark.filterwarnings("ignore::catan.engine.DiceWarning")
@pytest.mark.parametrize("rules", [Rules(), THREE, FOUR])
@pytest.mark.parametrize("seed", range(2 * SCALE))
def test_any_move_is_either_refused_with_a_reason_or_keeps_the_state_sound(seed, rules):
    rng, refusals = random.Random(seed), 0
    for true_state in random_game(seed, rules, limit=500, offers=True):
        for _ in range(6):
            state, move = true_state.view(rng.randrange(rules.seats)), any_move(rng)
            before = state.position()
            try:
                state.apply(move)
            except IllegalMove as error:
                refusals += 1
                assert str(error).partition(": ")[2]
                assert (state.position(), move in state.legal_moves()) == (before, False)
            else:
                check(state)
    assert refusals > 1000


def mutated(value, rng):
    field = rng.choice(fields(value)).name
    old = getattr(value, field)
    if isinstance(old, DiceState):
        new = mutated(old, rng)
    elif isinstance(old, tuple) and old and rng.random() < 0.8:
        at = rng.randrange(len(old))
        item = mutated(old[at], rng) if isinstance(old[at], Holdings) else rng.choice(JUNK[:9])
        new = (*old[:at], item, *old[at + 1 :])
    else:
        new = rng.choice([*JUNK, *Phase])
    return replace(value, **{field: new})


@pytest.mark.parametrize("rules", [Rules(), THREE, FOUR])
@pytest.mark.parametrize("seed", range(2 * SCALE))
def test_a_damaged_position_is_either_refused_or_playable(seed, rules):
    rng, accepted = random.Random(seed), 0
    for true_state in random_game(seed, rules, limit=500, offers=True):
        for _ in range(4):
            damaged = true_state.view(rng.randrange(rules.seats)).position()
            try:
                for _ in range(rng.randint(1, 2)):
                    damaged = mutated(damaged, rng)
                state = State.from_position(damaged)
            except ValueError:
                continue
            accepted += 1
            for _ in range(12):
                if state.winner is None:
                    state.apply(rng.choice(state.legal_moves() or list(dict(state.outcomes()))))
            check(state)
    assert accepted > 50


@pytest.mark.parametrize("junk", JUNK)
def test_junk_arguments_raise_ordinary_errors(junk):
    state = position()
    calls = [state.view, state.hand, state.holdings, state.points, state.dice_odds, state.apply]
    calls += [state.hand_odds, lambda x: Rules(seats=x), lambda x: Move(Kind.ACCEPT, seat=x)]
    calls += [State, State.from_position, state.with_mover, lambda x: State(BOARD, x)]
    calls += [lambda x: Move(Kind.ROAD, x), lambda x: Board(x, x, x), lambda x: Rules(points=x)]
    with warnings.catch_warnings(action="error"):
        for call in calls:
            with contextlib.suppress(ValueError, TypeError):
                call(junk)
    assert state == position()


def test_an_unsound_position_names_its_fault():
    with pytest.raises(ValueError, match="next to another"):
        position({"settlements": (0, 1)})
    with pytest.raises(ValueError, match="more than 19 ore"):
        position({"hand": (0, 0, 0, 0, 10)}, {"hand": (0, 0, 0, 0, 10)})
    with pytest.raises(ValueError, match="seat 0 places next"):
        State.from_position(Position(board=BOARD, turn=1))


def test_states_pickle():
    *_, state = random_game(4, limit=300)
    assert pickle.loads(pickle.dumps(state)) == state


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_move_built_by_hand_does_what_the_listed_one_does(seats):
    for state, move in random_steps(seats, Rules(seats=seats), limit=700):
        if move is not None:
            listed, built = state.after(move), state.after(replace(move))
            assert listed == built and listed.to_move == built.to_move
            assert all(
                all_odds(listed.view(seat)) == all_odds(built.view(seat)) for seat in range(seats)
            )


@pytest.mark.parametrize("seats", [2, 4])
def test_an_outcome_is_sampled_as_random_choices_would_pick_it(seats):
    for seed, state in enumerate(random_game(0, Rules(seats=seats))):
        for known in (state, state.view(seed % seats)) if state.is_chance else ():
            expected = random.Random(seed).choices(*zip(*known.outcomes(), strict=True))
            assert [known.sample_outcome(random.Random(seed))] == expected
