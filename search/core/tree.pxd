# The search graph, in arenas. Nodes and edges are named by index, since an arena moves as it
# grows: no pointer survives add_node, add_edges, share or keep.
#
# Between share() and unshare() several threads may use it. The arenas then stay where they are,
# and a thread holds a node's lock while it touches that node or its edges. The one exception is
# that a child's value and proof may be read at any time.

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t

from search.core.locks cimport Lock
from search.game cimport MOST_SEATS


cdef enum:
    NO_NODE = -1
    UNIT = 8  # visits are counted in eighths, so that a playout can weigh more or less than one
    NODE_LOCKS = 256  # nodes share them, by index

cdef enum:  # A node's kind is one of these, or a status of game.pxd.
    FORCED = 6  # one move or outcome: passed through without an evaluation
    FORK = 7    # a step that ends the game in some deals only; edge 0 goes on, edge 1 ends


cdef struct Node:
    uint64_t key      # 0 if it is not in the table
    float value       # for seat 0, recomputed from the children
    float raw         # the evaluator's value
    uint32_t visits   # own + the visits of its edges; 0 until it has a value
    uint32_t first    # its edges are first .. first + count
    uint16_t count    # 0 until it is expanded
    uint16_t cursor   # at a chance node, where in the odds the last outcome fell
    uint8_t own       # the weight of `raw`
    uint8_t kind
    uint8_t private   # its moves, odds or result depend on the deal
    uint8_t proof     # 0, or once the value is proven, 1 + the steps to the end of the game


# With more than two seats each node has these beside it. Its kind is then 0 whoever moves, and its
# `raw` and the `q` of its edges are the mover's. So the formulas of selection need no change.
cdef struct SeatValues:  # each seat's, in [-1, 1]
    float value[MOST_SEATS]
    float raw[MOST_SEATS]  # the evaluator's, or for a node that has none, its first value
    int mover
    bint valued


cdef union History:
    float unavailable  # for a move: the node's visits in which the deal did not allow it
    float first_q      # for an outcome: its value after one visit


cdef struct Edge:  # selection.pxd loads the fields of four at once, and relies on their order
    uint16_t action
    uint16_t pending  # descents that wait for their evaluation: the virtual loss
    uint32_t visits
    float prior       # for an outcome, its odds; summed over the visits if they depend on the deal
    float q           # the child's value when last seen; it outlives a dropped child
    History history
    int32_t child


cdef struct Slot:
    uint32_t tag      # the key's upper half
    int32_t node


cdef class Tree:
    cdef Node* nodes
    cdef Edge* edges
    cdef float* embeddings  # [nodes, embedding_size]
    cdef SeatValues* seats  # [nodes] with more than two seats, and otherwise NULL
    cdef Slot* table        # open addressing, never more than half full
    cdef size_t embedding_size, node_room, edge_room, table_size
    cdef bint shared
    cdef size_t node_limit, edge_limit  # from here on it must grow; while shared, it is full
    cdef Lock node_locks[NODE_LOCKS]
    cdef Lock arena_lock
    cdef size_t num_nodes, num_edges

    cdef int clear(self) except -1 nogil
    cdef int start(self, int num_seats) except -1 nogil  # as clear(), for a game of so many seats
    cdef int find(self, uint64_t key) noexcept nogil  # or NO_NODE
    # The node with this key, which is added if there is none. A FORCED one gets `action` as its
    # edge, and a FORK its two edges.
    cdef int add_node(self, uint64_t key, int kind, bint private, int action) except -1 nogil
    cdef int add_edges(self, int node, int count) except -1 nogil
    cdef size_t used_bytes(self) noexcept nogil
    # Drop all that `root` does not reach, then the least visited until at most `most` nodes
    # are left. Returns the root's new index.
    cdef int keep(self, int root, size_t most) except -1 nogil
    # Set room aside for `threads` threads, whose nodes have up to `most_edges` edges.
    cdef int share(self, size_t threads, size_t most_edges) except -1 nogil
    cdef void unshare(self) noexcept nogil

    cdef int make_room(self, size_t nodes, size_t edges) except -1 nogil
    cdef void append_edges(self, int node, int count) noexcept nogil
    cdef int index_nodes(self, size_t nodes) except -1 nogil
    cdef size_t mark(self, int root, uint32_t least, int32_t* marks, int32_t* queue) noexcept nogil


cdef inline bint is_full(Tree tree) noexcept nogil:
    return tree.shared and (tree.num_nodes >= tree.node_limit or tree.num_edges >= tree.edge_limit)
