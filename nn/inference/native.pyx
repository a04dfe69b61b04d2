"""The forward pass of nn.mlp without torch or the GIL."""

import os

import numpy as np

from libc.math cimport expf, log1pf
from libc.stdint cimport int64_t
from libc.string cimport memcpy, memset

from search.encoder cimport Encoder
from search.evaluator cimport Estimate, Evaluator
from search.game cimport Game


cdef extern from "kernels.h" nogil:
    enum: KERNEL_LANES
    ctypedef struct Kernels:
        int (*positive)(const float*, int, int*) noexcept nogil
        int (*changed)(const float*, float*, float*, int, int*) noexcept nogil
        void (*accumulate)(
            const float*, int, const float*, const int*, int, const float*, float*
        ) noexcept nogil
        float (*readout)(const float*, const float*, const float*, const float*, int) noexcept nogil
    bint find_kernels(const char* name, Kernels* out)


cdef enum:
    # The first layer is updated from the last position, and summed afresh this often, which
    # keeps the rounding that builds up near 1e-6.
    REFRESH = 64


def available_kernels():
    """The kernels that this processor can run, fastest first."""
    cdef Kernels found
    names = ["avx512", "avx2", "portable"]
    return [name for name in names if find_kernels(name.encode(), &found)]


cdef int padded(int length) noexcept:
    return (length + KERNEL_LANES - 1) // KERNEL_LANES * KERNEL_LANES


cdef class Storage:
    """Owns arrays of 4-byte numbers, zeroed and aligned for the kernels."""

    cdef list arrays

    def __cinit__(self):
        self.arrays = []

    cdef float* zeros(self, Py_ssize_t length) except NULL:
        cdef float[::1] room = np.zeros(length + 2 * KERNEL_LANES, np.float32)
        self.arrays.append(room)
        return <float*>((<size_t>&room[0] + 63) & ~<size_t>63)

    cdef float* rows(self, matrix) except NULL:
        """A copy of a matrix, each row padded to whole lanes."""
        cdef const float[:, ::1] source = np.ascontiguousarray(matrix, np.float32)
        cdef Py_ssize_t row, stride = padded(source.shape[1])
        cdef float* out = self.zeros(source.shape[0] * stride)
        for row in range(source.shape[0]):
            memcpy(out + row * stride, &source[row, 0], source.shape[1] * sizeof(float))
        return out


cdef struct Layer:
    const float* rows  # [inputs, width]
    const float* bias
    int inputs         # both padded
    int width


