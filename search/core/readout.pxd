# Reading the results out of a tree.

from search.core.descent cimport Descent
from search.core.tree cimport Edge, Node, Tree


# Where the game goes on after an action, or NO_NODE.
cdef int child_of(Tree tree, int node, int action) noexcept
# The node that has an action's value, which may be a fork, or NO_NODE if it was never visited.
cdef int visited_child(Tree tree, int node, int action) noexcept
# Below 0 for a proven win of the mover, whose `sign` is given, and above 0 for a proven loss. The
# sooner it comes, the further from 0.
cdef int proof_rank(const Edge* edge, const Node* nodes, float sign) noexcept nogil
# The chances of so many seats at a node.
cdef tuple chances_at(Tree tree, int node, int seats)
# A node's Branches, best first. `node` may be NO_NODE.
cdef list branches_of(Descent descent, int node, int seats)
