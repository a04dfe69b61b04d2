"""Fits a trained net to another architecture. A larger one computes what the old one did."""

import dataclasses
import re
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from nn.model.architecture import Architecture, columns_of
from nn.model.checkpoint import Checkpoint
from nn.model.net import Net

LAYERS = ("first", "second")  # of a block
WHISPER = 1e-4  # the scale of a new round between places, which would never learn from zeros
TRUNK_READER = re.compile(r"heads\.(memo|values\.\w+)\.weight")


def grown(old: Checkpoint, architecture: Architecture, fixed_variance: bool = True) -> Net:
    """A net of the larger architecture that computes what `old` does.

    New units start at random, so that they can learn, and feed the old ones through zeros.
    """
    before = old.architecture
    if before.is_own:
        net = Net(architecture)
        net.load(old)  # which names any tensor that would have to grow
        return net
    if before.move_size > architecture.move_size or (
        before.scorers != architecture.scorers[: before.slots]
    ):
        raise ValueError("the encoder's move features or slots no longer extend the checkpoint's")
    net = Net(architecture, fixed_variance)
    tensors = net.tensors()
    for name, tensor in tensors.items():
        # A head that the checkpoint lacks starts as a copy of its nearest relative.
        plain = name.removeprefix("normed_")
        relatives = [name, plain, re.sub(r"\.(soft|optimistic)\b", ".main", plain)]
        source = next((old.tensors[key] for key in relatives if key in old.tensors), None)
        if name == "stem.weight":
            embed(stem_for(old, architecture), tensor)
        elif source is not None and name.startswith("places."):
            embed_places(source, tensor)
        elif source is not None:
            embed(source, tensor)
        elif ".second." in name or ".readout." in name:
            tensor[...] = 0  # a new block, or a first scorer, adds nothing yet
    net.load(dataclasses.replace(old, architecture=architecture, tensors=tensors))
    return net


def narrowed(old: Checkpoint, names: Collection[str]) -> Checkpoint:
    """The net without the feature blocks that are not named, as if they held only zeros."""
    net = old.architecture
    blocks = tuple(block for block in net.blocks if block[0] in names)
    if not blocks or len(net.shape) > 1 or net.links or net.is_own:
        return old
    columns = columns_of(blocks, net.blocks)
    return dataclasses.replace(
        old,
        architecture=dataclasses.replace(net, blocks=blocks, shape=(len(columns),)),
        tensors={**old.tensors, "stem.weight": old.tensors["stem.weight"][:, columns]},
    )


def cut_down(old: Checkpoint, architecture: Architecture, fixed_variance: bool = True) -> Net:
    """A net of a smaller architecture, made of the last blocks and the weightiest units of `old`.

    It computes only roughly what `old` does, but learns the rest far sooner than a new net would.
    """
    old = narrowed(old, dict(architecture.blocks))
    net, tensors = old.architecture, dict(old.tensors)
    if net.kind != "mlp" or architecture.kind != "mlp" or net.links:
        return Net(architecture, fixed_variance)

    def rank(writers: list[str], readers: list[str]) -> None:
        """Put the units in order of weight, since grown() keeps the first of them."""
        given = np.linalg.norm(tensors[f"{writers[0]}.weight"], axis=1)
        read = np.linalg.norm(np.vstack([tensors[f"{name}.weight"] for name in readers]), axis=0)
        order = np.argsort(-given * read, kind="stable")
        for name in writers:
            for part in (f"{name}.weight", f"{name}.bias"):
                tensors[part] = tensors[part][order]
        for name in readers:
            tensors[f"{name}.weight"] = tensors[f"{name}.weight"][:, order]

    firsts, seconds = ([f"blocks.{i}.{part}" for i in range(net.depth)] for part in LAYERS)
    heads = [name.removesuffix(".weight") for name in tensors if TRUNK_READER.fullmatch(name)]
    rank(["stem", *seconds], [*firsts, *heads])
    for first, second in zip(firsts, seconds, strict=True):
        rank([first], [second])
    skipped = max(0, net.depth - architecture.depth)

    def renumbered(block: re.Match[str]) -> str:
        return f"blocks.{int(block[1]) - skipped}."

    tensors = {re.sub(r"^blocks\.(\d+)\.", renumbered, name): t for name, t in tensors.items()}
    return grown(dataclasses.replace(old, tensors=tensors), architecture, fixed_variance)


def embed(old: NDArray[np.float32], new: NDArray[np.float32]) -> None:
    """Copy `old` into the corner of `new`; its outputs (axis 0) ignore the inputs that it lacks."""
    corner = tuple(slice(min(lengths)) for lengths in zip(old.shape, new.shape, strict=True))
    new[corner[0]] = 0
    new[corner] = old[corner]


def embed_places(old: NDArray[np.float32], new: NDArray[np.float32]) -> None:
    """The same for a layer of Places, whose outputs are its last axis."""
    if new.ndim > 2:  # the rounds
        new[len(old) :] *= WHISPER
        new = new[: len(old)]
    embed(np.moveaxis(old, -1, 0), np.moveaxis(new, -1, 0))


def read_blocks(net: Architecture) -> list[tuple[str, int]]:
    """The blocks as the first layer gets them: each unit of the places' summary is one."""
    if not net.links:
        return list(net.blocks)
    units = range(2 * net.place_width)
    return [*net.blocks[:-1], *((f"{pool} {i}", 1) for pool in ("sum", "peak") for i in units)]


def stem_for(old: Checkpoint, architecture: Architecture) -> NDArray[np.float32]:
    """The old first layer, with each feature block's columns where the new net reads them."""
    before, weight = old.architecture, old.tensors["stem.weight"]
    if before.kind == "conv" and before.shape[1:] != architecture.shape[1:]:
        raise ValueError(f"the checkpoint reads planes {before.shape}, not {architecture.shape}")
    per_input = before.inputs // weight.shape[1]  # a plane's squares, or 1
    widths = dict(architecture.blocks)
    for name, width in before.blocks:
        if widths.get(name) != width:
            raise ValueError(
                f"feature block {name} has {width} floats in the checkpoint, "
                f"but {widths.get(name, 0)} in the encoder"
            )
    columns = np.array(columns_of(read_blocks(before), read_blocks(architecture)))
    inputs = architecture.inputs // per_input
    moved = np.zeros((len(weight), inputs, *weight.shape[2:]), np.float32)
    moved[:, columns[::per_input] // per_input] = weight
    return moved
