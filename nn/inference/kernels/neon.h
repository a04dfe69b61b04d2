/* The Steps for NEON, which every 64-bit Arm processor has. */
#ifndef NN_KERNELS_NEON_H
#define NN_KERNELS_NEON_H

#include <arm_neon.h>

#include "portable.h"

static int list_nonzero_neon(const int16_t *x, int n, int16_t *values, int32_t *index) {
    static const uint16_t bits[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    int count = 0;
    for (int i = 0; i < n; i += 8) {
        int16x8_t eight = vld1q_s16(x + i);
        int mask = vaddvq_u16(vandq_u16(vtstq_s16(eight, eight), vld1q_u16(bits)));
        uint16x8_t places = vmovl_u8(vld1_u8(set_bits[mask]));
        uint8x16_t bytes = vreinterpretq_u8_u16(vmlaq_n_u16(vdupq_n_u16(0x0100), places, 0x0202));
        vst1q_s16(values + count, vreinterpretq_s16_u8(vqtbl1q_u8(vreinterpretq_u8_s16(eight), bytes)));
        vst1q_u32((uint32_t *)index + count, vaddw_u16(vdupq_n_u32(i), vget_low_u16(places)));
        vst1q_u32((uint32_t *)index + count + 4, vaddw_high_u16(vdupq_n_u32(i), places));
        count += set_bit_count[mask];
    }
    return count;
}

static int distance_neon(const uint8_t *a, const uint8_t *b, int n) {
    uint16x8_t same = vdupq_n_u16(0);
    for (int i = 0; i < n; i += 16)
        same = vpadalq_u8(same, vshrq_n_u8(vceqq_u8(vld1q_u8(a + i), vld1q_u8(b + i)), 7));
    return n - (int)vaddlvq_u16(same);
}

/* The sums of VECTORS vectors of weights stay in registers while the rows stream past. */
#define ACCUMULATE_PART(VECTORS)                                                  \
    for (; at + 8 * VECTORS <= width; at += 8 * VECTORS) {                        \
        int32x4_t low[VECTORS], high[VECTORS];                                    \
        for (int v = 0; v < VECTORS; v++) {                                       \
            low[v] = vld1q_s32(out + at + 8 * v);                                 \
            high[v] = vld1q_s32(out + at + 8 * v + 4);                            \
        }                                                                         \
        for (int k = 0; k < count; k++) {                                         \
            const int16_t *row = rows + at + (size_t)index[k] * width;            \
            for (int v = 0; v < VECTORS; v++) {                                   \
                int16x8_t weights = vld1q_s16(row + 8 * v);                       \
                low[v] = vmlal_n_s16(low[v], vget_low_s16(weights), values[k]);   \
                high[v] = vmlal_high_n_s16(high[v], weights, values[k]);          \
            }                                                                     \
        }                                                                         \
        for (int v = 0; v < VECTORS; v++) {                                       \
            vst1q_s32(out + at + 8 * v, low[v]);                                  \
            vst1q_s32(out + at + 8 * v + 4, high[v]);                             \
        }                                                                         \
    }

static void accumulate_neon(const int16_t *rows, int width, const int16_t *values,
                            const int32_t *index, int count, int32_t *out) {
    int at = 0;
    ACCUMULATE_PART(8)
    ACCUMULATE_PART(4)
    ACCUMULATE_PART(2)
}

#endif
