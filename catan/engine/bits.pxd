# Bitboards, and tallies: small counts packed one to a byte, so that a hand adds in one step.

from libc.stdint cimport uint64_t

ctypedef uint64_t Bits
ctypedef uint64_t Tally  # lanes 0 to 4 by resource or card; each lane and their sum below 128


cdef extern from "catan/engine/bits.h" nogil:
    int popcount "catan_popcount"(Bits bits)
    int lowest "catan_lowest"(Bits bits)  # the index of the lowest set bit; bits != 0


cdef inline Bits bit(int index) noexcept nogil:
    return <Bits>1 << index


cdef inline Tally one(int lane) noexcept nogil:
    return <Tally>1 << (8 * lane)


cdef inline int count(Tally tally, int lane) noexcept nogil:
    return <int>((tally >> (8 * lane)) & 255)


cdef inline int total(Tally tally) noexcept nogil:
    return <int>((tally * 0x0101010101010101ULL) >> 56)


cdef inline Tally at_least(Tally tally, Tally other) noexcept nogil:
    """The top bit of each lane in which `tally` is at least `other`."""
    return ((tally | 0x8080808080808080ULL) - other) & 0x8080808080808080ULL


cdef inline bint covers(Tally tally, Tally cost) noexcept nogil:
    return at_least(tally, cost) == 0x8080808080808080ULL


cdef inline Tally excess(Tally tally, Tally other) noexcept nogil:
    """max(tally - other, 0) in each lane."""
    cdef Tally kept = at_least(tally, other)
    return ((tally | 0x8080808080808080ULL) - other) & (kept - (kept >> 7))
