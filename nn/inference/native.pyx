"""The forward pass of an MLP without torch or the GIL. The arithmetic is in kernels/."""

import os

import numpy as np

cimport cython
from cpython.object cimport PyObject
from libc.math cimport expf, log1pf
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

from nn.inference.kernels.api cimport (
    DIGEST_SIZE, KERNEL_LANES, KERNEL_SPARE, PLACE_GROUP, RECENT_POSITIONS, SCORER_LANES, Kernels,
    Layer, Places, Recent, Scorer, Trunk, Workspace, find_kernels,
)
from search.encoder cimport Encoder
from search.evaluator cimport MOST_BATCHED, Estimate, Evaluator, normalise, set_lead
from search.game cimport Game
from search.rng cimport mix

from nn.inference.quantise import quantise
from nn.model.architecture import MOST_SUMMARY, SUM_SCALE

cdef enum:
    CACHE_LINE = 64
    SUMMARIES = 2048  # of the places, that an evaluator keeps


def available_kernels():
    """The kernels that this processor can run, fastest first."""
    cdef Kernels found
    names = ["vnni", "avx512", "avx2", "ssse3", "neon", "wasm", "portable"]
    return [name for name in names if find_kernels(name.encode(), &found)]


cdef Py_ssize_t padded(Py_ssize_t length, Py_ssize_t unit=KERNEL_LANES) noexcept:
    return (length + unit - 1) // unit * unit


@cython.final
cdef class Storage:
    """Owns memory that is zeroed and aligned for the kernels."""

    cdef list arrays

    def __cinit__(self):
        self.arrays = []

    cdef void* zeros(self, Py_ssize_t length, Py_ssize_t item=4) except NULL:
        cdef uint8_t[::1] room = np.zeros((length + KERNEL_SPARE) * item + CACHE_LINE, np.uint8)
        self.arrays.append(room)
        return &room[-<size_t>&room[0] & CACHE_LINE - 1]

    cdef void* copy(self, array, int lanes=KERNEL_LANES, Py_ssize_t spare_rows=0) except NULL:
        """A copy of a vector or a matrix, each row padded to whole lanes."""
        rows, columns = np.atleast_2d(array).shape
        whole = np.zeros((rows + spare_rows, padded(columns, lanes)), array.dtype)
        whole[:rows, :columns] = array
        cdef const uint8_t[::1] source = whole.reshape(-1).view(np.uint8)
        return memcpy(self.zeros(whole.size, whole.itemsize), &source[0], whole.nbytes)


