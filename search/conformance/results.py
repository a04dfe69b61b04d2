"""Checks that value() is seat 0's result, and not the mover's.

No single game shows that fault, since either seat may have won it. It shows over many endings, in
how the result goes with the seat that moved last.
"""

import random
from collections import Counter
from typing import NamedTuple

from search.conformance.walk import Fault, random_step
from search.game import CHANCE_TURN, GAME_OVER, Game

GAMES = 40
ENDINGS = 10  # played out from one late position of each game
LAST_STEPS = 10  # that position is at most this far from the end
ENOUGH = 4  # cases of each sort, below which a pattern may be luck
ADVICE = "value() must be seat 0's result whoever moved last, and this looks like the mover's"


class Ending(NamedTuple):
    sign: int  # of value()
    last: int  # 1 if seat 0 moved last, and -1 if seat 1 did


def check_results(start: Game, rng: random.Random) -> int:
    """Raises Fault, or returns the number of endings that were compared."""
    if start.num_seats == 1:
        return 0
    if start.num_seats > 2:
        return _check_shares(start, rng)
    firsts, groups = [], []
    for _ in range(GAMES):
        game = start.copy()
        game.reset(rng.getrandbits(32))
        steps: list[int] = []
        if (ending := _play_out(game.copy(), rng, steps)) is None:
            continue
        for step in steps[: -rng.randint(2, LAST_STEPS)]:
            game.play(step)
        others = [_play_out(game.copy(), rng, []) for _ in range(ENDINGS)]
        firsts.append(ending)
        groups.append({ending, *filter(None, others)})
    _check_both_seats_win(firsts, set().union(*groups))
    _check_a_lead_holds(groups)
    return len(firsts)


def _check_shares(start: Game, rng: random.Random) -> int:
    """With more seats, the fault is shares that are counted from the mover."""
    favoured, lasts = Counter[int](), Counter[int]()
    for _ in range(GAMES):
        game, last = start.copy(), 0
        game.reset(rng.getrandbits(32))
        for _ in range(10 * game.max_moves):
            if (turn := game.turn()) == GAME_OVER:
                break
            last = last if turn == CHANCE_TURN else turn
            game.play(random_step(game, rng))
        if 1 in (shares := game.shares()):
            favoured[shares.index(1)] += 1
            lasts[last] += 1
    if len(favoured) == 1 and sum(count >= ENOUGH for count in lasts.values()) > 1:
        raise Fault(
            f"seat {min(favoured)} won all {favoured.total()} random games that had a winner, "
            "whoever moved last: shares() must list the seats from seat 0"
        )
    return favoured.total()


def _play_out(game: Game, rng: random.Random, steps: list[int]) -> Ending | None:
    """Play on at random, adding to `steps`. None is a draw, or a game that does not end."""
    last = moves = 0
    while (turn := game.turn()) != GAME_OVER:
        if moves >= game.max_moves or len(steps) > 100 * game.max_moves + 1000:
            return None
        if turn != CHANCE_TURN:
            last, moves = 1 - 2 * turn, moves + 1
        steps.append(random_step(game, rng))
        game.play(steps[-1])
    return Ending(1 if game.value() > 0 else -1, last) if game.value() and last else None


def _check_both_seats_win(firsts: list[Ending], endings: set[Ending]) -> None:
    """Where the last move wins, or loses, the mover's result is the same in every game."""
    lasts = Counter(ending.last for ending in firsts)
    if len({ending.sign for ending in endings}) == 1 and min(lasts[1], lasts[-1]) >= ENOUGH:
        raise Fault(
            f"seat {int(firsts[0].sign < 0)} won all {len(firsts)} random games that had a winner, "
            f"though seat 0 moved last in {lasts[1]} and seat 1 in {lasts[-1]}: {ADVICE}"
        )


def _check_a_lead_holds(groups: list[set[Ending]]) -> None:
    """Where points decide, a late lead wins whoever moves last, and the mover's result flips."""
    mixed = [group for group in groups if len({ending.last for ending in group}) == 2]
    for_last = [{ending.sign * ending.last for ending in group} for group in mixed]
    wins, losses = for_last.count({1}), for_last.count({-1})
    if min(wins, losses) >= ENOUGH - 1 and wins + losses > 0.6 * len(mixed):
        raise Fault(
            f"from {wins + losses} of {len(mixed)} late positions, the winner changed whenever "
            f"the other seat moved last: {ADVICE}"
        )
