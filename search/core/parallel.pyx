"""Several threads on one tree. See parallel.pxd."""

from concurrent.futures import ThreadPoolExecutor, wait

cimport cython
from libc.string cimport memcpy

from search.core.descent cimport COLLIDED, FULL, NEW_LEAF, Path
from search.core.locks cimport atomic_add, yield_core
from search.rng cimport Rng, next_bits

cdef enum:
    CLAIM = 16  # simulations that a thread takes from the shared count at a time


@cython.final
@cython.auto_pickle(False)
cdef class Team:
    """One thread for each Descent. The thread that calls run() only waits, and minds the clock."""

    def __cinit__(self, list descents, size_t most_bytes):
        self.descents, self.most_bytes = descents, most_bytes
        self.pool = ThreadPoolExecutor(len(descents), thread_name_prefix="search")

    cdef run(self, Descent lead, Game root, long long most, object running):
        cdef Descent descent
        cdef int size = max(root.num_actions, root.num_outcomes)
        for descent in self.descents:
            if descent is not lead:
                descent.root, descent.steered = lead.root, lead.steered
                descent.rng = Rng(next_bits(&lead.rng))
                memcpy(descent.root_priors, lead.root_priors, size * sizeof(float))
        self.root, self.left, self.halted = root, most, False
        self.games = [<Game?>root.copy() for _ in self.descents]
        lead.tree.share(len(self.descents), size)
        threads = []
        try:
            for i in range(len(self.descents)):
                threads.append(self.pool.submit(self.work, i))
            while (seconds := running()) > 0 and wait(threads, seconds).not_done:
                pass
        finally:
            self.halted = True
            while True:  # the tree is not ours again until they are done, whatever interrupts
                try:
                    wait(threads)
                    break
                except KeyboardInterrupt:
                    continue
            lead.tree.unshare()
        for thread in threads:
            thread.result()

    cdef void halt(self) noexcept:
        self.halted = True

    def work(self, int index):
        cdef Descent descent = self.descents[index]
        cdef Game game = self.games[index]
        cdef long long claimed
        try:
            with nogil:
                while not self.halted:
                    claimed = min(atomic_add(&self.left, -CLAIM) + CLAIM, <long long>CLAIM)
                    if claimed <= 0:
                        break
                    while claimed and not self.halted:
                        claimed -= self.simulate(descent, game)
                    if descent.tree.used_bytes() > self.most_bytes:
                        self.halted = True
        except BaseException:
            descent.unlock()
            self.halted = descent.broken = True
            raise

    cdef int simulate(self, Descent descent, Game game) except -1 nogil:
        """Returns whether the simulation counts."""
        cdef Path path
        game.copy_from(self.root)
        game.determinize(descent.viewer, &descent.rng)
        cdef int ending = descent.descend(game, &path)
        if ending == NEW_LEAF:
            descent.evaluate(game, path.leaf)
        elif ending == COLLIDED or ending == FULL:
            descent.back_up(&path, False)
            if ending == FULL:
                self.halted = True
            yield_core()
            return False
        descent.back_up(&path, True)
        return True
