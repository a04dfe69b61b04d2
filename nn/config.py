"""What a training run can be told. docs/training.md explains each key."""

from dataclasses import dataclass, field
from typing import Annotated, ClassVar, Literal

from annotated_types import Ge, Le, MultipleOf

from nn.model.architecture import MAX_SIZE, MOST_PLACE_WIDTH, MOST_ROUNDS, PLACE_LANES
from search.settings import Settings

Share = Annotated[float, Ge(0), Le(1)]
NonNegative = Annotated[float, Ge(0)]


@dataclass(frozen=True)
class Net:
    kind: str = "auto"
    blocks: tuple[str, ...] = ()
    width: Annotated[int, Ge(1), Le(MAX_SIZE)] = 128
    depth: Annotated[int, Ge(0), Le(256)] = 2
    inner: Annotated[int, Ge(1), Le(MAX_SIZE)] = 64
    embedding: Annotated[int, Ge(1), Le(MAX_SIZE)] = 32
    place_width: Annotated[int, Ge(PLACE_LANES), Le(MOST_PLACE_WIDTH), MultipleOf(PLACE_LANES)] = 32
    rounds: Annotated[int, Ge(1), Le(MOST_ROUNDS)] = 2
    fixed_variance: bool = True
    batch_norm: bool = False
    policy: Literal["main", "soft", "optimistic"] = "main"


@dataclass(frozen=True)
class SelfPlay:
    method: Literal["search", "lookahead"] = "search"
    record: Share = 0.25
    opening_moves: Annotated[int, Ge(0), Le(10**6)] = 8
    chunk: Annotated[int, Ge(1), Le(10**12)] = 200_000
    # Lookahead.
    temperature: NonNegative = 0.005
    epsilon: Share = 0.02
    opening_epsilon: Share = 0.1
    expand_chance: bool = False
    top_moves: Annotated[int, Ge(0), Le(65535)] = 0
    opening_top_moves: Annotated[int, Ge(0), Le(65535)] = 0
    opening_record: Share = 0.0
    opening_heat: Annotated[float, Ge(1), Le(1000)] = 1.0
    extra_moves: Annotated[int, Ge(0), Le(65535)] = 2
    plan: Annotated[int, Ge(0), Le(10**4)] = 0
    opening_plan: Annotated[int, Ge(0), Le(10**4)] = 0
    sharpen: Annotated[float, Ge(0), Le(0.99)] = 0.0
    decided: Share = 0.85
    give_up: Share = 0.0
    cut: Share = 0.0
    dealing: Share = 1.0
    # Search.
    simulations: Annotated[int, Ge(2), Le(10**7)] = 200
    fast_simulations: Annotated[int, Ge(2), Le(10**7)] = 40
    full_share: Annotated[float, Ge(0.001), Le(1)] = 0.25
    visit_temperature: NonNegative = 0.2
    opening_temperature: NonNegative = 1.0
    parallel_games: Annotated[int, Ge(1), Le(65536)] = 32
    leaves: Annotated[int, Ge(1), Le(1024)] = 1


@dataclass(frozen=True)
class Labels:
    work: Share = 0.0
    share: Share = 0.5
    opening_share: Share = 0.25
    simulations: Annotated[int, Ge(2), Le(10**7)] = 48
    c_puct: NonNegative = 4.0
    moves: Annotated[int, Ge(2), Le(64)] = 3
    rollouts: Annotated[int, Ge(1), Le(10**4)] = 1
    surprise: Share = 0.08
    more_rollouts: Annotated[int, Ge(0), Le(10**4)] = 1
    horizon: Annotated[int, Ge(2), Le(10**4)] = 8
    opening_horizon: Annotated[int, Ge(2), Le(10**4)] = 24
    plan: Annotated[int, Ge(1), Le(10**4)] = 24
    trust: NonNegative = 30.0
    careless: Share = 0.1


@dataclass(frozen=True)
class Targets:
    td_lambda: Share = 0.9
    luck: Share = 1.0
    exploration: Share = 1.0
    blend: Share = 0.0
    blend_ramp: Share = 0.5
    horizons: tuple[Annotated[float, Ge(0.01)], ...] = (2.0, 6.0, 20.0)
    policy: Literal["improved", "visits"] = "improved"
    policy_temperature: Annotated[float, Ge(1e-6)] = 0.02
    teacher: str = ""
    corrector: bool = False


@dataclass(frozen=True)
class Loss:
    value: NonNegative = 1.0
    gaps: NonNegative = 0.0
    policy: NonNegative = 0.5
    soft_policy: NonNegative = 0.0
    soft_temperature: Annotated[float, Ge(1)] = 4.0
    optimistic_policy: NonNegative = 0.0
    short_value: NonNegative = 0.0
    error: NonNegative = 0.0
    aux: NonNegative = 0.1
    activity: NonNegative = 0.0


@dataclass(frozen=True)
class Replay:
    capacity: Annotated[int, Ge(1), Le(10**9)] = 200_000
    minimum: Annotated[int, Ge(1), Le(10**9)] = 4096
    recent: Share = 0.25
    reuse: Annotated[float, Ge(0.001), Le(1000)] = 2.0
    symmetries: bool = True


@dataclass(frozen=True)
class Optimizer:
    method: Literal["adamw", "soap"] = "adamw"
    batch: Annotated[int, Ge(2), Le(10**6)] = 256
    learning_rate: NonNegative = 2e-3
    schedule: Literal["cosine", "linear", "constant"] = "cosine"
    final_share: Share = 0.05
    warmup_steps: Annotated[int, Ge(0)] = 100
    weight_decay: NonNegative = 0.01
    clip: NonNegative = 5.0
    ema: Annotated[float, Ge(0), Le(0.999999)] = 0.99
    bfloat16: bool = False


@dataclass(frozen=True)
class Gate:
    games: Annotated[int, Ge(0), Le(10**6)] = 0
    threshold: Share = 0.5
    simulations: Annotated[int, Ge(0), Le(10**7)] = 32


@dataclass(frozen=True)
class Progress:
    opponents: tuple[str, ...] = ("random",)
    games: Annotated[int, Ge(2), Le(10**6)] = 40
    simulations: Annotated[int, Ge(0), Le(10**7)] = 16
    share: Annotated[float, Ge(0.001), Le(1)] = 0.03
    report_seconds: NonNegative = 10.0
    save_seconds: NonNegative = 60.0
    checkpoints: Annotated[int, Ge(0), Le(10_000)] = 20


@dataclass(frozen=True)
class Config:
    __pydantic_config__: ClassVar = {"extra": "forbid", "strict": True, "allow_inf_nan": False}

    game: str = ""
    workers: Annotated[int, Ge(-1), Le(4096)] = -1
    device: str = "cpu"
    clock: Literal["wall", "cpu"] = "wall"
    net: Net = Net()
    selfplay: SelfPlay = SelfPlay()
    search: Settings = field(default_factory=lambda: Settings(noise=0.25, shaped_noise=True))
    labels: Labels = Labels()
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
