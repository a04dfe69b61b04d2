"""The measurements behind `python -m catan.bench`. One-core figures count CPU time."""

import functools
import importlib.util
import multiprocessing
import random
import statistics
import time
from collections.abc import Callable, Iterator

from catan.agent.correction import Corrected
from catan.agent.features.encoder import CatanEncoder, encode_many
from catan.agent.finisher import Finisher
from catan.agent.game import CatanGame
from catan.agent.players import Player, load_native
from catan.agent.profile import SETTINGS
from catan.engine import Board, Phase, State
from catan.engine.playout import random_play
from nn.config import Config, SelfPlay
from nn.experience.lookahead_play import LookaheadPlay
from nn.inference.native import NativeEvaluator
from search.evaluator import Evaluator, Uniform
from search.mcts import Search

Figures = dict[str, float]
MID_GAME = range(25, 55)  # turns; a game lasts about 70
POSITIONS = 100
SIMULATIONS = 800
DEEP = 100_000  # simulations
STEPS = 500_000  # of random play, on each board
PEER_ACTIONS = 15_000
SELFPLAY_GAMES = 80


def medians(rounds: list[Figures]) -> Figures:
    return {name: statistics.median(figures[name] for figures in rounds) for name in rounds[0]}


def cpu_time(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return max(time.process_time() - start, 1e-6)


def played_states(seed: int) -> Iterator[State]:
    """The middle of games by the heuristic, so that the work does not change with the net."""
    rng = random.Random(seed)
    while True:
        state = State(Board.generate(rng.getrandbits(32)))
        player = Player("heuristic:30", rng.getrandbits(32))
        while state.winner is None and state.turns_done < MID_GAME.stop:
            if state.turns_done in MID_GAME:
                yield state
            state = state.after(
                state.sample_outcome(rng) if state.is_chance else player.choose(state)
            )


def catanatron_rate(seed: int) -> float:
    from catanatron import Color, Game, RandomPlayer

    players = [RandomPlayer(Color.RED), RandomPlayer(Color.BLUE)]
    actions, start = 0, time.process_time()
    while actions < PEER_ACTIONS:
        game = Game(players, seed=seed + actions + 1, discard_limit=9, vps_to_win=15)
        for _ in range(3000):
            if game.winning_color() is not None:
                break
            game.play_tick()
            actions += 1
    return actions / (time.process_time() - start)


def native_net(name: str, seats: int = 2) -> NativeEvaluator:
    """The bare net of a player."""
    net = load_native(name, seats)
    while isinstance(net, Finisher | Corrected):
        net = net.net
    if not isinstance(net, NativeEvaluator):
        raise ValueError(f"{name} is not a net")
    return NativeEvaluator(net.weights, net.encoder)


def selfplay_rate(name: str, seed: int) -> float:
    """Games per second of search-free self-play, by the clock on the wall."""
    net = native_net(name)
    config = Config(selfplay=SelfPlay(method="lookahead", top_moves=4, extra_moves=1))
    play = LookaheadPlay(CatanGame(), net.encoder, net, config, seed)
    start = time.perf_counter()
    for _ in range(SELFPLAY_GAMES):
        play.play()
    return SELFPLAY_GAMES / (time.perf_counter() - start)


def search_figures(
    evaluator: Evaluator, roots: list[CatanGame], simulations: int
) -> tuple[float, float, float]:
    """Simulations per second, evaluations per simulation, and bytes per node."""
    search = Search(evaluator, SETTINGS)
    evaluations = nodes = size = 0
    start = time.process_time()
    for root in roots:
        search.clear()
        search.set_root(root)
        search.run(simulations)
        search.best_action()
        evaluations += search.evaluations
        nodes += search.nodes
        size += search.tree_bytes
    made = simulations * len(roots)
    return made / (time.process_time() - start), evaluations / made, size / nodes


class Benchmark:
    def __init__(self, name: str, seed: int) -> None:
        self.name, self.seed, self.net = name, seed, native_net(name)
        self.steps: list[CatanGame] = []  # in order of play
        self.roots: list[CatanGame] = []  # those with a real choice, a few from each game
        rng = random.Random(seed)
        for state in played_states(seed):
            self.steps.append(game := CatanGame(state))
            if state.phase is Phase.MAIN and len(game.actions()) > 2 and rng.random() < 0.2:
                self.roots.append(game)
            if len(self.roots) == POSITIONS:
                break

    def one_core(self) -> Figures:
        starts = [State(Board.generate(self.seed + i)) for i in range(20)]
        figures = {
            "engine_actions_per_s": STEPS
            * len(starts)
            / cpu_time(lambda: [random_play(start, STEPS, self.seed) for start in starts]),
            "tree_sims_per_s": search_figures(Uniform(), self.roots * 4, SIMULATIONS)[0],
        }
        if importlib.util.find_spec("catanatron"):
            figures["catanatron_actions_per_s"] = catanatron_rate(self.seed)
        names = ("nexus_sims_per_s", "evaluations_per_sim", "bytes_per_node")
        nexus = load_native(self.name)
        figures.update(zip(names, search_figures(nexus, self.roots, SIMULATIONS), strict=True))
        if peer := figures.get("catanatron_actions_per_s"):
            for name in ("engine_actions_per_s", "tree_sims_per_s", "nexus_sims_per_s"):
                figures[f"{name.partition('_')[0]}_ratio"] = figures[name] / peer
        shallow, deep = (search_figures(nexus, self.roots[:4], n)[0] for n in (DEEP // 10, DEEP))
        return figures | self._net() | {"deep_time_ratio": shallow / deep}

    def _net(self) -> Figures:
        games, before = self.steps * 20, self.net.multiply_adds
        encoder = self.net.encoder
        assert isinstance(encoder, CatanEncoder)
        encoding = cpu_time(lambda: encode_many(encoder, games))
        forward = max(cpu_time(lambda: self.net.estimates(games, 0)) - encoding, 1e-6)
        dense = self.net.weights.dense_multiply_adds * len(games)
        return {
            "encodings_per_s": len(games) / encoding,
            "forward_multiply_adds_per_s": (self.net.multiply_adds - before) / forward,
            "forward_dense_multiply_adds_per_s": dense / forward,
        }

    def two_cores(self) -> Figures:
        play = functools.partial(selfplay_rate, self.name)
        with multiprocessing.get_context("spawn").Pool(2) as pool:
            pool.map(play, [self.seed] * 2, 1)  # so that both have started
            alone = pool.apply(play, [self.seed])
            together = sum(pool.map(play, [self.seed] * 2, 1))
        return {
            "selfplay_games_per_s": alone,
            "selfplay_games_per_s_two_cores": together,
            "selfplay_scaling": together / alone,
            "search_scaling": self._timed_search(2) / self._timed_search(1),
        }

    def _timed_search(self, threads: int) -> int:
        first, *helpers = (load_native(self.name) for _ in range(threads))
        search = Search(first, SETTINGS, helpers=helpers)
        made = 0
        for root in self.roots[:10]:
            search.set_root(root)
            made += search.run(seconds=0.1)
        return made
