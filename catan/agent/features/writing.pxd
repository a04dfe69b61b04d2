# Appending numbers to a feature vector. Each function returns the new end.

from catan.engine.bits cimport Tally, count


cdef inline float* put(float* out, float value, float unit) noexcept nogil:
    """`value` in units of `unit`, which should bring it to about 1."""
    out[0] = value * (1 / unit)
    return out + 1


cdef inline float* put_lanes(float* out, Tally tally, float unit, int most) noexcept nogil:
    cdef int lane
    for lane in range(5):
        out = put(out, min(count(tally, lane), most), unit)
    return out


cdef inline float* put_ramp(float* out, float value, float start, float width) noexcept nogil:
    """0 up to `start`, then rising to 1 over `width`."""
    return put(out, min(max(value - start, <float>0), width), width)


cdef inline float* flag(float* out, bint holds) noexcept nogil:
    out[0] = holds != 0
    return out + 1
