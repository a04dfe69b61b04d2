# The rules, on a flat struct that is copied by assignment. Nothing here allocates, needs the GIL
# or checks its input: an action must come from list_actions, an outcome from list_outcomes.

from libc.stdint cimport int8_t, uint8_t, uint32_t
from libc.string cimport memcpy

from catan.engine.bits cimport Bits, Tally, count, one
from catan.engine.dice cimport Dice
from catan.engine.grid cimport HEXES, Edges, Layout, grid, step, touching, without


cdef enum:  # as terms.Resource
    LUMBER, BRICK, WOOL, GRAIN, ORE, RESOURCES

cdef enum:  # as terms.Card, with one more lane for cards that are not known
    KNIGHT, POINT, MONOPOLY, ROAD_BUILDING, YEAR_OF_PLENTY, UNKNOWN

cdef enum:  # as terms.Phase
    SETUP_SETTLEMENT, SETUP_ROAD, PRE_ROLL, MAIN, DISCARDING, ROBBING, FREE_ROAD
    ROLLING, DRAWING, STEALING, OVER
    PICKING_VICTIM, ANSWERING, PICKING_PARTNER  # only with more than two seats

cdef enum:
    NOBODY = -1
    MOST_SEATS = 4
    SETUP_TURNS = 4  # with two seats
    OUTCOMES = 13  # an outcome is a dice total, a card (or UNKNOWN) or a resource

cdef enum:  # the first action of each kind
    DO_ROLL = 0
    DO_END_TURN = 1
    DO_BUY_CARD = 2
    DO_KNIGHT = 3
    DO_ROAD_BUILDING = 4
    DO_MONOPOLY = 5          # + resource
    DO_YEAR_OF_PLENTY = 10   # + b * (b + 1) / 2 + a, for resources a <= b
    DO_DISCARD = 25          # + resource
    DO_TRADE = 30            # + 4 * given + the index of the taken among the other four
    DO_ROBBER = 50           # + hex
    DO_SETTLEMENT = 69       # + corner
    DO_CITY = 123            # + corner
    DO_ROAD = 177            # + edge
    ACTIONS = 249            # with two seats, and more than list_actions ever lists
    DO_VICTIM = 249          # + seat
    DO_DECLINE = 253
    DO_ACCEPT = 254
    DO_WITHDRAW = 255
    DO_PARTNER = 256         # + seat
    DO_OFFER = 260           # + BUNDLES * given + taken. Offers are never listed.
    BUNDLES = 55             # the ways to pick one, two or three cards
    ALL_ACTIONS = DO_OFFER + BUNDLES * BUNDLES

cdef extern from *:
    const Tally ROAD_COST "0x0000000101ULL"
    const Tally SETTLEMENT_COST "0x0001010101ULL"
    const Tally CITY_COST "0x0302000000ULL"
    const Tally CARD_COST "0x0101010000ULL"
    const Tally FULL_BANK "0x1313131313ULL"
    const Tally FULL_DECK "0x020202050EULL"
    const Tally ONE_OF_EACH "0x0101010101ULL"


cdef struct Seat:
    Bits settlements
    Bits cities
    Edges roads
    Tally hand
    Tally cards      # unplayed, including the new ones
    Tally new_cards  # bought this turn
    Tally played
    Tally idle       # lane i: how many of its cards have an age above i. See ages.pxd
    uint8_t owed     # discards
    # The rest follows from the pieces and awards, and is kept up to date as they change.
    uint8_t points   # visible
    uint8_t road_length
    uint8_t roads_left
    uint8_t settlements_left
    uint8_t cities_left
    uint8_t yields[HEXES]  # cards from each hex when it pays
    Bits road_ends
    Tally rates
    Tally income     # pips, whatever the robber blocks


cdef struct Talk:  # an open offer and its answers; all 0 while there is none
    Tally gives[MOST_SEATS]  # what each seat is ready to give, or 0
    Tally takes[MOST_SEATS]  # and what it wants for that
    uint8_t declined         # a bit for each seat


cdef struct Core:
    const Layout* layout
    Bits built       # the buildings of all seats
    Edges paved      # and their roads
    Tally bank
    Tally unseen     # the deck and every unknown card
    Dice dice
    uint32_t turns_done
    uint8_t phase
    uint8_t turn     # whose turn it is; the winner once it is over
    uint8_t mover    # who decides: `turn`, except in a discard or an answer
    uint8_t victim   # while STEALING
    uint8_t deck     # the development cards that are left to buy
    uint8_t rolled
    uint8_t card_played
    uint8_t free_roads
    uint8_t robber
    int8_t longest_road
    int8_t largest_army
    uint8_t target   # the rules
    uint8_t discard_limit
    uint8_t friendly_robber
    uint8_t balanced_dice
    uint8_t num_seats
    # These come last, so that copy_core() can leave out what two seats do not use.
    Seat seats[MOST_SEATS]
    Talk talk


