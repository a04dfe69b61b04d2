import random
import re
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, permutations

import pytest

from catan.analysis.review import review_game
from catan.analysis.review.judge import ready_for, run_goes_on
from catan.analysis.review.reasons import best_line, explain, likely_win
from catan.analysis.review.reasons.explanation import all_facts
from catan.engine import Card, Kind, Move, Phase, Resource, Rules, State
from catan.engine.board import pips
from catan.engine.geometry import CORNER_HEXES
from catan.engine.terms import NOTHING, count_up
from colonist_bridge import load_record
from tests.catan.analysis.games import BOARD, FOUR, edited, middle, missed_win, random_game, table
from tests.catan.analysis.review.reasons.recount import CHECKS, Case, recount
from tests.catan.analysis.review.reviews import HANDS

END, ROLL = Move(Kind.END_TURN), Move(Kind.ROLL)
OWN_HEX = max(CORNER_HEXES[middle().seats[0].settlements[0]], key=lambda h: pips(BOARD.numbers[h]))


def random_run(state, rng):
    seat, start, run = state.to_move, state, []
    while run_goes_on(start, state, seat):
        state = ready_for(state, seat)
        kind = rng.choice(sorted({move.kind for move in state.legal_moves()}))
        run.append(rng.choice([move for move in state.legal_moves() if move.kind is kind]))
        state = state.after(run[-1])
    return run


def enriched(state):
    """With a card of each kind to play and the resources to expand, if the box has them."""
    position, seat = state.position(), state.turn
    seats = list(position.seats)
    seats[seat] = replace(
        seats[seat], hand=(3, 3, 1, 1, 0), cards=(1, 0, 1, 1, 1), new_cards=NOTHING
    )
    with suppress(ValueError):
        return State.from_position(replace(position, seats=tuple(seats)))
    return state


def cuts():
    """Settlements that break a long road, which are too rare for random runs to find."""
    for seed in range(50):
        record = random_game(seed, 10)
        for move, (before, after) in zip(record.events, pairwise(record.states()), strict=True):
            if after.road_length(1 - before.turn) < before.road_length(1 - before.turn) >= 4:
                yield before, move


def both_orders():
    """The second seat's two placements, and the same two in the other order."""
    record = random_game(0, 10)
    first, second = record.events[2:4], record.events[4:6]
    return record.states()[2], first + second, second + first


def test_every_kind_of_fact_is_true_between_random_runs():
    rng, seen = random.Random(0), set()
    for seed in range(4):
        states = random_game(seed, 10).states()
        for state in (*states[::4], *map(enriched, states[1::4])):
            if state.to_move is not None and len(state.legal_moves()) > 1:
                runs = random_run(state, rng), random_run(state, rng)
                for better, other in (runs, runs[::-1]):
                    case = Case(state, better, other)
                    seen |= {recount(case, f.clause) for f in all_facts(state, better, other)}
    won, rich = missed_win(), State.from_position(middle({"hand": (3, 3, 1, 1, 2)}))
    bought = rich, [Move(Kind.BUY_CARD)], [END]
    seen |= {recount(Case(*bought), fact.clause) for fact in all_facts(*bought)}
    for state, move in (next(cuts()), (won.states()[-2], won.events[-1])):
        case = Case(state, [move], [END])
        seen |= {recount(case, fact.clause) for fact in all_facts(state, [move], [END])}
    seen |= {recount(Case(*both_orders()), f.clause) for f in all_facts(*both_orders())}
    rolling = State.from_position(replace(won.start, phase=Phase.ROLL, rolled=False))
    seen.add(recount(Case(rolling, [ROLL], [ROLL]), likely_win(1.0).clause))
    assert set(CHECKS) == seen


def test_nine_in_ten_real_errors_get_a_specific_reason_and_each_is_true(recordings):
    specific = []
    for path in sorted((recordings / "replays").glob("ranked-*.json")):
        record = load_record(path.read_bytes())
        states = record.states()
        for error in review_game(record, simulations=100).errors:
            specific.append(bool(error.facts))
            case = Case(ready_for(states[error.index], error.seat), *error.compared)
            clauses = re.findall(r"(?:The best line|It also) (.+?)\.(?: |$)", error.why)
            assert len(clauses) == max(len(error.facts), 1) <= 2
            site = re.search(r"the site on .+?(?=\.|, which| instead)", error.why)
            for clause in clauses if error.facts else ():
                recount(case, clause.replace("that site", site[0]) if site else clause)
    assert len(specific) > 10 and sum(specific) >= 0.9 * len(specific)


