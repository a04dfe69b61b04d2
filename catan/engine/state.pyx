# cython: auto_pickle=False
"""The checked Python face of the rules."""

from catan.engine cimport core as native
from catan.engine.applying cimport try_listed, try_move
from catan.engine.belief cimport Beliefs
from catan.engine.bits cimport total
from catan.engine.convert cimport (
    beliefs_at, counts_of, dice_state, holdings_of, position_of, rules_of, set_position,
    tally_of,
)
from catan.engine.core cimport MOST_SEATS, NOBODY, OUTCOMES
from catan.engine.dice cimport Dice, note_roll, start_dice
from catan.engine.draws cimport is_drawn
from catan.engine.grid cimport fill_layout
from catan.engine.listing cimport legal_moves, outcomes, sample_outcome
from catan.engine.witness cimport sees_outcome
from catan.engine.worlds cimport Belief, hand_in, in_play, surely_held

from catan.engine.board import Board
from catan.engine.moves import Move
from catan.engine.picture import standalone_svg
from catan.engine.position import Position
from catan.engine.refusals import refuse
from catan.engine.sketch import state_text
from catan.engine.terms import Phase, Rules, check_counts, check_int
from catan.engine.validate import check_position

cdef tuple PHASES = tuple(Phase)


cdef class SharedBoard:
    pass