cdef int list_actions(const Core* core, int* out) noexcept nogil  # `out` holds ACTIONS
cdef void apply_action(Core* core, int action) noexcept nogil
cdef int list_outcomes(const Core* core, int* outcomes, float* odds) noexcept nogil
cdef void apply_outcome(Core* core, int outcome) noexcept nogil
cdef int dice_odds(const Core* core, int seat, int* outcomes, float* odds) noexcept nogil

# Pieces appear without cost or turn order, and without a look at the awards.
cdef void put_settlement(Core* core, int seat, int cell) noexcept nogil
cdef void put_city(Core* core, int seat, int cell) noexcept nogil
cdef void put_road(Core* core, int seat, int edge) noexcept nogil

cdef int longest_road(const Core* core, int seat) noexcept nogil
# The longest road that would run over `edge` if `seat` built there.
cdef int road_through(const Core* core, int seat, Edges edge) noexcept nogil
cdef void hide_cards(Core* core, int seat) noexcept nogil
cdef void check_win(Core* core) noexcept nogil
# The mover offers, or counters with, terms that may_offer() allows.
cdef void make_offer(Core* core, Tally give, Tally take) noexcept nogil
# Go on to the first seat that has not answered, or else to the choice of a partner.
cdef void next_answer(Core* core) noexcept nogil
cdef bint may_offer(const Core* core, int seat, Tally give, Tally take) noexcept nogil
cdef int victims(const Core* core) noexcept nogil  # a bit for each seat that could be robbed
cdef Tally bundle(int number) noexcept nogil
cdef int offer_action(Tally give, Tally take) noexcept nogil  # -1 if a side is not a bundle


cdef inline void copy_core(Core* copy, const Core* core) noexcept nogil:
    if core.num_seats == 2:
        memcpy(copy, core, sizeof(Core) - sizeof(Talk) - (MOST_SEATS - 2) * sizeof(Seat))
    else:
        memcpy(copy, core, sizeof(Core))


cdef inline int seat_after(const Core* core, int seat) noexcept nogil:
    return 0 if seat + 1 == core.num_seats else seat + 1


cdef inline bint is_decision(const Core* core) noexcept nogil:
    return not ROLLING <= core.phase <= OVER


cdef inline bint is_talking(const Core* core) noexcept nogil:
    return core.phase >= ANSWERING


cdef inline Tally offered(int action) noexcept nogil:
    return bundle((action - DO_OFFER) // BUNDLES)


cdef inline Tally asked(int action) noexcept nogil:
    return bundle((action - DO_OFFER) % BUNDLES)


cdef inline Tally lane(int resource) noexcept nogil:
    return 255 * one(resource)


cdef inline Bits buildings(const Seat* seat) noexcept nogil:
    return seat.settlements | seat.cities


cdef inline Bits rival_buildings(const Core* core, int seat) noexcept nogil:
    return core.built & ~buildings(&core.seats[seat])


cdef inline Bits open_sites(const Core* core) noexcept nogil:
    """The corners that the distance rule allows."""
    return grid.corners & ~(core.built | step(core.built, grid.edges))


cdef inline Edges free_edges(const Core* core) noexcept nogil:
    return without(grid.edges, core.paved)


cdef inline Bits network(const Core* core, int seat) noexcept nogil:
    """The corners from which `seat` may build a road."""
    return core.seats[seat].road_ends & ~core.built | buildings(&core.seats[seat])


cdef inline Edges road_sites(const Core* core, int seat) noexcept nogil:
    return touching(network(core, seat) if core.seats[seat].roads_left else 0, free_edges(core))


cdef inline int deck_size(const Core* core) noexcept nogil:
    return core.deck


cdef inline int all_points(const Seat* seat) noexcept nogil:
    return seat.points + count(seat.cards, POINT)


cdef inline bint is_chance(const Core* core) noexcept nogil:
    return ROLLING <= core.phase <= STEALING


cdef inline int trade_action(int give, int take) noexcept nogil:
    return DO_TRADE + 4 * give + take - (take > give)


cdef inline int trade_give(int action) noexcept nogil:
    return (action - DO_TRADE) >> 2


cdef inline int trade_take(int action) noexcept nogil:
    cdef int index = (action - DO_TRADE) & 3
    return index + (index >= trade_give(action))


cdef inline Tally plenty_cards(int action) noexcept nogil:
    cdef int first = action - DO_YEAR_OF_PLENTY, second = 0
    while first > second:
        second += 1
        first -= second
    return (<Tally>1 << 8 * first) + (<Tally>1 << 8 * second)
