# The C kernels, as Cython sees them. types.h explains each field.

from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint16_t


cdef extern from "nn/inference/kernels/kernels.h" nogil:
    enum:
        KERNEL_LANES
        KERNEL_SPARE
        DIGEST_SIZE
        SCORER_LANES
        RECENT_POSITIONS
        PLACE_GROUP

    ctypedef struct Layer:
        const int16_t* rows
        const float* step
        const float* bias
        int inputs, width, levels

    ctypedef struct Trunk:
        Layer stem, head
        const Layer* blocks
        int depth

    ctypedef struct Places:
        const float* first
        const float* weights
        const float* last
        const int32_t* links
        const int32_t* starts
        int count, size, width, rounds
        float sum_scale, most

    ctypedef struct Recent:
        int16_t* features
        uint8_t* digests
        int32_t* sums
        float* outputs
        float scale[RECENT_POSITIONS]
        int stride

    ctypedef struct Workspace:
        Recent recent
        float* streams
        float* inners
        int16_t* levels
        uint16_t* index
        int spacing
        int32_t* sums
        const int32_t* zeros
        int64_t multiply_adds

    ctypedef struct Scorer:
        const float* rows
        const float* bias
        const float* direct
        const float* readout
        int features, width

    ctypedef struct Kernels:
        void (*forward)(
            const Trunk*, Workspace*, const float* features, int count, float* outputs
        ) noexcept nogil
        float (*score)(const Scorer*, const float* move, const float* embedding) noexcept nogil
        void (*summarise)(
            const Places*, const float* features, float* room, float* summary
        ) noexcept nogil

    bint find_kernels(const char* name, Kernels* out)
