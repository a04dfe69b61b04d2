# The feature block "budget": what a seat's hand will pay for on its next turn. See scene.pxd.

from catan.agent.features.scene cimport Scene


cdef float* budget(const Scene* scene, int seat, float* out) noexcept nogil
