# Arithmetic on four floats at a time. A mask has all or none of the bits in each lane.
#
# Fill a struct of Lanes field by field. For a call such as Square(...), Cython writes a conversion
# to Python that nothing uses, and the C compiler warns of it.

cdef extern from "search/core/lanes.h" nogil:
    ctypedef struct Lanes:
        pass

    const float* PLACES "lanes_places"  # 0, 1, 2, 3
    Lanes load "lanes_load"(const void* source)
    void store "lanes_store"(float* out, Lanes x)
    Lanes each "lanes_all"(float x)
    Lanes from_bytes "lanes_from_bytes"(unsigned int four)  # the lowest first
    float first_lane "lanes_first"(Lanes x)
    Lanes add "lanes_add"(Lanes x, Lanes y)
    Lanes sub "lanes_sub"(Lanes x, Lanes y)
    Lanes mul "lanes_mul"(Lanes x, Lanes y)
    Lanes div "lanes_div"(Lanes x, Lanes y)
    Lanes root "lanes_sqrt"(Lanes x)
    Lanes lesser "lanes_min"(Lanes x, Lanes y)
    Lanes greater "lanes_max"(Lanes x, Lanes y)
    Lanes above "lanes_above"(Lanes x, Lanes y)  # the mask of x > y
    Lanes equal "lanes_equal"(Lanes x, Lanes y)
    Lanes only "lanes_only"(Lanes x, Lanes mask)  # x under the mask, and 0 elsewhere
    Lanes unless "lanes_unless"(Lanes x, Lanes mask)
    Lanes either "lanes_either"(Lanes x, Lanes y)
    # These treat a lane as 32 bits.
    Lanes from_ints "lanes_from_ints"(Lanes x)
    Lanes to_ints "lanes_to_ints"(Lanes x)
    Lanes shifted "lanes_shifted"(Lanes x, int bits)
    Lanes upper_halves "lanes_upper_halves"(Lanes x)
    Lanes zip_low "lanes_zip_low"(Lanes x, Lanes y)    # x0, y0, x1, y1
    Lanes zip_high "lanes_zip_high"(Lanes x, Lanes y)  # x2, y2, x3, y3


cdef struct Square:
    Lanes a, b, c, d


cdef inline Lanes where(Lanes mask, Lanes x, Lanes otherwise) noexcept nogil:
    return either(only(x, mask), unless(otherwise, mask))


cdef inline Square transposed(Lanes a, Lanes b, Lanes c, Lanes d) noexcept nogil:
    cdef Lanes low = zip_low(a, c), high = zip_high(a, c)
    cdef Lanes next_low = zip_low(b, d), next_high = zip_high(b, d)
    cdef Square turned
    turned.a, turned.b = zip_low(low, next_low), zip_high(low, next_low)
    turned.c, turned.d = zip_low(high, next_high), zip_high(high, next_high)
    return turned


cdef inline Lanes add_up(Lanes sums, Lanes a, Lanes b, Lanes c, Lanes d) noexcept nogil:
    """Four running sums: a's lanes are added, in order, to the first, b's to the second, etc."""
    cdef Square terms = transposed(a, b, c, d)
    return add(add(add(add(sums, terms.a), terms.b), terms.c), terms.d)


cdef inline float highest(Lanes x) noexcept nogil:
    x = greater(zip_low(x, x), zip_high(x, x))
    return first_lane(greater(x, zip_high(x, x)))


cdef inline float lowest(Lanes x) noexcept nogil:
    x = lesser(zip_low(x, x), zip_high(x, x))
    return first_lane(lesser(x, zip_high(x, x)))


cdef inline Lanes exp_negative(Lanes x) noexcept nogil:
    """e^x for x <= 0, within 0.02%, and the same on every platform. Never quite 0."""
    cdef Lanes power = add(mul(greater(x, each(-40)), each(1.44269504)), each(127))
    cdef Lanes whole = to_ints(power), part = sub(power, from_ints(whole))
    cdef Lanes series = add(each(0.224940), mul(part, each(0.079083)))
    series = add(each(1), mul(part, add(each(0.695976), mul(part, series))))
    return mul(shifted(whole, 23), series)
