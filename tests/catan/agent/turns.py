"""Exhaustive enumeration of the ways to play one turn.

`python -m tests.catan.agent.turns 5000` checks that many turns of nexus's own games.
"""

import math
import random
import sys
from dataclasses import replace

from catan.agent import CatanGame, Player
from catan.engine import Board, Kind, Phase, State

LIMIT = 3000  # positions in one turn; a larger turn is left out, and counted


class TooLarge(Exception):
    pass


def explore(start, steps, key, limit=math.inf):
    """The positions in which the turn can be ended, or the game is won."""
    seen, stack, ends = {key(start)}, [start], set()
    while stack:
        node = stack.pop()
        state = getattr(node, "state", node)
        if state.phase in (Phase.MAIN, Phase.OVER):
            ends.add(state.position())
        for child in steps(node):
            if (name := key(child)) not in seen:
                seen.add(name)
                stack.append(child)
        if len(seen) > limit:
            raise TooLarge
    return ends


def by_the_rules(state, limit):
    """Every ordering of every legal move, with no help from the agent."""

    def steps(state):
        moves = state.legal_moves() or [move for move, _ in state.outcomes()]
        return [state.after(move) for move in moves if move.kind is not Kind.END_TURN]

    return explore(state, steps, State.position, limit)


def by_the_search(state, pruning):
    """The search's graph: its moves, and one node per key."""

    def steps(game):
        for action in game.actions() or [outcome for outcome, _ in game.outcomes()]:
            if game.move(action).kind is not Kind.END_TURN:
                child = game.copy()
                child.play(action)
                yield child

    return explore(CatanGame(state, pruning=pruning), steps, lambda g: g.position_key(state.turn))


def without_hands(positions):
    return {
        replace(p, seats=tuple(replace(held, hand=(0,) * 5) for held in p.seats)) for p in positions
    }


def check_turn(state, limit=LIMIT):
    """Merging loses no position; pruning trades loses nothing that can be built or drawn."""
    everything = by_the_rules(state, limit)
    assert by_the_search(state, ()) == everything
    pruned = by_the_search(state, ["trades"])
    assert without_hands(pruned) == without_hands(everything)
    return len(everything)


def real_turns():
    """The position after the roll, in each turn of nexus's games against itself."""
    for seed in range(10**6):
        rng, state, player = (
            random.Random(seed),
            State(Board.generate(seed)),
            Player("nexus:8", seed),
        )
        checked = 0
        while state.winner is None and state.turns_done < 150:
            if state.phase is Phase.MAIN and state.turns_done > checked:
                checked = state.turns_done
                yield state
            state = state.after(
                state.sample_outcome(rng) if state.is_chance else player.choose(state)
            )


def check_turns(count, limit=LIMIT):
    """Returns the end positions compared, and the turns that were too large."""
    ends = skipped = 0
    for state in real_turns():
        try:
            ends += check_turn(state, limit)
        except TooLarge:
            skipped += 1
            continue
        if (count := count - 1) == 0:
            break
    return ends, skipped


if __name__ == "__main__":
    print(
        "{:,} end positions agree; {} turns were too large".format(*check_turns(int(sys.argv[1])))
    )
