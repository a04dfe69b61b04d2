"""Turns a layer's weights into the 16-bit whole numbers that the native kernels multiply."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MOST_WEIGHT = 2**15 - 2
MOST_LEVELS = 2**13  # so that the difference of two inputs fits in 16 bits too
MOST_ROUNDED = 384  # inputs; the rounding grows with their number, and is about 0.3% here
MOST_INPUTS = 2**16 - 32


class Quantised(NamedTuple):
    """weight[output, input] is close to rows[input, output] * step[output]."""

    rows: NDArray[np.int16]
    step: NDArray[np.float32]
    levels: int  # see Layer in kernels/types.h


def quantise(weight: NDArray[np.float32], exact: bool = False) -> Quantised:
    """The finest steps at which no input can overflow a sum. `weight` is [outputs, inputs].

    An exact sum is at most `levels` times the total size of an output's weights. A layer with very
    many inputs therefore gets fewer levels, which shares the rounding between inputs and weights.
    """
    inputs, levels = weight.shape[1], 0
    if inputs > MOST_INPUTS:
        raise ValueError(f"a native net reads at most {MOST_INPUTS:,} features, not {inputs:,}")
    sizes = np.abs(weight, dtype=np.float64)
    step = sizes.max(1) / MOST_WEIGHT
    if exact or inputs > MOST_ROUNDED:
        levels = min(MOST_LEVELS, 2 ** int(math.log2(2**38 / inputs) / 2))
        room = (2**31 - 1) // levels - inputs  # each weight may be rounded up
        step = np.maximum(step, sizes.sum(1) / room)
    step = np.maximum(step, 1e-30).astype(np.float32)
    return Quantised(np.rint(weight.T / step).astype(np.int16), step, levels)
