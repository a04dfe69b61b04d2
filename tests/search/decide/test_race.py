"""Choosing by rollouts, on positions of Catan and with rollouts whose results are set."""

import random
from dataclasses import replace

import pytest

from catan.agent import CatanGame
from catan.agent.players import load_native
from catan.agent.profile import ROLLOUTS, SETTINGS
from catan.engine import Board, Holdings, Kind, Phase, Position, State
from search.decide.profile import RaceTerms
from search.decide.race import Race, expected_gap
from search.mcts import Search
from search.results import Branch

TERMS = RaceTerms(horizon=5, trust=9, spread=0.5, moves=5, credit=25)


class Scripted:
    """A crew for which each end, in the order that they are first played, has a set chance."""

    corrects = False

    def __init__(self, *chances):
        self.chances, self.ends, self.calls = chances, [], 0

    def run(self, starts, viewer, horizon, corrected, threads):
        self.corrected = corrected
        return [self.one(end.position_key(viewer), number, horizon) for end, number in starts]

    def one(self, key, number, horizon):
        self.calls += 1
        self.ends += [key] * (key not in self.ends)
        own = self.ends.index(key)
        return [[random.Random(number * 9 + own).gauss(self.chances[own], 0.02)] * 4] * horizon


def race_in(game, known=None, only=None, terms=TERMS):
    search = Search(load_native(seats=game.num_seats), replace(SETTINGS, c_puct=8))
    search.set_root(game, only=only)
    search.run(600)
    return Race(search, game, search.branches(), ROLLOUTS, terms, {} if known is None else known)


def winner(race, crew, price=5e-9):
    while race.advance(price, crew, 1):
        pass
    return race.leader.finalist.actions[0]


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_rollouts_overrule_the_search_and_are_not_made_twice(seats):
    crew, known = Scripted(0.1, 0.9, 0.1, 0.1, 0.1), {}
    race = race_in(CatanGame(seats=seats), known)
    second = race.search.branches()[1].action
    assert winner(race, crew) == second == next(iter(race.gaps()))
    calls = crew.calls
    assert winner(race_in(CatanGame(seats=seats), known), crew) == second
    assert 3 < crew.calls == calls < 150


def test_at_a_high_price_the_search_decides_alone():
    race, crew = race_in(CatanGame()), Scripted()
    assert winner(race, crew, price=1) == race.search.best_action()
    assert crew.calls == 0


def test_a_correction_overrules_the_search_without_any_rollouts():
    race, crew = race_in(CatanGame(), terms=replace(TERMS, correction=0.6)), Scripted()
    first, second = race.alive[:2]
    behind, crew.corrects = first.prior - second.prior, True
    crew.correction = lambda end, viewer: [0.5 * (end is second.finalist.end)] * 2
    race.correct(crew)
    assert (winner(race, crew, price=1), crew.calls) == (second.finalist.actions[0], 0)
    gap = race.gaps()[first.finalist.actions[0]]
    assert gap == pytest.approx(0.5 * 0.6 - behind)


@pytest.mark.parametrize(("wanted", "able", "roll"), [(1, 1, 2), (1, 0, -1), (0, 1, -1)])
def test_the_rolls_that_count_are_corrected_if_the_terms_ask(wanted, able, roll):
    race, crew = (
        race_in(CatanGame(), terms=replace(TERMS, corrects_ends=wanted)),
        Scripted(*[0] * 5),
    )
    crew.corrects = able
    assert race.advance(1e-9, crew, 1)
    assert crew.corrected == roll
    assert race.rolls == crew.calls * (TERMS.horizon + (roll >= 0))


def test_a_first_estimate_counts_for_less_the_larger_its_gap():
    def race_with(doubt):
        race = race_in(CatanGame(), terms=replace(TERMS, doubt=doubt, spread=0.05, moves=2))
        race.alive[1].prior = race.leader.prior - 0.06
        return race

    sure, unsure, crews = race_with(0), race_with(50), [Scripted(0.5, 0.6) for _ in range(2)]
    first, second = (each.finalist.actions[0] for each in sure.alive)
    assert (winner(sure, crews[0], 1e-8), crews[0].calls) == (first, 0)
    assert winner(unsure, crews[1], 1e-8) == second


def test_a_rival_starts_further_behind_the_less_the_policy_likes_it():
    def gap(visits, prior, chance):
        best, other = Branch(0, 100, 0.4, (0, 0.55), 0), Branch(1, visits, prior, (0, chance), 0)
        return expected_gap(best, other, 1, ROLLOUTS.shrinkage)

    assert 0 < gap(100, 0.4, 0.5) < 0.05
    assert gap(100, 0.4, 0.5) < gap(100, 0.01, 0.5) < gap(3, 0.01, 0.5)
    assert gap(3, 0.01, 0.555) > 0  # a few lucky visits do not make it the equal of the best
    assert gap(90, 0.4, 0.65) == 0  # and only rollouts can put it ahead


def test_two_orders_of_the_same_moves_are_one_contender():
    mine = Holdings(settlements=(18, 2), roads=(30, 1), hand=(0, 0, 0, 4, 6))
    seats = (mine, Holdings(settlements=(41, 52), roads=(49, 68)))
    position = Position(board=Board.generate(1), seats=seats, phase=Phase.MAIN, turns_done=4)
    game = CatanGame(State.from_position(position))
    cities = [action for action in game.actions() if game.move(action).kind is Kind.CITY]
    race = race_in(game, only=cities)
    assert [len(each.finalist.end.state.holdings(0).cities) for each in race.alive] == [2]
    assert race.gaps() == dict.fromkeys(cities, 0)


def test_with_a_breadth_only_what_rollouts_find_after_the_first_roll_counts():
    class Drifting(Scripted):
        def one(self, key, number, horizon):
            self.ends.append(key)
            level = random.Random(key).uniform(0.25, 0.75)
            return [[level]] + [[level + 0.1]] * (horizon - 1)

    game, crew = CatanGame(), Drifting()
    game.reset(2)  # a board with several good corners
    race = race_in(game, terms=replace(TERMS, breadth=12))
    best = race.leader
    assert winner(race, crew) == best.finalist.actions[0]
    assert best.results == pytest.approx([0.1] * race.rounds) and race.rounds > 4
    assert len(set(crew.ends)) > 5  # the rest of the setup varies