@cython.final
@cython.auto_pickle(False)
cdef class Weights:
    """An MLP checkpoint, quantised for the kernels. Read-only, so threads may share it."""

    cdef readonly object architecture, training
    cdef readonly Weights corrector  # the checkpoint's, or None
    cdef readonly int64_t dense_multiply_adds  # of one value, if no input were skipped
    cdef Storage storage
    cdef Trunk trunk  # the head's outputs are the embedding, the value and the error
    cdef Places places
    cdef int embedding_size, slots, move_size
    cdef bint has_error
    cdef Scorer* scorers           # [slots]
    cdef const float* direct_bias  # [slots]

    def __cinit__(self, checkpoint):
        net = self.architecture = checkpoint.architecture
        self.training = checkpoint.training
        if net.kind != "mlp":
            raise ValueError(f"only mlp nets run natively, and this one is {net.kind}")
        self.embedding_size, self.slots = net.embedding, net.slots
        self.move_size, self.has_error = net.move_size, net.error
        self.storage = Storage()
        self.load_trunk(checkpoint, net)
        self.load_policy(checkpoint, net)
        if net.links:
            self.load_places(checkpoint, net)
        self.corrector = checkpoint.corrector and Weights(checkpoint.corrector)

    cdef load_trunk(self, checkpoint, net):
        tensor, linear = checkpoint.tensor, checkpoint.linear
        cdef Layer* blocks = <Layer*>self.storage.zeros(2 * net.depth, sizeof(Layer))
        self.trunk.blocks, self.trunk.depth = blocks, net.depth
        weight, bias = linear("stem", net.width, net.inputs)
        self.load_layer(&self.trunk.stem, weight, bias)
        for i in range(self.trunk.depth):
            weight, bias = linear(f"blocks.{i}.first", net.inner, net.width)
            self.load_layer(&blocks[2 * i], weight * tensor(f"blocks.{i}.scale", 1), bias)
            weight, bias = linear(f"blocks.{i}.second", net.width, net.inner)
            self.load_layer(&blocks[2 * i + 1], weight, bias)
        weight, bias = linear("heads.memo", self.embedding_size, net.width)
        value_weight, value_bias = linear("heads.values.main", 2, net.width)
        self.load_layer(
            &self.trunk.head,
            np.vstack([weight, value_weight]) * tensor("scale", 1),
            np.concatenate([bias, value_bias]),
        )

    cdef load_layer(self, Layer* layer, weight, bias):
        self.dense_multiply_adds += weight.size
        outputs, inputs = weight.shape
        rows, step, layer.levels = quantise(weight, exact=layer == &self.trunk.stem)
        layer.inputs, layer.width = padded(inputs), padded(outputs)
        layer.rows = <int16_t*>self.storage.copy(rows, KERNEL_LANES, layer.inputs + 1 - inputs)
        layer.step, layer.bias = <float*>self.storage.copy(step), <float*>self.storage.copy(bias)

    cdef load_places(self, checkpoint, net):
        cdef Storage storage = self.storage
        cdef Places* places = &self.places
        width = places.width = net.place_width
        places.count, places.size, places.rounds = len(net.links), net.place_size, net.rounds
        places.sum_scale, places.most = SUM_SCALE, MOST_SUMMARY
        places.first = <float*>storage.copy(checkpoint.tensor("places.first", places.size, width))
        rounds = checkpoint.tensor("places.rounds", net.rounds, 2, width, width)
        places.weights = <float*>storage.copy(rounds.reshape(-1, width))
        places.last = <float*>storage.copy(checkpoint.tensor("places.last", width, 2 * width))
        places.links = <int32_t*>storage.copy(np.array(sum(net.links, ()), np.int32))
        places.starts = <int32_t*>storage.copy(np.cumsum([0, *map(len, net.links)], dtype=np.int32))

    cdef load_policy(self, checkpoint, net):
        cdef Storage storage = self.storage
        cdef Py_ssize_t slot, size = self.embedding_size, width = padded(size, SCORER_LANES)
        weight, bias = checkpoint.linear(f"heads.direct.{net.policy}", net.slots, size)
        cdef const float* direct = <float*>storage.copy(weight, SCORER_LANES)
        cdef const float* nothing = <float*>storage.zeros(width)
        self.direct_bias = <float*>storage.copy(bias)
        self.scorers = <Scorer*>storage.zeros(self.slots, sizeof(Scorer))
        for slot in range(self.slots):
            self.scorers[slot] = Scorer(nothing, nothing, direct + slot * width, nothing, 0, width)
        if self.move_size == 0:
            return
        tensor = checkpoint.tensor
        readouts = tensor(f"heads.readout.{net.policy}", net.slots, size)
        slot_bias = tensor("heads.slot_bias", net.slots, size)
        scorers = tensor("heads.scorers", size, max(net.scorers) + 1, net.move_size)
        cdef const float* readout = <float*>storage.copy(readouts, SCORER_LANES)
        cdef const float* biases = <float*>storage.copy(slot_bias, SCORER_LANES)
        cdef const float* rows = <float*>storage.copy(scorers.reshape(size, -1).T, SCORER_LANES)
        for slot in range(self.slots):
            self.scorers[slot].rows = rows + <Py_ssize_t>net.scorers[slot] * self.move_size * width
            self.scorers[slot].bias = biases + slot * width
            self.scorers[slot].readout = readout + slot * width
            self.scorers[slot].features = self.move_size


