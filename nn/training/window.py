"""The replay window: the newest rows, from which shuffled batches are drawn."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from nn.experience.rows import Rows
from nn.model.heads import Moves

Symmetry = tuple[NDArray[np.intp], NDArray[np.intp]]
Columns = dict[str, NDArray[Any]]


class Batch(NamedTuple):
    obs: Tensor  # [B, features]
    value: Tensor  # [B]
    outcome: Tensor  # [B]
    short: Tensor  # [B, horizons]
    aux: Tensor  # [B, aux_size]
    moves: Moves
    policy: Tensor  # [M]
    turned: Tensor  # [B]

    def part(self, start: int, stop: int) -> "Batch":
        """Those rows, with their moves."""
        if start == 0 and stop >= len(self.obs):
            return self
        rows, slots, features = self.moves
        own = slice(*torch.searchsorted(rows, rows.new_tensor([start, stop])).tolist())
        obs, value, outcome, short, aux = (column[start:stop] for column in self[:5])
        moves = Moves(rows[own] - start, slots[own], features[own])
        policy, turned = self.policy[own], self.turned[start:stop]
        return Batch(obs, value, outcome, short, aux, moves, policy, turned)


class Ring:
    """Columns of equal length, addressed by an ever-growing index. Grows to hold what is kept."""

    def __init__(self, limit: int | None = None) -> None:
        self.columns: Columns = {}
        self.limit = limit
        self.length = 0
        self.end = 0

    def append(self, new: Columns, keep_from: int) -> None:
        count = len(next(iter(new.values())))
        needed = max(1, self.end + count - keep_from)
        if needed > self.length:
            kept = np.arange(min(keep_from, self.end), self.end)
            # Memory costs only once it is used, and a ring without a limit soon uses all of it.
            length = min(needed * 4, self.limit) if self.limit else needed * 3 // 2
            for name, column in new.items():
                larger = np.zeros((length, *column.shape[1:]), column.dtype)
                if self.length:
                    larger[kept % length] = self.columns[name][kept % self.length]
                self.columns[name] = larger
            self.length = length
        places = np.arange(max(self.end, keep_from), self.end + count) % self.length
        for name, column in new.items():
            self.columns[name][places] = column[count - len(places) :]
        self.end += count

    def take(self, indices: NDArray[Any]) -> Columns:
        places = indices % self.length
        return {name: column.take(places, axis=0) for name, column in self.columns.items()}


def halved(array: NDArray[np.float32]) -> NDArray[np.float16]:
    # Torch converts several times faster than numpy. Ray hands over read-only arrays.
    return torch.from_numpy(np.require(array, requirements="W")).half().numpy()


class Window:
    """Holds at most `capacity` rows, with their features in half precision."""

    def __init__(self, capacity: int, seed: int, symmetries: Sequence[Symmetry] = ()) -> None:
        self.capacity = capacity
        self.rows, self.moves = Ring(capacity), Ring()
        self.rng = np.random.default_rng(seed)
        self.feature_maps = [features for features, _ in symmetries]
        # policy[actions] is the turned policy, so a move goes to its place in `actions`.
        self.slot_maps = np.array([np.argsort(actions) for _, actions in symmetries])

    def __len__(self) -> int:
        return min(self.rows.end, self.capacity)

    def add(self, rows: Rows) -> None:
        if not len(rows.obs):
            return
        starts = self.moves.end + np.cumsum(rows.counts, dtype=np.int64) - rows.counts
        kept = ("value", "outcome", "short", "aux", "turned", "siblings")
        columns = {name: getattr(rows, name) for name in kept}
        columns |= {"obs": halved(rows.obs), "counts": rows.counts, "starts": starts}
        oldest = max(0, self.rows.end + len(rows.obs) - self.capacity)
        self.rows.append(columns, oldest)
        self.moves.append(
            {"slots": rows.slots, "features": halved(rows.features), "policy": rows.policy},
            int(self.rows.take(np.array([oldest]))["starts"][0]),
        )

    def sample(
        self, size: int, newest: int | None = None, device: Any = "cpu", paired: bool = False
    ) -> Batch:
        """Rows drawn at random from the `newest`, each turned by a random symmetry.

        If `paired`, row 1 is the sibling of row 0, row 3 that of row 2, and so on.
        """
        span = min(newest or len(self), len(self))
        ages = self.rng.integers(span, size=size)
        if paired:
            firsts = ages[: size - 1 : 2]
            steps = self.rows.columns["siblings"][(self.rows.end - 1 - firsts) % self.rows.length]
            ages[1::2] = np.minimum(firsts - steps, span - 1)
        return self.batch(self.rows.end - 1 - ages, device)

    def batch(self, indices: NDArray[Any], device: Any = "cpu") -> Batch:
        rows = self.rows.take(indices)
        counts = rows["counts"]
        owners = np.repeat(np.arange(len(indices)), counts)
        offsets = rows["starts"] - (np.cumsum(counts) - counts)
        moves = self.moves.take(np.arange(len(owners)) + offsets[owners])
        slots = moves["slots"].astype(np.int64)
        if self.feature_maps:
            turns = self.rng.integers(len(self.feature_maps), size=len(indices))
            for turn, features in enumerate(self.feature_maps):
                rows["obs"][turns == turn] = rows["obs"][turns == turn].take(features, axis=1)
            slots = self.slot_maps[turns[owners], slots]

        def tensor(array: NDArray[Any]) -> Tensor:
            return torch.from_numpy(array).to(device)

        return Batch(
            tensor(rows["obs"]).float(),
            tensor(rows["value"]),
            tensor(rows["outcome"]),
            tensor(rows["short"]),
            tensor(rows["aux"]),
            Moves(tensor(owners), tensor(slots), tensor(moves["features"]).float()),
            tensor(moves["policy"]),
            tensor(rows["turned"]),
        )
