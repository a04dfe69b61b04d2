"""Shards in place of workers, for training without self-play."""

import random
from collections.abc import Iterator
from concurrent.futures import Future
from pathlib import Path

from nn.experience.shards import read_shard, read_sidecar
from nn.workers.local import Workers
from nn.workers.tasks import Result, SelfPlayTask, Task


class ShardFeed(Workers):
    """Answers each task for self-play with the next shard, pass after shuffled pass."""

    def __init__(self, folder: Path, seed: int) -> None:
        self.paths = sorted(folder.glob("*.npz"))
        if not self.paths:
            raise ValueError(f"{folder} holds no .npz shards")
        sidecars = {path: read_sidecar(path.with_suffix(".json")) for path in self.paths}
        self.sizes = {path: sidecar["games"] for path, sidecar in sidecars.items()}
        self.game: str = sidecars[self.paths[0]]["game"]
        fewest = min((sidecar["blocks"] for sidecar in sidecars.values()), key=len)
        self.blocks = [str(name) for name, _ in fewest]
        self.games: int = sum(self.sizes.values())
        self.queue = self.passes(random.Random(seed))

    def passes(self, rng: random.Random) -> Iterator[Path]:
        while True:
            yield from rng.sample(self.paths, len(self.paths))

    def submit(self, task: Task) -> Future[Result]:
        if not isinstance(task, SelfPlayTask):
            return super().submit(task)
        path = next(self.queue)
        rows = read_shard(path, task.weights.architecture, len(task.config.targets.horizons))
        future: Future[Result] = Future()
        future.set_result(Result(self.sizes[path], rows=rows))
        return future
