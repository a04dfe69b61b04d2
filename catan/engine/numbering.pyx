"""Between the numbers of actions and outcomes, and Moves. See numbering.pxd."""

from catan.engine cimport core as native
from catan.engine.bits cimport Tally, count
from catan.engine.convert cimport counts_of, tally_of
from catan.engine.core cimport ACTIONS, UNKNOWN

from catan.engine.moves import Kind, Move

FIRST_ACTION = {
    Kind.ROLL: native.DO_ROLL,
    Kind.END_TURN: native.DO_END_TURN,
    Kind.BUY_CARD: native.DO_BUY_CARD,
    Kind.KNIGHT: native.DO_KNIGHT,
    Kind.ROAD_BUILDING: native.DO_ROAD_BUILDING,
    Kind.MONOPOLY: native.DO_MONOPOLY,
    Kind.YEAR_OF_PLENTY: native.DO_YEAR_OF_PLENTY,
    Kind.DISCARD: native.DO_DISCARD,
    Kind.TRADE: native.DO_TRADE,
    Kind.ROBBER: native.DO_ROBBER,
    Kind.SETTLEMENT: native.DO_SETTLEMENT,
    Kind.CITY: native.DO_CITY,
    Kind.ROAD: native.DO_ROAD,
    Kind.VICTIM: native.DO_VICTIM,
    Kind.DECLINE: native.DO_DECLINE,
    Kind.ACCEPT: native.DO_ACCEPT,
    Kind.WITHDRAW: native.DO_WITHDRAW,
    Kind.PLAYER_TRADE: native.DO_PARTNER,
}
CHANCE_KIND = {
    native.ROLLING: Kind.DICE, native.DRAWING: Kind.DRAW, native.STEALING: Kind.STEAL
}

cdef enum:
    DETAILS = 5  # a seat, a trade rate, or a kind of chance

# By step and detail. Building a Move validates it, which is slow, so each is built once.
cdef list known_actions = [None] * (native.DO_PARTNER * DETAILS)
cdef list known_outcomes = [None] * (native.OUTCOMES * DETAILS)


cdef object build_outcome(int phase, int outcome):
    unseen = phase != native.ROLLING and outcome == UNKNOWN
    return Move(CHANCE_KIND[phase], None if unseen else outcome)


cdef object build_action(int action, int detail):
    first, kind = max([(first, kind) for kind, first in FIRST_ACTION.items() if first <= action])
    if kind is Kind.TRADE:
        return Move.trade(native.trade_give(action), detail, native.trade_take(action))
    if kind is Kind.DISCARD:
        return Move.discard(detail, action - first)
    if kind is Kind.YEAR_OF_PLENTY:
        return Move(kind, take=counts_of(native.plenty_cards(action)))
    if kind is Kind.ACCEPT or kind is Kind.DECLINE:
        return Move(kind, seat=detail)
    return Move(kind, action - first if native.DO_MONOPOLY <= action < native.DO_DECLINE else None)


cdef object trade_of(const Core* core, int action):
    cdef int partner = action - native.DO_PARTNER
    if action >= native.DO_OFFER:
        give, take = counts_of(native.offered(action)), counts_of(native.asked(action))
        return Move(Kind.OFFER, None, give, take, core.mover)
    give, take = counts_of(core.talk.takes[partner]), counts_of(core.talk.gives[partner])
    return Move(Kind.PLAYER_TRADE, partner, give, take)


cdef object move_of(const Core* core, int step):
    cdef int index, detail = core.mover
    if step >= native.DO_PARTNER:
        return trade_of(core, step)
    if native.is_chance(core):
        if step >= native.OUTCOMES:
            raise ValueError(f"there is no outcome {step}")
        index = step * DETAILS + core.phase - native.ROLLING
        if known_outcomes[index] is None:
            known_outcomes[index] = build_outcome(core.phase, step)
        return known_outcomes[index]
    if native.DO_TRADE <= step < native.DO_ROBBER:
        detail = count(core.seats[core.mover].rates, native.trade_give(step))
    elif not (
        native.DO_DISCARD <= step < native.DO_TRADE or native.DO_DECLINE <= step <= native.DO_ACCEPT
    ):
        detail = 0
    index = step * DETAILS + detail
    if known_actions[index] is None:
        known_actions[index] = build_action(step, detail)
    return known_actions[index]


cdef int action_of(const Core* core, object move) except -2:
    cdef int actions[ACTIONS]
    cdef Tally give, take
    if move.kind is Kind.OFFER:
        give, take = tally_of(move.give), tally_of(move.take)
        allowed = move.seat == core.mover and native.may_offer(core, core.mover, give, take)
        return native.offer_action(give, take) if allowed else -1
    cdef int i, wanted = FIRST_ACTION.get(move.kind, native.DO_OFFER) + (move.value or 0)
    cdef int span = 20 if any(move.give) or any(move.take) else 1
    for i in range(native.list_actions(core, actions)):
        if wanted <= actions[i] < wanted + span and move_of(core, actions[i]) == move:
            return actions[i]
    return -1
