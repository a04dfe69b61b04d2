"""Training rows, as self-play makes them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Rows(NamedTuple):
    """N positions, and the M moves of those that have a policy target, row after row.

    Values are from the side that the observation is written from.
    """

    obs: NDArray[np.float32]  # [N, features]
    value: NDArray[np.float32]  # [N] the value target
    outcome: NDArray[np.float32]  # [N] the game's result
    short: NDArray[np.float32]  # [N, horizons] short-term value targets
    aux: NDArray[np.float32]  # [N, aux_size]
    turned: NDArray[np.bool_]  # [N] whether that side is not the viewer's
    siblings: NDArray[np.int32]  # [N] how many rows on is the one that it is compared with
    counts: NDArray[np.int32]  # [N] moves per row; 0 without a policy target
    actions: NDArray[np.int32]  # [M]
    slots: NDArray[np.int32]  # [M]
    features: NDArray[np.float32]  # [M, move_size]
    policy: NDArray[np.float32]  # [M] sums to 1 over a row's moves


def joined(parts: Sequence[Rows]) -> Rows:
    return Rows(*(np.concatenate(columns) for columns in zip(*parts, strict=True)))
