"""The work that a trainer hands out. Any process can do it, here or on a Ray cluster."""

import random
import time
from dataclasses import dataclass, replace
from typing import NamedTuple

from nn.config import Config
from nn.experience.corrector_play import CorrectorPlay
from nn.experience.lookahead_play import LookaheadPlay
from nn.experience.rollout_play import RolloutPlay
from nn.experience.rows import Rows, joined
from nn.experience.search_play import SearchPlay
from nn.inference.evaluators import evaluator_of
from nn.inference.native import NativeEvaluator
from nn.model.checkpoint import Checkpoint
from nn.workers.matches import play_match
from search import games
from search.evaluator import Uniform, as_evaluator
from search.players import Roster


@dataclass(frozen=True)
class SelfPlayTask:
    """About `selfplay.chunk` evaluations of self-play, unless a limit comes first."""

    config: Config
    weights: Checkpoint
    seed: int
    run: str  # games in progress carry over between the tasks of one run
    blend: float
    max_games: float
    max_seconds: float


@dataclass(frozen=True)
class ExportTask:
    """So many whole games with search. Without weights, the evaluator is uniform."""

    config: Config
    weights: Checkpoint | None
    seed: int
    games: int


@dataclass(frozen=True)
class MatchTask:
    """A match that measures progress, or with `gate` one that may promote the net."""

    config: Config
    weights: Checkpoint
    seed: int
    opponent: str | Checkpoint  # a player's spec, or a net that searches as much as ours
    roster: Roster
    gate: bool = False


Task = SelfPlayTask | ExportTask | MatchTask


class Result(NamedTuple):
    games: int
    cpu_seconds: float = 0.0
    rows: Rows | None = None  # of a SelfPlayTask in which a game ended
    score: tuple[float, float, float] = (0, 0, 0)  # of a MatchTask, with its 95% interval


_in_progress: dict[str, SearchPlay] = {}


def device_of(task: Task) -> str:
    """Where its net runs. Self-play by lookahead, and the matches of such a run, need no GPU."""
    is_searching = isinstance(task, ExportTask) or task.config.selfplay.method == "search"
    return task.config.device if is_searching else "cpu"


def run_task(task: Task) -> Result:
    task = replace(task, config=replace(task.config, device=device_of(task)))
    kind = task.weights.architecture.kind if task.weights else None
    if task.config.targets.teacher or (kind and (kind, task.config.device) != ("mlp", "cpu")):
        import torch

        torch.set_num_threads(1)  # the workers are the parallelism
    started = time.process_time()
    if isinstance(task, SelfPlayTask):
        result = self_play(task)
    elif isinstance(task, ExportTask):
        result = export(task)
    else:
        result = match(task)
    return result._replace(cpu_seconds=time.process_time() - started)


def match(task: MatchTask) -> Result:
    terms = task.config.gate if task.gate else task.config.progress
    tally = play_match(task.config, terms, task.weights, task.opponent, task.roster, task.seed)
    return Result(tally.games, score=(tally.score, *tally.score_interval))


def export(task: ExportTask) -> Result:
    config, game = task.config, games.load(task.config.game)
    net = task.weights and evaluator_of(task.weights, game, config.device)
    encoder = net.encoder if net else game.encoder(list(config.net.blocks) or None)
    player = SearchPlay(game, encoder, task.games)
    player.use(net or Uniform(), config, task.seed)
    finished: list[Rows] = []
    while player.playing:
        finished += player.advance()
    return Result(len(finished), rows=joined(finished))


def self_play(task: SelfPlayTask) -> Result:
    config, deadline = task.config, time.monotonic() + task.max_seconds
    game = games.load(config.game).variant(task.seed)
    searching = config.selfplay.method == "search"
    teacher = None
    if config.targets.teacher:
        from nn.experience.teacher import teacher_for

        teacher = teacher_for(config.targets.teacher, task.weights.architecture)
    playing = teacher.checkpoint if teacher else task.weights
    evaluator = evaluator_of(playing, game, config.device)
    finished: list[Rows] = []

    def wanted(evaluations: int) -> bool:
        in_time = time.monotonic() < deadline
        return in_time and evaluations < config.selfplay.chunk and len(finished) < task.max_games

    if config.targets.corrector and (pupil := task.weights.corrector):
        encoder = pupil.architecture.encoder(game)
        tracer = CorrectorPlay(game, encoder, as_evaluator(evaluator), config, task.seed)
        while wanted(tracer.evaluations + len(finished)):
            finished.append(tracer.play())
    elif random.Random(task.seed).random() < config.labels.work:
        assert isinstance(evaluator, NativeEvaluator)
        labeller = RolloutPlay(game, evaluator.encoder, evaluator, config, task.seed)
        while wanted(labeller.evaluations + len(finished)):
            finished.append(labeller.play())
    elif searching:
        player = _in_progress.get(task.run) or SearchPlay(game, evaluator.encoder)
        _in_progress.clear()
        _in_progress[task.run] = player
        player.use(evaluator, config, task.seed)
        while wanted(player.evaluations):
            finished += player.advance(task.blend)
    else:
        judge = as_evaluator(evaluator)
        lookahead = LookaheadPlay(game, evaluator.encoder, judge, config, task.seed)
        while wanted(lookahead.evaluations + len(finished)):
            finished.append(lookahead.play(task.blend))
    if teacher:
        finished = [teacher.taught(rows) for rows in finished]
    return Result(len(finished), rows=joined(finished) if finished else None)