cdef class State:
    """A game in progress. apply() changes it; after() and view() return changed copies.

    Args:
        board: The Board, on which the game starts with the first settlement.
        rules: The Rules. The default is Rules().
    """

    def __cinit__(self, board, rules=None):
        if type(board) is State:  # from copy()
            native.copy_core(&self.core, &(<State>board).core)
            self.shared = (<State>board).shared
            if self.core.num_seats > 2:
                self.beliefs = Beliefs.__new__(Beliefs)
                self.beliefs.share((<State>board).beliefs)
            return
        rules = Rules() if rules is None else rules
        if not isinstance(board, Board) or not isinstance(rules, Rules):
            raise TypeError("a State is made from a Board and Rules")
        position = Position(board=board, rules=rules)
        self.shared = SharedBoard()
        self.shared.board = board
        fill_layout(&self.shared.layout, board)
        set_position(&self.core, &self.shared.layout, position)
        self.beliefs = beliefs_at(&self.core, position)

    cdef bint is_partial(self) noexcept:
        return self.beliefs is not None and self.beliefs.partial

    cdef int seat_index(self, object seat) except -1:
        if type(seat) is int and 0 <= seat < self.core.num_seats:
            return seat
        return check_int("the seat", seat, 0, self.core.num_seats - 1)

    @staticmethod
    def from_position(position):
        """The game at `position`. ValueError names the cause if the rules cannot go on from it."""
        check_position(position)
        cdef State state = State(position.board, position.rules)
        set_position(&state.core, &state.shared.layout, position)
        state.beliefs = beliefs_at(&state.core, position)
        cdef int seat = state.core.turn
        if state.core.phase != native.OVER and state.points(seat) >= state.core.target:
            raise ValueError(f"seat {seat} has the points to win, but the game is not over")
        if state.to_move is not None and not state.legal_moves():
            raise ValueError("the seat to move has no legal move")
        return state

    def position(self):
        """The game as a Position: plain values that can be stored, edited and compared."""
        return position_of(&self.core, self.beliefs, self.shared.board)

    cpdef State copy(self):
        """An independent copy."""
        return State.__new__(State, self)

    def view(self, seat):
        """A copy with only what `seat` knows.

        The other seats' development cards are unknown in it, and so are the cards that one of
        them has stolen from another.
        """
        cdef State view = self.copy()
        cdef int other, viewer = self.seat_index(seat)
        for other in range(self.core.num_seats):
            if other != viewer:
                native.hide_cards(&view.core, other)
        if view.beliefs is not None:
            view.beliefs.narrow(&view.core, viewer)
        return view

    def with_mover(self, seat):
        """A copy in which `seat` is the one to move. It must owe a move, a discard or an answer."""
        cdef State state = self.copy()
        cdef int index = self.seat_index(seat)
        is_silent = not (self.core.talk.gives[index] or self.core.talk.declined >> index & 1)
        is_asked = self.core.phase == native.ANSWERING and is_silent
        if not (index == self.to_move or self.core.seats[index].owed or is_asked):
            raise ValueError(f"seat {seat} owes no move, no discard and no answer")
        state.core.mover = index
        return state

    def with_cards_shown(self, seat, cards):
        """A copy in which all know that `seat` holds the resources `cards`, and what follows."""
        cdef State state = self.copy()
        cards = check_counts("the cards", cards, 19)
        if not any([all(map(int.__le__, cards, hand)) for hand in self.hand_odds(seat)]):
            raise ValueError(f"seat {seat} cannot hold these cards")
        if state.beliefs is not None:
            state.beliefs.show(&state.core, seat, tally_of(cards))
        return state

    def legal_moves(self):
        """The decisions open to `to_move`: trades by the lot, and discards by the card.

        Offers to other seats are too many to list. If the mover's hand is not known, these are
        the moves that any of its possible hands allows.
        """
        return legal_moves(&self.core, self.beliefs)

    def outcomes(self):
        """What chance may do now, as pairs of a Move and its odds. Empty at a decision."""
        return outcomes(&self.core, self.beliefs)

    def sample_outcome(self, rng):
        """Draw one of outcomes() with `rng`, a random.Random, without applying it."""
        if not native.is_chance(&self.core):
            raise ValueError("chance has nothing to decide now")
        return sample_outcome(&self.core, self.beliefs, rng.random())

    def apply(self, move):
        """Make `move`, a decision or an outcome. IllegalMove says why not, and changes nothing."""
        cdef State after
        if not try_listed(&self.core, self.beliefs, move):
            after = checked_after(self, move)
            native.copy_core(&self.core, &after.core)
            self.beliefs = after.beliefs

    def after(self, move):
        """A copy in which `move` has been made. IllegalMove says why it cannot be."""
        cdef State state = self.copy()
        if not try_listed(&state.core, state.beliefs, move):
            state = checked_after(self, move)
        if state.beliefs is not None:
            state.beliefs.seal()
        return state

    @property
    def board(self):
        """The Board."""
        return self.shared.board

    @property
    def rules(self):
        """The Rules."""
        return rules_of(&self.core)

    @property
    def phase(self):
        """The Phase, which says what sort of decision or chance comes next."""
        return PHASES[self.core.phase]

    @property
    def turn(self):
        """The seat whose turn it is, even while another seat discards or answers an offer."""
        return self.core.turn

    @property
    def to_move(self):
        """The seat that decides now. None while chance acts, and after the end."""
        return self.core.mover if native.is_decision(&self.core) else None

    @property
    def is_chance(self):
        """Whether a roll, a draw or a steal comes next."""
        return native.is_chance(&self.core)

    @property
    def winner(self):
        """The seat that has won, or None."""
        return self.core.turn if self.core.phase == native.OVER else None

    @property
    def is_drawn(self):
        """Whether no seat can win any more, by what this state knows. The rules still allow moves.

        It is never true of a game that could be won, however the seats play.
        """
        return is_drawn(&self.core)

    @property
    def is_over(self):
        """Whether the game is won or drawn."""
        return self.core.phase == native.OVER or is_drawn(&self.core)

    @property
    def victim(self):
        """The seat that is being robbed, in Phase.STEAL, or None."""
        return self.core.victim if self.core.phase == native.STEALING else None

    def sees_outcome(self, seat):
        """Whether `seat` sees what chance does now.

        A draw is seen only by the buyer, and a steal only by the thief and the victim.
        """
        return sees_outcome(&self.core, self.seat_index(seat))

    @property
    def turns_done(self):
        """How many turns are over, those of the setup included."""
        return self.core.turns_done

    @property
    def robber(self):
        """The hex on which the robber stands."""
        return self.core.robber

    @property
    def bank(self):
        """The cards that are surely in the bank, by Resource."""
        if self.is_partial():
            return counts_of(native.FULL_BANK - in_play(self.beliefs.of(0)))
        return counts_of(self.core.bank)

    @property
    def deck_size(self):
        """How many development cards are left to buy."""
        return native.deck_size(&self.core)

    @property
    def unseen_cards(self):
        """By Card: the deck and all seats' unknown cards together."""
        return counts_of(self.core.unseen)

    @property
    def longest_road(self):
        """The seat that holds Longest Road, or None."""
        return None if self.core.longest_road == native.NOBODY else self.core.longest_road

    @property
    def largest_army(self):
        """The seat that holds Largest Army, or None."""
        return None if self.core.largest_army == native.NOBODY else self.core.largest_army

    def holdings(self, seat):
        """The pieces and cards of `seat`, as Holdings."""
        return holdings_of(&self.core, self.beliefs, self.seat_index(seat))

    def hand(self, seat):
        """The cards that `seat` surely holds, by Resource. hand_odds() tells of any others."""
        if self.is_partial():
            return counts_of(surely_held(self.beliefs.of(0), self.seat_index(seat)))
        return counts_of(self.core.seats[self.seat_index(seat)].hand)

    def hand_size(self, seat):
        """How many resource cards `seat` holds, whether or not they are known."""
        return total(self.core.seats[self.seat_index(seat)].hand)

    def hand_odds(self, seat):
        """The odds of each hand that `seat` may hold, the likeliest first.

        There are several only after cards have moved that this state did not see, as in a view().
        """
        if not self.is_partial():
            return {self.hand(seat): 1.0}
        cdef const Belief* belief = self.beliefs.of(0)
        cdef int i, index = self.seat_index(seat)
        weights = {}
        for i in range(belief.size):
            hand = counts_of(hand_in(belief, i, index))
            weights[hand] = weights.get(hand, 0) + belief.worlds[i].weight
        summed, ranked = sum(weights.values()), sorted(weights, key=weights.get, reverse=True)
        return {hand: weights[hand] / summed for hand in ranked}

    def points(self, seat):
        """The points of `seat`, with the point cards that this state knows of."""
        return native.all_points(&self.core.seats[self.seat_index(seat)])

    def visible_points(self, seat):
        """The points of `seat` without its point cards."""
        return self.core.seats[self.seat_index(seat)].points

    def road_length(self, seat):
        """The length of the longest road of `seat`."""
        return self.core.seats[self.seat_index(seat)].road_length

    def trade_rates(self, seat):
        """By Resource, how many cards `seat` must give the bank for one."""
        return counts_of(self.core.seats[self.seat_index(seat)].rates)

    def production(self, seat):
        """By Resource, the cards that `seat` gets in 36 rolls if the robber blocks nothing."""
        return counts_of(self.core.seats[self.seat_index(seat)].income)

    def dice_odds(self, seat=None):
        """The odds of each total if `seat` rolled now. The default is the next seat to roll."""
        cdef int totals[OUTCOMES]
        cdef float odds[OUTCOMES]
        if seat is None:
            in_setup = self.core.turns_done < 2 * self.core.num_seats
            seat = 0 if in_setup else (self.core.turn + self.core.rolled) % self.core.num_seats
        cdef int listed = native.dice_odds(&self.core, self.seat_index(seat), totals, odds)
        return dict.fromkeys(range(2, 13), 0.0) | {totals[i]: odds[i] for i in range(listed)}

    def __eq__(self, other):
        if not isinstance(other, State):
            return NotImplemented
        return self.position() == other.position()

    def __reduce__(self):
        return restore, (self.position(), self.core.mover, self.beliefs)

    def __str__(self):
        return state_text(self)

    def _repr_svg_(self):
        return standalone_svg(self)

    def __repr__(self):
        score = " to ".join([str(self.points(seat)) for seat in range(self.core.num_seats)])
        return f"<State: {score}, seat {self.turn}'s turn, {self.phase.name}>"


cdef State checked_after(State before, object move):
    if not isinstance(move, Move):
        raise TypeError(f"expected a Move, not {move!r}")
    cdef State state = before.copy()
    if not try_move(&state.core, state.beliefs, state, move):
        raise refuse(before, move)
    return state


def restore(position, mover, Beliefs beliefs=None):
    cdef State state = State.from_position(position)
    if beliefs is not None:
        state.beliefs.copy_from(beliefs)
        if beliefs.partial:
            state.beliefs.narrow(&state.core, NOBODY)
    return state.with_mover(mover) if position.phase in (Phase.DISCARD, Phase.ANSWER) else state


def dice_after(rolls, seats=2):
    """The DiceState of balanced dice after `rolls`, which are pairs of a seat and a total."""
    cdef Dice dice
    start_dice(&dice, check_int("the number of seats", seats, 2, MOST_SEATS))
    for seat, number in rolls:
        check_int("the total of the dice", number, 2, 12)
        note_roll(&dice, check_int("the seat", seat, 0, seats - 1), number)
    return dice_state(&dice)
