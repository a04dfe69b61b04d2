"""One move of lookahead. See lookahead.pxd."""

from array import array

from search.evaluator cimport Estimate
from search.game cimport CHANCE, MOST_SEATS, TERMINAL, seeded


cdef class Lookahead:
    def __init__(self, Evaluator evaluator not None, seed=0, expand_chance=True):
        self.evaluator = evaluator
        self.expand_chance = expand_chance
        self.rng = seeded(seed)
        self.embedding = array("f", [0]) * (evaluator.embedding_size + 1)

    cpdef prepare(self, Game game):
        self.evaluator.prepare(game)
        self.dealt = <Game?>game.copy()
        self.moved = <Game?>game.copy()
        self.batched, self.batch_size = 0, max(1, self.evaluator.batch_size)
        self.owned = [<Game?>game.copy() for _ in range(self.batch_size)]
        for i, owned in enumerate(self.owned):
            self.batch[i] = <PyObject*>owned
        self.afterwards = array("f", [0]) * (game.num_outcomes + 1)
        self.outcomes = array("i", [0]) * (game.num_outcomes + 1)
        self.odds = array("f", [0]) * (game.num_outcomes + 1)

    cdef float judge(self, Game game, int viewer) except? -2 nogil:
        cdef Estimate estimate
        if game.status() == TERMINAL:
            return game.result()
        self.evaluator.evaluate(game, viewer, &estimate, &self.embedding[0])
        self.evaluations += 1
        return estimate.value

    cdef int ask(self, Game game, int step, int viewer, float* value) except -1 nogil:
        """Have the value after a move or an outcome written, at the latest by answer()."""
        cdef PyObject* after = self.batch[self.batched]
        (<Game>after).copy_from(game)
        (<Game>after).apply(step)
        if (<Game>after).status() == TERMINAL:
            value[0] = (<Game>after).result()
            return 0
        self.targets[self.batched] = value
        self.batched += 1
        return self.answer(viewer) if self.batched == self.batch_size else 0

    cdef int answer(self, int viewer) except -1 nogil:
        cdef Estimate estimates[MOST_BATCHED]
        cdef float* unused[MOST_BATCHED]
        cdef int i, count = self.batched
        self.batched = 0
        for i in range(count):
            unused[i] = &self.embedding[0]
        self.evaluator.evaluate_many(self.batch, count, viewer, estimates, unused)
        for i in range(count):
            self.targets[i][0] = estimates[i].value
        self.evaluations += count
        return 0

    cdef int value_outcomes(self, Game game, int viewer) except -1 nogil:
        """Fill `outcomes`, `odds` and `afterwards`, and return how many there are."""
        cdef int i, count = game.odds(&self.outcomes[0], &self.odds[0])
        for i in range(count):
            self.ask(game, self.outcomes[i], viewer, &self.afterwards[i])
        self.answer(viewer)
        return count

    cdef float expectation(self, Game game, int viewer) except? -2 nogil:
        cdef int i, count = self.value_outcomes(game, viewer)
        cdef float mean = 0
        for i in range(count):
            mean += self.odds[i] * self.afterwards[i]
        return mean if count else self.judge(game, viewer)

    cdef float luck(self, Game game, int viewer, int outcome, float* value) except? -3 nogil:
        cdef int i, taken = 0, count = self.value_outcomes(game, viewer)
        cdef float luck = 0
        while taken < count and self.outcomes[taken] != outcome:
            taken += 1
        if taken == count:
            self.ask(game, outcome, viewer, &self.afterwards[taken])
            self.answer(viewer)
        value[0] = self.afterwards[taken]
        for i in range(count):
            luck += self.odds[i] * (value[0] - self.afterwards[i])
        return luck

    cdef int shortlist(
        self, Game game, int* actions, int count, int kept, float* logits
    ) except -1 nogil:
        cdef int i, j, best, mover = game.status()
        cdef Estimate estimate
        cdef float ratings[MOST_SEATS]
        if game.num_seats > 2:
            self.evaluator.rate_seats(game, mover, 1 << mover, ratings, &self.embedding[0])
        else:
            self.evaluator.evaluate(game, mover, &estimate, &self.embedding[0])
        self.evaluator.score_moves(game, mover, &self.embedding[0], actions, count, logits)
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
        cdef int i, mover = game.status()
        self.dealt.copy_from(game)
        self.dealt.determinize(mover, &self.rng)
        for i in range(count):
            if self.expand_chance:
                self.moved.copy_from(self.dealt)
                self.moved.apply(actions[i])
                if self.moved.status() == CHANCE and not self.evaluator.is_firm(self.moved):
                    values[i] = self.expectation(self.moved, mover)
                    continue
            self.ask(self.dealt, actions[i], mover, &values[i])
        return self.answer(mover)

    cdef int judge_seats(self, Game game, int viewer, float* chances) except -1 nogil:
        self.evaluations += game.num_seats
        return self.evaluator.seat_chances(game, viewer, chances, &self.embedding[0])

    cdef int chances_after(self, Game game, int step, int viewer, float* chances) except -1 nogil:
        (<Game>self.batch[0]).copy_from(game)
        (<Game>self.batch[0]).apply(step)
        return self.judge_seats(<Game>self.batch[0], viewer, chances)

    cdef int mean_chances(
        self, Game game, int viewer, int taken, float* chances, float* mean
    ) except -1 nogil:
        """Returns how many outcomes there are. `chances` are those after the one `taken`."""
        cdef float other[MOST_SEATS]
        cdef float* after
        cdef int i, seat, count = game.odds(&self.outcomes[0], &self.odds[0])
        for seat in range(MOST_SEATS):
            mean[seat] = 0
        for i in range(count):
            after = chances if self.outcomes[i] == taken else other
            self.chances_after(game, self.outcomes[i], viewer, after)
            for seat in range(MOST_SEATS):
                mean[seat] += self.odds[i] * after[seat]
        return count

    cdef int expected_chances(self, Game game, int viewer, float* chances) except -1 nogil:
        if not self.mean_chances(game, viewer, -1, NULL, chances):
            self.judge_seats(game, viewer, chances)
        return 0

    cdef int seat_luck(
        self, Game game, int viewer, int outcome, float* chances, float* luck
    ) except -1 nogil:
        cdef int seat
        chances[0] = -1
        cdef int count = self.mean_chances(game, viewer, outcome, chances, luck)
        if chances[0] < 0:
            self.chances_after(game, outcome, viewer, chances)
        for seat in range(MOST_SEATS):
            luck[seat] = chances[seat] - luck[seat] if count else 0
        return 0

    cdef int move_chances(
        self, Game game, const int* actions, int count, float* chances
    ) except -1 nogil:
        cdef int i, mover = game.status()
        self.dealt.copy_from(game)
        self.dealt.determinize(mover, &self.rng)
        for i in range(count):
            self.moved.copy_from(self.dealt)
            self.moved.apply(actions[i])
            if self.expand_chance and self.moved.status() == CHANCE:
                self.expected_chances(self.moved, mover, chances + i * MOST_SEATS)
            else:
                self.judge_seats(self.moved, mover, chances + i * MOST_SEATS)
        return 0

    def own_chances(self, Game game not None):
        """With more than two seats: the mover's chance of winning after each legal move."""
        legal = game.actions()
        if not legal:
            return {}
        cdef int[::1] actions = array("i", legal)
        chances = array("f", [0]) * (len(legal) * MOST_SEATS)
        cdef float[::1] out = chances
        self.prepare(game)
        self.move_chances(game, &actions[0], len(legal), &out[0])
        return dict(zip(legal, chances[game.status()::MOST_SEATS]))

    def values(self, Game game not None):
        """Seat 0's value after each legal move, judged from the mover's view."""
        legal = game.actions()
        if not legal:
            return {}
        cdef int[::1] actions = array("i", legal)
        values = array("f", [0]) * len(legal)
        cdef float[::1] out = values
        self.prepare(game)
        self.move_values(game, &actions[0], len(legal), &out[0])
        return dict(zip(legal, values))
