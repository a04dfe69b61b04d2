/* Features are stored in half precision on a GPU, and as they are elsewhere. */
#ifndef CATAN_SWARM_STORING_H
#define CATAN_SWARM_STORING_H

#include <stdint.h>
#include <string.h>

/* Write `count` floats at place `at` of `table`. Both numbers are multiples of 8. */
static inline void store_features(void *table, int64_t at, const float *from, int count) {
#ifdef __CUDACC__
    uint4 *to = (uint4 *)table + at / 8;
    for (int i = 0; i < count / 8; i++, from += 8) {
        uint32_t pairs[4];
        for (int k = 0; k < 4; k++)
            asm("cvt.rn.f16x2.f32 %0, %1, %2;"
                : "=r"(pairs[k])
                : "f"(from[2 * k + 1]), "f"(from[2 * k]));
        to[i] = make_uint4(pairs[0], pairs[1], pairs[2], pairs[3]);
    }
#else
    memcpy((float *)table + at, from, count * sizeof(float));
#endif
}

#endif