cdef class Weights:
    """An MLP checkpoint laid out for the kernels. Read-only, so threads may share it."""

    cdef readonly object architecture
    cdef readonly int64_t dense_multiply_adds  # of one value, if no input were skipped
    cdef Storage storage
    cdef Layer stem, head  # the head's outputs are the memo, the value and the error
    cdef Layer* blocks     # two layers each
    cdef int depth, memo, slots, move_size
    cdef bint has_error
    cdef const float* direct       # [slots, memo]
    cdef const float* direct_bias  # [slots]
    cdef const float* readout      # [slots, memo]
    cdef const float* slot_bias    # [slots, memo]
    cdef const float* scorer_rows  # [scorers, move_size, memo]
    cdef int* scorer_of            # [slots]

    def __cinit__(self, checkpoint):
        net = self.architecture = checkpoint.architecture
        if net.kind != "mlp":
            raise ValueError(f"only mlp nets run natively, and this one is {net.kind}")
        self.storage = Storage()
        self.depth, self.memo, self.slots = net.depth, net.memo, net.slots
        self.move_size, self.has_error = net.move_size, net.error
        tensor = checkpoint.tensor
        linear = checkpoint.linear
        weight, bias = linear("stem", net.width, net.size)
        self.stem = self.layer(weight, bias)
        self.blocks = <Layer*>self.storage.zeros(2 * self.depth * sizeof(Layer) // sizeof(float))
        for i in range(self.depth):
            weight, bias = linear(f"blocks.{i}.first", net.inner, net.width)
            self.blocks[2 * i] = self.layer(weight * tensor(f"blocks.{i}.scale", 1), bias)
            weight, bias = linear(f"blocks.{i}.second", net.width, net.inner)
            self.blocks[2 * i + 1] = self.layer(weight, bias)
        memo_weight, memo_bias = linear("heads.memo", net.memo, net.width)
        value_weight, value_bias = linear("heads.values.main", 2, net.width)
        self.head = self.layer(
            np.vstack([memo_weight, value_weight]) * tensor("scale", 1),
            np.concatenate([memo_bias, value_bias]),
        )

        weight, bias = linear(f"heads.direct.{net.policy}", net.slots, net.memo)
        self.direct, self.direct_bias = self.storage.rows(weight), self.storage.rows(bias[None])
        if self.move_size == 0:
            self.readout = self.storage.zeros(self.slots * padded(self.memo))
            return
        self.readout = self.storage.rows(tensor(f"heads.readout.{net.policy}", net.slots, net.memo))
        self.slot_bias = self.storage.rows(tensor("heads.slot_bias", net.slots, net.memo))
        scorers = tensor("heads.scorers", net.memo, max(net.scorers) + 1, net.move_size)
        self.scorer_rows = self.storage.rows(scorers.reshape(net.memo, -1).T)
        self.scorer_of = <int*>self.storage.zeros(self.slots)
        for i in range(self.slots):
            self.scorer_of[i] = net.scorers[i]

    cdef Layer layer(self, weight, bias) except *:
        self.dense_multiply_adds += weight.size
        outputs, inputs = weight.shape
        rows = np.pad(weight.T, [(0, padded(inputs) - inputs), (0, 0)])
        return Layer(
            self.storage.rows(rows), self.storage.rows(bias[None]), padded(inputs), padded(outputs)
        )


cdef class NativeEvaluator(Evaluator):
    """Evaluates positions with an MLP. One per thread; clone() makes another cheaply."""

    cdef readonly Weights weights
    cdef readonly Encoder encoder
    cdef readonly str kernel
    cdef readonly int64_t evaluations
    cdef readonly int64_t multiply_adds  # performed by those evaluations
    cdef Kernels kernels
    cdef Storage storage
    cdef int actions
    cdef float* features
    cdef float* delta
    cdef float* trunk
    cdef float* inner
    cdef float* outputs
    cdef float* memo
    cdef float* hidden
    cdef float* move_features
    cdef int* move_slots
    cdef int* index
    cdef int* every_index
    # Neighbours in a search share most features. For each viewer and side, the last features
    # and their first layer are kept, and only the features that changed are multiplied.
    cdef float* last_features[4]
    cdef float* last_stem[4]
    cdef int updates_left[4]

    def __cinit__(self, Weights weights not None, Encoder encoder not None, kernel=None):
        weights.architecture.check(encoder)
        self.weights, self.encoder, self.memo_size = weights, encoder, weights.memo
        self.kernel = kernel or os.environ.get("NEXUS_KERNEL") or available_kernels()[0]
        if not find_kernels(self.kernel.encode(), &self.kernels):
            raise ValueError(f"kernel {self.kernel!r} is not one of {available_kernels()}")
        self.actions = weights.architecture.actions
        cdef Storage storage = Storage()
        cdef int i, inner = padded(weights.architecture.inner)
        self.storage = storage
        self.features = storage.zeros(weights.stem.inputs)
        self.delta = storage.zeros(weights.stem.inputs)
        self.trunk = storage.zeros(weights.stem.width)
        self.inner = storage.zeros(inner)
        self.outputs = storage.zeros(weights.head.width)
        self.memo = storage.zeros(padded(weights.memo))
        self.hidden = storage.zeros(padded(weights.memo))
        self.move_features = storage.zeros(<Py_ssize_t>self.actions * weights.move_size)
        self.move_slots = <int*>storage.zeros(self.actions)
        self.index = <int*>storage.zeros(max(weights.stem.inputs, weights.stem.width, inner))
        self.every_index = <int*>storage.zeros(weights.move_size)
        for i in range(weights.move_size):
            self.every_index[i] = i
        for i in range(4):
            self.last_features[i] = storage.zeros(weights.stem.inputs)
            self.last_stem[i] = storage.zeros(weights.stem.width)

    def clone(self, Game game):
        """An evaluator for another thread: the same weights, and an encoder of its own."""
        return NativeEvaluator(self.weights, self.weights.architecture.encoder(game), self.kernel)

    cpdef prepare(self, Game game):
        self.encoder.check(game)
        if game.num_actions != self.actions:
            raise ValueError(f"the net knows {self.actions} actions, the game {game.num_actions}")
        # Forget earlier positions, so that not even the rounding depends on them.
        memset(self.updates_left, 0, sizeof(self.updates_left))

    cdef int evaluate(self, Game game, int viewer, Estimate* out, float* memo) except -1 nogil:
        cdef int side = self.encoder.encode(game, viewer, self.features)
        cdef const float* outputs = self.outputs + self.memo_size
        self.forward(2 * (viewer & 1) + (side & 1))
        memcpy(memo, self.outputs, self.memo_size * sizeof(float))
        out.value = 2 / (1 + expf(outputs[0] if side else -outputs[0])) - 1  # tanh(logit / 2)
        out.error = 0.5 * log1pf(expf(min(outputs[1], 20))) if self.weights.has_error else 0
        return 0

    cdef void forward(self, int view) noexcept nogil:
        cdef const Layer* layer = &self.weights.stem
        cdef float* stem = self.last_stem[view]
        cdef int i, j, count
        if self.updates_left[view] == 0:
            self.updates_left[view] = REFRESH
            memset(self.last_features[view], 0, layer.inputs * sizeof(float))
            memcpy(stem, layer.bias, layer.width * sizeof(float))
        self.updates_left[view] -= 1
        count = self.kernels.changed(
            self.features, self.last_features[view], self.delta, layer.inputs, self.index
        )
        self.kernels.accumulate(layer.rows, layer.width, self.delta, self.index, count, stem, stem)
        self.multiply_adds += count * layer.width
        self.evaluations += 1

        cdef const float* stream = stem
        for i in range(self.weights.depth):
            layer = &self.weights.blocks[2 * i]
            self.rectified(layer, stream, layer.bias, self.inner)
            layer += 1
            for j in range(layer.width):
                self.trunk[j] = stream[j] + layer.bias[j]
            self.rectified(layer, self.inner, self.trunk, self.trunk)
            stream = self.trunk
        self.rectified(&self.weights.head, stream, self.weights.head.bias, self.outputs)

    cdef inline void rectified(
        self, const Layer* layer, const float* x, const float* start, float* out
    ) noexcept nogil:
        """out = start + relu(x) @ layer.rows"""
        cdef int count = self.kernels.positive(x, layer.inputs, self.index)
        self.kernels.accumulate(layer.rows, layer.width, x, self.index, count, start, out)
        self.multiply_adds += count * layer.width

    cdef int score_moves(
        self, Game game, int viewer, const float* memo, const int* actions, int count, float* logits
    ) except -1 nogil:
        cdef int i, slot, size = self.weights.move_size
        cdef Py_ssize_t width = (self.memo_size + KERNEL_LANES - 1) // KERNEL_LANES * KERNEL_LANES
        if count > self.actions:
            raise ValueError("more moves were listed than the game has actions")
        self.encoder.encode_moves(game, viewer, actions, count, self.move_slots, self.move_features)
        memcpy(self.memo, memo, self.memo_size * sizeof(float))
        for i in range(count):
            slot = self.move_slots[i]
            if not 0 <= slot < self.weights.slots:
                raise ValueError("the encoder gave a move a slot that is out of range")
            if size:
                self.kernels.accumulate(
                    self.weights.scorer_rows + self.weights.scorer_of[slot] * size * width, width,
                    self.move_features + i * size, self.every_index, size,
                    self.weights.slot_bias + slot * width, self.hidden,
                )
            logits[i] = self.weights.direct_bias[slot] + self.kernels.readout(
                self.weights.direct + slot * width, self.weights.readout + slot * width,
                self.memo, self.hidden, width,
            )
        return 0

    def estimates(self, games, int viewer):
        """(seat 0's value, expected error) of each position, evaluated in turn as by a search."""
        cdef Estimate estimate
        cdef float[::1] memo = np.zeros(self.memo_size, np.float32)
        cdef Game game
        found = []
        for game in games:
            self.encoder.check(game)
            if not 0 <= viewer < game.num_seats:
                raise ValueError(f"{game.name} has no seat {viewer}")
            self.evaluate(game, viewer, &estimate, &memo[0])
            found.append((estimate.value, estimate.error))
        return found
