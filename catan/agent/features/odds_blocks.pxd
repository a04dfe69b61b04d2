# The feature blocks that tell of the dice and the unseen cards in more detail. See scene.pxd.

from catan.agent.features.scene cimport Scene


cdef float* numbers(const Scene* scene, int seat, float* out) noexcept nogil  # a settled block
cdef float* coming(const Scene* scene, int seat, float* out) noexcept nogil
cdef float* ages(const Scene* scene, int seat, float* out) noexcept nogil
