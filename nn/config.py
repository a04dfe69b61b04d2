"""What a training run can be told. docs/training.md explains each key."""

import math
from dataclasses import dataclass, field
from typing import Any

from nn.model.architecture import KINDS, MAX_SIZE, POLICIES
from search.settings import Settings


def within(default: Any, low: float, high: float = math.inf) -> Any:
    return field(default=default, metadata={"range": (low, high)})


def one_of(default: str, *others: str) -> Any:
    return field(default=default, metadata={"choices": (default, *others)})


@dataclass(frozen=True)
class Net:
    kind: str = one_of("auto", *KINDS)
    blocks: tuple[str, ...] = ()
    width: int = within(128, 1, MAX_SIZE)
    depth: int = within(2, 0, 256)
    inner: int = within(64, 1, MAX_SIZE)
    memo: int = within(32, 1, MAX_SIZE)
    fixed_variance: bool = True
    batch_norm: bool = False
    policy: str = one_of(*POLICIES)


@dataclass(frozen=True)
class SelfPlay:
    method: str = one_of("search", "lookahead")
    record: float = within(0.25, 0, 1)
    opening_moves: int = within(8, 0, 10**6)
    chunk: int = within(200_000, 1, 10**12)
    # Lookahead.
    temperature: float = within(0.005, 0)
    epsilon: float = within(0.02, 0, 1)
    opening_epsilon: float = within(0.1, 0, 1)
    expand_chance: bool = False
    top_moves: int = within(0, 0, 65535)
    extra_moves: int = within(2, 0, 65535)
    sharpen: float = within(0.0, 0, 0.99)
    decided: float = within(0.85, 0, 1)
    give_up: float = within(0.0, 0, 1)
    # Search.
    simulations: int = within(200, 2, 10**7)
    fast_simulations: int = within(40, 2, 10**7)
    full_share: float = within(0.25, 0.001, 1)
    visit_temperature: float = within(0.2, 0)
    opening_temperature: float = within(1.0, 0)
    parallel_games: int = within(32, 1, 65536)
    leaves: int = within(1, 1, 1024)


@dataclass(frozen=True)
class Targets:
    td_lambda: float = within(0.9, 0, 1)
    luck: float = within(1.0, 0, 1)
    exploration: float = within(1.0, 0, 1)
    blend: float = within(0.0, 0, 1)
    blend_ramp: float = within(0.5, 0, 1)
    horizons: tuple[float, ...] = within((2.0, 6.0, 20.0), 0.01)
    policy: str = one_of("improved", "visits")
    policy_temperature: float = within(0.02, 1e-6)


@dataclass(frozen=True)
class Loss:
    value: float = within(1.0, 0)
    policy: float = within(0.5, 0)
    soft_policy: float = within(0.0, 0)
    soft_temperature: float = within(4.0, 1)
    optimistic_policy: float = within(0.0, 0)
    short_value: float = within(0.0, 0)
    error: float = within(0.0, 0)
    aux: float = within(0.1, 0)


@dataclass(frozen=True)
class Replay:
    capacity: int = within(200_000, 1, 10**9)
    minimum: int = within(4096, 1, 10**9)
    recent: float = within(0.25, 0, 1)
    reuse: float = within(2.0, 0.001, 1000)
    symmetries: bool = True


@dataclass(frozen=True)
class Optimizer:
    batch: int = within(256, 2, 10**6)
    learning_rate: float = within(2e-3, 0)
    schedule: str = one_of("cosine", "linear", "constant")
    final_share: float = within(0.05, 0, 1)
    warmup_steps: int = within(100, 0)
    weight_decay: float = within(0.01, 0)
    clip: float = within(5.0, 0)
    ema: float = within(0.99, 0, 0.999999)


@dataclass(frozen=True)
class Gate:
    games: int = within(0, 0, 10**6)
    threshold: float = within(0.5, 0, 1)
    simulations: int = within(32, 0, 10**7)


@dataclass(frozen=True)
class Progress:
    opponents: tuple[str, ...] = ("random",)
    games: int = within(40, 2, 10**6)
    simulations: int = within(16, 0, 10**7)
    share: float = within(0.03, 0.001, 1)
    report_seconds: float = within(10.0, 0)
    save_seconds: float = within(60.0, 0)
    checkpoints: int = within(20, 0, 10_000)


@dataclass(frozen=True)
class Config:
    game: str = ""
    workers: int = within(-1, -1, 4096)
    device: str = "cpu"
    clock: str = one_of("wall", "cpu")
    net: Net = Net()
    selfplay: SelfPlay = SelfPlay()
    search: Settings = field(default_factory=lambda: Settings(noise=0.25, shaped_noise=True))
    targets: Targets = Targets()
    loss: Loss = Loss()
    replay: Replay = Replay()
    optimizer: Optimizer = Optimizer()
    gate: Gate = Gate()
    progress: Progress = Progress()


@dataclass(frozen=True)
class Plan:
    """A run's configs, each with the share of the budget at which it takes over."""

    stages: tuple[tuple[float, Config], ...]

    @property
    def first(self) -> Config:
        return self.stages[0][1]

    def at(self, progress: float) -> Config:
        return next(config for start, config in reversed(self.stages) if start <= progress)

    def trains(self, loss: str) -> bool:
        """Whether any stage gives this loss a weight."""
        return any(getattr(config.loss, loss) > 0 for _, config in self.stages)
