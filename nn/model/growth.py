"""Grows a trained net to a larger architecture, without changing what it computes."""

import dataclasses
import re

import numpy as np
from numpy.typing import NDArray

from nn.model.architecture import Architecture
from nn.model.checkpoint import Checkpoint
from nn.model.net import Net


def grown(old: Checkpoint, architecture: Architecture, fixed_variance: bool = True) -> Net:
    """A net of the larger architecture that computes what `old` does.

    New units start at random, so that they can learn, and feed the old ones through zeros.
    """
    before = old.architecture
    if before.move_size > architecture.move_size or (
        before.scorers != architecture.scorers[: before.slots]
    ):
        raise ValueError("the encoder's move features or slots no longer extend the checkpoint's")
    if before.links and (before.place_width, before.rounds) != (
        architecture.place_width,
        architecture.rounds,
    ):
        raise ValueError("the part of a net that reads places cannot grow")
    net = Net(architecture, fixed_variance)
    tensors = net.tensors()
    for name, tensor in tensors.items():
        # A head that the checkpoint lacks starts as a copy of its nearest relative.
        plain = name.removeprefix("normed_")
        relatives = [name, plain, re.sub(r"\.(soft|optimistic)\b", ".main", plain)]
        source = next((old.tensors[key] for key in relatives if key in old.tensors), None)
        if name == "stem.weight":
            embed(stem_for(old, architecture), tensor)
        elif source is not None:
            embed(source, tensor)
        elif ".second." in name or ".readout." in name:
            tensor[...] = 0  # a new block, or a first scorer, adds nothing yet
    net.load(dataclasses.replace(old, architecture=architecture, tensors=tensors))
    return net


def embed(old: NDArray[np.float32], new: NDArray[np.float32]) -> None:
    """Copy `old` into the corner of `new`; its outputs (axis 0) ignore the inputs that it lacks."""
    corner = tuple(slice(min(lengths)) for lengths in zip(old.shape, new.shape, strict=True))
    new[corner[0]] = 0
    new[corner] = old[corner]


def read_blocks(net: Architecture) -> list[tuple[str, int]]:
    """The blocks as the first layer gets them: the places have become their summary."""
    *blocks, (name, width) = net.blocks
    return [*blocks, (name, width + net.inputs - net.size)]


def stem_for(old: Checkpoint, architecture: Architecture) -> NDArray[np.float32]:
    """The old first layer, with each feature block's columns where the new net reads them."""
    before, weight = old.architecture, old.tensors["stem.weight"]
    if before.kind == "conv" and before.shape[1:] != architecture.shape[1:]:
        raise ValueError(f"the checkpoint reads planes {before.shape}, not {architecture.shape}")
    per_input = before.inputs // weight.shape[1]  # a plane's squares, or 1
    places, start = {}, 0
    for name, width in read_blocks(architecture):
        places[name] = range(start, start + width)
        start += width
    for name, width in read_blocks(before):
        if len(places.get(name, ())) != width:
            raise ValueError(
                f"feature block {name} has {width} floats in the checkpoint, "
                f"but {len(places.get(name, ()))} in the encoder"
            )
    columns = np.concatenate([places[name] for name, _ in before.blocks])
    moved = np.zeros((len(weight), start // per_input, *weight.shape[2:]), np.float32)
    moved[:, columns[::per_input] // per_input] = weight
    return moved
