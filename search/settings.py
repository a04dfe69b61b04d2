"""The constants of a search."""

import math
from dataclasses import dataclass, fields


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Values are rescaled to [0, 1] between bounds that are at least `q_floor` apart."""

    c_puct: float = 1.5  # weight of the prior at the root
    c_visit: float = 250.0  # below the root, sigma(q) = (c_visit + most visits) * c_scale * q
    c_scale: float = 0.02
    explore: float = 1.0  # explore / sqrt(visits) of a node's visits follow the bare prior
    q_floor: float = 0.2
    focus: float = 0.0  # a move worse by d counts exp(-focus * d) in its position's value
    sharpen: float = 0.0  # at value v, q_floor and 1 / focus shrink by 1 - sharpen * v * v
    path_bounds: bool = False  # take the bounds from the whole path instead of one node
    noise: float = 0.0  # share of Dirichlet noise in the root's prior
    noise_alpha: float = 10.0  # its concentration, summed over the moves
    shaped_noise: bool = False  # put half of that on the moves that the policy likes
    uncertainty: float = 0.0  # the expected error at which a playout weighs 1; 0 weighs all alike
    transpositions: bool = True
    reuse: bool = True
    memory_mb: float = 256.0  # past this, the least visited nodes go; Ctrl-C waits for that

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
