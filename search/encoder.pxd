# How a net sees a game. An encoder may read only what the viewer knows.
#
# A net gives each move a logit from the row of its policy head that the move's slot names. By
# default the slot is the action. Moves of one sort (a road on any edge) may share a slot and be
# told apart by move features, which a small scorer reads; `scorers` names the scorer of each slot.
#
# The last block may describe the places of a board, each by the same features. A net reads those
# with weights that all places share, and keeps the result for as long as places_key() stays.

from libc.stdint cimport uint64_t

from search.game cimport Game


cdef class Encoder:
    cdef readonly type game_type  # the class of game that it reads
    cdef readonly tuple shape     # of one observation
    cdef readonly int size        # the product of shape
    cdef readonly tuple blocks    # (name, floats) of each feature block, in order
    cdef readonly tuple scorers   # one entry per slot
    cdef readonly int move_size   # floats per move; 0 means that slots say it all
    cdef readonly int aux_size    # floats in encode_outcome; 0 means no auxiliary targets
    cdef readonly tuple links     # for each place, its neighbours; empty if there are no places

    # Write all `size` floats, at a decision or a chance node. Returns the seat from whose side
    # they are written, which is the seat whose value the net gives: usually the mover.
    # With more than two seats, override encode_sides() in its place.
    cdef int encode(self, Game game, int viewer, float* out) except -1 nogil
    # With places, override these three too. The first is encode() without the last block.
    cdef int encode_rest(self, Game game, int viewer, float* out) except -1 nogil
    # A hash of all that the last block follows from, apart from the side.
    cdef uint64_t places_key(self, Game game) except? 0 nogil
    # Write the last block, one place after the other. Returns 0.
    cdef int encode_places(self, Game game, int side, float* out) except -1 nogil
    # With more than two seats, a net values one side at a time. For each seat with a bit in
    # `sides`, in order, write the features from its side, `stride` floats apart. Returns 0.
    cdef int encode_sides(
        self, Game game, int viewer, int sides, float* out, int stride
    ) except -1 nogil
    # Write `count` slots and [count, move_size] floats for the given moves. Returns 0.
    cdef int encode_moves(
        self, Game game, int viewer, const int* actions, int count, int* slots, float* out
    ) except -1 nogil
    # Write `aux_size` facts about a finished game, from `seat`'s side, roughly in [-1, 1].
    cdef int encode_outcome(self, Game game, int seat, float* out) except -1 nogil

    # Raise unless `game` is one that this encoder reads. Call it before the native methods.
    cpdef check(self, Game game)
