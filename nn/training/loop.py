"""The training loop: hand out self-play, learn from what comes back, and keep the run's files."""

import contextlib
import dataclasses
import math
import random
import time
import uuid
from collections.abc import Collection
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from nn.config import Config, Plan
from nn.experience.teacher import teacher_for
from nn.model.checkpoint import EVERY_ROLL, Checkpoint, check_finite
from nn.model.growth import cut_down, grown, narrowed
from nn.model.net import Net, find_device
from nn.training.design import design
from nn.training.folder import RunFolder, Totals
from nn.training.learner import Learner
from nn.training.metrics import Metrics
from nn.training.status import Status
from nn.training.window import Window
from nn.workers import Workers
from nn.workers.tasks import MatchTask, Result, SelfPlayTask
from search import games
from search.players import Roster
from search.support.pool import WorkerLost

MAX_LOSSES = 8  # workers lost in a row, per worker, before the run gives up
WAITING_SHARE = 0.1  # of the budget that is left: the longest wait for replay.minimum rows
TASK_SHARE = 0.02  # of the budget: the longest that a worker plays before it hands in its games
STARTING_NET = "starting net"  # its name as an opponent


@dataclass(frozen=True)
class Budget:
    """For the whole run. It ends with whichever is spent first."""

    minutes: float = math.inf
    games: float = math.inf


