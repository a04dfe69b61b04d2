# Plain and balanced dice. Balanced dice draw from a deck of the 36 pairs, damp the totals of the
# last five rolls, and even out 7s between the seats.

from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t, uint64_t

from search.core.lanes cimport (
    PLACES, Lanes, each, equal, from_bytes, greater, load, mul, store, sub, where
)


cdef enum:
    REFILL_BELOW = 13
    MEMORY = 5


cdef inline double damping_of_a_roll() noexcept nogil:
    """The share of its total's weight that each remembered roll takes away."""
    return 0.34


cdef struct Dice:
    uint64_t deck        # four bits per total: the pairs left
    uint32_t recent      # four bits per roll, newest lowest; 0 is no roll
    uint16_t sevens[4]
    int16_t streak       # positive for seat 0, negative for `streak_seat`
    int16_t left
    uint8_t streak_seat  # 1 while the streak is not negative
    uint8_t seats


cdef inline uint64_t full_deck() noexcept nogil:
    return 0x1234565432100ULL


cdef inline int nibble(uint64_t packed, int index) noexcept nogil:
    return <int>((packed >> (4 * index)) & 15)


cdef inline Lanes nibbles(uint64_t packed, int first) noexcept nogil:
    """Four of them, as floats."""
    cdef uint32_t four = packed >> 4 * first & 0xFFFF
    four = (four | four << 8) & 0x00FF00FF
    return from_bytes((four | four << 4) & 0x0F0F0F0F)


cdef inline void start_dice(Dice* dice, int seats) noexcept nogil:
    dice.deck = full_deck()
    dice.left = 36
    dice.recent = dice.streak = 0
    dice.sevens[0] = dice.sevens[1] = dice.sevens[2] = dice.sevens[3] = 0
    dice.seats, dice.streak_seat = seats, 1


cdef inline int streak_of(const Dice* dice, int seat) noexcept nogil:
    """The length of the run of 7s: positive if it is that seat's, and otherwise negative."""
    if seat == 0:
        return dice.streak
    return -dice.streak if seat == dice.streak_seat or dice.streak > 0 else dice.streak


cdef inline float seven_factor(const Dice* dice, int seat) noexcept nogil:
    cdef int sevens = dice.sevens[0] + dice.sevens[1] + dice.sevens[2] + dice.sevens[3]
    cdef int own = dice.seats * dice.sevens[seat]
    cdef float share = 1 if sevens < dice.seats else 2 - <float>own / sevens
    cdef float factor = share + <float>0.4 * -streak_of(dice, seat)
    return 0 if factor < <float>1e-6 else 2 if factor > 2 else factor


cdef inline float dice_weights(const Dice* dice, int seat, float* weights) noexcept nogil:
    """Write weights[1..12] for a roll by `seat`, and return their sum. `weights` holds 13."""
    cdef int i, number
    cdef uint64_t repeats = 0
    cdef Lanes damping, weight
    cdef float summed = 0, seven = seven_factor(dice, seat)
    for i in range(MEMORY):
        repeats += <uint64_t>1 << (4 * nibble(dice.recent, i))
    for number in range(1, 13, 4):
        damping = sub(each(1), mul(each(damping_of_a_roll()), nibbles(repeats, number)))
        weight = mul(nibbles(dice.deck, number), greater(damping, each(0)))
        store(weights + number, where(
            equal(load(PLACES), each(7 - number)), mul(weight, each(seven)), weight
        ))
    for number in range(2, 13):
        summed += weights[number]
    return summed


cdef inline void note_roll(Dice* dice, int seat, int number) noexcept nogil:
    cdef int other, taken = number
    if nibble(dice.deck, number) == 0:
        # The model was wrong. Losing some other pair keeps the next refill in step.
        for other in range(2, 13):
            if nibble(dice.deck, other) > nibble(dice.deck, taken):
                taken = other
    dice.deck -= <uint64_t>1 << (4 * taken)
    dice.left -= 1
    if dice.left < REFILL_BELOW:
        dice.deck = full_deck()
        dice.left = 36
    dice.recent = (dice.recent << 4 | number) & 0xFFFFF
    if number == 7 and dice.sevens[seat] < 30000:
        dice.sevens[seat] += 1
        dice.streak = (max(streak_of(dice, seat), 0) + 1) * (-1 if seat else 1)
        dice.streak_seat = seat or 1
