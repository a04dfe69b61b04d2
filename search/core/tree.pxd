# The search graph, in arenas. Nodes and edges are named by index, since an arena moves as it
# grows: no pointer survives add_node, add_edges or keep.

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t


cdef enum:
    NO_NODE = -1
    UNIT = 8  # visits are counted in eighths, so that a playout can weigh more or less than one

cdef enum:  # A node's kind is one of these, or a status of game.pxd.
    FORCED = 4  # one move or outcome: passed through without an evaluation
    FORK = 5    # a step that ends the game in some deals only; edge 0 goes on, edge 1 ends


cdef struct Node:
    uint64_t key      # 0 if it is not in the table
    float value       # for seat 0, recomputed from the children
    float raw         # the evaluator's value
    uint32_t visits   # own + the visits of its edges; 0 until it has a value
    uint32_t first    # its edges are first .. first + count
    uint16_t count    # 0 until it is expanded
    uint16_t cursor   # at a chance node, where the last outcome was sampled
    uint8_t own       # the weight of `raw`
    uint8_t kind
    uint8_t private   # its moves or odds depend on the deal
    uint8_t on_path


cdef struct Edge:
    uint16_t action
    uint16_t pending  # descents that wait for their evaluation: the virtual loss
    int32_t child
    uint32_t visits
    float prior       # for an outcome, its odds; summed over the visits if they depend on the deal
    float q           # the child's value when last seen; it outlives a dropped child
    float extra       # for a move, the visits that it was not available; for an outcome, first q


cdef struct Slot:
    uint32_t tag      # the key's upper half
    int32_t node


cdef class Tree:
    cdef Node* nodes
    cdef Edge* edges
    cdef float* memos  # [nodes, memo_size]
    cdef Slot* table   # open addressing, never more than half full
    cdef size_t memo_size, num_nodes, num_edges, node_room, edge_room, table_size

    cdef int clear(self) except -1 nogil
    cdef int find(self, uint64_t key) noexcept nogil  # or NO_NODE
    cdef int add_node(self, uint64_t key, int kind) except -1 nogil
    cdef int add_edges(self, int node, int count) except -1 nogil
    cdef size_t used_bytes(self) noexcept nogil
    # Drop all that `root` does not reach, then the least visited until at most `most` nodes
    # are left. Returns the root's new index.
    cdef int keep(self, int root, size_t most) except -1 nogil

    cdef int index_nodes(self) except -1 nogil
    cdef size_t mark(self, int root, uint32_t least, int32_t* marks, int32_t* queue) noexcept nogil
