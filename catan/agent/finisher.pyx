"""Keeps a net playing with purpose in games that are decided.

A net values the win and not its date, so far ahead all moves look alike to it and it drifts. There
the heuristic's count of points, production and room takes over, and rewards the leader's progress.
"""

from cpython.object cimport PyObject
from libc.math cimport copysignf, fabsf, sqrtf

from catan.agent.game cimport CatanGame
from catan.agent.heuristic cimport standing
from catan.engine.core cimport Core, apply_action, copy_core, hide_cards
from search.evaluator cimport MOST_BATCHED, Estimate, Evaluator, lead_of, set_lead
from search.game cimport Game

cdef float ONSET = 0.9     # the value at which progress starts to count: a 95% win
cdef float DECIDED = 0.97  # beyond this the net's differences are noise
cdef float LONG_LEAD = 25
cdef float POINTS_PER_LOGIT = 0.6
cdef float RIVAL = 0.5     # harming the other seat brings the end no nearer
cdef double CARD = 0.3     # nor do most development cards


cdef inline float progress(const Core* core, int seat, int viewer) noexcept nogil:
    return standing(core, seat, viewer, CARD) - RIVAL * standing(core, 1 - seat, viewer, CARD)


cdef float finish(const Core* core, int viewer, Estimate* out) noexcept nogil:
    """Mix the leader's progress into the value. Returns how far it counts, from 0 to 1."""
    cdef float x, lead = lead_of(out.chances), size = min(fabsf(lead), DECIDED)
    cdef float share = max(size - ONSET, 0) / (DECIDED - ONSET)
    if share:
        x = progress(core, lead < 0, viewer) / LONG_LEAD
        set_lead(out.chances, copysignf(size + share * (1 - DECIDED) * x / sqrtf(1 + x * x), lead))
    return share


cdef class Finisher(Evaluator):
    """The same as `net` while the game is open. A value stays short of that of a game won."""

    cdef readonly Evaluator net

    def __cinit__(self, Evaluator net not None):
        self.net, self.batch_size, self.corrects = net, net.batch_size, net.corrects
        self.embedding_size = 1 + net.embedding_size  # first, how far progress counts

    cpdef prepare(self, Game game):
        if not isinstance(game, CatanGame):
            raise TypeError("this evaluates only Catan")
        if game.num_seats != 2:
            raise ValueError("this net plays only games of two seats")
        self.net.prepare(game)

    cdef bint is_firm(self, Game game) noexcept nogil:
        return self.net.is_firm(game)

    cdef int correct(self, Game game, int viewer, float* chances) except -1 nogil:
        return self.net.correct(game, viewer, chances)

    cdef int evaluate(self, Game game, int viewer, Estimate* out, float* embedding) except -1 nogil:
        self.net.evaluate(game, viewer, out, embedding + 1)
        embedding[0] = finish(&(<CatanGame>game).core, viewer, out)
        return 0

    cdef int evaluate_many(
        self, PyObject** games, int count, int viewer, Estimate* out, float** embeddings
    ) except -1 nogil:
        cdef float* inner[MOST_BATCHED]
        cdef int i
        for i in range(count):
            inner[i] = embeddings[i] + 1
        self.net.evaluate_many(games, count, viewer, out, inner)
        for i in range(count):
            embeddings[i][0] = finish(&(<CatanGame>games[i]).core, viewer, out + i)
        return 0

    cdef int score_moves(
        self, Game game, int viewer, const float* embedding, const int* actions, int size,
        float* logits,
    ) except -1 nogil:
        self.net.score_moves(game, viewer, embedding + 1, actions, size, logits)
        if not embedding[0]:
            return 0
        cdef Core after, view
        cdef int i
        copy_core(&view, &(<CatanGame>game).core)
        hide_cards(&view, 1 - viewer)
        for i in range(size):
            copy_core(&after, &view)
            apply_action(&after, actions[i])
            logits[i] += embedding[0] * progress(&after, view.mover, viewer) / POINTS_PER_LOGIT
        return 0
