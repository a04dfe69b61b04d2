"""The files of a shard: its arrays as .npz, and a JSON sidecar that describes them."""

import io
import json
import tokenize
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from nn.experience.rows import Rows
from nn.experience.shard_arrays import Arrays, rows_of
from nn.model.architecture import Architecture, columns_of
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
        blocks = sidecar["blocks"]
        is_wider = len(net.shape) == 1 and set(blocks) > set(net.blocks)
        if sidecar["game"] != net.game or not (blocks == net.blocks or is_wider):
            raise ValueError(
                f"it holds {sidecar['game']} with feature blocks {list(blocks)}, "
                f"and the net reads {net.game} with {list(net.blocks)}"
            )
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_BYTES >> 30} GB")
        with np.load(path, allow_pickle=False) as file:
            arrays = dict(file)
        if is_wider and np.shape(arrays.get("obs", ()))[1:] == (sum(dict(blocks).values()),):
            arrays["obs"] = arrays["obs"][:, columns_of(net.blocks, blocks)]
        return rows_of(arrays, net, horizons)
    except DAMAGE as error:
        raise ValueError(f"{path} is not a shard, or is damaged ({error})") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
