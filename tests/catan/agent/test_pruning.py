import pytest

from catan.agent import CatanGame
from catan.agent.game import DEFAULT_PRUNING
from catan.engine import Card, Kind, Move, Phase, Resource
from catan.engine.geometry import CORNER_EDGES, CORNER_HEXES, PORT_CORNERS
from tests.catan.agent.turns import by_the_search, check_turn, check_turns
from tests.catan.engine.setups import BOARD, chain, position, rolled


def searched_moves(state, pruning=DEFAULT_PRUNING):
    game = CatanGame(state, pruning=pruning)
    return [game.move(action) for action in game.actions()]


def reachable(state):
    check_turn(state)
    return [p.seats[0] for p in by_the_search(state, DEFAULT_PRUNING)]


def test_real_turns_lose_no_end_position():
    ends, skipped = check_turns(150, limit=200)
    assert ends > 500
    assert skipped < 300  # how many depends on how the net plays


def test_settling_on_a_port_then_trading_at_its_rate_then_building_a_lower_road():
    corner = PORT_CORNERS[BOARD.ports.index(Resource.ORE)][0]
    lower, *_, higher = CORNER_EDGES[corner]
    ends = reachable(position({"roads": (higher,), "hand": (2, 1, 1, 1, 2)}))
    assert any(end.settlements == (corner,) and lower in end.roads for end in ends)


@pytest.mark.parametrize(
    ("held", "wanted"),
    [
        (  # a chain whose edge numbers fall
            {"roads": chain(53, 48), "hand": (3, 3, 0, 0, 0)},
            lambda end: set(chain(48, 47, 2, 1)) <= set(end.roads),
        ),
        (  # a city frees the piece for a settlement
            {"settlements": (0, 2, 4, 6, 8), "roads": chain(52, 53), "hand": (1, 1, 1, 3, 3)},
            lambda end: end.cities == (8,) and 52 in end.settlements,
        ),
        (  # a card is bought before trading for a road
            {"roads": chain(52, 53), "hand": (1, 0, 5, 1, 1)},
            lambda end: end.cards[Card.KNIGHT] and len(end.roads) == 2,
        ),
    ],
)
def test_turns_that_a_fixed_order_would_lose(held, wanted):
    assert any(map(wanted, reachable(position(held))))


def test_a_trade_is_searched_only_if_it_buys_something_or_the_hand_is_crowded():
    def trades(hand):
        moves = searched_moves(position({"settlements": (48,), "hand": hand}))
        return [move for move in moves if move.kind is Kind.TRADE]

    assert trades((0, 0, 4, 0, 0)) == []
    assert trades((1, 0, 4, 0, 0)) == [Move.trade(Resource.WOOL, 4, Resource.BRICK)]
    assert len(trades((0, 0, 8, 0, 0))) == 4


def test_the_robber_goes_to_the_opponent_unless_that_costs_the_mover():
    def hexes(mine):
        state = position(
            {"settlements": mine}, {"settlements": (0,)}, phase=Phase.ROBBER, robber=18
        )
        return {move.value for move in searched_moves(state)}

    assert hexes((28,)) == set(CORNER_HEXES[0])
    (harmless,) = hexes((3,)) - set(CORNER_HEXES[0])
    assert harmless not in CORNER_HEXES[3]


def test_ordered_discards_reach_every_hand_by_one_path():
    state = rolled(position({"hand": (3, 0, 4, 1, 2)}, phase=Phase.ROLL), 7)

    def hands(game):
        if game.state.phase is not Phase.DISCARD:
            return [game.state.hand(0)]
        found = []
        for action in game.actions():
            child = game.copy()
            child.play(action)
            found += hands(child)
        return found

    assert sorted(hands(CatanGame(state, pruning=["discards"]))) == sorted(
        set(hands(CatanGame(state)))
    )
