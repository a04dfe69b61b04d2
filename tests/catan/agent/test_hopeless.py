import pytest

from catan.agent import ROSTER, CatanGame, Heuristic, Player, Thinker
from catan.agent.players import SETTINGS, load_native
from catan.engine import Kind, Move, State
from catan.engine.position_text import parse_position
from search.hopeless import last_stand
from search.mcts import Search

# The first seat is about to win. The second can trade four grain for a lumber, and build a road.
LOST = (
    "catan1/W12L9O10O8B3B6O2L5DW8B4G11W6G5G4L9G10L3W11/G3W33OL3B/win=15,limit=9,friendly,balanced/"
    "s=5.41.50,c=8.10.47,r=4.5.8.9.10.11.16.17.53.57.64,h=1B4G4O,d=3V1M,p=8K1M1R1Y/"
    "s=6.15.17.22.52,r=7.13.18.19.20.21.30.61.62.66.68.69.71,h=1B2W4G,d=2V,p=6K1R1Y/"
    "deck=00124543111,recent=4.2.5.7.10,sevens=7.7,streak=1/"
    "done=89,seat=1,robber=15,road=1,army=0,rolled,phase=main"
)


def lost():
    return State.from_position(parse_position(LOST))


@pytest.mark.parametrize("spec", ["nexus:200", "nexus:2000", "expert"])
def test_without_hope_it_does_not_trade_for_nothing(spec):
    for seed in range(4):
        state, player, kinds = lost(), Player(spec, seed), []
        while state.to_move == 1:
            kinds.append((move := player.choose(state)).kind)
            state.apply(move)
        assert kinds[-2:] != [Kind.TRADE, Kind.END_TURN]


def test_a_thinker_reports_the_move_that_it_would_make_first():
    thinker = Thinker(seed=1)
    thinker.set_position(lost(), 1)
    thinker.run(1000)
    assert thinker.report().candidates[0].move == thinker.best_move() == Move(Kind.END_TURN)


def test_the_search_decides_in_an_open_game_and_for_an_evaluator_without_a_margin():
    def stand(game, evaluator):
        search = Search(load_native(), SETTINGS)
        search.set_root(game)
        search.run(1000)
        return last_stand(search, game, evaluator, SETTINGS)

    nexus = ROSTER.evaluator("nexus", CatanGame())
    assert stand(CatanGame(lost()), nexus) is not None
    assert stand(CatanGame(lost()), Heuristic()) is None
    assert stand(CatanGame(), nexus) is None
