"""The training loop: hand out self-play, learn from what comes back, and keep the run's files."""

import contextlib
import dataclasses
import math
import random
import time
import uuid
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from nn.config import Config, Plan
from nn.model.checkpoint import Checkpoint, check_finite
from nn.model.growth import design, grown
from nn.model.net import Net, find_device
from nn.training.folder import RunFolder, Tally
from nn.training.learner import Learner
from nn.training.metrics import Metrics
from nn.training.window import Window
from nn.workers.pools import WorkerLost, Workers
from nn.workers.tasks import Contest, Play, Result
from search import games
from search.players import Roster

MAX_LOSSES = 8  # workers lost in a row, per worker, before the run gives up


@dataclass(frozen=True)
class Budget:
    """For the whole run. It ends with whichever is spent first."""

    minutes: float = math.inf
    games: float = math.inf


class Training:
    """One sitting of a run. It holds the folder until close(), and resumes what is there."""

    wall: float  # the clocks at the last tick()
    cpu: float

    def __init__(
        self, plan: Plan, path: Path, budget: Budget, seed: int, start: Path | None = None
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
            self.open(device, start)
            self.folder.save_plan(plan)
            self.metrics = stack.enter_context(contextlib.closing(Metrics(path, self.tally.games)))
            self.close = stack.pop_all().close

    def open(self, device: torch.device, start: Path | None) -> None:
        fixed_variance = self.plan.first.net.fixed_variance
        state, self.tally = self.folder.saved() or (None, Tally())
        old = state or (Checkpoint.load(start) if start else None)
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
        methods = {config.selfplay.method for _, config in self.plan.stages}
        if self.architecture.kind != "mlp" and "lookahead" in methods:
            raise ValueError("lookahead self-play needs net.kind = mlp")
        if old is None or state is not None:
            net = Net(self.architecture, fixed_variance)
        else:
            net = grown(old, self.architecture, fixed_variance)
        self.learner = Learner(net, device)
        self.origin = old.training if old else None
        if state is not None:
            self.learner.restore(state, self.tally.steps)
            self.origin = state.training.get("from")
        gated = state is not None and self.config.gate.games and self.folder.best.exists()
        self.champion = Checkpoint.load(self.folder.best) if gated else self.latest()

    @property
    def progress(self) -> float:
        return max(self.spent / (60 * self.budget.minutes), self.tally.games / self.budget.games)

    @property
    def spent(self) -> float:
        return self.tally.cpu_seconds if self.plan.first.clock == "cpu" else self.tally.seconds

    @property
    def config(self) -> Config:
        return self.plan.at(self.progress)

    def latest(self) -> Checkpoint:
        facts: dict[str, Any] = dataclasses.asdict(self.tally) | {"seed": self.seed}
        latest = self.learner.average.checkpoint(**facts, **{"from": self.origin})
        check_finite(latest.tensors)
        return latest

    def tick(self) -> None:
        wall, cpu = time.monotonic(), time.process_time()
        self.tally.seconds += wall - self.wall
        self.tally.cpu_seconds += cpu - self.cpu
        self.wall, self.cpu = wall, cpu

    def run(self, workers: Workers, roster: Roster) -> None:
        """Train until the budget is spent. Ctrl-C saves first; an error leaves the last save."""
        # A resumed run must not play its first games again.
        self.rng = random.Random(f"{self.seed} {self.tally.games}")
        self.workers, self.roster, self.name = workers, roster, uuid.uuid4().hex
        self.pending: dict[Future[Result], Play | Contest] = {}
        replay = self.plan.first.replay
        turnable = replay.symmetries and self.architecture.plain_moves
        symmetries = self.architecture.encoder(self.game).symmetries() if turnable else []
        self.window = Window(replay.capacity, self.rng.getrandbits(63), symmetries)
        self.credit = self.match_seconds = 0.0  # rows that may be trained on; CPU spent on matches
        self.losses = 0
        self.wall, self.cpu = time.monotonic(), time.process_time()
        self.reported, self.reported_cpu = dataclasses.replace(self.tally), self.cpu
        self.milestone = self.milestones_passed()
        self.save()
        try:
            while self.progress < 1:
                self.hand_out()
                before = self.progress
                self.collect()
                self.learn(before)
                self.keep_up()
            self.finish()
        except KeyboardInterrupt:
            self.save()
            raise

    def hand_out(self) -> None:
        """Keep a second order waiting for each worker, with the newest weights."""
        playing = sum(isinstance(order, Play) for order in self.pending.values())
        for _ in range(max(1, 2 * self.workers.count) - playing):
            config = self.config
            ramp = min(1, self.progress / max(config.targets.blend_ramp, 1e-9))
            left = 60 * self.budget.minutes - self.spent
            self.submit(
                Play(
                    config,
                    self.champion if config.gate.games else self.latest(),
                    self.rng.getrandbits(63),
                    run=self.name,
                    blend=config.targets.blend * ramp,
                    max_games=self.budget.games - self.tally.games,
                    max_seconds=left,
                )
            )

    def submit(self, order: Play | Contest) -> None:
        self.pending[self.workers.submit(order)] = order

    def collect(self) -> None:
        done = wait(self.pending, timeout=1, return_when=FIRST_COMPLETED).done
        for future in [future for future in self.pending if future in done]:
            order = self.pending.pop(future)
            try:
                result = self.workers.result(future)
            except WorkerLost as error:
                self.losses += 1
                if self.losses > MAX_LOSSES * self.workers.count:
                    raise ValueError(f"the workers keep dying ({error})") from error
                self.metrics.say(f"a worker was lost ({error}); the run goes on")
                continue
            self.losses = 0
            self.tally.cpu_seconds += result.cpu_seconds if self.workers.count else 0
            if isinstance(order, Contest):
                self.judge(order, result)
            elif result.rows is not None:
                self.window.add(result.rows)
                self.tally.games += result.games
                self.tally.rows += len(result.rows.obs)
                self.credit += order.config.replay.reuse * len(result.rows.obs)
        self.tick()

    def learn(self, before: float) -> None:
        """Spend the credit, while the schedule moves on from `before`."""
        config = self.config
        replay, size = config.replay, config.optimizer.batch
        if len(self.window) < replay.minimum and self.progress < 1:
            return
        newest = max(replay.minimum, int(replay.recent * self.tally.rows))
        steps = int(self.credit // size)
        self.credit -= steps * size
        for step in range(steps):
            if self.spent >= 60 * self.budget.minutes:
                return
            batch = self.window.sample(size, newest, self.learner.device)
            self.learner.step(batch, config, before + (self.progress - before) * step / steps)
            self.tally.steps += 1
            self.tick()

    def milestones_passed(self) -> int:
        return int(self.progress * self.plan.first.progress.checkpoints)

    def keep_up(self) -> None:
        settings = self.plan.first.progress
        self.metrics.show(self.progress, self.tally.games)
        if self.progress >= 1:
            return
        if self.tally.seconds - self.reported.seconds >= settings.report_seconds:
            self.report()
        if self.milestones_passed() > self.milestone:
            self.milestone = self.milestones_passed()
            self.folder.save_milestone(self.save())
            self.challenge()
            if self.may_measure():
                self.measure()
        elif self.tally.seconds - self.saved_at >= settings.save_seconds:
            self.save()

    def finish(self) -> None:
        if self.tally == self.reported:
            return  # the budget was spent before this sitting
        self.report()
        latest = self.save()
        if self.plan.first.progress.checkpoints:
            self.folder.save_milestone(latest)
        self.pending = {f: order for f, order in self.pending.items() if isinstance(order, Contest)}
        self.challenge()
        self.measure()
        while self.pending:
            self.collect()

    def save(self) -> Checkpoint:
        latest = self.latest()
        self.folder.save_state(latest, self.learner.state())
        if not self.config.gate.games:
            self.champion = latest
        self.champion.save(self.folder.best)
        self.saved_at = self.tally.seconds
        return latest

    def report(self) -> None:
        now, then = self.tally, self.reported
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
            seed = self.seed + self.tally.games
            self.submit(Contest(self.config, self.latest(), seed, self.champion, self.roster))

    def may_measure(self) -> bool:
        waiting = [order for order in self.pending.values() if isinstance(order, Contest)]
        allowance = self.plan.first.progress.share * self.tally.cpu_seconds
        busy = any(isinstance(order.opponent, str) for order in waiting)
        return not busy and self.match_seconds <= allowance

    def measure(self) -> None:
        """Play the fixed opponents, on the same seeds each time."""
        for opponent in self.plan.first.progress.opponents:
            self.submit(Contest(self.config, self.latest(), self.seed, opponent, self.roster))

    def judge(self, order: Contest, result: Result) -> None:
        if isinstance(order.opponent, str):
            self.match_seconds += result.cpu_seconds
            self.metrics.match(order.weights.training, order.opponent, result.games, result.score)
            return
        newer = order.weights.training["steps"] > self.champion.training.get("steps", 0)
        passed = newer and result.score[0] >= order.config.gate.threshold
        verdict = "promoted" if passed else "turned away"
        self.metrics.say(f"      gatekeeper: {result.score[0]:.1%} against the best, {verdict}")
        if passed:
            self.champion = order.weights
            self.champion.save(self.folder.best)
