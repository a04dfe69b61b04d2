"""A run's folder. Files appear whole or not at all, and one of them is enough to resume."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path

import filelock

from nn.config import Plan
from nn.model.checkpoint import BEST, START, Checkpoint, Tensors
from nn.training.plan import as_toml
from search.support.writing import write_atomic


@dataclass
class Totals:
    """What a run has done so far, over all the times that it was started."""

    games: int = 0
    rows: int = 0
    steps: int = 0
    seconds: float = 0.0
    cpu_seconds: float = 0.0  # of the trainer and the workers together


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.best = path / BEST
        self.state = path / "state.safetensors"
        self.start = path / START
        self.checkpoints = path / "checkpoints"
        path.mkdir(parents=True, exist_ok=True)
        self.lock = filelock.FileLock(path / "lock")
        try:
            self.lock.acquire(blocking=False)
        except filelock.Timeout:
            raise ValueError(f"another trainer is running in {path}") from None
        for draft in [*path.glob(".*.part"), *self.checkpoints.glob(".*.part")]:
            draft.unlink()  # left by a run that was killed while it wrote

    def close(self) -> None:
        self.lock.release()

    def saved(self) -> tuple[Checkpoint, Totals] | None:
        """The state to resume from, if the run got as far as one game."""
        if not self.state.exists():
            if self.best.exists():
                raise ValueError(
                    f"{self.path} has a net but no {self.state.name} to resume from; "
                    f"continue in a new folder with --from {self.best}"
                )
            return None
        state = Checkpoint.load(self.state)
        try:
            counts = {key: type(zero)(state.training[key]) for key, zero in vars(Totals()).items()}
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise ValueError(f"{self.state} is not the state of a run ({error!r})") from None
        return (state, Totals(**counts)) if counts["games"] else None

    def save_state(self, latest: Checkpoint, tensors: Tensors) -> None:
        dataclasses.replace(latest, tensors=tensors).save(self.state)

    def save_milestone(self, latest: Checkpoint, games: int) -> None:
        path = self.checkpoints / f"games-{games:09}.safetensors"
        if not path.exists():
            latest.save(path)

    def save_plan(self, plan: Plan) -> None:
        write_atomic(self.path / "used-config.toml", as_toml(plan) + "\n")
