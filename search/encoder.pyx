"""The base class of every encoder: defaults for the contract, and its checked Python face."""

import math

import numpy as np

from search.game cimport CHANCE, Game, checked_seat, listed_actions


cdef class Encoder:
    """Turns positions and moves into a net's inputs. See encoder.pxd for what to override.

    The arguments after `game` become attributes, and `size` is the product of `shape`.

    Args:
        game: A game of the class that it will read.
        shape: The shape of one observation.
        blocks: The name and width of each feature block, in order. The default is one block.
        scorers: For each slot of the policy, the number of the scorer that reads its moves'
            features. By default each action is a slot, and all share one scorer.
        move_size: How many features each move has.
        aux_size: How many facts about a finished game the net learns to predict.
        links: If the last block describes places, the neighbours of each.
    """

    def __init__(
        self, Game game not None, shape, blocks=None, scorers=None, int move_size=0, int aux_size=0,
        *, links=(),
    ):
        self.game_type = type(game)
        self.shape = tuple(shape)
        self.size = math.prod(self.shape)
        self.blocks = tuple(blocks or [("board", self.size)])
        self.scorers = tuple(scorers or [0] * game.num_actions)
        self.move_size = move_size
        self.aux_size = aux_size
        self.links = tuple([tuple(near) for near in links])
        if self.size <= 0 or sum([width for _, width in self.blocks]) != self.size:
            raise ValueError(f"feature blocks {self.blocks} do not fill the shape {self.shape}")

    cdef int encode(self, Game game, int viewer, float* out) except -1 nogil:
        if game.num_seats <= 2:
            raise NotImplementedError("an encoder must define encode")
        cdef int side = game.turn() if game.turn() < CHANCE else viewer
        self.encode_sides(game, viewer, 1 << side, out, self.size)
        return side

    cdef int encode_rest(self, Game game, int viewer, float* out) except -1 nogil:
        return self.encode(game, viewer, out)

    cdef uint64_t places_key(self, Game game) except? 0 nogil:
        raise NotImplementedError("an encoder with places must define places_key")

    cdef int encode_places(self, Game game, int side, float* out) except -1 nogil:
        raise NotImplementedError("an encoder with places must define encode_places")

    cdef int encode_sides(
        self, Game game, int viewer, int sides, float* out, int stride
    ) except -1 nogil:
        raise NotImplementedError("an encoder for more than two seats must define encode_sides")

    cdef int encode_moves(
        self, Game game, int viewer, const int* actions, int count, int* slots, float* out
    ) except -1 nogil:
        cdef int i
        for i in range(count):
            slots[i] = actions[i]
        return 0

    cdef int encode_outcome(self, Game game, int seat, float* out) except -1 nogil:
        return 0

    cpdef check(self, Game game):
        """Raise TypeError unless `game` is of the class that this encoder reads."""
        if self.game_type is None or not isinstance(game, self.game_type):
            raise TypeError(f"this encoder does not read {type(game).__name__}")

    def observation(self, Game game, viewer):
        """What `viewer` knows of `game` as features, and the seat from whose side they are."""
        self.check(game)
        features = np.empty(self.size, np.float32)
        cdef float[::1] out = features
        cdef int seat = self.encode(game, checked_seat(game, viewer), &out[0])
        return features.reshape(self.shape), seat

    def sides(self, Game game, viewer):
        """With more than two seats: what `viewer` knows, from each seat's side [seats, *shape]."""
        self.check(game)
        features = np.empty((game.num_seats, self.size), np.float32)
        cdef float[:, ::1] out = features
        cdef int every_seat = (1 << game.num_seats) - 1
        self.encode_sides(game, checked_seat(game, viewer), every_seat, &out[0, 0], self.size)
        return features.reshape(game.num_seats, *self.shape)

    def moves(self, Game game, viewer, actions):
        """The slots [n] and features [n, move_size] of `actions` in `game`, for `viewer`."""
        self.check(game)
        if not set(actions) <= set(listed_actions(game, checked_seat(game, viewer))):
            raise ValueError("only moves that are possible here can be encoded")
        cdef int count = len(actions)
        slots = np.zeros(count + 1, np.int32)  # one spare, so that an empty list has an address
        features = np.zeros(count * self.move_size + 1, np.float32)
        cdef int[::1] listed = np.array([*actions, 0], np.int32), slots_out = slots
        cdef float[::1] out = features
        self.encode_moves(game, viewer, &listed[0], count, &slots_out[0], &out[0])
        return slots[:count], features[:count * self.move_size].reshape(count, self.move_size)

    def outcome(self, Game game, seat):
        """The auxiliary targets [aux_size] of the finished `game`, from `seat`'s side."""
        self.check(game)
        targets = np.zeros(self.aux_size + 1, np.float32)
        cdef float[::1] out = targets
        self.encode_outcome(game, checked_seat(game, seat), &out[0])
        return targets[:self.aux_size]

    def symmetries(self):
        """Pairs of index arrays (features, actions), the identity included, or none.

        `flat_observation[features]` with `policy[actions]` is an equally true training row.
        """
        return []
