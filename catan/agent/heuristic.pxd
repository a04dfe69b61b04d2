from catan.engine.core cimport Core


# How well a seat stands, roughly in points. `card` is the worth of a development card.
cdef float standing(const Core* core, int seat, int viewer, double card) noexcept nogil
