"""The base class of every game: defaults for the contract, and its checked Python face."""

import operator

from libc.stdint cimport uint64_t
from libc.stdlib cimport free, malloc

from search.rng cimport Rng, mix, pick, uniform

CHANCE_TURN = CHANCE
GAME_OVER = TERMINAL

cdef enum:
    SMALL = 64  # outcome lists up to this size live on the stack


cdef class Game:
    """One position of a game. See game.pxd for the methods that a game overrides.

    Args:
        num_seats: From 1 to 4.
        num_actions: Moves are numbered from 0 up to this.
        num_outcomes: So are the outcomes of chance. It is 0 in a game without chance.
        max_moves: Matches and self-play stop a game after so many decisions.
    """

    name = "game"

    def __init__(self, int num_seats, int num_actions, int num_outcomes=0, int max_moves=10000):
        if not 1 <= num_seats <= MOST_SEATS:
            raise ValueError(f"a game has one to four seats, not {num_seats}")
        if not (0 < num_actions < 65536 and 0 <= num_outcomes < 65536):
            raise ValueError("a game has 1 to 65,535 actions and at most 65,535 chance outcomes")
        self.num_seats = num_seats
        self.num_actions = num_actions
        self.num_outcomes = num_outcomes
        self.max_moves = max_moves

    cdef int status(self) except -1 nogil:
        raise NotImplementedError("a game must define status")

    cdef int legal(self, int* out) except -1 nogil:
        raise NotImplementedError("a game must define legal")

    cdef int apply(self, int action) except -1 nogil:
        raise NotImplementedError("a game must define apply")

    cdef int copy_from(self, Game other) except -1 nogil:
        raise NotImplementedError("a game must define copy_from")

    cdef float result(self) except? -2 nogil:
        cdef float shares[MOST_SEATS]
        if self.num_seats <= 2:
            raise NotImplementedError("a game must define result")
        self.share_out(shares)
        return 2 * shares[0] - 1

    cdef int share_out(self, float* shares) except -1 nogil:
        if self.num_seats > 2:
            raise NotImplementedError("a game of more than two seats must define share_out")
        shares[0] = (1 + self.result()) / 2
        shares[1] = 1 - shares[0]
        return 0

    cdef int odds(self, int* outcomes, float* odds) except -1 nogil:
        return 0

    cdef int sample(self, Rng* rng) except -1 nogil:
        cdef int small[2 * SMALL]
        cdef int* outcomes = small
        cdef float* odds
        cdef int count
        if self.num_outcomes > SMALL:
            outcomes = <int*>malloc(2 * self.num_outcomes * sizeof(int))
            if outcomes == NULL:
                raise MemoryError
        try:
            odds = <float*>(outcomes + self.num_outcomes)
            count = self.odds(outcomes, odds)
            if count == 0:
                raise NotImplementedError("a game with chance must define odds or sample")
            return outcomes[pick(odds, count, uniform(rng))]
        finally:
            if outcomes != small:
                free(outcomes)

    cdef int chance_stream(self) except -1 nogil:
        return 0

    cdef uint64_t key(self, int viewer) except? 0 nogil:
        return 0

    cdef int determinize(self, int viewer, Rng* rng) except -1 nogil:
        return NO_SECRETS

    cdef bint is_private(self, int viewer) except -1 nogil:
        return False

    cdef int possible(self, int viewer, int* out) except -1 nogil:
        return self.legal(out)

    cdef int allows(self, int action) except -1 nogil:
        return CANNOT_TELL

    cdef int observe(self, int outcome, int viewer) except -1 nogil:
        return outcome

    cdef bint is_certain(self, int viewer) except -1 nogil:
        cdef Rng rng = Rng(0)
        return self.determinize(viewer, &rng) == NO_SECRETS

    cdef list listed(self, int viewer):
        """legal(), or with a viewer possible(), as a list."""
        if self.status() >= CHANCE:
            return []
        cdef bytearray room = bytearray(self.num_actions * sizeof(int))
        cdef int* out = <int*><char*>room
        cdef int count = self.legal(out) if viewer < 0 else self.possible(viewer, out)
        return [out[i] for i in range(count)]

    def copy(self):
        """An independent copy of this position."""
        raise NotImplementedError("a game must define copy")

    def reset(self, seed):
        """Start a new game. `seed` decides any random setup."""
        raise NotImplementedError("a game must define reset")

    def encoder(self, blocks=None):
        """The Encoder that shows this game to a net, with the named feature `blocks` or all."""
        raise NotImplementedError(f"{self.name} has no encoder, so no net can play it")

    def negotiator(self, evaluator):
        """The Negotiator that deals with other seats for one player, or None in a game without.

        It judges with `evaluator`. Given None, it agrees to nothing.
        """
        return None

    def _when_lost(self, evaluator):
        """What plans a hopeless mover's turn for a player that has `evaluator`."""
        return evaluator

    def action_name(self, int action):
        """How a person would name `action`, which at a chance node is an outcome."""
        return str(action)

    def turn(self):
        """The seat to move, CHANCE_TURN or GAME_OVER."""
        return self.status()

    def actions(self):
        """The mover's legal actions; none at a chance node or after the end."""
        return self.listed(-1)

    def possible_actions(self, viewer):
        """The actions that the mover may have, for all that `viewer` knows."""
        return self.listed(checked_seat(self, viewer))

    def outcomes(self):
        """(outcome, probability) pairs at a chance node, if the game lists its odds."""
        if self.status() != CHANCE:
            return []
        cdef bytearray room = bytearray(2 * self.num_outcomes * sizeof(int))
        cdef int* outcomes = <int*><char*>room
        cdef float* odds = <float*>(outcomes + self.num_outcomes)
        return [(outcomes[i], odds[i]) for i in range(self.odds(outcomes, odds))]

    def sample_outcome(self, seed):
        """The outcome that `seed` draws at this chance node. It is not taken."""
        cdef Rng rng = seeded(seed)
        if self.status() != CHANCE:
            raise ValueError("this is not a chance node")
        return self.sample(&rng)

    def observed(self, int outcome, viewer):
        """What `viewer` would see of an outcome of this chance node."""
        if not 0 <= outcome < self.num_outcomes:
            raise ValueError(f"{self.name} has no outcome {outcome}")
        return self.observe(outcome, checked_seat(self, viewer))

    def play(self, int action):
        """Make `action`, a move or a chance outcome. One that is not legal raises ValueError."""
        cdef int status = self.status()
        if status == TERMINAL:
            raise ValueError("the game is over")
        if status != CHANCE:
            if action not in self.listed(-1):
                raise ValueError(f"action {action} is not legal here")
        elif action not in (dict(self.outcomes()) or range(self.num_outcomes)):
            raise ValueError(f"outcome {action} cannot happen here")
        self.apply(action)

    def value(self):
        """Seat 0's result in [-1, 1], if the game stopped here."""
        return self.result()

    def shares(self):
        """Each seat's share of the win, if the game stopped here. A draw divides it."""
        cdef float shares[MOST_SEATS]
        self.share_out(shares)
        return [shares[seat] for seat in range(self.num_seats)]

    def position_key(self, viewer):
        """A hash of all that `viewer` knows, or 0 if the game has no keys."""
        return self.key(checked_seat(self, viewer))

    def private(self, viewer):
        """Whether the next step's moves or odds depend on something hidden from `viewer`."""
        return self.is_private(checked_seat(self, viewer))

    def redeal(self, viewer, seed):
        """Deal again, as `seed` decides, whatever `viewer` cannot see."""
        cdef Rng rng = seeded(seed)
        self.determinize(checked_seat(self, viewer), &rng)


cdef int checked_seat(Game game, int seat) except -1:
    if not 0 <= seat < game.num_seats:
        raise ValueError(f"{game.name} has no seat {seat}")
    return seat


cdef Rng seeded(object seed) except *:
    return Rng(mix(<uint64_t>(operator.index(seed) & 0xFFFFFFFFFFFFFFFF)))
