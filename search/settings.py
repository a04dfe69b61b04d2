"""The constants of a search."""

import math
from dataclasses import dataclass, fields


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The constants of a search. search/core names the paper behind each formula.

    Args:
        c_puct: The weight of the prior at the root.
        c_visit: Below the root, the improved policy adds (c_visit + most visits) * c_scale * q to
            the prior's logits.
        c_scale: See c_visit.
        explore: The share explore / sqrt(visits) of a node's visits follows the bare prior.
        q_floor: Values are rescaled to [0, 1] between bounds that are at least this far apart.
        focus: A move that is worse by d counts exp(-focus * d) in its position's value.
        sharpen: At value v, q_floor and 1 / focus shrink by the factor 1 - sharpen * v * v.
        path_bounds: Whether the bounds come from the whole path instead of one node.
        noise: The share of Dirichlet noise in the root's prior.
        noise_alpha: Its concentration, summed over the moves.
        shaped_noise: Whether half of that goes to the moves that the policy likes.
        uncertainty: The expected error at which a simulation weighs 1. With 0, all weigh alike.
        transpositions: Whether lines that reach one position share its node.
        reuse: Whether the tree is kept from one move to the next.
        memory_mb: Past this size the least visited nodes are dropped. Ctrl-C waits for that.
    """

    c_puct: float = 1.5
    c_visit: float = 250.0
    c_scale: float = 0.02
    explore: float = 1.0
    q_floor: float = 0.2
    focus: float = 0.0
    sharpen: float = 0.0
    path_bounds: bool = False
    noise: float = 0.0
    noise_alpha: float = 10.0
    shaped_noise: bool = False
    uncertainty: float = 0.0
    transpositions: bool = True
    reuse: bool = True
    memory_mb: float = 256.0

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if not isinstance(value, int | float) or not 0 <= value < math.inf:
                raise ValueError(f"search setting {field.name} must be 0 or more, not {value!r}")
        for name in ("q_floor", "noise_alpha"):
            if getattr(self, name) < 1e-6:
                raise ValueError(f"search setting {name} must be above 0")
        if self.noise > 1:
            raise ValueError("search setting noise must be at most 1")
        if self.sharpen > 0.99:
            raise ValueError("search setting sharpen must be at most 0.99")
        if not 1 <= self.memory_mb <= 32768:
            raise ValueError("search setting memory_mb must be between 1 and 32768")
