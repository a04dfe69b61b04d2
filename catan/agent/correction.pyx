"""Adds to a net what a second one knows of its errors. That one reads each corner, and is slow.

So it is asked only where a value matters most: at the end of the setup, by which every placement is
judged, and at the start and the end of a rollout.
"""

from array import array

from cpython.object cimport PyObject

from catan.agent.game cimport CatanGame
from catan.engine.core cimport ROLLING, SETUP_ROAD
from search.evaluator cimport Estimate, Evaluator, lead_of, set_lead
from search.game cimport Game

cdef float MOST_ERROR = 0.4  # in value: a made-up position may be unlike all that it has seen
cdef float BREADTH = 0.3     # times the logits: a search that stops at the first roll can try more


cdef class Corrected(Evaluator):
    """Has the values of `net`, except just before the first roll of a game of two.

    There the value of `corrector` is added, in full in an even game and less towards a sure one.
    A search stops there, and the priors of the placements are flatter. With `every_roll`, it
    gives rollouts such a correction before any later roll.
    """

    cdef readonly Evaluator net, corrector
    cdef float[::1] unused

    def __cinit__(self, Evaluator net not None, Evaluator corrector not None, bint every_roll):
        self.net, self.corrector, self.corrects = net, corrector, every_roll
        self.batch_size, self.embedding_size = net.batch_size, net.embedding_size
        self.unused = array("f", [0]) * (max(net.embedding_size, corrector.embedding_size) + 1)

    cpdef prepare(self, Game game):
        if not isinstance(game, CatanGame):
            raise TypeError("this evaluates only Catan")
        self.net.prepare(game)
        self.corrector.prepare(game)

    cdef bint is_firm(self, Game game) noexcept nogil:
        return (<CatanGame>game).core.turns_done == 4 and (<CatanGame>game).core.phase == ROLLING

    cdef float error(self, Game game, int viewer, float lead) except? -9 nogil:
        """How much too low the net's `lead` is."""
        cdef Estimate found
        self.corrector.evaluate(game, viewer, &found, &self.unused[0])
        return max(-MOST_ERROR, min(lead_of(found.chances), MOST_ERROR)) * (1 - lead * lead)

    cdef int correct(self, Game game, int viewer, float* chances) except -1 nogil:
        cdef Estimate own
        cdef float shift
        if self.corrects and not self.is_firm(game):
            self.net.evaluate(game, viewer, &own, &self.unused[0])
            shift = self.error(game, viewer, lead_of(own.chances)) / 2
            chances[0] += shift
            chances[1] -= shift
        return 0

    cdef int make_firm(self, Game game, int viewer, Estimate* out) except -1 nogil:
        cdef float lead = lead_of(out.chances)
        if self.is_firm(game):
            set_lead(out.chances, lead + self.error(game, viewer, lead))
        return 0

    cdef int evaluate(self, Game game, int viewer, Estimate* out, float* embedding) except -1 nogil:
        self.net.evaluate(game, viewer, out, embedding)
        return self.make_firm(game, viewer, out)

    cdef int evaluate_many(
        self, PyObject** games, int count, int viewer, Estimate* out, float** embeddings
    ) except -1 nogil:
        cdef int i
        self.net.evaluate_many(games, count, viewer, out, embeddings)
        for i in range(count):
            self.make_firm(<Game>games[i], viewer, out + i)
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
