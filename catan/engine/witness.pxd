# Who sees the card that chance picks. Everything that hides or tells of a card asks here.

from catan.engine.core cimport DRAWING, STEALING, Core


cdef inline bint sees_outcome(const Core* core, int viewer) noexcept nogil:
    """A draw is seen by the buyer, a steal by the thief and the victim, and a roll by all."""
    if core.phase == STEALING:
        return viewer == core.turn or viewer == core.victim
    return core.phase != DRAWING or viewer == core.turn
