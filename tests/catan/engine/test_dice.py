import random
from collections import Counter

import pytest

from catan.engine import DiceState, DiceWarning, Kind, Move, Phase, Rules
from catan.engine.position import FULL_DICE_DECK
from catan.engine.state import dice_after
from tests.catan.engine.setups import four, position, rolled


def reference_odds(rolls, seat):
    """Balanced dice, worked out from the whole history of (seat, total) rolls."""
    drawn = Counter(total for _, total in rolls[len(rolls) // 24 * 24 :])
    recent = Counter(total for _, total in rolls[-5:])
    weights = {
        total: (pairs - drawn[total]) * max(0, 1 - 0.34 * recent[total])
        for total, pairs in enumerate(FULL_DICE_DECK, 2)
    }
    sevens = [roller for roller, total in rolls if total == 7]
    rollers = len({seat, *(roller for roller, _ in rolls)})
    share = 1 if len(sevens) < rollers else 2 - rollers * sevens.count(seat) / len(sevens)
    run = next((i for i, s in enumerate(reversed(sevens)) if s != sevens[-1]), len(sevens))
    weights[7] *= min(2, max(0, share + (-0.4 if sevens[-1:] == [seat] else 0.4) * run))
    return {total: weight / sum(weights.values()) for total, weight in weights.items()}


def before_a_roll(rolls):
    return position(rules=Rules(), phase=Phase.ROLL, turn=len(rolls) % 2, dice=dice_after(rolls))


@pytest.mark.parametrize("seed", range(10))
def test_balanced_odds_match_the_reference(seed):
    rng, rolls = random.Random(seed), []
    for i in range(100):
        state = before_a_roll(rolls)
        assert state.dice_odds() == pytest.approx(reference_odds(rolls, i % 2), abs=1e-5)
        total = state.after(Move(Kind.ROLL)).sample_outcome(rng).value
        rolls.append((i % 2, total))
        assert rolled(state, total).position().dice == dice_after(rolls)


def test_plain_dice_have_no_memory():
    state = rolled(position(phase=Phase.ROLL), 8)
    assert state.position().dice == DiceState()
    assert [36 * p for p in state.dice_odds().values()] == pytest.approx(FULL_DICE_DECK)


def test_an_impossible_roll_is_accepted_and_the_next_refill_comes_on_time():
    with pytest.warns(DiceWarning, match="12"):
        state = rolled(before_a_roll([(0, 12)]), 12)
    assert (state.phase, sum(state.dice_odds().values())) == (Phase.MAIN, pytest.approx(1))
    totals = [12, 12, *[3, 4, 5, 6, 7, 8, 9, 10, 11, 6, 8] * 2]
    assert dice_after((i % 2, t) for i, t in enumerate(totals)).deck == FULL_DICE_DECK


def test_balanced_dice_even_out_the_sevens_of_all_seats():
    rules = Rules(seats=4, balanced_dice=True)
    rolls = [(0, 7), (1, 7), (2, 7), (2, 7), *((3, total) for total in (4, 5, 6, 8, 9))]
    odds = [four(rules=rules, dice=dice_after(rolls, 4)).dice_odds(seat)[7] for seat in range(4)]
    assert odds[3] > odds[0] == odds[1] > odds[2] == 0
    state = rolled(four(rules=rules, phase=Phase.ROLL, turn=2), 7)
    assert state.position().dice == dice_after([(2, 7)], 4)
