import pytest

from catan.agent import CatanGame, Player
from catan.agent.game import DEFAULT_PRUNING
from catan.engine import Card, Kind, Move, Phase, Resource, State
from catan.engine.geometry import CORNER_EDGES, CORNER_HEXES, PORT_CORNERS
from catan.engine.position_text import parse_position
from tests.catan.agent.turns import by_the_search, check_turn, check_turns
from tests.catan.engine.setups import BOARD, chain, position

FAR_BEHIND = (
    "catan1/L10G9B12O11W4G8O5O2DW6L3L8W5B6L3W10G9G4B11/33GOL3B3W/win=15,limit=9,friendly,balanced/"
    "s=8.25,c=14.18.23,r=8.11.16.17.19.21.23.24.25.26.27.28.29.30,h=2L2B3W1G2O,d=2U,p=7K1M1R1Y/"
    "s=38.40.45.52,c=6.47,r=7.31.32.39.49.50.53.54.57.60.61.62.67.69.70,h=2L4B6W,d=3V,p=7K1M1R1Y/"
    "deck=00223553121,recent=6.2.3.5.6,sevens=8.5,streak=2/"
    "done=87,seat=1,robber=5,road=0,army=0,rolled,phase=main"
)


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


def test_a_crowded_hand_builds_before_it_trades_only_to_shrink():
    state = position({"settlements": (48,), "hand": (12, 0, 0, 2, 2)})
    trades = [move for move in searched_moves(state) if move.kind is Kind.TRADE]
    assert {move.take.index(1) for move in trades} == {Resource.BRICK, Resource.WOOL, Resource.ORE}
    state.apply(Move.trade(Resource.LUMBER, 4, Resource.ORE))
    state.apply(Move(Kind.CITY, 48))
    assert Move.trade(Resource.LUMBER, 4, Resource.GRAIN) in searched_moves(state)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("spec", ["nexus:200", "nexus:2000", "expert"])
def test_far_behind_it_pays_for_a_settlement_with_the_one_trade_that_covers_it(spec, seed):
    state, player, kinds = State.from_position(parse_position(FAR_BEHIND)), Player(spec, seed), []
    while state.turn == 1:
        kinds.append((move := player.choose(state)).kind)
        state.apply(move)
    assert kinds == [Kind.TRADE, Kind.SETTLEMENT, Kind.END_TURN]


def test_the_robber_goes_to_the_opponent_unless_that_costs_the_mover():
    def hexes(mine):
        state = position(
            {"settlements": mine}, {"settlements": (0,)}, phase=Phase.ROBBER, robber=18
        )
        return {move.value for move in searched_moves(state)}

    assert hexes((28,)) == set(CORNER_HEXES[0])
    (harmless,) = hexes((3,)) - set(CORNER_HEXES[0])
    assert harmless not in CORNER_HEXES[3]
