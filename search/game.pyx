"""The base class of every game: defaults for the contract, and its checked Python face."""

import operator

from libc.stdint cimport uint64_t
from libc.stdlib cimport free, malloc

from search.rng cimport Rng, mix, pick, uniform

CHANCE_TURN = CHANCE
GAME_OVER = TERMINAL

cdef enum:
    SMALL = 64  # outcome lists up to this size live on the stack


cdef class PythonFace:
    """The native methods of a Game as Python calls them, with their arguments checked."""

    def turn(self):
        """The seat to move, CHANCE_TURN or GAME_OVER."""
        return (<Game?>self).turn()

    def actions(self):
        """The mover's legal actions; none at a chance node or after the end."""
        return listed_actions(self, -1)

    def play(self, int action):
        """Make `action`, a move or a chance outcome. One that is not legal raises ValueError."""
        (<Game?>self).play_checked(action)

    def shares(self):
        """Each seat's share of the win, if the game stopped here. A draw divides it."""
        cdef Game game = self
        cdef float shares[MOST_SEATS]
        game.shares(shares)
        return [shares[seat] for seat in range(game.num_seats)]

    def value(self):
        """Seat 0's share of the win on the scale from -1 to 1, which game logs store."""
        return 2 * self.shares()[0] - 1

    def outcomes(self):
        """(outcome, probability) pairs at a chance node, if the game lists its odds."""
        cdef Game game = self
        if game.turn() != CHANCE:
            return []
        cdef bytearray room = bytearray(2 * game.num_outcomes * sizeof(int))
        cdef int* outcomes = <int*><char*>room
        cdef float* odds = <float*>(outcomes + game.num_outcomes)
        return [(outcomes[i], odds[i]) for i in range(game.outcomes(outcomes, odds))]

    def sample_outcome(self, seed):
        """The outcome that `seed` draws at this chance node. It is not taken."""
        cdef Game game = self
        cdef Rng rng = seeded(seed)
        if game.turn() != CHANCE:
            raise ValueError("this is not a chance node")
        return game.sample_outcome(&rng)

    def chance_stream(self):
        """A small number for the sort of chance that this is, or 0 if the game has one sort."""
        return (<Game?>self).chance_stream()

    def position_key(self, viewer):
        """A hash of all that `viewer` knows, or 0 if the game has no keys."""
        return (<Game?>self).position_key(checked_seat(self, viewer))

    def redeal(self, viewer, seed):
        """Deal again, as `seed` decides, whatever `viewer` cannot see."""
        cdef Rng rng = seeded(seed)
        (<Game?>self).redeal(checked_seat(self, viewer), &rng)

    def private(self, viewer):
        """Whether the next step's moves or odds depend on something hidden from `viewer`."""
        return (<Game?>self).private(checked_seat(self, viewer))

    def possible_actions(self, viewer):
        """The actions that the mover may have, for all that `viewer` knows."""
        return listed_actions(self, checked_seat(self, viewer))

    def observed(self, int outcome, viewer):
        """What `viewer` would see of an outcome of this chance node."""
        cdef Game game = self
        if not 0 <= outcome < game.num_outcomes:
            raise ValueError(f"{game.name} has no outcome {outcome}")
        return game.observed(outcome, checked_seat(game, viewer))


