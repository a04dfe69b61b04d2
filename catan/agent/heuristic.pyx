"""A baseline that needs no training: points, production, cards and room to grow."""

from libc.math cimport expf, sqrtf

from catan.agent.game cimport CatanGame, guess_for_moves, guess_hands
from catan.agent.secrets cimport hide_rivals
from catan.engine.bits cimport Bits, count, popcount, total
from catan.engine.core cimport (
    DRAWING, KNIGHT, POINT, RESOURCES, Core, Seat, apply_action, copy_core, free_edges, network,
    open_sites
)
from catan.engine.grid cimport step
from search.evaluator cimport Estimate, Evaluator, normalise, set_lead
from search.game cimport Game

cdef float POINTS_PER_LOGIT = 0.25
cdef float POINTS_PER_RATING = 2  # with more than two seats, so many make a seat e times as likely
cdef double CARD = 0.55


cdef float standing(const Core* core, int seat, int viewer, double card) noexcept nogil:
    cdef const Seat* owner = &core.seats[seat]
    cdef Bits sites = open_sites(core), reached = network(core, seat)
    cdef int resource, held = total(owner.hand)
    cdef int cards = total(owner.cards) + (core.phase == DRAWING and core.turn == seat)
    cdef double worth = owner.points + card * cards
    if seat == viewer:
        worth += (1 - card) * count(owner.cards, POINT)
    for resource in range(RESOURCES):
        worth += 0.05 * min(count(owner.income, resource), 4)
        worth += count(owner.income, resource) * (0.07 + 0.08 / count(owner.rates, resource))
        worth += 0.02 * min(count(owner.hand, resource), 2)
    worth -= 0.03 * core.layout.pips[core.robber] * owner.yields[core.robber]
    worth += 0.09 * min(held, <int>core.discard_limit)
    worth += (card + 0.05) * count(owner.played, KNIGHT) + 0.08 * owner.road_length
    worth += 0.4 * (reached & sites != 0) + 0.04 * popcount(step(reached, free_edges(core)) & sites)
    if core.turn == seat:
        worth += 0.3 * core.free_roads
    return <float>worth


cdef inline float lead(const Core* core, int seat, int viewer) noexcept nogil:
    cdef float rivals = 0
    cdef int other
    for other in range(core.num_seats):
        if other != seat:
            rivals += standing(core, other, viewer, CARD)
    return standing(core, seat, viewer, CARD) - rivals / (core.num_seats - 1)


cdef class Heuristic(Evaluator):
    """Its policy likes the moves after which the mover stands best."""

    cpdef prepare(self, Game game):
        if not isinstance(game, CatanGame):
            raise TypeError("the heuristic evaluates only Catan")

    cdef int evaluate(self, Game game, int viewer, Estimate* out, float* embedding) except -1 nogil:
        cdef Core guess
        cdef float x
        cdef int seat
        out.error = 0
        if game.num_seats == 2:
            x = lead(&(<CatanGame>game).core, 0, viewer) / 8
            set_lead(out.chances, x / sqrtf(1 + x * x))
            return 0
        guess_hands(<CatanGame>game, viewer, &guess)
        for seat in range(game.num_seats):
            out.chances[seat] = 1 / (
                1 + (game.num_seats - 1) * expf(-lead(&guess, seat, viewer) / POINTS_PER_RATING)
            )
        normalise(out.chances, game.num_seats)
        return 0

    cdef int score_moves(
        self, Game game, int viewer, const float* embedding, const int* actions, int size,
        float* logits,
    ) except -1 nogil:
        cdef Core after, view
        cdef int i
        if game.num_seats > 2:
            guess_for_moves(<CatanGame>game, viewer, &view)
        else:
            copy_core(&view, &(<CatanGame>game).core)
        hide_rivals(&view, viewer)
        for i in range(size):
            copy_core(&after, &view)
            apply_action(&after, actions[i])
            logits[i] = lead(&after, view.mover, viewer) / POINTS_PER_LOGIT
        return 0
