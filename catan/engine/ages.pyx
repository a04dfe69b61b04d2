"""The odds of unseen development cards, by their ages. See ages.pxd."""

import collections

from catan.engine.bits cimport one
from catan.engine.core cimport KNIGHT, MONOPOLY, POINT, ROAD_BUILDING
from search.rng cimport below, uniform

cdef enum:
    KINDS = 5
    DEAL_TRIES = 200


cdef inline float keeping(int kind, int age) noexcept nogil:
    """The odds that a card of this kind reaches this age. benchmarks/card_ages.py fits them."""
    cdef float first = 0.66, later = 0.75, odds = 1
    cdef int turn
    if kind == POINT:
        return 1
    if kind == KNIGHT:
        first, later = 0.70, 0.80
    elif kind == MONOPOLY:
        first, later = 0.75, 0.81
    elif kind == ROAD_BUILDING:
        first, later = 0.49, 0.70
    for turn in range(age):
        odds *= later if turn else first
    return odds


cdef float KEEPING[OLDEST + 1][KINDS]  # the search needs them in every simulation
KEEPING = [[keeping(kind, age) for kind in range(KINDS)] for age in range(OLDEST + 1)]


cdef void expect_cards(
    const Seat* owner, int target, float* pile, float* held, float* ready
) noexcept nogil:
    cdef float weights[KINDS]
    cdef float summed, room, scale, share
    cdef int kind, rank, age, old = total(owner.cards - owner.new_cards)
    for kind in range(KINDS):
        held[kind] = ready[kind] = 0
    for rank in range(total(owner.cards)):
        age, summed = age_of(owner, rank), 0
        for kind in range(KINDS):
            weights[kind] = max(pile[kind], <float>0) * KEEPING[age][kind]
            summed += weights[kind]
        room = min(max(target - 1 - owner.points - held[POINT], <float>0), <float>1)  # not won yet
        summed -= weights[POINT] * (1 - room)
        weights[POINT] *= room
        scale = 1 / max(summed, <float>1e-9)
        for kind in range(KINDS):
            share = weights[kind] * scale
            pile[kind] -= share
            held[kind] += share
            ready[kind] += share if rank < old else <float>0


cdef inline int draw_card(Tally pile, int age, Rng* rng) noexcept nogil:
    cdef float ends[KINDS]
    cdef float summed = 0
    cdef int kind, drawn = 0
    for kind in range(KINDS):
        summed += count(pile, kind) * KEEPING[age][kind]
        ends[kind] = summed
    cdef float point = summed * uniform(rng) if age else <float>below(rng, total(pile))
    for kind in range(KINDS):
        drawn += (ends[kind] <= point) & (ends[kind] < summed)
    return drawn


cdef void deal_cards(Core* core, int seat, Rng* rng) noexcept nogil:
    cdef Seat* owner = &core.seats[seat]
    cdef int size = total(owner.cards), old = size - total(owner.new_cards), attempt, rank
    cdef int most = max(0, core.target - 1 - owner.points)
    cdef Tally card, held_back = 0
    for attempt in range(DEAL_TRIES + 1):
        if attempt == DEAL_TRIES:  # so few deals fit that it is time to force one
            held_back = one(POINT) * max(
                0, min(count(core.unseen, POINT) - most, total(core.unseen) - size)
            )
        owner.cards = owner.new_cards = 0
        for rank in range(size):
            card = one(draw_card(core.unseen - held_back - owner.cards, age_of(owner, rank), rng))
            owner.cards += card
            owner.new_cards += card if rank >= old else 0
        if count(owner.cards, POINT) <= most:
            break
    core.unseen -= owner.cards


def card_odds(state, seat):
    """The odds of each set of cards, by Card, that the unknown ones of `seat` may be."""
    holdings, unseen = state.holdings(seat), state.unseen_cards
    ages = [*holdings.card_ages[:holdings.unknown_cards - holdings.new_unknown_cards]]
    odds = {(0,) * KINDS: 1.0}
    for age in ages + [0] * holdings.new_unknown_cards:
        before, odds = odds, collections.defaultdict(float)
        for cards, chance in before.items():
            weights = [(unseen[kind] - cards[kind]) * keeping(kind, age) for kind in range(KINDS)]
            for kind, weight in enumerate(weights):
                if weight:
                    more = (*cards[:kind], cards[kind] + 1, *cards[kind + 1:])
                    odds[more] += chance * weight / sum(weights)
    short = state.rules.points - state.points(seat)
    odds = {cards: chance for cards, chance in odds.items() if cards[POINT] < short} or odds
    summed = sum(odds.values())
    return {cards: chance / summed for cards, chance in odds.items()}
