"""What a swarm can be told. docs/training.md explains the method."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

from annotated_types import Ge, Gt, Le

from nn.config import NonNegative, Share

Size = Annotated[int, Ge(1), Le(4096)]


@dataclass(frozen=True, kw_only=True)
class Manner:
    """How games are played. Temperatures are in log-odds. The order is that of tables.pxd."""

    td_lambda: Share = 0.96
    temperature: NonNegative = 0.012
    opening_temperature: NonNegative = 0.06
    epsilon: Share = 0.01  # the share of moves that are made at random
    opening_epsilon: Share = 0.02
    policy_temperature: Annotated[float, Gt(0)] = 0.04
    margin: NonNegative = 0.06  # the log-odds that a point of margin is worth in an open game
    cut: Share = 0.001  # the odds that a game stops at a step, and the net's value stands
    give_up: Share = 0.012  # the same in a game that is decided
    opening_rows: Annotated[float, Gt(0)] = 4.0  # how much likelier a setup is to be a row
    other_rules: Share = 0.15  # the share of games that are not by ranked rules
    other_numbers: Share = 0.25  # and of boards whose numbers are shuffled
    restart: bool = True


GREEDY = Manner(
    temperature=0,
    opening_temperature=0,
    epsilon=0,
    opening_epsilon=0,
    cut=0,
    give_up=0,
    restart=False,
)


@dataclass(frozen=True, kw_only=True)
class Learning:
    """The least size of the net, the optimizer, and the weight of each loss beside the value's."""

    width: Size = 384
    inner: Size = 192
    depth: Annotated[int, Ge(0), Le(256)] = 4
    rounds: Annotated[int, Ge(1), Le(16)] = 2
    batch: Annotated[int, Ge(16), Le(2**20)] = 16384
    learning_rate: NonNegative = 1e-3
    final_share: Share = 0.02
    weight_decay: NonNegative = 0.02
    muon: bool = True
    ema: Share = 0.998
    policy: NonNegative = 0.02
    aux: NonNegative = 0.05
    margin: NonNegative = 1.0
    sparsity: NonNegative = 0.001


@dataclass(frozen=True, kw_only=True)
class Settings:
    __pydantic_config__: ClassVar = {"extra": "forbid", "allow_inf_nan": False}

    games: Annotated[int, Ge(1), Le(2**19)] = 131072  # that are played at once
    steps: Annotated[int, Ge(1), Le(4096)] = 96  # of each game, between changes of the net
    record: Annotated[float, Gt(0), Le(0.9)] = 0.375  # the share of positions that become rows
    play: Manner = Manner()
    learn: Learning = Learning()
