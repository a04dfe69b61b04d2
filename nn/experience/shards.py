"""Self-play rows as .npz shards, each with a JSON sidecar, and training from them."""

import io
import json
import random
import tokenize
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nn.experience.rows import Rows
from nn.model.architecture import Architecture
from nn.workers.pools import Workers
from nn.workers.tasks import Order, Play, Result
from search.support.reading import read_text
from search.support.versions import check_version
from search.support.writing import write_atomic

FORMAT = 1
MAX_BYTES = 4 << 30  # of one shard, unpacked
# What zipfile and numpy raise on a damaged archive, besides ValueError.
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, tokenize.TokenError),
    *(EOFError, MemoryError, OSError, RuntimeError, SyntaxError),
)

Arrays = dict[str, NDArray[Any]]


def shard_arrays(rows: Rows, net: Architecture) -> Arrays:
    """The rows that have a policy target, which must be from the mover's view."""
    kept = rows.counts > 0
    size = int(kept.sum())
    owners = np.repeat(np.arange(size), rows.counts[kept])
    policy, mask = np.zeros((size, net.actions), np.float32), np.zeros((size, net.actions), bool)
    policy[owners, rows.actions], mask[owners, rows.actions] = rows.policy, True
    arrays = {
        "obs": rows.obs[kept].reshape(size, *net.shape),
        "policy": policy,
        "value": np.where(rows.turned, -rows.outcome, rows.outcome)[kept],
        "mask": mask,
    }
    if not net.plain_moves or not np.array_equal(rows.slots, rows.actions):
        order = np.lexsort((rows.actions, owners))  # as np.nonzero(mask) lists the moves
        arrays |= {"move_slots": rows.slots[order], "move_features": rows.features[order]}
    if rows.turned.any():
        arrays["turned"] = rows.turned[kept]
    if net.aux_size:
        arrays["aux"] = rows.aux[kept]
    return arrays


def write_shard(path: Path, arrays: Arrays, net: Architecture, facts: Mapping[str, Any]) -> None:
    """The sidecar comes last: a shard that has one is whole."""
    packed = io.BytesIO()
    np.savez_compressed(packed, **arrays)  # type: ignore[arg-type]
    write_atomic(path, packed.getvalue())
    sidecar = {
        "format": FORMAT,
        "game": net.game,
        "rows": len(arrays["obs"]),
        "blocks": net.blocks,
        "arrays": {name: [str(array.dtype), array.shape] for name, array in arrays.items()},
        **facts,
    }
    write_atomic(path.with_suffix(".json"), json.dumps(sidecar, indent=2) + "\n")


def read_sidecar(path: Path) -> dict[str, Any]:
    text = read_text(path, 1 << 20)
    try:
        sidecar = dict(json.loads(text))
        check_version("shard", sidecar["format"], FORMAT)
        if type(sidecar["games"]) is not int or not 0 < sidecar["games"] < 2**63:
            raise ValueError("games must be a whole number above 0")
        sidecar["blocks"] = tuple((name, width) for name, width in sidecar["blocks"])
        sidecar["game"] = str(sidecar["game"])
    except (KeyError, TypeError, RecursionError, json.JSONDecodeError) as error:
        raise ValueError(f"{path} is not the sidecar of a shard ({error!r})") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    return sidecar


def read_shard(path: Path, net: Architecture, horizons: int = 0) -> Rows:
    """A shard's rows, checked against the net. Every value target is the game's outcome."""
    sidecar = read_sidecar(path.with_suffix(".json"))
    try:
        if (sidecar["game"], sidecar["blocks"]) != (net.game, net.blocks):
            raise ValueError(
                f"it holds {sidecar['game']} with feature blocks {list(sidecar['blocks'])}, "
                f"and the net reads {net.game} with {list(net.blocks)}"
            )
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_BYTES >> 30} GB")
        with np.load(path, allow_pickle=False) as file:
            return rows_of(dict(file), net, horizons)
    except DAMAGE as error:
        raise ValueError(f"{path} is not a shard, or is damaged ({error})") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def rows_of(arrays: Arrays, net: Architecture, horizons: int) -> Rows:
    def array(name: str, dtype: type, *shape: int) -> NDArray[Any]:
        found = arrays.get(name)
        if not isinstance(found, np.ndarray) or found.dtype != dtype or found.shape != shape:
            raise ValueError(f"it needs an array {name} of {np.dtype(dtype)} {list(shape)}")
        if not np.isfinite(found).all():
            raise ValueError(f"its array {name} holds non-finite numbers")
        return found

    size = np.size(arrays.get("value", ()))
    turned = array("turned", np.bool_, size) if "turned" in arrays else np.zeros(size, bool)
    value = array("value", np.float32, size) * np.where(turned, np.float32(-1), np.float32(1))
    mask = array("mask", np.bool_, size, net.actions)
    policy = array("policy", np.float32, size, net.actions)
    if (policy < 0).any() or not np.allclose((policy * mask).sum(1), 1, atol=1e-3):
        raise ValueError("each row's policy must sum to 1 over its mask")
    slots = actions = np.nonzero(mask)[1].astype(np.int32)
    features = np.zeros((len(actions), 0), np.float32)
    if "move_slots" in arrays or not net.plain_moves:
        slots = array("move_slots", np.int32, len(actions))
        features = array("move_features", np.float32, len(actions), net.move_size)
        if ((slots < 0) | (slots >= net.slots)).any():
            raise ValueError(f"its move_slots must be below {net.slots}")
    no_aux = np.zeros((size, 0), np.float32)
    return Rows(
        obs=array("obs", np.float32, size, *net.shape).reshape(size, net.size),
        value=value,
        outcome=value,
        short=np.repeat(value[:, None], horizons, 1),
        aux=array("aux", np.float32, size, net.aux_size) if net.aux_size else no_aux,
        turned=turned,
        counts=mask.sum(1, dtype=np.int32),
        actions=actions,
        slots=slots,
        features=features,
        policy=policy[mask],
    )


class ShardFeed(Workers):
    """Answers each order for self-play with the next shard, pass after shuffled pass."""

    def __init__(self, folder: Path, seed: int) -> None:
        self.paths = sorted(folder.glob("*.npz"))
        if not self.paths:
            raise ValueError(f"{folder} holds no .npz shards")
        sidecars = {path: read_sidecar(path.with_suffix(".json")) for path in self.paths}
        self.sizes = {path: sidecar["games"] for path, sidecar in sidecars.items()}
        self.game: str = sidecars[self.paths[0]]["game"]
        self.blocks = [str(name) for name, _ in sidecars[self.paths[0]]["blocks"]]
        self.games: int = sum(self.sizes.values())
        self.queue = self.passes(random.Random(seed))

    def passes(self, rng: random.Random) -> Iterator[Path]:
        while True:
            yield from rng.sample(self.paths, len(self.paths))

    def submit(self, order: Order) -> Future[Result]:
        if not isinstance(order, Play):
            return super().submit(order)
        path = next(self.queue)
        rows = read_shard(path, order.weights.architecture, len(order.config.targets.horizons))
        future: Future[Result] = Future()
        future.set_result(Result(self.sizes[path], rows=rows))
        return future
