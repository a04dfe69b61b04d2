# A small seeded generator (SplitMix64), inlined wherever it is cimported.

from libc.stdint cimport uint32_t, uint64_t


cdef struct Rng:
    uint64_t state  # any value is a valid seed


cdef inline uint64_t mix(uint64_t x) noexcept nogil:
    """Scramble 64 bits, one to one. Also serves to build keys."""
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9ULL
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBULL
    return x ^ (x >> 31)


cdef inline uint64_t next_bits(Rng* rng) noexcept nogil:
    rng.state += 0x9E3779B97F4A7C15ULL
    return mix(rng.state)


cdef inline uint32_t below(Rng* rng, uint32_t bound) noexcept nogil:
    """Uniform in [0, bound)."""
    return <uint32_t>(((next_bits(rng) >> 32) * bound) >> 32)


cdef inline float uniform(Rng* rng) noexcept nogil:
    """Uniform in [0, 1)."""
    return <float><int>(next_bits(rng) >> 40) * <float>(1.0 / 16777216.0)


cdef inline int pick(const float* odds, int count, float point) noexcept nogil:
    """The index whose share of [0, 1) holds `point`. Rounding falls to the last one."""
    cdef int i
    for i in range(count - 1):
        point -= odds[i]
        if point < 0:
            return i
    return count - 1
