"""The evaluator contract, and the two evaluators that need no net."""

from array import array

from search.game cimport CHANCE, MOST_SEATS, TERMINAL, Game, checked_seat, seeded
from search.rng cimport below


cdef class Evaluator:
    """Gives positions a value and moves a prior. See evaluator.pxd."""

    noisy = False  # whether a value is one sample of the result rather than its expectation

    cdef int evaluate(self, Game game, int viewer, Estimate* out, float* embedding) except -1 nogil:
        cdef float chances[MOST_SEATS]
        out[0] = Estimate(0, 0)
        if game.num_seats > 2:
            self.seat_chances(game, viewer, chances, embedding)
            out.value = 2 * chances[0] - 1
        return 0

    cdef int rate_seats(
        self, Game game, int viewer, int seats, float* ratings, float* embedding
    ) except -1 nogil:
        raise NotImplementedError("an evaluator for more than two seats must define rate_seats")

    cdef int seat_chances(
        self, Game game, int viewer, float* chances, float* embedding
    ) except -1 nogil:
        cdef float summed = 0
        cdef int seat
        if game.status() == TERMINAL:
            game.share_out(chances)
        else:
            self.rate_seats(game, viewer, (1 << game.num_seats) - 1, chances, embedding)
        for seat in range(game.num_seats):
            summed += chances[seat]
        for seat in range(MOST_SEATS):
            chances[seat] = chances[seat] / summed if seat < game.num_seats else 0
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

    cpdef prepare(self, Game game):
        pass

    def firm(self, Game game not None):
        """Whether the value of this position is better than a search of it would give."""
        self.prepare(game)
        return self.is_firm(game)

    def value(self, Game game not None, viewer):
        """Seat 0's value in [-1, 1], as `viewer` would judge it."""
        cdef Estimate estimate
        cdef float[::1] embedding = array("f", [0]) * (self.embedding_size + 1)
        if game.status() == TERMINAL:
            return game.result()
        self.prepare(game)
        self.evaluate(game, checked_seat(game, viewer), &estimate, &embedding[0])
        return estimate.value

    def chances(self, Game game not None, viewer):
        """Each seat's chance of winning, as `viewer` would judge it."""
        if game.num_seats <= 2:
            first = (1 + self.value(game, viewer)) / 2
            return [first, 1 - first][:game.num_seats]
        cdef float chances[MOST_SEATS]
        cdef float[::1] embedding = array("f", [0]) * (self.embedding_size + 1)
        self.prepare(game)
        self.seat_chances(game, checked_seat(game, viewer), chances, &embedding[0])
        return [chances[seat] for seat in range(game.num_seats)]

    def logits(self, Game game not None, viewer, actions):
        """The policy's logit for each of the given moves."""
        cdef Estimate estimate
        cdef float[::1] embedding = array("f", [0]) * (self.embedding_size + 1)
        if not actions or not set(actions) <= set(game.possible_actions(viewer)):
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

    cdef int rate_seats(
        self, Game game, int viewer, int seats, float* ratings, float* embedding
    ) except -1 nogil:
        cdef int seat
        for seat in range(game.num_seats):
            ratings[seat] = <float>1 / game.num_seats
        return 0


cdef class Rollout(Evaluator):
    """Values a position by one game of random moves from it."""

    noisy = True

    def __init__(self, seed=0):
        self.rng = seeded(seed)

    cpdef prepare(self, Game game):
        self.scratch = <Game?>game.copy()
        self.actions = array("i", [0]) * game.num_actions

    cdef int evaluate(self, Game game, int viewer, Estimate* out, float* embedding) except -1 nogil:
        self.play_out(game)
        out[0] = Estimate(self.scratch.result(), 0)
        return 0

    cdef int rate_seats(
        self, Game game, int viewer, int seats, float* ratings, float* embedding
    ) except -1 nogil:
        self.play_out(game)
        return self.scratch.share_out(ratings)

    cdef int play_out(self, Game game) except -1 nogil:
        cdef int* actions = &self.actions[0]
        cdef int status, moves = 0
        self.scratch.copy_from(game)
        while moves < game.max_moves:
            status = self.scratch.status()
            if status == TERMINAL:
                break
            if status == CHANCE:
                self.scratch.apply(self.scratch.sample(&self.rng))
            else:
                self.scratch.apply(actions[below(&self.rng, self.scratch.legal(actions))])
                moves += 1
        return 0
