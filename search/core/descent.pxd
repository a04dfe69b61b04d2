# One simulation: down from the root to a leaf, and the value back up. Each thread has a
# Descent of its own.

from cpython.object cimport PyObject
from libc.stdint cimport uint32_t

from search.evaluator cimport Estimate, Evaluator
from search.game cimport Game
from search.rng cimport Rng
from search.core.locks cimport Lock
from search.core.selection cimport Bounds, Constants, NodeStats, Quad, Ranking
from search.core.tree cimport Node, Tree


cdef enum:
    MAX_DEPTH = 510
    MOST_LEAVES = 16  # that simulate() evaluates together
    RANKINGS = 64

cdef enum:  # how a descent ended
    NEW_LEAF  # path.leaf needs an evaluation
    KNOWN     # at the end of the game, a proof, a repetition or the depth limit: ready to back up
    COLLIDED  # at a leaf that another descent waits on; nothing to back up
    FULL      # a shared tree has used up its room; nothing to back up


cdef struct Step:
    int node
    uint32_t edge


cdef struct Path:
    int depth
    int leaf
    Step steps[MAX_DEPTH + 2]


cdef class Descent:
    cdef Tree tree
    cdef Evaluator evaluator  # None when the caller evaluates
    cdef Rng rng
    cdef Constants constants
    cdef float uncertainty
    cdef bint transpositions
    cdef bint noisy           # the evaluator's values are too rough to anchor a chance node
    cdef bint shallow         # descents end at the first chance node
    cdef int viewer
    cdef int root
    cdef bint steered         # root_priors differ from the root's own
    cdef Lock* held           # the lock of a shared tree that this thread holds, if any
    cdef float mean_weight    # of recent playouts
    cdef long long simulations, evaluations  # that it made since the root was set
    cdef bint broken          # an exception left a descent half way
    cdef list owned           # keeps `games` alive
    cdef PyObject* games[MOST_LEAVES]
    cdef Path* paths          # one for each
    cdef int leaves           # how many there are
    # No value changes while a batch descends, so a node's moves are weighed once for all of it.
    cdef unsigned int batch   # its number, or 0 if descents share nothing
    cdef unsigned int batches
    cdef Ranking rankings[RANKINGS]  # by node
    cdef NodeStats root_stats
    cdef int root_choice      # of the last descent of this batch, or -1
    cdef char* room           # the arrays below, each long enough for any list of one game
    cdef Quad* quads
    cdef Quad* root_quads
    cdef int* actions
    cdef float* numbers
    cdef float* priors
    cdef float* root_priors   # with noise; 0 for a move that the caller has ruled out
    cdef char* is_legal       # by action; all 0 between uses

    # Call with the GIL for each new root, before the methods below.
    cdef int prepare(self, Game root, int viewer, int most_leaves=*) except -1
    # Make up to `most` simulations from `root`, with the evaluator. Returns how many, which is 0
    # only in a shared tree.
    cdef int simulate(self, Game root, long long most) except -1 nogil
    # `game` starts as a deal of the root and ends at the leaf.
    cdef int descend(self, Game game, Path* path) except -1 nogil
    # Give the root its value and its edges, with the evaluator.
    cdef int open_root(self, Game root) except -1 nogil
    cdef int set_estimate(self, int leaf, Game game, Estimate* estimate) except -1 nogil
    cdef void back_up(self, const Path* path, bint visited, bint more=*) noexcept nogil
    cdef int expand(self, Game game, int node) except -1 nogil
    # Give a node the first `count` of `actions`, with the logits in `numbers`.
    cdef int add_moves(self, int node, int count) except -1 nogil

    # Let go of the node that is locked, if any. Call it after an exception too.
    cdef void unlock(self) noexcept nogil

    cdef void lock(self, int node) noexcept nogil
    cdef int ending_at(self, Game game, int node, const Path* path, bint suspect) except -2 nogil
    cdef int link(self, Game game, int status, Path* path) except -2 nogil
    cdef int node_for(self, Game game, int status) except -1 nogil
    cdef int choose_move(self, Game game, int node, Bounds* bounds) except -1 nogil
    cdef const float* available_priors(self, Game game, int node) except NULL nogil
    cdef void mark_legal(self, int count, bint legal) noexcept nogil
    cdef bint drop_proven_losses(
        self, const Node* at, const float* priors, float sign
    ) noexcept nogil
    cdef int choose_outcome(self, Game game, int node, int* outcome) except -1 nogil
    cdef int fork(self, uint32_t edge) except -1 nogil
    cdef int weight_of(self, float error) noexcept nogil
    cdef int end_for_seats(self, Game game, int node) except -1 nogil
    cdef void revalue_seats(self, int node) noexcept nogil
    cdef void revalue(self, Node* at, bint child_proven) noexcept nogil


cdef Descent new_descent(Tree tree, Evaluator evaluator, settings)
