"""What researchers' code hands the Python API: numpy's integers, and None by mistake."""

import json
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from catan.agent import CatanGame, Player, Thinker
from catan.analysis import format_position, read_record
from catan.analysis.review import review_game
from catan.engine import Board, Holdings, Kind, Move, Phase, Resource, Rules, State
from nn.env import GameEnv
from search import games
from search.conformance import check
from search.matches import Tournament

INTEGERS = [np.int64, np.int32, np.uint8]


@pytest.mark.parametrize("number", INTEGERS)
def test_numpy_integers_make_the_same_moves_and_rules(number):
    for make in [
        lambda n: Move(Kind.ROAD, n(30)),
        lambda n: Move.trade(Resource.ORE, n(4), n(1)),
        lambda n: Move.discard(n(1), n(2), n(2)),
        lambda n: Rules(points=n(10), discard_limit=n(7)),
        lambda n: Board.generate(n(5)),
    ]:
        assert json.dumps(asdict(make(number))) == json.dumps(asdict(make(int)))


@pytest.mark.parametrize("wrong", [np.True_, np.float64(3), np.int64(72), True])
def test_other_numbers_are_still_refused(wrong):
    with pytest.raises(ValueError, match="the edge must be a whole number from 0 to 71"):
        Move(Kind.ROAD, wrong)


@pytest.mark.parametrize("number", INTEGERS)
def test_numpy_integers_make_the_same_position(number):
    def text(n):
        first = Holdings(settlements=(n(48),), roads=(n(60),), hand=(n(19), n(0), 0, 0, 0))
        start = State(Board.generate(1)).position()
        position = replace(start, seats=(first, Holdings()), turn=n(1), turns_done=n(1))
        state = State.from_position(replace(position, phase=Phase.SETUP_SETTLEMENT, robber=n(3)))
        return format_position(state.view(n(0)).position())

    assert text(number) == text(int)


@pytest.mark.parametrize("number", INTEGERS)
def test_numpy_integers_are_the_same_seeds(number):
    state = State(Board.generate(1))

    def results(n):
        thinker = Thinker(seed=n(3), threads=1)
        thinker.set_position(state, n(0))
        thinker.run(n(50))
        match = Tournament(partial(CatanGame, rules=Rules(points=4)), ["random"] * 2, seed=n(3))
        match.run(2, workers=1)
        moves = [Player(spec, n(3)).choose(state) for spec in ("random", "nexus:9,threads=2")]
        return thinker.report(), thinker.win_chance(state, n(1)), moves[0], match.decisions

    assert results(number) == results(int)


@pytest.mark.parametrize("number", INTEGERS)
def test_numpy_integers_seed_the_review_the_check_and_gymnasium(number):
    record = read_record((Path(__file__).parents[1] / "samples/record-v1.jsonl").read_bytes())

    def results(seed):
        review = review_game(record, simulations=2, seed=seed, threads=1)
        findings = check(games.load("pig,target=10"), games=2, seed=seed)
        observation, _ = GameEnv("catan").reset(seed=seed)
        return review.players[0].loss, findings, observation.tolist()

    assert results(number(255)) == results(255)


def test_a_thinker_refuses_what_is_not_a_state():
    thinker = Thinker()
    for method in (thinker.win_chance, thinker.set_position):
        with pytest.raises(TypeError, match="expected a State, not None"):
            method(None, 0)
