"""Random games across the rule options, with the invariants checked at every step.

`python -m tests.catan.engine.audit 1000000` is the long run.
"""

import itertools
import sys

from catan.engine import Board, Rules, State
from catan.engine.playout import audited_game

OPTIONS = [
    Rules(points=points, discard_limit=limit, friendly_robber=friendly, balanced_dice=balanced)
    for points, limit, friendly, balanced in itertools.product(
        (5, 10, 15), (3, 7, 9, 60), (True, False), (True, False)
    )
]


def audit(games):
    """Returns how many of the games were won before the move cap."""
    won = 0
    for seed in range(games):
        if seed % len(OPTIONS) == 0:
            board = Board.generate(seed)
        won += audited_game(State(board, OPTIONS[seed % len(OPTIONS)]), seed).winner is not None
    return won


if __name__ == "__main__":
    print(f"no fault in {int(sys.argv[1]):,} games, of which {audit(int(sys.argv[1])):,} were won")
