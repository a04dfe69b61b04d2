"""Checkpoints: a net's weights in safetensors, with a JSON entry that describes them."""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from nn.model.architecture import Architecture
from nn.model.shapes import EMBEDDING, tensor_shapes
from search.support.versions import check_version
from search.support.writing import write_atomic

FORMAT = 3
SINCE_FORMAT_2 = ("links", "place_width", "rounds")  # a net without them is written as 1
METADATA_KEY = "nexus"
SHIPPED = Path(__file__).parents[1] / "checkpoints"  # the nets of the small games
BEST = "best.safetensors"  # in a run's folder
START = "start.safetensors"  # there too: the net that the run started from
OPTIMIZER = "adam."  # starts the names of the further tensors in a run's saved state
CORRECTOR = "corrector."  # starts those of a corrector's tensors and entry, which format 3 adds
EVERY_ROLL = "every_roll"  # true in the training of a corrector that has seen more than setups

Tensors = dict[str, NDArray[np.float32]]


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """A trained net, as it is stored. Reading one needs no torch.

    Args:
        architecture: The net's game, feature blocks, sizes and heads.
        tensors: Its weights, by name.
        training: Facts about the run that made it, such as `games` and `cpu_seconds`.
        corrector: A second net, which has learned this one's errors.
    """

    architecture: Architecture
    tensors: Tensors
    training: dict[str, Any] = field(default_factory=dict)
    corrector: "Checkpoint | None" = None

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read the checkpoint at `path`, or the best net of the run in that folder.

        Raises ValueError, naming the file, if it is not a sound checkpoint.
        """
        path = checkpoint_file(path)
        path.open("rb").close()  # for the usual OSError, which names the file
        try:
            with safetensors.safe_open(path, "np") as file:
                metadata, names = file.metadata() or {}, file.keys()
                read_description(metadata)  # a large file of another kind is refused unread
                checkpoint = cls._of(metadata, {name: file.get_tensor(name) for name in names})
        except (safetensors.SafetensorError, TypeError) as error:
            raise ValueError(f"{path} is not a checkpoint, or is damaged ({error})") from error
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from error
        return checkpoint

    @classmethod
    def _of(cls, metadata: Mapping[str, str], tensors: Tensors) -> Self:
        architecture, training = read_description(metadata)
        check_finite(tensors)
        corrector = None
        if entry := metadata.get(CORRECTOR + METADATA_KEY):
            names = [name for name in tensors if name.startswith(CORRECTOR)]
            own = {name.removeprefix(CORRECTOR): tensors.pop(name) for name in names}
            try:
                corrector = cls._of({METADATA_KEY: entry}, own)
            except ValueError as error:
                raise ValueError(f"in its corrector, {error}") from error
        checkpoint = cls(architecture, tensors, training, corrector)
        checkpoint.check_shapes()
        return checkpoint

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the checkpoint whole or not at all. Non-finite weights are refused."""
        tensors, second = dict(self.tensors), self.corrector
        metadata = describe(self.architecture, self.training, has_corrector=second is not None)
        if second:
            tensors |= {CORRECTOR + name: tensor for name, tensor in second.tensors.items()}
            entry = describe(second.architecture, second.training)[METADATA_KEY]
            metadata[CORRECTOR + METADATA_KEY] = entry
        check_finite(tensors)
        tensors = {name: np.asarray(tensor, order="C") for name, tensor in tensors.items()}
        write_atomic(path, safetensors.numpy.save(tensors, metadata))

    def check_shapes(self) -> None:
        """Raise ValueError unless the tensors are exactly those of the architecture."""
        if self.architecture.is_own:
            return  # only its module knows them, and Net.load() compares
        shapes = tensor_shapes(self.architecture)
        for name, shape in shapes.items():
            self.tensor(name, *shape)
        for name in self.tensors:
            if name not in shapes and not name.startswith(OPTIMIZER):
                raise ValueError(f"it holds a tensor {name:.60} that its description does not have")

    def tensor(self, name: str, *shape: int) -> NDArray[np.float32]:
        """The named weights, which must have this shape."""
        if name not in self.tensors:
            raise ValueError(f"the checkpoint lacks the tensor {name}")
        found = self.tensors[name]
        if found.shape != shape:
            raise ValueError(
                f"tensor {name} has shape {list(found.shape)}; its architecture needs {list(shape)}"
            )
        return found

    def linear(self, name: str, outputs: int, inputs: int) -> tuple[NDArray[np.float32], ...]:
        """The weight and bias of a linear layer."""
        return self.tensor(f"{name}.weight", outputs, inputs), self.tensor(f"{name}.bias", outputs)


def checkpoint_file(path: str | os.PathLike[str]) -> Path:
    """A run's folder stands for its best net."""
    if not Path(path).is_dir():
        return Path(path)
    if not Path(path, BEST).exists():
        raise ValueError(f"{path} is a folder, but not that of a training run: it has no {BEST}")
    return Path(path, BEST)


def describe(
    architecture: Architecture, training: Mapping[str, Any], *, has_corrector: bool = False
) -> dict[str, str]:
    """The metadata of a checkpoint or of an exported net."""
    fields = asdict(architecture)
    fields[EMBEDDING] = fields.pop("embedding")
    version = 3 if has_corrector else 2 if architecture.links else 1
    for name in SINCE_FORMAT_2 if version == 1 else ():
        del fields[name]
    description = {"format": version, "architecture": fields, "training": training}
    return {METADATA_KEY: json.dumps(description)}


def read_description(metadata: Mapping[str, str]) -> tuple[Architecture, dict[str, Any]]:
    """The inverse of describe()."""
    if METADATA_KEY not in metadata:
        raise ValueError("it does not describe its net, so this trainer did not write it")
    try:
        description = json.loads(metadata[METADATA_KEY])
        check_version("checkpoint", description["format"], FORMAT)
        fields = {**description["architecture"]}
        fields["embedding"] = fields.pop(EMBEDDING)
        fields.pop("margin", None)  # formats 2 and 3 may say how to read one from the aux head
        return Architecture.from_json(fields), dict(description["training"])
    except RecursionError:
        raise ValueError("its description is damaged (it is nested too deeply)") from None
    except (KeyError, TypeError, OverflowError, json.JSONDecodeError) as error:
        raise ValueError(f"its description is damaged ({error!r})") from error


def check_finite(tensors: Tensors) -> None:
    for name, tensor in tensors.items():
        if tensor.dtype != np.float32:
            raise ValueError(f"tensor {name} is {tensor.dtype}, not float32")
        if not np.isfinite(tensor).all():
            raise ValueError(f"tensor {name} holds non-finite weights")
