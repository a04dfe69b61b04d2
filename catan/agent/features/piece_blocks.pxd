# The feature blocks that follow from the board, the rules and the pieces alone. See scene.pxd.

from catan.agent.features.scene cimport Scene


cdef float* economy(const Scene* scene, int seat, float* out) noexcept nogil
cdef float* sites(const Scene* scene, int seat, float* out) noexcept nogil
cdef float* roads(const Scene* scene, int seat, float* out) noexcept nogil
cdef float* expansion(const Scene* scene, int seat, float* out) noexcept nogil
cdef float* access(const Scene* scene, int seat, float* out) noexcept nogil
