"""Turns a layer's weights into the 16-bit whole numbers that the native kernels multiply."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MOST_WEIGHT = 2**15 - 1
MOST_LEVELS = 2**13  # so that the difference of two inputs fits in 16 bits too


class Quantised(NamedTuple):
    """weight[output, input] is close to rows[input, output] * step[output]."""

    rows: NDArray[np.int16]
    step: NDArray[np.float32]
    levels: int  # inputs are whole numbers up to this size


def quantise(weight: NDArray[np.float32]) -> Quantised:
    """The finest steps at which no input can overflow a 32-bit sum. `weight` is [outputs, inputs].

    A sum is at most `levels` times the total size of an output's weights. A layer with very many
    inputs therefore gets fewer levels, which shares the rounding between inputs and weights.
    """
    inputs = weight.shape[1]
    levels = min(MOST_LEVELS, 2 ** int(math.log2(2**38 / inputs) / 2))
    room = (2**31 - 1) // levels - inputs  # each weight may be rounded up
    sizes = np.abs(weight, dtype=np.float64)
    step = np.maximum(sizes.sum(1) / room, sizes.max(1) / (MOST_WEIGHT - 1))
    step = np.maximum(step, 1e-30).astype(np.float32)
    return Quantised(np.rint(weight.T / step).astype(np.int16), step, levels)