def test_a_line_has_no_advantage_over_itself():
    state = State.from_position(middle({"hand": (1, 1, 1, 3, 4)}))
    found = explain(state, [END], [END])
    assert found.kinds == () and "no simple fact" in found.words("It")


def test_a_reason_does_not_depend_on_the_opponents_hidden_cards():
    hand, buy = {"hand": (0, 0, 1, 1, 1)}, [Move(Kind.BUY_CARD)]
    first, second = (
        explain(State.from_position(middle(hand, {"cards": cards})), buy, [END])
        for cards in ((3, 0, 0, 0, 0), (0, 3, 0, 0, 0))
    )
    assert first == second and "buys a development card" in first.words("It")


def test_a_line_stops_at_the_next_roll_or_draw():
    city, buy, road = Move(Kind.CITY, 1), Move(Kind.BUY_CARD), Move(Kind.ROAD, 1)
    assert best_line([city, END, ROLL, Move(Kind.DICE, 7)]) == (city, END)
    assert best_line([buy, Move(Kind.DRAW, 0), city]) == (buy,)
    assert best_line([ROLL, Move(Kind.DICE, 7), END]) == (ROLL,)
    setup = (road, Move(Kind.SETTLEMENT, 9), Move(Kind.ROAD, 2))
    assert best_line([*setup, ROLL, Move(Kind.DICE, 7)]) == setup


def test_a_small_difference_in_production_is_no_reason():
    state = State(BOARD)
    made = {move: sum(state.after(move).production(0)) for move in state.legal_moves()}
    for better, other in permutations(list(made)[::3], 2):
        kinds = {fact.kind for fact in all_facts(state, [better], [other])}
        assert ("production" in kinds) == (made[better] >= made[other] + 2)


@pytest.mark.parametrize(
    ("own", "changes", "purpose"),
    [
        ({"played": (2, 0, 0, 0, 0)}, {}, "a knight for the army race, in which you have 2"),
        ({}, {"robber": OWN_HEX}, "a knight to move the robber off your"),
        ({"hand": (3, 3, 1, 1, 2)}, {}, "a 7 would put at risk: the other line keeps 10 in hand"),
        ({}, {"rules": Rules(points=4)}, "one of the 2 points that you lack"),
        ({}, {}, "cards that lie idle"),
    ],
)
def test_a_development_card_is_bought_for_something(own, changes, purpose):
    state = State.from_position(middle({"hand": (0, 0, 1, 1, 1)} | own, **changes))
    assert purpose in explain(state, [Move(Kind.BUY_CARD)], [END]).words("It")


def test_a_monopoly_comes_with_its_haul_whichever_line_plays_it():
    holds = {"cards": count_up(Card.MONOPOLY), "hand": (0, 0, 0, 2, 1)}
    state = State.from_position(middle(holds, {"hand": (0, 0, 0, 0, 2)}))
    line = [Move(Kind.MONOPOLY, Resource.ORE), Move(Kind.CITY, state.holdings(0).settlements[0])]
    assert "takes 2 ore from the opponent" in explain(state, [*line, END], [END]).words("It")
    assert "a better haul than 2 ore" in explain(state, [END], [*line, END]).words("It")


def test_reasons_name_the_rival():
    state = table(*HANDS, phase=Phase.ROBBER)
    moves = state.legal_moves()
    said = " ".join(
        explain(state, [m], [o], names=FOUR).words("It") for m in moves for o in moves[:3]
    )
    assert all(f"of {name}'s cards" in said for name in FOUR[1:]) and "Ann" not in said
    state = edited(table(*HANDS), 0, cards=count_up(Card.MONOPOLY))
    words = explain(state, [Move(Kind.MONOPOLY, Resource.LUMBER), END], [END], names=FOUR)
    assert words.words("It").startswith("It takes 5 lumber from Bo and Cy.")
