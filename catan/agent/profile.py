"""Every constant of thinking that was tuned for Catan.

search/decide/profile.py says what each is and in what unit, and docs/methods.md how it was found.
"""

from dataclasses import replace
from functools import partial

from catan.agent.game import CatanGame
from catan.engine import Phase
from search.decide.profile import LostGames, Profile, RaceTerms, RolloutProfile, Shrinkage, Spending
from search.game import Game
from search.settings import Settings

SETTINGS = Settings(c_puct=2.0, c_visit=500, explore=0.3, focus=25, sharpen=0.9)
# The usual search settles on the first good reply to a placement, and so misses the best.
SETUP_SETTINGS = replace(SETTINGS, c_visit=150, focus=60)


def race_terms(game: Game) -> RaceTerms:
    assert isinstance(game, CatanGame)
    mover, seats = game.turn(), game.num_seats
    state = game.state.view(mover)
    # At a larger table a seat has fewer decisions from which to pay a debt back.
    credit, loan = (25, 3) if seats == 2 else (4, 1)
    terms = partial(RaceTerms, moves=5, credit=credit)
    for_two = partial(terms, settings=SETUP_SETTINGS, weight=3, corrects_ends=True)
    placing = for_two if seats == 2 else terms
    if state.phase is Phase.SETUP_SETTLEMENT:
        return placing(horizon=28, trust=6.5, spread=0.115, breadth=12, loan=4 * loan)
    if state.phase is Phase.SETUP_ROAD:
        return placing(horizon=28, trust=10, spread=0.095, breadth=3, loan=loan)
    # More hangs on each roll as the end nears, so two rollouts differ more.
    progress = [state.points(seat) / state.rules.points for seat in range(seats)]
    terms = partial(terms, moves=7, doubt=50, spread=0.025 + 0.1 * max(progress))
    if seats > 2:
        return terms(horizon=2 * seats + 1, trust=18)
    if state.phase not in (Phase.MAIN, Phase.FREE_ROAD):
        return terms(horizon=5, trust=12, length=0.6)
    # The worth of a road or a site shows slowly. The mover's own points would change the horizon
    # within a turn, whose decisions could then not share their rollouts.
    length = 2.7 - 2.2 * progress[1 - mover]
    correction = 0.75 - 0.65 * max(progress)  # the places matter less as the board fills
    return terms(horizon=5, trust=7, length=length, correction=correction, corrects_ends=True)


def tree_work(budget: float) -> float:
    """The tree sees only about two rolls ahead, so its share falls beyond 120 simulations."""
    return min(0.75 * budget, float(120 * (budget / 120) ** 0.45))


ROLLOUTS = RolloutProfile(
    terms=race_terms,
    settings=replace(SETTINGS, c_puct=1.3),
    simulations=24,
    decided=0.05,
    shrinkage=Shrinkage(rollouts=0.9, search=0.65, policy=0.0025, guess=4),
    spending=Spending(
        tree=tree_work,
        obvious=0.04,
        halving=((0.1, 0.125), (0.3, 0.09), (1.0, 0.075)),
        roll_work=17,
        usual=2000,
        noise_power=0.75,
        price=0.014,
        capped_discount=0.1,
        repayment=0.5,
        most=60,
    ),
)
PROFILE = Profile(
    SETTINGS,
    ROLLOUTS,
    # Values differ so little in a lost game that with the usual c_puct the policy would decide.
    LostGames(below=0.02, slack=0.005, settings=replace(SETTINGS, c_puct=0.1), simulations=200),
)
