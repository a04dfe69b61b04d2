"""Random games across the rule options, with the invariants checked at every step.

`python -m tests.catan.engine.audit 1000000` is the long run. A second number gives the seats.
"""

import functools
import itertools
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from catan.engine import Board, Rules, State

OPTIONS = [
    Rules(points=points, discard_limit=limit, friendly_robber=friendly, balanced_dice=balanced)
    for points, limit, friendly, balanced in itertools.product(
        (5, 10, 15), (3, 7, 9, 60), (True, False), (True, False)
    )
]


@functools.cache
def _auditor():
    """It is no part of the package, so it is compiled here, against the engine as it is now."""
    import pyximport

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        root = str(Path(__file__).parents[3])
        hooks = pyximport.install(build_dir=folder, setup_args={"include_dirs": [root]})
        try:
            from tests.catan.engine import auditor
        finally:
            pyximport.uninstall(*hooks)
    return auditor


def audit(games, seats=2):
    """Returns how many of the games were won before the move cap."""
    won = 0
    for seed in range(games):
        if seed % len(OPTIONS) == 0:
            board = Board.generate(seed)
        rules = replace(OPTIONS[seed % len(OPTIONS)], seats=seats)
        won += _auditor().audited_game(State(board, rules), seed).winner is not None
    return won


if __name__ == "__main__":
    won = audit(*map(int, sys.argv[1:]))
    print(f"no fault in {int(sys.argv[1]):,} games, of which {won:,} were won")
