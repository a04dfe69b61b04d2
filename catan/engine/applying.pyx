"""Checks a Move against the rules, and makes it. See applying.pxd."""

import warnings

from catan.engine cimport core as native
from catan.engine.bits cimport Tally, count, covers, one, total
from catan.engine.convert cimport tally_of
from catan.engine.core cimport ACTIONS, MOST_SEATS, NOBODY, OUTCOMES, UNKNOWN, Seat
from catan.engine.numbering cimport action_of, move_of
from catan.engine.worlds cimport World, get_hands, typical_haul

from catan.engine.moves import Kind, Move
from catan.engine.numbering import CHANCE_KIND, FIRST_ACTION
from catan.engine.refusals import bank_takes, cards_shown
from catan.engine.terms import DiceWarning
from catan.engine.validate import fault_in_terms


cdef bint try_listed(Core* core, Beliefs beliefs, object move) except -1:
    cdef int steps[ACTIONS]
    cdef float odds[OUTCOMES]
    cdef int i, listed
    if beliefs is not None and beliefs.partial:  # the move may tell of the hands
        return False
    if native.is_chance(core):
        listed = native.list_outcomes(core, steps, odds)
    else:
        listed = native.list_actions(core, steps)
    for i in range(listed):
        if move_of(core, steps[i]) is move:
            advance(core, beliefs, steps[i])
            return True
    return False


cdef bint try_move(Core* core, Beliefs beliefs, object state, object move) except -1:
    cdef int action
    if move.kind is Kind.REVEAL:
        return reveal(core, move)
    if beliefs is not None:
        move = prepared(core, beliefs, state, move)
        if move is None:
            return False
    if native.is_chance(core):
        return move.kind is CHANCE_KIND[core.phase] and take_outcome(core, beliefs, move)
    if move.kind is Kind.DISCARD:
        return discard(core, beliefs, move)
    if move.kind in (Kind.OFFER, Kind.ACCEPT, Kind.DECLINE):
        return speak(core, beliefs, move)
    if native.is_talking(core):  # the seat on turn need not wait for every answer
        core.phase, core.mover = native.PICKING_PARTNER, core.turn
    elif move.kind is Kind.TRADE or move.kind is Kind.PLAYER_TRADE:
        if move.kind is Kind.TRADE and not bank_takes(state, move):
            return False
        return core.phase == native.MAIN and exchange(core, beliefs, move)
    action = action_of(core, move)
    if action >= 0:
        advance(core, beliefs, action)
    return action >= 0


cdef int advance(Core* core, Beliefs beliefs, int step) except -1:
    if beliefs is not None:
        beliefs.apply(core, step)
    elif native.is_chance(core):
        native.apply_outcome(core, step)
    else:
        native.apply_action(core, step)
    return 0


cdef object prepared(Core* core, Beliefs beliefs, object state, object move):
    """With more than two seats: take in the cards that `move` shows, and return its plain form.

    Returns None if they cannot be so.
    """
    cdef World world
    cdef Tally counts = 0
    cdef int seat
    if move.hides_resources:
        beliefs.narrow(core, NOBODY)
    for holder, cards in cards_shown(state, move):
        if holder >= core.num_seats or not beliefs.show(core, holder, tally_of(cards)):
            return None
    if move.kind is not Kind.MONOPOLY:
        return move
    counts = tally_of(move.take)
    if not counts and beliefs.partial:
        world = typical_haul(beliefs.of(0), core.mover, move.value)
        for seat in range(core.num_seats):
            counts += (seat != core.mover) * count(world.hands[seat], move.value) * one(seat)
    if counts or beliefs.partial:
        if not beliefs.count_out(core, move.value, counts):
            return None
    return Move(Kind.MONOPOLY, move.value)


cdef bint take_outcome(Core* core, Beliefs beliefs, object move) except -1:
    cdef int outcomes[OUTCOMES]
    cdef float odds[OUTCOMES]
    cdef int outcome = UNKNOWN if move.value is None else move.value
    cdef int listed = native.list_outcomes(core, outcomes, odds)
    if move.value is None:
        if move.kind is Kind.STEAL and beliefs is None:
            return False
    elif outcome not in [outcomes[i] for i in range(listed)]:
        if core.phase != native.ROLLING:
            return False
        warnings.warn(f"the model of balanced dice calls this {outcome} impossible", DiceWarning)
    advance(core, beliefs, outcome)
    return True


cdef bint discard(Core* core, Beliefs beliefs, object move) except -1:
    cdef Seat* owner = &core.seats[<int>move.seat]
    cdef Tally cards = tally_of(move.give)
    cdef int resource, face_down = move.value or 0
    if move.seat >= core.num_seats or face_down and beliefs is None:
        return False
    if not (0 < total(cards) + face_down <= owner.owed and covers(owner.hand, cards)):
        return False
    core.mover = move.seat
    for resource in range(native.RESOURCES):
        for _ in range(count(cards, resource)):
            advance(core, beliefs, native.DO_DISCARD + resource)
    for _ in range(face_down):
        advance(core, beliefs, UNKNOWN)
    return True


cdef bint speak(Core* core, Beliefs beliefs, object move) except -1:
    """Seats may answer in any order, and change their answers."""
    cdef Tally give = tally_of(move.give), take = tally_of(move.take)
    cdef int seat = move.seat
    if seat >= core.num_seats:
        return False
    if move.kind is Kind.OFFER:
        if not native.may_offer(core, seat, give, take):
            return False
        core.mover = seat
        native.make_offer(core, give, take)
        return True
    if seat == core.turn or not native.is_talking(core):
        return False
    core.mover = seat
    advance(core, beliefs, FIRST_ACTION[move.kind])
    return True


cdef bint exchange(Core* core, Beliefs beliefs, object move) except -1:
    cdef Tally* mine = &core.seats[core.turn].hand
    cdef Tally* theirs = &core.bank
    cdef Tally give = tally_of(move.give), take = tally_of(move.take)
    cdef Tally before[MOST_SEATS]
    if move.kind is Kind.PLAYER_TRADE:
        if core.num_seats > 2 and (move.value is None or fault_in_terms(move.give, move.take)):
            return False
        partner = 1 - core.turn if move.value is None else move.value
        if partner == core.turn or partner >= core.num_seats:
            return False
        theirs = &core.seats[<int>partner].hand
    if not (give | take and covers(mine[0], give) and covers(theirs[0], take)):
        return False
    get_hands(core, before)
    mine[0] += take - give
    theirs[0] += give - take
    if beliefs is not None:
        beliefs.follow(core, before)
    return True


cdef bint reveal(Core* core, object move) except -1:
    cdef Seat* owner = &core.seats[<int>move.seat]
    cdef Tally cards = tally_of(move.take)
    cdef int card
    if move.seat >= core.num_seats:
        return False
    if not (0 < total(cards) <= count(owner.cards, UNKNOWN) and covers(core.unseen, cards)):
        return False
    core.unseen -= cards
    # Point cards are never played, so they are the ones taken to be new, as far as any is.
    for card in (native.POINT, native.KNIGHT, native.MONOPOLY, native.ROAD_BUILDING,
                 native.YEAR_OF_PLENTY):
        for _ in range(count(cards, card)):
            all_new = count(owner.cards - owner.new_cards, UNKNOWN) == 0
            if count(owner.new_cards, UNKNOWN) and (card == native.POINT or all_new):
                owner.new_cards += one(card) - one(UNKNOWN)
            owner.cards += one(card) - one(UNKNOWN)
    native.check_win(core)
    return True