class Training:
    """A run, from its start or its last save. It holds the folder until close().

    If the rows will hold only some feature `blocks`, the starting net loses its others.
    """

    wall: float  # the clocks at the last tick()
    cpu: float

    def __init__(
        self,
        plan: Plan,
        path: Path,
        budget: Budget,
        seed: int,
        start: Path | None = None,
        blocks: Collection[str] = (),
    ) -> None:
        self.plan, self.budget, self.seed = plan, budget, seed
        self.game = games.load(plan.first.game)
        device = find_device(plan.first.device)
        torch.set_num_threads(1)
        torch.manual_seed(seed)
        with contextlib.ExitStack() as stack:
            torch.set_flush_denormal(True)  # idle weights' moments decay into that slow range
            stack.callback(torch.set_flush_denormal, False)
            self.folder = stack.enter_context(contextlib.closing(RunFolder(path)))
            self.open(device, start, blocks)
            self.status = stack.enter_context(contextlib.closing(Status()))
            self.close = stack.pop_all().close

    def open(self, device: torch.device, start: Path | None, blocks: Collection[str]) -> None:
        fixed_variance = self.plan.first.net.fixed_variance
        state, self.totals = self.folder.saved() or (None, Totals())
        corrects = self.plan.first.targets.corrector
        if state is not None:
            has_start = corrects or state.training.get("from") is not None
            start = self.folder.start if has_start and self.folder.start.exists() else None
        self.start = narrowed(Checkpoint.load(start), blocks) if start else None
        if corrects and (blocks or not self.start or self.game.num_seats != 2):
            raise ValueError("a corrector needs self-play with two seats, and a net after --from")
        old = state or (self.start.corrector if self.start and corrects else self.start)
        before = old.architecture if old else None
        self.architecture = design(self.game, self.plan, before, resuming=state is not None)
        if state is not None and state.architecture != self.architecture:
            changed = [
                name
                for name, value in vars(self.architecture).items()
                if value != getattr(state.architecture, name)
            ]
            raise ValueError(
                f"{self.folder.path} holds a net that differs in {', '.join(changed)}; "
                f"to grow it, start a new folder with --from {self.folder.best}"
            )
        is_native = self.architecture.kind == "mlp"
        if not is_native and any(config.labels.work for _, config in self.plan.stages):
            raise ValueError("only net.kind = mlp has labels.work: set it to 0")
        path = self.config.targets.teacher
        teacher = teacher_for(path, self.architecture) if path else None
        self.origin = old.training if old else None
        if state is None and old is not None:
            net = grown(old, self.architecture, fixed_variance)
        elif state is None and teacher is not None:
            net = cut_down(teacher.checkpoint, self.architecture, fixed_variance)
            self.origin = teacher.checkpoint.training
        else:
            net = Net(self.architecture, fixed_variance)
        self.learner = Learner(net, device)
        if state is not None:
            self.learner.restore(state, self.totals.steps)
            self.origin = state.training.get("from")
        elif self.start is not None:
            self.start.save(self.folder.start)
        # What a corrector adds lies in the places, which this net cannot learn, so it still holds.
        source = teacher or self.start
        self.corrector = source.corrector if source and self.game.num_seats == 2 else None
        gated = state is not None and self.config.gate.games and self.folder.best.exists()
        self.champion = Checkpoint.load(self.folder.best) if gated else self.latest()

    @property
    def progress(self) -> float:
        return max(self.spent / (60 * self.budget.minutes), self.totals.games / self.budget.games)

    @property
    def spent(self) -> float:
        return self.totals.cpu_seconds if self.plan.first.clock == "cpu" else self.totals.seconds

    @property
    def config(self) -> Config:
        return self.plan.at(self.progress)

    def latest(self) -> Checkpoint:
        facts: dict[str, Any] = dataclasses.asdict(self.totals) | {"seed": self.seed}
        if self.plan.first.targets.corrector:
            facts[EVERY_ROLL] = True
        latest = self.learner.average.checkpoint(**facts, **{"from": self.origin})
        check_finite(latest.tensors)
        return latest

    def whole(self, trained: Checkpoint) -> Checkpoint:
        """The net and its corrector, one of which is `trained`."""
        if self.start and self.plan.first.targets.corrector:
            return dataclasses.replace(self.start, corrector=trained)
        return dataclasses.replace(trained, corrector=self.corrector)

    def tick(self) -> None:
        wall, cpu = time.monotonic(), time.process_time()
        self.totals.seconds += wall - self.wall
        self.totals.cpu_seconds += cpu - self.cpu
        self.wall, self.cpu = wall, cpu

    def run(self, workers: Workers, roster: Roster) -> None:
        """Train until the budget is spent. Ctrl-C saves first; an error leaves the last save."""
        # A resumed run must not play its first games again.
        self.rng = random.Random(f"{self.seed} {self.totals.games}")
        self.folder.save_plan(self.plan)
        self.metrics = Metrics(self.folder.path, self.totals.games, self.status)
        self.workers, self.roster, self.name = workers, roster, uuid.uuid4().hex
        self.pending: dict[Future[Result], SelfPlayTask | MatchTask] = {}
        replay = self.plan.first.replay
        turnable = replay.symmetries and self.architecture.plain_moves
        symmetries = self.architecture.encoder(self.game).symmetries() if turnable else []
        self.window = Window(replay.capacity, self.rng.getrandbits(63), symmetries)
        self.credit = self.match_seconds = 0.0  # rows that may be trained on; CPU spent on matches
        self.losses = 0
        self.learn_by = self.progress + WAITING_SHARE * (1 - self.progress)
        self.wall, self.cpu = time.monotonic(), time.process_time()
        self.reported, self.reported_cpu = dataclasses.replace(self.totals), self.cpu
        self.milestone = self.milestones_passed()
        self.save()
        try:
            while self.progress < 1:
                self.dispatch()
                before = self.progress
                self.collect()
                self.learn(before)
                self.keep_up()
            self.finish()
        except KeyboardInterrupt:
            self.save()
            raise

    def dispatch(self) -> None:
        """Keep a second task waiting for each worker, with the newest weights."""
        playing = sum(isinstance(task, SelfPlayTask) for task in self.pending.values())
        for _ in range(max(1, 2 * self.workers.count) - playing):
            config = self.config
            ramp = min(1, self.progress / max(config.targets.blend_ramp, 1e-9))
            seconds = 60 * self.budget.minutes
            weights = self.champion if config.gate.games else self.latest()
            self.submit(
                SelfPlayTask(
                    config,
                    self.whole(weights) if config.targets.corrector else weights,
                    self.rng.getrandbits(63),
                    run=self.name,
                    blend=config.targets.blend * ramp,
                    max_games=self.budget.games - self.totals.games,
                    max_seconds=min(seconds - self.spent, TASK_SHARE * seconds),
                )
            )

    def submit(self, task: SelfPlayTask | MatchTask) -> None:
        self.pending[self.workers.submit(task)] = task

    def collect(self) -> None:
        done = wait(self.pending, timeout=1, return_when=FIRST_COMPLETED).done
        for future in [future for future in self.pending if future in done]:
            task = self.pending.pop(future)
            try:
                result = self.workers.result(future)
            except WorkerLost as error:
                self.losses += 1
                if self.losses > MAX_LOSSES * self.workers.count:
                    raise ValueError(f"the workers keep dying ({error})") from error
                self.status.say(f"a worker was lost ({error}); the run goes on")
                continue
            self.losses = 0
            self.totals.cpu_seconds += result.cpu_seconds if self.workers.count else 0
            if isinstance(task, MatchTask):
                self.judge(task, result)
            elif result.rows is not None:
                self.window.add(result.rows)
                self.totals.games += result.games
                self.totals.rows += len(result.rows.obs)
                self.credit += task.config.replay.reuse * len(result.rows.obs)
        self.tick()

    def learn(self, before: float) -> None:
        """Spend the credit, while the schedule moves on from `before`."""
        config = self.config
        replay, size = config.replay, config.optimizer.batch
        if not self.window or (len(self.window) < replay.minimum and self.progress < self.learn_by):
            return
        newest = max(replay.minimum, int(replay.recent * self.totals.rows))
        owed = self.progress >= 1 and not self.totals.steps  # even the shortest run makes a step
        steps = max(int(self.credit // size), owed)
        self.credit -= steps * size
        for step in range(steps):
            if self.totals.steps and self.spent >= 60 * self.budget.minutes:
                return
            batch = self.window.sample(size, newest, self.learner.device, config.loss.gaps > 0)
            self.learner.step(batch, config, before + (self.progress - before) * step / steps)
            self.totals.steps += 1
            self.tick()

    def milestones_passed(self) -> int:
        return int(self.progress * self.plan.first.progress.checkpoints)

    def keep_up(self) -> None:
        settings = self.plan.first.progress
        self.status.advance(self.progress, self.totals.games)
        if self.progress >= 1:
            return
        if self.totals.seconds - self.reported.seconds >= settings.report_seconds:
            self.report()
        if self.milestones_passed() > self.milestone:
            self.milestone = self.milestones_passed()
            self.folder.save_milestone(self.whole(self.save()), self.totals.games)
            self.challenge()
            if self.may_measure():
                self.measure()
        elif self.totals.seconds - self.saved_at >= settings.save_seconds:
            self.save()

    def finish(self) -> None:
        self.report()
        latest = self.save()
        if self.plan.first.progress.checkpoints:
            self.folder.save_milestone(self.whole(latest), self.totals.games)
        self.pending = {f: task for f, task in self.pending.items() if isinstance(task, MatchTask)}
        self.challenge()
        self.measure()
        while self.pending:
            self.collect()

    def save(self) -> Checkpoint:
        latest = self.latest()
        self.folder.save_state(latest, self.learner.state())
        if not self.config.gate.games:
            self.champion = latest
        self.save_best()
        self.saved_at = self.totals.seconds
        return latest

    def save_best(self) -> None:
        self.whole(self.champion).save(self.folder.best)

    def report(self) -> None:
        now, then = self.totals, self.reported
        cpu = max(now.cpu_seconds - then.cpu_seconds, 1e-9)
        figures = dataclasses.asdict(now) | self.learner.figures()
        figures["games_per_s"] = (now.games - then.games) / max(now.seconds - then.seconds, 1e-9)
        figures["trainer_cpu_share"] = (self.cpu - self.reported_cpu) / cpu
        figures["window_rows"] = len(self.window)
        self.metrics.report(self.progress, figures)
        self.reported, self.reported_cpu = dataclasses.replace(now), self.cpu

    def challenge(self) -> None:
        """Send the latest net to the gatekeeper."""
        if self.config.gate.games:
            seed = self.seed + self.totals.games
            self.submit(
                MatchTask(self.config, self.latest(), seed, self.champion, self.roster, gate=True)
            )

    def may_measure(self) -> bool:
        waiting = [task for task in self.pending.values() if isinstance(task, MatchTask)]
        allowance = self.plan.first.progress.share * self.totals.cpu_seconds
        busy = any(not task.gate for task in waiting)
        return not busy and self.match_seconds <= allowance

    def measure(self) -> None:
        """Play the fixed opponents and the starting net, on the same seeds each time."""
        opponents: list[str | Checkpoint] = list(self.plan.first.progress.opponents)
        if opponents and self.start:
            opponents.append(self.start)
        for opponent in opponents:
            self.submit(MatchTask(self.config, self.latest(), self.seed, opponent, self.roster))

    def judge(self, task: MatchTask, result: Result) -> None:
        if not task.gate:
            name = task.opponent if isinstance(task.opponent, str) else STARTING_NET
            began = time.process_time()
            self.metrics.match(task.weights.training, name, result.games, result.score)
            self.match_seconds += result.cpu_seconds + time.process_time() - began  # and the plot
            return
        newer = task.weights.training["steps"] > self.champion.training.get("steps", 0)
        even = 2 / max(2, self.game.num_seats)  # the threshold is for two seats
        passed = newer and result.score[0] >= task.config.gate.threshold * even
        verdict = "promoted" if passed else "turned away"
        self.status.say(f"      gatekeeper: {result.score[0]:.1%} against the best, {verdict}")
        if passed:
            self.champion = task.weights
            self.save_best()
