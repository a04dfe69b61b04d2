"""Gives the end of the setup a better value than the net's own.

Every placement is judged by where the setup ends, and few such positions are valued in a game. So
they can afford a slow second net, which reads each corner and has learned the first one's error.
"""

from array import array

from cpython.object cimport PyObject

from catan.agent.game cimport CatanGame
from catan.engine.core cimport ROLLING, SETUP_ROAD
from search.evaluator cimport Estimate, Evaluator, lead_of, set_lead
from search.game cimport Game

cdef float MOST_ERROR = 0.4  # in value: a made-up position may be unlike all that it has seen
cdef float BREADTH = 0.3     # times the logits: a search that stops at the first roll can try more


cdef class Opening(Evaluator):
    """The same as `net` once the first roll of a game of two has been made.

    Just before it, the value of `corrector` is added, in full in an even game and less towards a
    sure one. A search stops there, and the priors of the placements are flatter.
    """

    cdef readonly Evaluator net, corrector
    cdef float[::1] unused

    def __cinit__(self, Evaluator net not None, Evaluator corrector not None):
        self.net, self.corrector = net, corrector
        self.batch_size, self.embedding_size = net.batch_size, net.embedding_size
        self.unused = array("f", [0]) * (corrector.embedding_size + 1)

    cpdef prepare(self, Game game):
        if not isinstance(game, CatanGame):
            raise TypeError("this evaluates only Catan")
        self.net.prepare(game)
        self.corrector.prepare(game)

    cdef bint is_firm(self, Game game) noexcept nogil:
        return (<CatanGame>game).core.turns_done == 4 and (<CatanGame>game).core.phase == ROLLING

    cdef int correct(self, Game game, int viewer, Estimate* out) except -1 nogil:
        cdef Estimate error
        cdef float shift, lead = lead_of(out.chances)
        if self.is_firm(game):
            self.corrector.evaluate(game, viewer, &error, &self.unused[0])
            shift = max(-MOST_ERROR, min(lead_of(error.chances), MOST_ERROR))
            set_lead(out.chances, lead + shift * (1 - lead * lead))
        return 0

    cdef int evaluate(self, Game game, int viewer, Estimate* out, float* embedding) except -1 nogil:
        self.net.evaluate(game, viewer, out, embedding)
        return self.correct(game, viewer, out)

    cdef int evaluate_many(
        self, PyObject** games, int count, int viewer, Estimate* out, float** embeddings
    ) except -1 nogil:
        cdef int i
        self.net.evaluate_many(games, count, viewer, out, embeddings)
        for i in range(count):
            self.correct(<Game>games[i], viewer, out + i)
        return 0

    cdef int score_moves(
        self, Game game, int viewer, const float* embedding, const int* actions, int count,
        float* logits,
    ) except -1 nogil:
        cdef int i
        self.net.score_moves(game, viewer, embedding, actions, count, logits)
        for i in range(count if (<CatanGame>game).core.phase <= SETUP_ROAD else 0):
            logits[i] *= BREADTH
        return 0
