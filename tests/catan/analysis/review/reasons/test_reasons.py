import random
import re
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from catan.analysis import Record, parse_position
from catan.analysis.review import review_game
from catan.analysis.review.judge import ready_for, run_goes_on
from catan.analysis.review.reasons import best_line, explain, likely_win
from catan.analysis.review.reasons.explanation import all_facts
from catan.engine import Kind, Move, Phase, Resource, State
from catan.engine.terms import NOTHING
from colonist_bridge import load_record
from tests.catan.analysis.games import middle, missed_win, random_game
from tests.catan.analysis.review.reasons.recount import CHECKS, Case, recount

END, ROLL = Move(Kind.END_TURN), Move(Kind.ROLL)


def random_run(state, rng):
    seat, turn, run = state.to_move, state.turns_done, []
    while run_goes_on(state, seat, turn):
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
    won = missed_win()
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
    assert len(specific) > 40 and sum(specific) >= 0.9 * len(specific)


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
    assert first == second and "a point 18% of the time" in first.words("It")


def test_a_line_stops_at_the_next_roll_or_draw():
    city, buy, road = Move(Kind.CITY, 1), Move(Kind.BUY_CARD), Move(Kind.ROAD, 1)
    assert best_line([city, END, ROLL, Move(Kind.DICE, 7)]) == (city, END)
    assert best_line([buy, Move(Kind.DRAW, 0), city]) == (buy,)
    assert best_line([ROLL, Move(Kind.DICE, 7), END]) == (ROLL,)
    setup = (road, Move(Kind.SETTLEMENT, 9), Move(Kind.ROAD, 2))
    assert best_line([*setup, ROLL, Move(Kind.DICE, 7)]) == setup


def test_a_later_slip_in_the_turn_does_not_name_an_earlier_one():
    start = parse_position(
        "catan1/G5DO8O4W11W12B9G10B8L3B6O2W10G3G6L5L4L9W11/B3O3L33GW/win=15,limit=9,friendly,"
        "balanced/s=11,c=14.18.26,r=12.16.17.21.22.26.27.30.31.37.38.43.66,h=1L1B1O,d=2V1M,p=3K1R/"
        "s=2.40.44.49.51,c=30,r=40.44.45.49.53.57.58.60.61.63.65.67.68.70.71,h=4L2B1G,d=1K,"
        "p=4K1M1Y/deck=12333544321,recent=5.6.8.6.7,sevens=6.6,streak=1/"
        "done=80,seat=0,robber=18,road=1,army=1,rolled,phase=main"
    )
    moves = (Move(Kind.ROAD, 35), Move(Kind.MONOPOLY, Resource.LUMBER), Move(Kind.END_TURN))
    assert review_game(Record(start, events=moves)).errors[0].topic == "needless road"
