import random
import statistics
from dataclasses import replace

import pytest

from catan.agent import ROSTER, CatanGame, Thinker
from catan.agent.players import ROLLS, SETTINGS, load_native
from catan.engine import Board, Holdings, Kind, Phase, Position, Rules, State
from search.game import CHANCE_TURN, GAME_OVER
from search.halving import halve
from search.mcts import Search
from search.players.deliberating import DeliberatingPlayer
from search.players.spec import PlayerSpec
from search.playoff import Playoff, Terms, expected_gap
from search.probes import Probes
from search.results import Branch


class Scripted:
    """Probes in which each end, in the order that they are first played, has a set chance."""

    def __init__(self, *chances):
        self.chances, self.ends, self.calls = chances, [], 0

    def run(self, end, viewer, number, horizon, clock):
        self.calls += 1
        self.ends += [end.position_key(viewer)] * (end.position_key(viewer) not in self.ends)
        own = self.ends.index(end.position_key(viewer))
        return [2 * random.Random(number * 9 + own).gauss(self.chances[own], 0.02) - 1] * horizon


def playoff_in(game, rollouts, known=None, only=None):
    search = Search(load_native(), replace(SETTINGS, c_puct=8))
    search.set_root(game, only=only)
    search.run(600)
    return Playoff(search, game, rollouts, Terms(spread=1), {} if known is None else known), search


def settled(playoff, price=1e-8):
    while playoff.advance(price):
        pass
    return playoff.leader.action


def test_probes_overrule_the_search_and_are_not_made_twice():
    rollouts, known = Scripted(0.2, 0.9, 0.2, 0.2, 0.2), {}
    playoff, search = playoff_in(CatanGame(), rollouts, known)
    second = search.branches()[1].action
    assert settled(playoff) == second == next(iter(playoff.values()))
    calls = rollouts.calls
    assert settled(playoff_in(CatanGame(), rollouts, known)[0]) == second
    assert 3 < rollouts.calls == calls < 150


def test_at_a_high_price_the_search_decides_alone():
    playoff, search = playoff_in(CatanGame(), rollouts := Scripted())
    assert settled(playoff, price=1) == search.best_action()
    assert rollouts.calls == 0


@pytest.mark.parametrize("mover", [0, 1])
def test_a_rival_starts_further_behind_the_less_the_policy_likes_it(mover):
    def branch(visits, prior, value):
        return Branch(0, visits, prior, value * (1 - 2 * mover), prior)

    def gap(*rival):
        return expected_gap(branch(100, 0.4, 0.1), branch(*rival), mover)

    assert 0 < gap(100, 0.4, 0.0) < 0.1
    assert gap(100, 0.4, 0.0) < gap(100, 0.01, 0.0) < gap(3, 0.01, 0.0)
    assert gap(3, 0.01, 0.11) > 0  # a few lucky visits do not make it the equal of the best
    assert gap(90, 0.4, 0.3) == 0  # and only probes can put it ahead


def test_two_orders_of_the_same_moves_are_one_contender():
    mine = Holdings(settlements=(18, 2), roads=(30, 1), hand=(0, 0, 0, 4, 6))
    seats = (mine, Holdings(settlements=(41, 52), roads=(49, 68)))
    position = Position(board=Board.generate(1), seats=seats, phase=Phase.MAIN, turns_done=4)
    game = CatanGame(State.from_position(position))
    cities = [action for action in game.actions() if game.move(action).kind is Kind.CITY]
    playoff, search = playoff_in(game, Scripted(), only=cities)
    assert all(branch.visits for branch in search.branches()[:2])
    assert [len(each.end.state.holdings(0).cities) for each in playoff.alive] == [2]


def test_halving_searches_moves_that_the_policy_dislikes_and_leaves_the_root_as_it_was():
    game, search = CatanGame(), Search(load_native(), SETTINGS)
    allowed = game.actions()[:30]
    search.set_root(game, only=allowed)
    search.run(50)
    left, made = halve(search, game, 12, 200)
    assert 1 <= len(left) <= 3 and made <= 12 * 20 + 6 * 60 + 3 * 200
    assert [branch.value for branch in left] == sorted((b.value for b in left), reverse=True)
    assert sum(branch.visits >= 20 for branch in search.branches()) >= 12
    assert sorted(branch.action for branch in search.branches()) == sorted(allowed)


def test_with_a_breadth_only_what_probes_find_after_the_first_tick_counts():
    class Drifting:
        def run(self, start, viewer, number, horizon, clock):
            starts.add(start.position_key(viewer))
            level = random.Random(start.position_key(viewer)).uniform(-0.5, 0.5)
            return [level] + [level + 0.1] * (horizon - 1)

    game, search, starts = CatanGame(), Search(load_native(), SETTINGS), set()
    game.reset(2)  # a board with several good corners
    search.set_root(game)
    search.run(50)
    playoff = Playoff(search, game, Drifting(), Terms(breadth=12, spread=1), {})
    best = playoff.leader
    assert settled(playoff) == best.action
    assert best.results == pytest.approx([0.1] * playoff.rounds) and playoff.rounds > 4
    assert len(starts) > 3  # the rest of the setup varies


