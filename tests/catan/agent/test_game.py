import pickle
import random
from collections import Counter
from dataclasses import replace

import pytest

from catan.agent import CatanGame, Heuristic, Player, Thinker
from catan.agent.features.encoder import EVERY_BLOCK
from catan.engine import Board, Card, Kind, Move, Phase, Rules, State
from catan.engine.position_text import parse_position
from catan.engine.terms import count_up
from search.game import GAME_OVER
from search.mcts import Search
from tests.catan.engine.setups import ALL_RULES, DEAD, RICH, chain, position, random_game


def with_other_cards(state, viewer, seed):
    game = CatanGame(state)
    game.redeal(viewer, seed)
    return game.state


def positions_with_secrets(count):
    for seed in range(count):
        secret = [
            (state, viewer)
            for state in random_game(seed, ALL_RULES[seed % len(ALL_RULES)], limit=900)
            for viewer in range(2)
            if state.winner is None and sum(state.holdings(1 - viewer).cards) >= 2
        ]
        yield from random.Random(seed).sample(secret, min(4, len(secret)))


def test_cards_that_a_seat_cannot_see_change_no_feature_visit_or_move():
    encoder, differing = CatanGame().encoder(EVERY_BLOCK), 0
    for state, viewer in positions_with_secrets(10):
        twins = (with_other_cards(state, viewer, seed) for seed in range(100))
        twin = next((twin for twin in twins if twin != state), state)
        differing += twin != state
        seen = []
        for truth in (state, twin):
            game = CatanGame(truth)
            actions = game.possible_actions(viewer)
            thinker, search = Thinker(seed=5), Search(Heuristic(), seed=5)
            thinker.set_position(truth, viewer)
            thinker.run(150)
            search.set_root(game, viewer)  # given the true cards, with no view in between
            search.run(150)
            seen.append(
                (
                    encoder.observation(game, viewer)[0].tolist(),
                    encoder.moves(game, viewer, actions)[1].tolist(),
                    game.position_key(viewer),
                    thinker.report(),
                    search.branches(),
                    truth.to_move == viewer and Player("nexus:50", 5).choose(truth),
                )
            )
        assert seen[0] == seen[1]
    assert differing > 20


def test_a_deal_is_fair_but_never_one_that_would_have_won():
    rival = {"cities": (0, 2, 4, 6), "unknown_cards": 2, "card_ages": (0, 0)}
    state = position({}, rival, rules=Rules(points=10))
    points = Counter(with_other_cards(state, 0, seed).points(1) - 8 for seed in range(3000))
    assert set(points) == {0, 1}
    assert points[1] / 3000 == pytest.approx(100 / (100 + 190), abs=0.03)


def test_the_search_fears_a_win_by_hidden_points():
    def chance(hidden):
        rival = {"cities": (0, 2, 4), "settlements": (6,), "hand": (0, 0, 0, 2, 3)}
        state = position(
            {"settlements": (28, 48), "played": (10, 0, 2, 2, 2)},
            rival | {"unknown_cards": hidden},
            rules=Rules(points=9),
            turn=1,
        )
        thinker = Thinker("heuristic", seed=1)
        thinker.set_position(state, 0)
        thinker.run(3000)
        return next(c for c in thinker.report().candidates if c.move.kind is Kind.CITY).win_chance

    assert chance(1) < chance(0) * 0.65  # five of the nine unseen cards are points


def test_different_positions_have_different_keys():
    states = {}
    for state in random_game(3, limit=1200):
        view = replace(state.view(0).position(), turns_done=0), state.to_move
        assert states.setdefault(CatanGame(state).position_key(0), view) == view
    assert len(states) > 500


def test_a_thinker_finds_a_win_behind_a_trade_and_keeps_its_tree():
    me = {"cities": (0, 2, 4), "settlements": (6, 8, 10), "hand": (4, 0, 0, 2, 2)}
    state = position(me, {"cities": (28, 48, 35, 20)}, rules=Rules(points=10))
    thinker = Thinker(seed=0)
    thinker.set_position(state, 0)
    thinker.run(1500)
    best = thinker.report().candidates[0]
    assert best.move == thinker.best_move() == Move.trade(0, state.trade_rates(0)[0], 4)
    assert (best.line[0].kind, best.win_chance, thinker.report().win_chance) == (Kind.CITY, 1, 1)
    below = thinker.report([best.move]).simulations
    thinker.set_position(state.after(best.move), 0)
    assert thinker.report().simulations == below > 0


def test_a_thinker_can_be_held_to_a_move_that_it_would_prune():
    state = position({"cards": count_up(Card.MONOPOLY)}, phase=Phase.ROLL)
    thinker = Thinker(seed=0)
    thinker.set_position(state, 0, only=[Move(Kind.MONOPOLY, 2)])
    thinker.run(10)
    assert thinker.best_move() == Move(Kind.MONOPOLY, 2)


def test_the_search_signature():
    # A change meant only for speed must leave these as they are.
    me = {"settlements": (48, 28), "roads": chain(48, 53, 52), "hand": RICH}
    rival = {"cities": (6, 40), "hand": (3, 0, 4, 2, 3), "unknown_cards": 2, "card_ages": (0, 0)}
    state = position(me, rival)
    search = Search(Heuristic(), seed=1)
    search.set_root(CatanGame(state, pruning=("trades", "robber", "cards")))
    search.run(5000)
    top = [branch[:2] for branch in search.branches()[:3]]
    assert (search.nodes, search.evaluations, top) == (
        6289,
        5001,
        [(121, 2610), (171, 2365), (151, 20)],
    )


def test_with_variety_some_boards_have_their_numbers_shuffled():
    game, shuffled = CatanGame(variety=0.4), 0
    for seed in range(200):
        game.reset(seed)
        board, printed = game.state.board, Board.generate(seed)
        assert sorted(board.numbers) == sorted(printed.numbers)
        assert replace(board, numbers=printed.numbers) == printed
        shuffled += board != printed
    assert 40 < shuffled < 80


def test_a_game_pickles_with_its_rules():
    game = pickle.loads(pickle.dumps(CatanGame(rules=Rules(points=11))))
    game.reset(7)
    assert game.state == State(Board.generate(7), Rules(points=11))


def test_a_game_that_nobody_can_win_ends_in_a_draw_after_the_turn():
    game = CatanGame(State.from_position(parse_position(DEAD.read_text())))
    turn = game.state.turns_done
    while game.turn() != GAME_OVER:
        game.play(game.actions()[0] if game.actions() else game.sample_outcome(0))
    assert (game.state.turns_done, game.shares()) == (turn + 1, [0.25] * 4)