@cython.auto_pickle(False)
cdef class NativeEvaluator(Evaluator):
    """Evaluates positions with an MLP. It serves one thread; clone() makes another cheaply.

    Args:
        weights: The net.
        encoder: Writes the features that the net was trained on.
        kernel: One of available_kernels(). The default is NEXUS_KERNEL, or else the fastest.
        batch: The most positions that a search or a lookahead hands over at once.
    """

    cdef readonly Weights weights
    cdef readonly Encoder encoder
    cdef readonly str kernel
    cdef readonly int64_t evaluations
    cdef readonly int64_t summaries_made
    cdef Kernels kernels
    cdef Storage storage
    cdef Workspace work
    cdef int actions
    cdef float* features
    cdef float* outputs
    cdef float* embedding
    cdef float* move_features
    cdef int* move_slots
    cdef int rest  # the features before the summary of the places
    cdef uint64_t* summary_keys
    cdef float* summaries
    cdef float* place_features
    cdef float* place_room

    def __cinit__(
        self, Weights weights not None, Encoder encoder not None, kernel=None,
        int batch=MOST_BATCHED,
    ):
        if not 1 <= batch <= MOST_BATCHED:
            raise ValueError(f"a batch holds 1 to {MOST_BATCHED} positions, not {batch}")
        weights.architecture.check(encoder)
        self.weights, self.encoder, self.embedding_size = weights, encoder, weights.embedding_size
        self.kernel = kernel or os.environ.get("NEXUS_KERNEL") or available_kernels()[0]
        if not find_kernels(self.kernel.encode(), &self.kernels):
            raise ValueError(f"kernel {self.kernel!r} is not one of {available_kernels()}")
        self.actions, self.batch_size = weights.architecture.actions, batch
        self.storage = Storage()
        self.features = <float*>self.storage.zeros(MOST_BATCHED * weights.trunk.stem.inputs)
        self.outputs = <float*>self.storage.zeros(MOST_BATCHED * weights.trunk.head.width)
        self.embedding = <float*>self.storage.zeros(padded(self.embedding_size, SCORER_LANES))
        self.move_features = <float*>self.storage.zeros(<int64_t>self.actions * weights.move_size)
        self.move_slots = <int*>self.storage.zeros(self.actions)
        self.make_workspace(&weights.trunk, padded(weights.architecture.inner))
        if weights.places.count:
            self.make_room_for_places(&weights.places)

    cdef make_room_for_places(self, const Places* places):
        cdef Py_ssize_t rows = places.count + PLACE_GROUP
        self.rest = self.weights.architecture.rest
        self.summary_keys = <uint64_t*>self.storage.zeros(SUMMARIES, 8)
        self.summaries = <float*>self.storage.zeros(SUMMARIES * 4 * places.width)
        self.place_features = <float*>self.storage.zeros(rows * places.size)
        self.place_room = <float*>self.storage.zeros(rows * 4 * places.width)

    cdef make_workspace(self, const Trunk* trunk, Py_ssize_t inner):
        cdef Storage storage = self.storage
        cdef Recent* recent = &self.work.recent
        cdef Py_ssize_t kept = RECENT_POSITIONS
        cdef Py_ssize_t longest = max(trunk.stem.inputs, trunk.stem.width, trunk.head.width, inner)
        recent.stride = padded(trunk.stem.inputs, DIGEST_SIZE)
        recent.features = <int16_t*>storage.zeros(kept * recent.stride, 2)
        recent.digests = <uint8_t*>storage.zeros(kept * DIGEST_SIZE, 1)
        recent.sums = <int32_t*>storage.zeros(kept * trunk.stem.width)
        recent.outputs = <float*>storage.zeros(kept * trunk.head.width)
        self.work.streams = <float*>storage.zeros(MOST_BATCHED * trunk.stem.width)
        self.work.inners = <float*>storage.zeros(MOST_BATCHED * max(inner, trunk.head.width))
        self.work.spacing = padded(longest, KERNEL_SPARE) + KERNEL_SPARE
        self.work.levels = <int16_t*>storage.zeros(2 * self.work.spacing, 2)
        self.work.index = <uint16_t*>storage.zeros(2 * self.work.spacing, 2)
        self.work.zeros = <int32_t*>storage.zeros(longest)
        self.work.sums = <int32_t*>storage.zeros(longest)

    @property
    def multiply_adds(self):
        """How many the evaluations so far have made."""
        return self.work.multiply_adds

    def clone(self, Game game):
        """An evaluator of `game` for another thread: the same weights, and its own encoder."""
        encoder = self.weights.architecture.encoder(game)
        return NativeEvaluator(self.weights, encoder, self.kernel, self.batch_size)

    cpdef prepare(self, Game game):
        self.encoder.check(game)
        if game.num_actions != self.actions:
            raise ValueError(f"the net knows {self.actions} actions, the game {game.num_actions}")

    cdef int evaluate(self, Game game, int viewer, Estimate* out, float* embedding) except -1 nogil:
        cdef PyObject* one = <PyObject*>game
        return self.evaluate_many(&one, 1, viewer, out, &embedding)

    cdef int encode(self, Game game, int viewer, float* out) except -1 nogil:
        """Write the first layer's inputs, and return their side."""
        cdef const Places* places = &self.weights.places
        if not places.count:
            return self.encoder.encode(game, viewer, out)
        cdef int side = self.encoder.encode_rest(game, viewer, out)
        cdef uint64_t key = mix(self.encoder.places_key(game) + side) | <uint64_t>1 << 63
        cdef float* summary = self.summaries + key % SUMMARIES * 4 * places.width
        if self.summary_keys[key % SUMMARIES] != key:
            self.encoder.encode_places(game, side, self.place_features)
            self.kernels.summarise(places, self.place_features, self.place_room, summary)
            self.summary_keys[key % SUMMARIES] = key
            self.summaries_made += 1
        memcpy(out + self.rest, summary, 4 * places.width * sizeof(float))
        return side

    cdef int evaluate_many(
        self, PyObject** games, int count, int viewer, Estimate* out, float** embeddings
    ) except -1 nogil:
        cdef const Trunk* trunk = &self.weights.trunk
        cdef const float* found
        cdef int sides[MOST_BATCHED]
        cdef float lead
        cdef int i, size = self.weights.embedding_size
        if count and (<Game>games[0]).num_seats > 2:
            for i in range(count):
                self.rate_sides(<Game>games[i], viewer, out + i, embeddings[i])
            return 0
        for i in range(count):
            sides[i] = self.encode(<Game>games[i], viewer, self.features + i * trunk.stem.inputs)
        self.kernels.forward(trunk, &self.work, self.features, count, self.outputs)
        self.evaluations += count
        for i in range(count):
            found = self.outputs + i * trunk.head.width
            memcpy(embeddings[i], found, size * sizeof(float))
            found += size
            lead = 2 / (1 + expf(found[0] if sides[i] else -found[0])) - 1  # tanh(x / 2)
            set_lead(out[i].chances, lead)
            out[i].error = 0.5 * log1pf(expf(min(found[1], 20))) if self.weights.has_error else 0
        return 0

    cdef int rate_sides(
        self, Game game, int viewer, Estimate* out, float* embedding
    ) except -1 nogil:
        cdef const Trunk* trunk = &self.weights.trunk
        cdef const float* found
        cdef int seat, seats = game.num_seats, mover = game.turn()
        cdef int size = self.weights.embedding_size
        self.encoder.encode_sides(game, viewer, (1 << seats) - 1, self.features, trunk.stem.inputs)
        self.kernels.forward(trunk, &self.work, self.features, seats, self.outputs)
        self.evaluations += seats
        for seat in range(seats):
            found = self.outputs + seat * trunk.head.width
            if seat == mover:
                memcpy(embedding, found, size * sizeof(float))
            out.chances[seat] = 1 / (1 + expf(min(-found[size], 20)))
        normalise(out.chances, seats)
        out.error = 0
        return 0

    cdef int score_moves(
        self, Game game, int viewer, const float* embedding, const int* actions, int count,
        float* logits,
    ) except -1 nogil:
        cdef int i, slot, size = self.weights.move_size
        if count > self.actions:
            raise ValueError("more moves were listed than the game has actions")
        self.encoder.encode_moves(game, viewer, actions, count, self.move_slots, self.move_features)
        memcpy(self.embedding, embedding, self.weights.embedding_size * sizeof(float))
        for i in range(count):
            slot = self.move_slots[i]
            if not 0 <= slot < self.weights.slots:
                raise ValueError("the encoder gave a move a slot that is out of range")
            logits[i] = self.weights.direct_bias[slot] + self.kernels.score(
                &self.weights.scorers[slot], self.move_features + i * size, self.embedding
            )
        return 0

    def estimates(self, games, int viewer):
        """(chances, expected error) of each position, evaluated in turn as by a search."""
        cdef Estimate estimate
        cdef Game game
        found = []
        for game in games:
            self.encoder.check(game)
            if not 0 <= viewer < game.num_seats:
                raise ValueError(f"{game.name} has no seat {viewer}")
            self.evaluate(game, viewer, &estimate, self.embedding)
            chances = tuple([estimate.chances[seat] for seat in range(game.num_seats)])
            found.append((chances, estimate.error))
        return found
