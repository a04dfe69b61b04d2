"""Arena storage, the transposition table and compaction. See tree.pxd."""

cimport cython
from libc.stdlib cimport free, realloc
from libc.string cimport memcpy, memmove, memset

from search.core.locks cimport acquire, release

cdef enum:
    SMALLEST = 1024


cdef void* resized(void* block, size_t size) except NULL nogil:
    block = realloc(block, size + 3 * sizeof(Edge))  # edges are read four at a time
    if block == NULL:
        with gil:
            raise MemoryError("the search tree does not fit in memory: lower memory_mb")
    return block


cdef inline void insert(Slot* table, size_t size, uint64_t key, int node) noexcept nogil:
    cdef size_t at = key & (size - 1)
    while table[at].node != NO_NODE:
        at = (at + 1) & (size - 1)
    table[at] = Slot(<uint32_t>(key >> 32), node)


@cython.final
@cython.auto_pickle(False)
cdef class Tree:
    def __cinit__(self, size_t embedding_size):
        self.embedding_size = embedding_size
        self.clear()

    def __dealloc__(self):
        free(self.nodes)
        free(self.edges)
        free(self.embeddings)
        free(self.seats)
        free(self.table)

    cdef int start(self, int num_seats) except -1 nogil:
        if num_seats <= 2:
            free(self.seats)
            self.seats = NULL
        elif self.seats == NULL:
            self.seats = <SeatValues*>resized(NULL, self.node_room * sizeof(SeatValues))
        return self.clear()

    cdef int clear(self) except -1 nogil:
        self.num_nodes = self.num_edges = 0
        return self.index_nodes(0)

    cdef int index_nodes(self, size_t nodes) except -1 nogil:
        """Build the table afresh, with room for twice so many nodes."""
        cdef size_t node, size = 4 * SMALLEST
        while size < 4 * nodes:
            size *= 2
        self.table = <Slot*>resized(self.table, size * sizeof(Slot))
        self.table_size, self.node_limit = size, min(self.node_room, size // 2)
        memset(self.table, 0xFF, size * sizeof(Slot))
        for node in range(self.num_nodes):
            if self.nodes[node].key:
                insert(self.table, size, self.nodes[node].key, <int>node)
        return 0

    cdef int find(self, uint64_t key) noexcept nogil:
        cdef size_t at = key & (self.table_size - 1)
        while self.table[at].node != NO_NODE:
            if self.table[at].tag == key >> 32 and self.nodes[self.table[at].node].key == key:
                return self.table[at].node
            at = (at + 1) & (self.table_size - 1)
        return NO_NODE

    cdef inline int make_room(self, size_t nodes, size_t edges) except -1 nogil:
        """Grow until so many more nodes and edges fit."""
        cdef size_t room
        nodes += self.num_nodes
        edges += self.num_edges
        if nodes > self.node_room:
            room = 2 * nodes + SMALLEST
            self.nodes = <Node*>resized(self.nodes, room * sizeof(Node))
            self.embeddings = <float*>resized(
                self.embeddings, room * self.embedding_size * sizeof(float)
            )
            if self.seats != NULL:
                self.seats = <SeatValues*>resized(self.seats, room * sizeof(SeatValues))
            self.node_room = room
        if 2 * nodes > self.table_size:
            self.index_nodes(nodes - 1)
        if edges > self.edge_room:
            self.edges = <Edge*>resized(self.edges, 2 * (edges + SMALLEST) * sizeof(Edge))
            self.edge_room = 2 * (edges + SMALLEST)
        self.node_limit = min(self.node_room, self.table_size // 2)
        return 0

    cdef int share(self, size_t threads, size_t most_edges) except -1 nogil:
        # Each thread that has seen room left may go on to add two nodes and their edges.
        cdef size_t spare_nodes = 2 * threads, spare_edges = threads * (most_edges + 3)
        self.make_room(spare_nodes + 4 * SMALLEST, spare_edges + 16 * SMALLEST)
        self.node_limit -= spare_nodes
        self.edge_limit = self.edge_room - spare_edges
        self.shared = True
        return 0

    cdef void unshare(self) noexcept nogil:
        self.shared = False

    cdef int add_node(self, uint64_t key, int kind, bint private, int action) except -1 nogil:
        if self.shared:
            acquire(&self.arena_lock)
        elif self.num_nodes >= self.node_limit or self.num_edges + 2 > self.edge_room:
            self.make_room(1, 2)
        cdef int node = self.find(key) if key else NO_NODE
        if node == NO_NODE:
            node = <int>self.num_nodes
            self.num_nodes += 1
            memset(&self.nodes[node], 0, sizeof(Node))
            if self.seats != NULL:
                memset(&self.seats[node], 0, sizeof(SeatValues))
                kind = 0 if kind < MOST_SEATS else kind
            self.nodes[node].key = key
            self.nodes[node].kind = kind
            self.nodes[node].private = private
            if kind == FORCED:
                self.append_edges(node, 1)
                self.edges[self.num_edges - 1].action = action
                self.edges[self.num_edges - 1].prior = 1
            elif kind == FORK:
                self.append_edges(node, 2)
            if key:
                insert(self.table, self.table_size, key, node)
        if self.shared:
            release(&self.arena_lock)
        return node

    cdef int add_edges(self, int node, int count) except -1 nogil:
        if self.shared:
            acquire(&self.arena_lock)
            self.append_edges(node, count)
            release(&self.arena_lock)
        else:
            self.make_room(0, count)
            self.append_edges(node, count)
        return 0

    cdef inline void append_edges(self, int node, int count) noexcept nogil:
        cdef Edge* edges = self.edges + self.num_edges
        cdef int i
        for i in range(count):
            edges[i] = Edge(<uint16_t>i, 0, 0, 0, 0, History(first_q=0), NO_NODE)
        self.nodes[node].first = <uint32_t>self.num_edges
        self.nodes[node].count = count
        self.num_edges += count

    cdef size_t used_bytes(self) noexcept nogil:
        return (
            self.num_nodes * (sizeof(Node) + self.embedding_size * sizeof(float))
            + self.num_nodes * sizeof(SeatValues) * (self.seats != NULL)
            + self.num_edges * sizeof(Edge)
            + self.table_size * sizeof(Slot)
        )

    cdef size_t mark(self, int root, uint32_t least, int32_t* marks, int32_t* queue) noexcept nogil:
        """List in `queue` the nodes reached over edges of `least` visits; return how many."""
        cdef size_t done = 0, found = 1
        cdef const Node* node
        cdef const Edge* edge
        cdef int i
        memset(marks, 0xFF, self.num_nodes * sizeof(int32_t))
        marks[root] = 0
        queue[0] = root
        while done < found:
            node = &self.nodes[queue[done]]
            done += 1
            for i in range(node.count):
                edge = &self.edges[node.first + i]
                if edge.child != NO_NODE and edge.visits >= least and marks[edge.child] == NO_NODE:
                    marks[edge.child] = 0
                    queue[found] = edge.child
                    found += 1
        return found

    cdef int keep(self, int root, size_t most) except -1 nogil:
        cdef int32_t* moved = <int32_t*>resized(NULL, 2 * self.num_nodes * sizeof(int32_t))
        cdef size_t old, edge, new = 0, kept_edges = 0, size = self.embedding_size
        cdef uint32_t least = 0
        cdef Edge* edges
        cdef Node* node
        try:
            while self.mark(root, least, moved, moved + self.num_nodes) > most and least >> 31 == 0:
                least = 2 * least if least else 2 * UNIT
            for old in range(self.num_nodes):
                if moved[old] != NO_NODE:
                    kept_edges += self.nodes[old].count
            # Nodes slide down in place. Edges lie in order of expansion, so they are copied.
            edges = <Edge*>resized(NULL, 2 * (kept_edges + SMALLEST) * sizeof(Edge))
            self.edge_room = 2 * (kept_edges + SMALLEST)
            self.num_edges = 0
            for old in range(self.num_nodes):
                if moved[old] == NO_NODE:
                    continue
                moved[old] = <int32_t>new
                node = &self.nodes[new]
                node[0] = self.nodes[old]
                if self.seats != NULL:
                    self.seats[new] = self.seats[old]
                if node.count:
                    memcpy(edges + self.num_edges, self.edges + node.first,
                           node.count * sizeof(Edge))
                else:
                    memmove(self.embeddings + new * size, self.embeddings + old * size,
                            size * sizeof(float))
                node.first = <uint32_t>self.num_edges
                self.num_edges += node.count
                new += 1
            for edge in range(self.num_edges):
                if edges[edge].child != NO_NODE:
                    edges[edge].child = moved[edges[edge].child]
            free(self.edges)
            self.edges = edges
            self.num_nodes = new
            root = moved[root]
        finally:
            free(moved)
        self.index_nodes(self.num_nodes)
        return root
