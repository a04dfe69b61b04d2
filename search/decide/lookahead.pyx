"""One step of lookahead, for moves and for luck. See lookahead.pxd."""

from array import array

from libc.string cimport memcpy, memset

from search.evaluator cimport Estimate
from search.game cimport CHANCE, MOST_SEATS, TERMINAL, checked_seat, listed_actions, seeded


cdef class Lookahead:
    def __init__(self, Evaluator evaluator not None, seed=0, expand_chance=True):
        self.evaluator = evaluator
        self.expand_chance = expand_chance
        self.rng = seeded(seed)
        self.embeddings = array("f", [0]) * (MOST_BATCHED * evaluator.embedding_size + 1)

    cpdef prepare(self, Game game):
        self.evaluator.prepare(game)
        self.dealt = <Game?>game.copy()
        self.moved = <Game?>game.copy()
        self.batched, self.batch_size = 0, max(1, self.evaluator.batch_size)
        self.owned = [<Game?>game.copy() for _ in range(self.batch_size)]
        for i, owned in enumerate(self.owned):
            self.batch[i] = <PyObject*>owned
        self.afterwards = array("f", [0]) * ((game.num_outcomes + 1) * MOST_SEATS)
        self.outcomes = array("i", [0]) * (game.num_outcomes + 1)
        self.odds = array("f", [0]) * (game.num_outcomes + 1)

    cdef int ask(self, Game game, int step, int viewer, float* value) except -1 nogil:
        """Have the value after a step, or below 0 without one, written by the next answer()."""
        cdef PyObject* after = self.batch[self.batched]
        (<Game>after).copy_from(game)
        if step >= 0:
            (<Game>after).play(step)
        memset(value, 0, MOST_SEATS * sizeof(float))
        if (<Game>after).turn() == TERMINAL:
            (<Game>after).shares(value)
            return 0
        self.targets[self.batched] = value
        self.batched += 1
        return self.answer(viewer) if self.batched == self.batch_size else 0

    cdef int answer(self, int viewer) except -1 nogil:
        cdef Estimate estimates[MOST_BATCHED]
        cdef float* embeddings[MOST_BATCHED]
        cdef int i, count = self.batched, size = self.evaluator.embedding_size
        self.batched = 0
        for i in range(count):
            embeddings[i] = &self.embeddings[i * size]
        if count:
            self.evaluator.evaluate_many(self.batch, count, viewer, estimates, embeddings)
        for i in range(count):
            memcpy(self.targets[i], estimates[i].chances, self.dealt.num_seats * sizeof(float))
        self.evaluations += count
        return 0

    cdef int judge(self, Game game, int viewer, float* value) except -1 nogil:
        self.ask(game, -1, viewer, value)
        return self.answer(viewer)

    cdef int expectation(self, Game game, int viewer, float* mean) except -1 nogil:
        """Returns how many outcomes there are, and leaves their values in `afterwards`."""
        cdef int i, k, count = game.outcomes(&self.outcomes[0], &self.odds[0])
        for i in range(count):
            self.ask(game, self.outcomes[i], viewer, &self.afterwards[i * MOST_SEATS])
        self.answer(viewer)
        for k in range(MOST_SEATS):
            mean[k] = 0
            for i in range(count):
                mean[k] += self.odds[i] * self.afterwards[i * MOST_SEATS + k]
        return count

    cdef int weigh_outcome(
        self, Game game, int viewer, int outcome, float* value, float* luck
    ) except -1 nogil:
        cdef int k, taken = 0, count = self.expectation(game, viewer, luck)
        while taken < count and self.outcomes[taken] != outcome:
            taken += 1
        if taken == count:
            self.ask(game, outcome, viewer, &self.afterwards[taken * MOST_SEATS])
            self.answer(viewer)
        for k in range(MOST_SEATS):
            value[k] = self.afterwards[taken * MOST_SEATS + k]
            luck[k] = value[k] - luck[k] if count else 0
        return 0

    cdef int shortlist(
        self, Game game, int* actions, int count, int kept, float* logits
    ) except -1 nogil:
        cdef int i, j, best, mover = game.turn()
        cdef Estimate estimate
        self.evaluator.evaluate(game, mover, &estimate, &self.embeddings[0])
        self.evaluator.score_moves(game, mover, &self.embeddings[0], actions, count, logits)
        for i in range(kept):
            best = i
            for j in range(i + 1, count):
                if logits[j] > logits[best]:
                    best = j
            actions[i], actions[best] = actions[best], actions[i]
            logits[i], logits[best] = logits[best], logits[i]
        return 0

    cdef int move_values(
        self, Game game, const int* actions, int count, float* values
    ) except -1 nogil:
        cdef int i, mover = game.turn()
        self.dealt.copy_from(game)
        self.dealt.redeal(mover, &self.rng)
        for i in range(count):
            if self.expand_chance:
                self.moved.copy_from(self.dealt)
                self.moved.play(actions[i])
                if self.moved.turn() == CHANCE and not self.evaluator.is_firm(self.moved):
                    if self.expectation(self.moved, mover, values + i * MOST_SEATS):
                        continue
            self.ask(self.dealt, actions[i], mover, values + i * MOST_SEATS)
        return self.answer(mover)

    def chances(self, Game game not None):
        """Each seat's chance after each legal move, judged from the mover's view."""
        legal = listed_actions(game, -1)
        if not legal:
            return {}
        cdef int[::1] actions = array("i", legal)
        values = array("f", [0]) * (len(legal) * MOST_SEATS)
        cdef float[::1] out = values
        self.prepare(game)
        self.move_values(game, &actions[0], len(legal), &out[0])
        return {
            action: tuple(values[i * MOST_SEATS:i * MOST_SEATS + game.num_seats])
            for i, action in enumerate(legal)
        }

    def luck(self, Game game not None, viewer, int outcome):
        """What an outcome of this chance node adds to each seat's chance, as `viewer` judges."""
        if game.turn() != CHANCE:
            raise ValueError("this is not a chance node")
        found = array("f", [0]) * (2 * MOST_SEATS)
        cdef float[::1] out = found
        self.prepare(game)
        self.moved.play_checked(outcome)
        self.weigh_outcome(game, checked_seat(game, viewer), outcome, &out[MOST_SEATS], &out[0])
        return tuple(found[:game.num_seats])
