"""Uniformly random play at full speed, to time the rules."""

from libc.stdint cimport uint64_t

from catan.engine cimport core as native
from catan.engine.core cimport ACTIONS, Core
from catan.engine.state cimport State
from search.rng cimport Rng, below, mix


def random_play(State start not None, long long steps, seed):
    """Make `steps` moves and chance steps, starting again after a win or MAX_MOVES steps.

    Returns how many games were won.
    """
    cdef Core core = start.core
    cdef Rng rng = Rng(mix(<uint64_t>(seed & 0xFFFFFFFFFFFFFFFF)))
    cdef long long won = 0
    cdef int actions[ACTIONS]
    cdef int listed, length = 0
    with nogil:
        for _ in range(steps):
            if native.is_chance(&core):
                native.apply_outcome(&core, sample_outcome(&core, &rng))
            else:
                listed = native.list_actions(&core, actions)
                native.apply_action(&core, actions[below(&rng, listed)])
            length += 1
            if core.phase == native.OVER or length == MAX_MOVES:
                won += core.phase == native.OVER
                native.copy_core(&core, &start.core)
                length = 0
    return won
