"""The rules, the search and rollouts. A cost is the CPU seconds for one unit of work."""

import functools
import random
import statistics
import time
from collections.abc import Callable

from catan.agent import CatanGame, Player, Thinker
from catan.agent.players import load_native
from catan.analysis import format_position, parse_position
from catan.engine import Board, Phase, Rules, State

PARTS = 16  # of the positions. Short turns meet the same conditions on a machine that is shared.
POSITIONS: dict[int, list[State]] = {}


def find_positions(seed: int) -> dict[int, list[str]]:
    """For two and four seats, decisions from all through eight games."""
    found, rng = {2: [], 4: []}, random.Random(seed)
    for seats, texts in found.items():
        for _ in range(8):
            state = State(Board.generate(rng.getrandbits(32)), Rules(seats=seats))
            player, choices = Player("nexus:16", seed), []
            while state.winner is None:
                if (
                    state.phase in (Phase.MAIN, Phase.ROBBER)
                    and len(CatanGame(state).actions()) > 2
                ):
                    choices.append(format_position(state.position()))
                state.apply(state.sample_outcome(rng) if state.is_chance else player.choose(state))
            texts += rng.sample(choices[:-4], 8)
    return found


def use_positions(texts: dict[str, list[str]]) -> None:
    for seats, own in texts.items():
        POSITIONS[int(seats)] = [State.from_position(parse_position(text)) for text in own]


def random_moves(seed: int, seats: int) -> float:
    rng, moves = random.Random(seed), 0
    states = [State(Board.generate(seed * 10 + n), Rules(seats=seats)) for n in range(10)]
    began = time.process_time()
    for state in states:
        while state.winner is None and (moves := moves + 1) % 2000:
            chance = state.is_chance
            state.apply(state.sample_outcome(rng) if chance else rng.choice(state.legal_moves()))
    return (time.process_time() - began) / moves


@functools.cache
def _thinker(threads: int = 1) -> Thinker:
    return Thinker(seed=0, threads=threads)


def search(seed: int, seats: int, simulations: int) -> float:
    thinker, states = _thinker(), POSITIONS[seats][seed % PARTS :: PARTS]
    thinker.win_chance(states[0], 0)  # loads the net
    began, made = time.process_time(), 0
    for state in states:
        thinker.set_position(state, state.turn)
        made += thinker.run(simulations)
    return (time.process_time() - began) / made


def _roller(rolls: int) -> Callable[[CatanGame, int], list[float]]:
    """Gives seat 0's chance in each of 32 rollouts."""
    try:
        from catan.agent.profile import ROLLOUTS
        from search.decide.rollouts import Rollouts
    except ImportError:
        from search.probes import Probes

        from catan.agent.players import ROLLS

        old = Probes(load_native())
        return lambda game, seat: [
            (1 + (1 - 2 * seat) * old.run(game, seat, n, rolls, ROLLS)[-1]) / 2 for n in range(32)
        ]
    new = Rollouts(load_native(), ROLLOUTS.settings, ROLLOUTS.simulations)
    return lambda game, seat: [found[-1][0] for found in new.run(game, seat, range(32), rolls)]


@functools.cache
def _raced(seed: int, rolls: int) -> tuple[float, float]:
    """Two moves of each position are played out: the cost of a turn, and the gaps' variance."""
    roll, variances, began = _roller(rolls), [], time.process_time()
    for state in POSITIONS[2][seed % PARTS :: PARTS]:
        game = CatanGame(state)
        ends = [CatanGame(state.after(game.move(action))) for action in game.actions()[:2]]
        first, second = (roll(end, state.turn) for end in ends)
        variances.append(statistics.variance(map(float.__sub__, first, second)))
    turns = 2 * 32 * rolls * len(variances)
    return (time.process_time() - began) / turns, statistics.fmean(variances)


def rollouts(seed: int, rolls: int) -> float:
    return _raced(seed, rolls)[0]


def rollout_noise(seed: int, rolls: int) -> float:
    return _raced(seed, rolls)[1]


def threads(seed: int) -> float:
    """By the clock on the wall, for decisions of half a second."""

    def rate(count: int) -> float:
        thinker, work, seconds = _thinker(count), 0.0, 0.0
        for state in POSITIONS[2][seed % PARTS :: PARTS]:
            thinker.set_position(state, state.turn)
            began = time.perf_counter()
            if hasattr(thinker, "think"):
                from catan.agent import Limit

                work -= thinker.work
                thinker.think(Limit(seconds=0.5))
                work += thinker.work
            else:
                work += thinker.run(seconds=0.5)
            seconds += time.perf_counter() - began
        return work / seconds

    return rate(1) / rate(2)
