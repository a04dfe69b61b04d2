"""Gives several moves a search each, where one search would spend nearly all on its favourite."""

from search.game import Game
from search.mcts import Search
from search.results import Branch

# For each round: a move's share of the simulations, and how far behind it may be to go on.
ROUNDS = ((0.1, 0.25), (0.3, 0.18), (1.0, 0.15))


def halve(search: Search, game: Game, moves: int, simulations: int) -> tuple[list[Branch], int]:
    """Sequential halving (Karnin et al. 2013) among the best `moves` of a search of `game`.

    The last ones left get about `simulations` each. Returns them, best first, and the simulations
    that were made.
    """
    branches, sign, made = search.branches(), 1 - 2 * game.turn(), 0
    alive = sorted(branches, key=lambda branch: (-branch.visits, -branch.prior))[:moves]
    for share, behind in ROUNDS:
        for place, branch in enumerate(alive if len(alive) > 1 else []):
            search.set_root(game, only=[branch.action])
            made += search.run(max(1, round(share * simulations - branch.visits)))
            alive[place] = search.branches()[0]
        alive.sort(key=lambda branch: -sign * branch.value)
        moves = max(3, moves // 2)
        alive = [b for b in alive[:moves] if sign * (alive[0].value - b.value) <= behind]
    search.set_root(game, only=[branch.action for branch in branches])
    return alive, made
