"""The evaluator contract, and the evaluators that need no net."""

from array import array

from search.game cimport CHANCE, TERMINAL, Game, checked_seat, listed_actions, seeded
from search.rng cimport Rng, below

from search.results import Leaf


cdef class Evaluator:
    """Gives positions a value and moves a prior. See evaluator.pxd."""

    noisy = False  # whether a value is one sample of the result rather than its expectation

    cdef int evaluate(self, Game game, int viewer, Estimate* out, float* embedding) except -1 nogil:
        cdef int seat
        for seat in range(game.num_seats):
            out.chances[seat] = <float>1 / max(game.num_seats, 2)
        out.error = 0
        return 0

    cdef int evaluate_many(
        self, PyObject** games, int count, int viewer, Estimate* out, float** embeddings
    ) except -1 nogil:
        cdef int i
        for i in range(count):
            self.evaluate(<Game>games[i], viewer, out + i, embeddings[i])
        return 0

    cdef int score_moves(
        self, Game game, int viewer, const float* embedding, const int* actions, int count,
        float* logits,
    ) except -1 nogil:
        cdef int i
        for i in range(count):
            logits[i] = 0
        return 0

    cdef bint is_firm(self, Game game) noexcept nogil:
        return False

    cdef int correct(self, Game game, int viewer, float* chances) except -1 nogil:
        return 0

    cpdef prepare(self, Game game):
        pass

    def firm(self, Game game not None):
        """Whether the value of this position is better than a search of it would give."""
        self.prepare(game)
        return self.is_firm(game)

    def chances(self, Game game not None, viewer):
        """Each seat's chance of winning, as `viewer` would judge it."""
        cdef Estimate estimate
        cdef float[::1] embedding = array("f", [0]) * (self.embedding_size + 1)
        if game.turn() == TERMINAL:
            return (<object>game).shares()
        self.prepare(game)
        self.evaluate(game, checked_seat(game, viewer), &estimate, &embedding[0])
        return [estimate.chances[seat] for seat in range(game.num_seats)]

    def value(self, game, viewer):
        """Seat 0's chance on the scale from -1 to 1, as Game.value() has it."""
        return 2 * self.chances(game, viewer)[0] - 1

    def logits(self, Game game not None, viewer, actions):
        """The policy's logit for each of the given moves."""
        cdef Estimate estimate
        cdef float[::1] embedding = array("f", [0]) * (self.embedding_size + 1)
        possible = listed_actions(game, checked_seat(game, viewer))
        if not actions or not set(actions) <= set(possible):
            raise ValueError("only moves that are possible here can be scored")
        if len(set(actions)) != len(actions):
            raise ValueError("a move is listed twice")
        cdef int[::1] listed = array("i", actions)
        scores = array("f", [0]) * len(actions)
        cdef float[::1] out = scores
        self.prepare(game)
        self.evaluate(game, viewer, &estimate, &embedding[0])
        self.score_moves(game, viewer, &embedding[0], &listed[0], len(actions), &out[0])
        return scores.tolist()


cdef class Uniform(Evaluator):
    """Every position is even and every move as likely as the next."""

    def __cinit__(self):
        self.batch_size = MOST_BATCHED


cdef class RandomPlayout(Evaluator):
    """Values a position by one game of random moves from it."""

    cdef Game scratch
    cdef int[::1] actions
    cdef Rng rng

    noisy = True

    def __init__(self, seed=0):
        self.rng = seeded(seed)

    cpdef prepare(self, Game game):
        self.scratch = <Game?>game.copy()
        self.actions = array("i", [0]) * game.num_actions

    cdef int evaluate(self, Game game, int viewer, Estimate* out, float* embedding) except -1 nogil:
        cdef int* actions = &self.actions[0]
        cdef int turn, moves = 0
        self.scratch.copy_from(game)
        while moves < game.max_moves:
            turn = self.scratch.turn()
            if turn == TERMINAL:
                break
            if turn == CHANCE:
                self.scratch.play(self.scratch.sample_outcome(&self.rng))
            else:
                self.scratch.play(actions[below(&self.rng, self.scratch.actions(actions))])
                moves += 1
        out.error = 0
        return self.scratch.shares(out.chances)


cdef class Batched(Evaluator):
    """A search.batch.BatchEvaluator behind this contract, for callers other than the tree."""

    cdef object net

    def __init__(self, net):
        self.net, self.batch_size = net, MOST_BATCHED

    cdef int evaluate(self, Game game, int viewer, Estimate* out, float* embedding) except -1 nogil:
        cdef PyObject* one = <PyObject*>game
        return self.evaluate_many(&one, 1, viewer, out, &embedding)

    cdef int evaluate_many(
        self, PyObject** games, int count, int viewer, Estimate* out, float** embeddings
    ) except -1 with gil:
        cdef int i, seat
        leaves = [Leaf(<Game>games[i], viewer, []) for i in range(count)]
        values = list(self.net.evaluate_batch(leaves)[0]) if count else []
        for i in range(count):
            out[i].error = 0
            for seat in range((<Game>games[i]).num_seats):
                out[i].chances[seat] = values[i][seat]
        return 0

    cdef int score_moves(
        self, Game game, int viewer, const float* embedding, const int* actions, int count,
        float* logits,
    ) except -1 with gil:
        cdef int i
        leaf = Leaf(game, viewer, [actions[i] for i in range(count)])
        (row,) = self.net.evaluate_batch([leaf])[1]
        for i in range(count):
            logits[i] = row[i]
        return 0


def as_evaluator(net):
    """`net` itself if it is an Evaluator, or else a BatchEvaluator made into one."""
    return net if isinstance(net, Evaluator) else Batched(net)
