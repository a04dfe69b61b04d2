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
cdef dict known_moves = {}  # a few hundred at most; building a Move validates it, which is slow


cdef object build_move(int phase, int step, int detail):
    if phase:
        unseen = phase != native.ROLLING and step == UNKNOWN
        return Move(CHANCE_KIND[phase], None if unseen else step)
    first, kind = max([(first, kind) for kind, first in FIRST_ACTION.items() if first <= step])
    if kind is Kind.TRADE:
        return Move.trade(native.trade_give(step), detail, native.trade_take(step))
    if kind is Kind.DISCARD:
        return Move.discard(detail, step - first)
    if kind is Kind.YEAR_OF_PLENTY:
        return Move(kind, take=counts_of(native.plenty_cards(step)))
    return Move(kind, step - first if step >= native.DO_MONOPOLY else None)


cdef object dealing_of(const Core* core, int action):
    cdef int partner = action - native.DO_PARTNER
    if action >= native.DO_OFFER:
        give, take = counts_of(native.offered(action)), counts_of(native.asked(action))
        return Move(Kind.OFFER, None, give, take, core.mover)
    if action >= native.DO_PARTNER:
        give, take = counts_of(core.talk.takes[partner]), counts_of(core.talk.gives[partner])
        return Move(Kind.PLAYER_TRADE, partner, give, take)
    if action == native.DO_WITHDRAW:
        return Move(Kind.WITHDRAW)
    if action < native.DO_DECLINE:
        return Move(Kind.VICTIM, action - native.DO_VICTIM)
    return Move(Kind.ACCEPT if action == native.DO_ACCEPT else Kind.DECLINE, seat=core.mover)


cdef object move_of(const Core* core, int step):
    if step >= ACTIONS:
        return dealing_of(core, step)
    cdef int detail = 0, phase = core.phase if native.is_chance(core) else 0
    if not phase and native.DO_DISCARD <= step < native.DO_TRADE:
        detail = core.mover
    elif not phase and native.DO_TRADE <= step < native.DO_ROBBER:
        detail = count(core.seats[core.mover].rates, native.trade_give(step))
    key = (phase << 8 | step) << 8 | detail
    if key not in known_moves:
        known_moves[key] = build_move(phase, step, detail)
    return known_moves[key]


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
