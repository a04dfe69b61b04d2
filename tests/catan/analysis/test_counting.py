import dataclasses
import json

import pytest

from catan.analysis.counting import Purchase, count_cards
from catan.engine import Holdings, Kind, Move, Phase, Position, Resource, Rules, State
from catan.engine.geometry import HEX_CORNERS, PORT_CORNERS
from tests.catan.engine.setups import BOARD, position, random_game

KINDS = (Kind.ROAD, Kind.SETTLEMENT, Kind.CITY, Kind.BUY_CARD)


def after_a_steal(stolen):
    """Seat 1, which lacks one ore for a city, robs seat 2 of its 1 wool and 3 ore."""
    seats = (
        Holdings(),
        Holdings(settlements=(12,), hand=(0, 0, 0, 2, 2)),
        Holdings(settlements=(50,), hand=(0, 0, 1, 0, 3)),
        Holdings(),
    )
    robber = next(h for h in range(19) if 50 in HEX_CORNERS[h])
    start = Position(
        board=BOARD,
        rules=Rules(seats=4),
        seats=seats,
        phase=Phase.STEAL,
        turn=1,
        turns_done=13,
        rolled=True,
        robber=robber,
        victim=2,
    )
    return State.from_position(start).after(Move(Kind.STEAL, stolen))


def test_an_onlooker_has_odds_of_a_stolen_card():
    thief, victim, _ = count_cards(after_a_steal(Resource.ORE), 0)
    assert (thief.seat, thief.size, thief.sure, thief.unknown) == (1, 5, (0, 0, 0, 2, 2), 1)
    assert thief.more == pytest.approx((0, 0, 0.25, 0, 0.75))
    assert thief.expected == pytest.approx((0, 0, 0.25, 2, 2.75))
    assert victim.odds[Resource.ORE] == pytest.approx((0, 0, 0.75, 0.25))
    assert [p.odds for p in thief.purchases] == pytest.approx([0, 0, 0.75, 0.25])
    assert json.dumps(dataclasses.asdict(thief))


def test_the_count_is_the_same_whichever_card_was_stolen_unless_the_viewer_saw_it():
    ore, wool = after_a_steal(Resource.ORE), after_a_steal(Resource.WOOL)
    assert count_cards(ore, 3) == count_cards(wool, 3)
    assert count_cards(ore, 2)[1].sure == count_cards(ore, None)[1].sure == (0, 0, 0, 2, 3)


def test_a_port_pays_for_what_is_missing_if_the_bank_has_it():
    corner = PORT_CORNERS[BOARD.ports.index(Resource.WOOL)][0]
    trader = {"settlements": (corner,), "hand": (0, 0, 2, 2, 2)}
    (count,) = count_cards(position({}, trader), 0)
    assert count.purchases[2] == Purchase("city", odds=1, outright=0)
    (count,) = count_cards(position({"hand": (0, 0, 0, 0, 17)}, trader), 0)
    assert count.purchases[2] == Purchase("city", odds=0, outright=0)


@pytest.mark.parametrize(("hand", "odds"), [((3, 3, 1, 1, 0), 1), ((2, 3, 1, 1, 0), 0)])
def test_a_settlement_costs_the_roads_to_its_site_too(hand, odds):
    (count,) = count_cards(position({}, {"settlements": (12,), "hand": hand}), 0)
    assert count.purchases[1] == Purchase("settlement", odds, odds, roads=2)


def test_cards_are_not_enough_without_a_place_or_a_piece():
    (count,) = count_cards(position({}, {"hand": (6,) * 5}), 0)
    assert [p.lacks for p in count.purchases] == ["place", "place", "place", None]
    (count,) = count_cards(position({}, {"cities": (0, 12, 30, 50), "hand": (6,) * 5}), 0)
    assert count.purchases[2] == Purchase("city", lacks="piece")


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_the_count_agrees_with_the_rules_throughout_a_game(seats):
    for state in random_game(seats, Rules(seats=seats), limit=900):
        if state.phase is Phase.MAIN:
            legal = {move.kind for move in state.legal_moves()}
            own = count_cards(state, None)[state.turn].purchases
            assert [p.outright == 1 and not p.roads for p in own] == [k in legal for k in KINDS]
            for count in count_cards(state, state.turn):
                hand = state.hand(count.seat)
                assert count.size == sum(hand) == pytest.approx(sum(count.expected))
                assert all(count.odds[kind][hand[kind]] > 0 for kind in Resource)
