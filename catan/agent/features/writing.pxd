# Appending numbers to a feature vector. Each function returns the new end.

from catan.engine.bits cimport Tally, count
from search.core.lanes cimport each, first_lane, from_bytes, greater, lesser, mul, store


cdef inline float* put(float* out, float value, float unit) noexcept nogil:
    """`value` in units of `unit`, which should bring it to about 1."""
    out[0] = value * (1 / unit)
    return out + 1


cdef inline float* put_lanes(float* out, Tally tally, float unit, int most) noexcept nogil:
    store(out, mul(lesser(from_bytes(<unsigned int>tally), each(most)), each(1 / unit)))
    return put(out + 4, min(count(tally, 4), most), unit)


cdef inline float clamped(float value, float most) noexcept nogil:
    """Between 0 and `most`. Written with min() and max(), it would compile to branches."""
    return first_lane(lesser(greater(each(value), each(0)), each(most)))


cdef inline float* put_ramp(float* out, float value, float start, float width) noexcept nogil:
    """0 up to `start`, then rising to 1 over `width`."""
    return put(out, clamped(value - start, width), width)


cdef inline float* flag(float* out, bint holds) noexcept nogil:
    out[0] = holds != 0
    return out + 1
