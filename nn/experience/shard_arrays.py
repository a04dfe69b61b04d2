"""Between training rows and the dense arrays that a shard holds."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nn.experience.rows import Rows
from nn.model.architecture import Architecture

Arrays = dict[str, NDArray[Any]]


def arrays_of(rows: Rows, net: Architecture) -> Arrays:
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


def rows_of(arrays: Arrays, net: Architecture, horizons: int) -> Rows:
    """The rows in a shard's arrays. Raises ValueError unless they fit the net."""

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
        siblings=(np.arange(size) < size - 1).astype(np.int32),
        counts=mask.sum(1, dtype=np.int32),
        actions=actions,
        slots=slots,
        features=features,
        policy=policy[mask],
    )