cdef class Game(PythonFace):
    """One position of a game. See game.pxd for the methods that a game overrides.

    Args:
        num_seats: From 1 to 4.
        num_actions: Moves are numbered from 0 up to this.
        num_outcomes: So are the outcomes of chance. It is 0 in a game without chance.
        max_moves: Matches and self-play stop a game after so many decisions.
    """

    name = "game"
    how_to_win = ""  # a sentence for a person who plays
    search_settings = {}  # fields of search.settings.Settings that suit this game better

    def __init__(self, int num_seats, int num_actions, int num_outcomes=0, int max_moves=10000):
        if not 1 <= num_seats <= MOST_SEATS:
            raise ValueError(f"a game has one to four seats, not {num_seats}")
        if not (0 < num_actions < 65536 and 0 <= num_outcomes < 65536):
            raise ValueError("a game has 1 to 65,535 actions and at most 65,535 chance outcomes")
        self.num_seats = num_seats
        self.num_actions = num_actions
        self.num_outcomes = num_outcomes
        self.max_moves = max_moves

    cdef int turn(self) except -1 nogil:
        raise NotImplementedError("a game must define turn")

    cdef int actions(self, int* out) except -1 nogil:
        raise NotImplementedError("a game must define actions")

    cdef int play(self, int action) except -1 nogil:
        raise NotImplementedError("a game must define play")

    cdef int copy_from(self, Game other) except -1 nogil:
        raise NotImplementedError("a game must define copy_from")

    cdef int shares(self, float* out) except -1 nogil:
        raise NotImplementedError("a game must define shares")

    cdef int outcomes(self, int* outcomes, float* odds) except -1 nogil:
        return 0

    cdef int sample_outcome(self, Rng* rng) except -1 nogil:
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
            count = self.outcomes(outcomes, odds)
            if count == 0:
                raise NotImplementedError("chance needs outcomes or sample_outcome")
            return outcomes[pick(odds, count, uniform(rng))]
        finally:
            if outcomes != small:
                free(outcomes)

    cdef int chance_stream(self) except -1 nogil:
        return 0

    cdef bint is_roll(self) except -1 nogil:
        return True

    cdef uint64_t position_key(self, int viewer) except? 0 nogil:
        return 0

    cdef int redeal(self, int viewer, Rng* rng) except -1 nogil:
        return NO_SECRETS

    cdef bint private(self, int viewer) except -1 nogil:
        return False

    cdef int possible_actions(self, int viewer, int* out) except -1 nogil:
        return self.actions(out)

    cdef int allows(self, int action) except -1 nogil:
        return CANNOT_TELL

    cdef int observed(self, int outcome, int viewer) except -1 nogil:
        return outcome

    cdef bint is_certain(self, int viewer) except -1 nogil:
        cdef Rng rng = Rng(0)
        return self.redeal(viewer, &rng) == NO_SECRETS

    cdef int show_deal(self, bint shown) except -1 nogil:
        return 0

    cdef play_checked(self, int action):
        cdef int turn = self.turn()
        if turn == TERMINAL:
            raise ValueError("the game is over")
        if turn != CHANCE:
            if action not in listed_actions(self, -1):
                raise ValueError(f"action {action} is not legal here")
        elif action not in (dict((<object>self).outcomes()) or range(self.num_outcomes)):
            raise ValueError(f"outcome {action} cannot happen here")
        self.play(action)

    # The hooks that hold the GIL

    def copy(self):
        """An independent copy of this position."""
        raise NotImplementedError("a game must define copy")

    def reset(self, seed):
        """Start a new game. `seed` decides any random setup."""
        raise NotImplementedError("a game must define reset")

    def encoder(self, blocks=None):
        """The Encoder that shows this game to a net, with the named feature `blocks` or all."""
        raise NotImplementedError(f"{self.name} has no encoder, so no net can play it")

    def variant(self, seed):
        """The game for one batch of self-play, if it should differ in more than reset() can."""
        return self

    def roster(self):
        """A search.players.Roster of the game's own players, which every command then offers."""
        return None

    def trader(self, evaluator):
        """The Trader that deals with other seats for one player, or None in a game without.

        It judges with `evaluator`. Given None, it agrees to nothing.
        """
        return None

    def offers(self):
        """The mover's offers to other seats: legal actions that are too many for actions()."""
        return []

    def offer_blocks(self):
        """The feature blocks that show the terms of an open offer, if the usual ones do not."""
        return None

    def winning_action(self):
        """An action after which the mover is sure to win in this turn, or None.

        It may read only what the mover knows. The tree proves wins too, but only those that it
        happens on, and none through chance.
        """
        return None

    def has_secrets(self):
        """Whether a seat may ever know what another does not."""
        cdef Rng rng = Rng(0)
        return (<Game?>self.copy()).redeal(0, &rng) != NO_SECRETS

    def action_name(self, int action):
        """How a person would name `action`, which at a chance node is an outcome."""
        return str(action)

    def summary(self):
        """Named figures of a finished game for one seat. Matches report their means."""
        return {}

    def describe(self, viewer):
        """The position in text, without what `viewer` cannot see."""
        return str(self)

    def __str__(self):
        return ""


cdef list listed_actions(Game game, int viewer):
    if game is None or game.turn() >= CHANCE:
        return []
    cdef bytearray room = bytearray(game.num_actions * sizeof(int))
    cdef int* out = <int*><char*>room
    cdef int count = game.actions(out) if viewer < 0 else game.possible_actions(viewer, out)
    return [out[i] for i in range(count)]


cdef int checked_seat(Game game, int seat) except -1:
    if not 0 <= seat < game.num_seats:
        raise ValueError(f"{game.name} has no seat {seat}")
    return seat


cdef Rng seeded(object seed) except *:
    return Rng(mix(<uint64_t>(operator.index(seed) & 0xFFFFFFFFFFFFFFFF)))