def after_the_setup():
    game, player = CatanGame(), ROSTER.player("nexus:lookahead", CatanGame())
    while game.turn() != CHANCE_TURN:
        game.play(player.choose(game))
    return game


def test_a_block_of_probes_is_steadier_than_as_many_separate_ones():
    game, probes = after_the_setup(), Probes(load_native())
    for number in (6, 8, 5, 9, 4, 10, 3, 11):
        game.play(number)
        while game.turn() != CHANCE_TURN:
            game.play(game.actions()[0])
    blocks = [[probes.run(game, 0, 16 * b + i, 2, ROLLS)[1] for i in range(16)] for b in range(40)]
    separate = statistics.variance(value for block in blocks for value in block) / 16
    assert statistics.variance(map(statistics.fmean, blocks)) < 0.6 * separate
    assert probes.run(game, 0, 5, 2, ROLLS)[1] == blocks[0][5]


def test_a_probe_does_not_see_the_other_seats_cards():
    def probed(cards):
        mine = Holdings(settlements=(18, 2), roads=(30, 1), hand=(0, 0, 0, 4, 2))
        seats = (mine, Holdings(settlements=(41, 52), roads=(49, 68), cards=cards))
        position = Position(board=Board.generate(1), seats=seats, phase=Phase.MAIN, turns_done=8)
        game = CatanGame(State.from_position(position))
        return [Probes(load_native()).run(game, 0, number, 5, ROLLS) for number in range(4)]

    assert probed((2, 0, 0, 0, 0)) == probed((0, 1, 1, 0, 0))


def test_a_budget_of_work_is_an_average_that_repeats():
    def played():
        spec, game, rng = PlayerSpec("nexus", 400), CatanGame(), random.Random(0)
        player = DeliberatingPlayer([load_native()], spec, SETTINGS, ROSTER.playoffs)
        player.start(1)
        other, works, moves = ROSTER.player("nexus:lookahead", game), [], []
        while game.turn() != GAME_OVER:
            before = player.work
            if game.turn() == CHANCE_TURN:
                moves.append(game.sample_outcome(rng.getrandbits(60)))
            else:
                moves.append((other if game.turn() else player).choose(game))
            game.play(moves[-1])
            works += [player.work - before] * (player.work > before)
        return works, moves

    works, moves = played()
    assert 200 < sum(works) / len(works) < 500
    assert min(works) <= 100 and max(works) > 1200
    assert played() == (works, moves)


def test_sixteen_times_the_budget_buys_about_sixteen_times_the_work():
    guide, rng, positions = ROSTER.player("nexus:16", CatanGame()), random.Random(0), []
    for game in (after_the_setup() for _ in range(4)):
        while game.turn() != GAME_OVER and game.state.turns_done < 40:
            if game.turn() == CHANCE_TURN:
                game.play(game.sample_outcome(rng.getrandbits(60)))
            else:
                positions.append(game.copy())
                game.play(guide.choose(game))

    def work(budget):
        spec = PlayerSpec("nexus", budget)
        player = DeliberatingPlayer([load_native()], spec, SETTINGS, ROSTER.playoffs)
        for position in positions[::3]:
            player.start(1)  # so that nothing is saved or owed
            player.choose(position)
        return player.work

    assert 11 < work(6400) / work(400) < 32


@pytest.mark.parametrize(
    ("spec", "seats", "averages"),
    [
        ("nexus:5ms", 2, True),
        ("nexus:50", 2, False),
        ("nexus:50,5ms", 2, False),
        ("nexus:5ms,threads=2", 2, False),
        ("nexus:5ms", 4, False),
        ("heuristic:5ms", 2, False),
        ("rollout:5ms", 2, False),
    ],
)
def test_which_players_take_their_time_as_an_average(spec, seats, averages):
    player = ROSTER.player(spec, game := CatanGame(seats=seats))
    assert isinstance(player, DeliberatingPlayer) == averages
    assert player.choose(game) in game.actions()


def test_a_thinker_reports_what_its_playoff_finds():
    thinker, state = Thinker(seed=0), State(Board.generate(3))
    thinker.set_position(state, 0)
    thinker.run(2000)
    before = thinker.report()
    for _ in range(5):
        thinker.play_off(0)
    report = thinker.report()
    assert report.candidates[0].move == thinker.best_move()
    assert {c.move for c in report.candidates} == {c.move for c in before.candidates}
    assert [c.win_chance for c in report.candidates] != [c.win_chance for c in before.candidates]
    for other, seat in ((state, 1), (State(Board.generate(3), Rules(seats=3)), 0)):
        thinker.set_position(other, seat)
        with pytest.raises(ValueError, match="game of two"):
            thinker.play_off(0)
