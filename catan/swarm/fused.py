"""The graph net of nn/model/places.py as two Triton kernels, which keep a board in registers.

Its layers are so narrow that, taken one by one, they would spend nearly all their time on memory.
A board is padded to 64 places, which stay 0 throughout because no layer has a bias.
"""

from typing import Any

import torch
import triton
import triton.language as tl
from torch import Tensor

from catan.swarm.kernels import SIZES
from nn.model.architecture import MOST_SUMMARY, SUM_SCALE
from nn.model.places import Places

PADDED = tl.constexpr(64)
PROGRAMS = 1056  # each takes every so-manieth board


@triton.jit
def cells(rows: tl.constexpr, columns: tl.constexpr) -> tl.tensor:
    return tl.arange(0, rows)[:, None] * columns + tl.arange(0, columns)[None, :]


@triton.jit
def hidden(
    x: tl.tensor,
    links: tl.tensor,
    first: tl.tensor,
    rounds: tl.tuple,
    width: tl.constexpr,
    count: tl.constexpr,
) -> tl.tuple:
    """Each place's numbers before and after every round, the neighbours' sums, and what fired."""
    own = tl.maximum(tl.dot(x, first), 0).to(x.dtype)
    owns, nears, fired = (own,), (), ()
    for i in tl.static_range(count):
        near = tl.dot(links, own).to(x.dtype)
        change = tl.dot(near, rounds[2 * i + 1], tl.dot(own, rounds[2 * i]))
        own = (own + tl.maximum(change, 0)).to(x.dtype)
        owns, nears, fired = owns + (own,), nears + (near,), fired + (change > 0,)  # noqa: RUF005
    return owns, nears, fired


@triton.jit
def through_places(
    corners: tl.tensor,
    links: tl.tensor,
    first: tl.tensor,
    rounds: tl.tensor,
    last: tl.tensor,
    summary: tl.tensor,
    gradients: tl.tensor,
    boards: tl.tensor,
    places: tl.constexpr,
    size: tl.constexpr,
    unit: tl.constexpr,
    width: tl.constexpr,
    count: tl.constexpr,
    backward: tl.constexpr,
) -> None:
    """Write the summary; or read its gradient there, and write this program's for the weights."""
    kind = first.dtype.element_ty
    links = tl.load(links + cells(PADDED, PADDED))
    first = tl.load(first + cells(size, width))
    last = tl.load(last + cells(width, 2 * width))
    weights, d_rounds = (), ()
    for i in tl.static_range(2 * count):
        weights += (tl.load(rounds + i * width * width + cells(width, width)),)
        d_rounds += (tl.zeros((width, width), tl.float32),)
    d_first, d_last = tl.zeros((size, width), tl.float32), tl.zeros((width, 2 * width), tl.float32)
    for board in range(tl.program_id(0), boards, tl.num_programs(0)):
        at = cells(PADDED, size)
        x = tl.load(corners + tl.cast(board, tl.int64) * places * size + at, at < places * size, 0)
        x = (x.to(tl.float32) * (1 / unit)).to(kind)
        owns, nears, fired = hidden(x, links, first, weights, width, count)
        out = tl.maximum(tl.dot(owns[count], last), 0)
        sums = summary + tl.cast(board, tl.int64) * 4 * width + tl.arange(0, 2 * width)
        if backward:
            peak = out == tl.max(out, 0)[None, :]
            d_out = tl.load(sums)[None, :] + peak * tl.load(sums + 2 * width)[None, :]
            d_out = tl.where(out > 0, d_out, 0).to(kind)
            d_last = tl.dot(tl.trans(owns[count]), d_out, d_last)
            d_own = tl.dot(d_out, tl.trans(last))
            summed = ()
            for i in tl.static_range(count - 1, -1, -1):
                d_change = tl.where(fired[i], d_own, 0).to(kind)
                summed = (  # noqa: RUF005
                    tl.dot(tl.trans(owns[i]), d_change, d_rounds[2 * i]),
                    tl.dot(tl.trans(nears[i]), d_change, d_rounds[2 * i + 1]),
                ) + summed
                d_near = tl.dot(d_change, tl.trans(weights[2 * i + 1])).to(kind)
                d_own = tl.dot(links, d_near, tl.dot(d_change, tl.trans(weights[2 * i]), d_own))
            d_rounds = summed
            d_first = tl.dot(tl.trans(x), tl.where(owns[0] > 0, d_own, 0).to(kind), d_first)
        else:
            tl.store(sums, tl.sum(out, 0))
            tl.store(sums + 2 * width, tl.max(out, 0))
    if backward:
        gradients += tl.program_id(0) * width * (size + 2 * count * width + 2 * width)
        tl.store(gradients + cells(size, width), d_first)
        gradients += size * width
        for i in tl.static_range(2 * count):
            tl.store(gradients + i * width * width + cells(width, width), d_rounds[i])
        tl.store(gradients + 2 * count * width * width + cells(width, 2 * width), d_last)


def launch(
    corners: Tensor, tensors: list[Tensor], summary: Tensor, gradients: Tensor | None
) -> None:
    boards, places, size = corners.shape
    count, _, width, _ = tensors[2].shape
    through_places[(min(boards, PROGRAMS),)](
        corners,
        *tensors,
        summary,
        gradients,
        boards,
        places,
        size,
        SIZES["corner_unit"],
        width,
        count,
        gradients is not None,
        num_warps=4,
        num_stages=1,
    )


class Summary(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, corners: Tensor, kind: torch.dtype, links: Tensor, *weights: Tensor
    ) -> Tensor:
        spare = PADDED.value - len(links)
        links = torch.nn.functional.pad(links, (0, spare, 0, spare))
        context.corners, context.tensors = corners, [each.to(kind) for each in (links, *weights)]
        summary = corners.new_empty((len(corners), 2 * weights[-1].shape[1]), dtype=torch.float32)
        launch(corners, context.tensors, summary, None)
        return summary

    @staticmethod
    def backward(context: Any, *gradient: Tensor) -> tuple[Tensor | None, ...]:
        weights = context.tensors[1:]
        sizes = [each.numel() for each in weights]
        parts = gradient[0].new_empty(min(len(context.corners), PROGRAMS), sum(sizes))
        launch(context.corners, context.tensors, gradient[0].contiguous(), parts)
        summed = zip(torch.split(parts.sum(0), sizes), weights, strict=True)
        return None, None, None, *(part.view_as(weight) for part, weight in summed)


def summarise(net: Places, corners: Tensor, kind: torch.dtype) -> Tensor:
    """As `net`, from bytes [boards, places, size], with products in `kind`. Links run both ways."""
    summary = Summary.apply(corners, kind, net.links, net.first, net.rounds, net.last)
    sums, peaks = summary.chunk(2, 1)
    return torch.cat([sums * SUM_SCALE, peaks], 1).clamp(max=MOST_SUMMARY)
