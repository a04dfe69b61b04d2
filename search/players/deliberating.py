"""A player whose budget is an average over the game, and goes where a decision is close."""

import math
import time
from collections.abc import Sequence

from search.evaluator import Evaluator
from search.game import Game
from search.hopeless import last_stand
from search.players.spec import PlayerSpec
from search.players.thinking import AnyEvaluator, SearchPlayer
from search.playoff import Playoff, Results, TermsFor
from search.probes import Probes
from search.settings import Settings

FIRST_LOOK = 32  # simulations
OBVIOUS = 0.08  # a lead in value, in an even game, that more search would not overturn
ENOUGH = 120  # simulations, beyond which the search gets a falling share of the budget
USUAL = 2000  # the budget that a playoff's terms are meant for
# Probes gain less and less, so a player with twice the budget must ask a quarter as much of them.
PRICE = 0.17  # over the budget squared: the value asked of a simulation's work, with nothing owed
CREDIT = 25  # the price is e times higher for each so many budgets that are owed
INSTALMENT = 0.5  # of each budget goes to pay back a loan
MOST = 60  # budgets, for one move


class DeliberatingPlayer(SearchPlayer):
    """Searches a little, searches more unless one move is clearly best, and then holds a playoff.

    What a move leaves of its budget is saved, and makes probes cheaper for later ones. A budget
    in simulations counts work and not time, so that a seed repeats the game.
    """

    def __init__(
        self,
        evaluators: Sequence[AnyEvaluator],
        spec: PlayerSpec,
        settings: Settings,
        terms: TermsFor,
    ) -> None:
        super().__init__(evaluators, spec, settings)
        self.terms = terms
        self.seconds = self.work = 0.0  # so far, which tell how fast this machine is

    def start(self, seed: int) -> None:
        super().start(seed)
        assert isinstance(self.evaluators[0], Evaluator)
        self.probes = Probes(self.evaluators[0], self.rng.getrandbits(64))
        self.known: Results = {}
        self.saved = self.lent = 0.0  # in budgets

    def decide(self, view: Game, actions: list[int]) -> int:
        began, search = time.perf_counter(), self.search
        search.set_root(view)
        search.run(FIRST_LOOK, self.spec.seconds)
        if self.spec.seconds is None:
            budget = float(self.spec.simulations or 1)
        else:
            seconds = self.seconds + time.perf_counter() - began
            budget = 1 + self.spec.seconds * (self.work + search.simulations) / seconds
        share = min(0.75 * budget, ENOUGH * (budget / ENOUGH) ** 0.45)
        search.run(max(0, round(share / 4) - search.simulations), until_proven=True)
        if not self.is_obvious(view):
            search.run(max(0, round(share) - search.simulations), until_proven=True)
        searched, terms = search.simulations, self.terms(view).stretched((budget / USUAL) ** 0.25)
        self.lent = max(0, self.lent - INSTALMENT) + terms.loan
        each = round(math.sqrt(budget * share))
        playoff = Playoff(search, view, self.probes, terms, self.known, each)

        def spent() -> float:
            if not self.spec.seconds:
                return (searched + playoff.work) / budget
            return (time.perf_counter() - began) / self.spec.seconds

        def price() -> float:
            owed = max(min(spent() - self.saved - self.lent, 20 * CREDIT), -20 * CREDIT)
            return PRICE * math.exp(owed / CREDIT) / budget**2

        while spent() < MOST and playoff.advance(price()):
            pass
        stand = last_stand(search, view, self.evaluators[0], self.settings)
        self.saved += 1 - spent()
        self.seconds += time.perf_counter() - began
        self.work += searched + playoff.work
        return playoff.leader.action if stand is None else stand

    def is_obvious(self, view: Game) -> bool:
        best, *others = self.search.branches()
        least = OBVIOUS * (1 - best.value**2) + OBVIOUS / 10
        leads = [
            (best.value - other.value) * (1 - 2 * view.turn()) for other in others if other.visits
        ]
        return min(leads, default=least) >= least
