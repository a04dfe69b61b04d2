"""With the same position, limit and seed, every way to ask nexus names the same move."""

import math
from functools import partial

import pytest

from catan.agent import ROSTER, CatanGame, Limit, Player, Thinker
from catan.agent.levels import LEVEL_PLAYERS, LEVELS, LevelPlayer
from catan.analysis.review import advice
from catan.analysis.review.coach import Coach
from catan.engine import Phase
from catan.terminal.hints import hint
from catan.web import analyst
from colonist_bridge.live.advisor import Advisor
from tests.catan.agent.test_thinker import decisions
from tests.catan.analysis.games import FOUR

SEED, LIMIT = 3, Limit(600, average=True)
ADVISER = Coach(simulations=LIMIT.simulations // advice._EFFORT, seed=SEED)
REVIEWER = Coach(simulations=LIMIT.simulations, seed=SEED)


def player(state):
    player = ROSTER.player("nexus:1", CatanGame(state), SEED)
    player.limit = LIMIT
    return CatanGame(state).move(player.choose(CatanGame(state.view(state.to_move))))


def boards_advice(state):
    board = analyst.CatanAnalyst(ADVISER, SEED)
    board.set_position(state, state.to_move)
    board.run(math.inf)
    return board.report(()).candidates[0].move


def bridge(state):
    advisor = Advisor(Thinker(seed=SEED), LIMIT, state.to_move)
    advisor.consider(state, None, math.inf)
    while advisor.think(math.inf):
        pass
    return advisor.decision


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_all_name_the_same_best_move(seats, monkeypatch):
    monkeypatch.setattr(analyst, "LONGER", ())
    expert = LEVELS["expert"]._replace(limit=LIMIT)
    monkeypatch.setitem(LEVEL_PLAYERS, "expert", partial(LevelPlayer, expert))
    by_phase = {
        state.phase: state for state in decisions(seats) if state.phase is not Phase.DISCARD
    }
    main = [state for state in decisions(seats) if state.phase is Phase.MAIN]
    for state in [*by_phase.values(), *main[:: len(main) // 3]]:
        thinker = Thinker(seed=SEED)
        thinker.set_position(state, state.to_move)
        thinker.think(LIMIT)
        best = thinker.best_move()
        assert best == ADVISER.advise(state)[0].move == boards_advice(state) == bridge(state)
        assert best == REVIEWER.judge().best_run(state, state.to_move).moves[0]

        # Those that may open with an offer name the one that the advice lists first.
        first = next((offer.deal.offer for offer in ADVISER.offers(state) if offer.is_chosen), best)
        assert first == player(state) == Player("expert", SEED).choose(state)
        assert first == analyst.CatanAnalyst(ADVISER, SEED).choose(state, "expert")
        assert first == hint(ADVISER, state, FOUR)[0].chosen


def test_the_boards_opponent_lasts_from_move_to_move(monkeypatch):
    made = []
    monkeypatch.setattr(analyst, "Player", lambda *a, **k: made.append(a) or Player(*a, **k))
    board = analyst.CatanAnalyst(ADVISER, SEED)
    for state in decisions(2)[:8]:
        board.choose(state, "casual")
    assert len(made) == 2
