# What the two awards are worth, and the least that takes each.

cdef enum:
    AWARD_POINTS = 2
    SHORTEST_LONGEST_ROAD = 5  # roads
    SMALLEST_LARGEST_ARMY = 3  # knights
