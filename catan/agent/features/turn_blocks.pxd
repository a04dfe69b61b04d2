# The feature blocks that change from move to move. See scene.pxd.

from catan.agent.features.scene cimport Scene


cdef float* hand(const Scene* scene, int seat, float* out) noexcept nogil
cdef float* purchases(const Scene* scene, int seat, float* out) noexcept nogil
cdef float* score(const Scene* scene, int seat, float* out) noexcept nogil
cdef float* cards(const Scene* scene, int seat, float* out) noexcept nogil
cdef float* luck(const Scene* scene, int seat, float* out) noexcept nogil
cdef float* tempo(const Scene* scene, int seat, float* out) noexcept nogil
cdef float* race(const Scene* scene, int seat, float* out) noexcept nogil
cdef float* phase(const Scene* scene, int seat, float* out) noexcept nogil
cdef float* table(const Scene* scene, int seat, float* out) noexcept nogil
