"""Several threads on one tree. See parallel.pxd."""

from concurrent.futures import ThreadPoolExecutor, wait

cimport cython
from libc.string cimport memcpy

from search.core.locks cimport atomic_add, yield_core
from search.core.tree cimport is_full
from search.rng cimport Rng, next_bits

cdef enum:
    CLAIM = 64  # simulations that a thread takes from the shared count at a time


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
        cdef long long claimed, made
        try:
            with nogil:
                while not self.halted:
                    claimed = min(atomic_add(&self.left, -CLAIM) + CLAIM, <long long>CLAIM)
                    if claimed <= 0:
                        break
                    while claimed and not self.halted:
                        made = descent.simulate(self.root, claimed)
                        claimed -= made
                        if is_full(descent.tree) or descent.tree.used_bytes() > self.most_bytes:
                            self.halted = True
                        elif not made:  # another thread has the leaf, and may need this core
                            yield_core()
        except BaseException:
            descent.unlock()
            self.halted = descent.broken = True
            raise
