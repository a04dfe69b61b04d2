"""The work that a trainer hands out. Any process can do it, here or on a Ray cluster."""

import time
from dataclasses import dataclass
from typing import NamedTuple

from nn.config import Config
from nn.experience.lookahead_play import LookaheadPlay
from nn.experience.rows import Rows, joined
from nn.experience.search_play import SearchPlay
from nn.inference.evaluators import evaluator_of
from nn.inference.native import NativeEvaluator
from nn.model.checkpoint import Checkpoint
from nn.training.strength import contest
from search import games
from search.evaluator import Uniform
from search.players import Roster


@dataclass(frozen=True)
class Play:
    """About `selfplay.chunk` evaluations of self-play, unless a limit comes first."""

    config: Config
    weights: Checkpoint
    seed: int
    run: str  # games in progress carry over between the orders of one run
    blend: float
    max_games: float
    max_seconds: float


@dataclass(frozen=True)
class Series:
    """So many whole games with search. Without weights, the evaluator is uniform."""

    config: Config
    weights: Checkpoint | None
    seed: int
    games: int


@dataclass(frozen=True)
class Contest:
    """A match against a player, or against the gatekeeper's net."""

    config: Config
    weights: Checkpoint
    seed: int
    opponent: str | Checkpoint
    roster: Roster


Order = Play | Series | Contest


class Result(NamedTuple):
    games: int
    cpu_seconds: float = 0.0
    rows: Rows | None = None  # of a Play in which a game ended
    score: tuple[float, float, float] = (0, 0, 0)  # of a Contest, with its 95% interval


_in_progress: dict[str, SearchPlay] = {}


def carry_out(order: Order) -> Result:
    if order.weights and (order.weights.architecture.kind, order.config.device) != ("mlp", "cpu"):
        import torch

        torch.set_num_threads(1)  # the workers are the parallelism
    started = time.process_time()
    if isinstance(order, Play):
        result = self_play(order)
    elif isinstance(order, Series):
        result = series(order)
    else:
        tally = contest(order.config, order.weights, order.opponent, order.roster, order.seed)
        result = Result(tally.games, score=(tally.score, *tally.score_interval))
    return result._replace(cpu_seconds=time.process_time() - started)


def series(order: Series) -> Result:
    config, game = order.config, games.load(order.config.game)
    net = order.weights and evaluator_of(order.weights, game, config.device)
    encoder = net.encoder if net else game.encoder(list(config.net.blocks) or None)
    tables = SearchPlay(game, encoder, order.games)
    tables.use(net or Uniform(), config, order.seed)
    finished: list[Rows] = []
    while tables.tables:
        finished += tables.advance()
    return Result(len(finished), rows=joined(finished))


def self_play(order: Play) -> Result:
    config, deadline = order.config, time.monotonic() + order.max_seconds
    game = games.load(config.game)
    searching = config.selfplay.method == "search"
    evaluator = evaluator_of(order.weights, game, config.device if searching else "cpu")
    finished: list[Rows] = []

    def wanted(evaluations: int) -> bool:
        in_time = time.monotonic() < deadline
        return in_time and evaluations < config.selfplay.chunk and len(finished) < order.max_games

    if searching:
        tables = _in_progress.get(order.run) or SearchPlay(game, evaluator.encoder)
        _in_progress.clear()
        _in_progress[order.run] = tables
        tables.use(evaluator, config, order.seed)
        while wanted(tables.evaluations):
            finished += tables.advance(order.blend)
    else:
        assert isinstance(evaluator, NativeEvaluator)
        player = LookaheadPlay(game, evaluator.encoder, evaluator, config, order.seed)
        while wanted(player.evaluations + len(finished)):
            finished.append(player.play(order.blend))
    return Result(len(finished), rows=joined(finished) if finished else None)
