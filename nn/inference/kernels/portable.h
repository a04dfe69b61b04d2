/* The Steps in plain C, for any processor. The others are tested against these. */
#ifndef NN_KERNELS_PORTABLE_H
#define NN_KERNELS_PORTABLE_H

#include "types.h"

static int list_nonzero_portable(const int16_t *x, int n, int16_t *values, int32_t *index) {
    int count = 0;
    for (int i = 0; i < n; i++) {
        values[count] = x[i];
        index[count] = i;
        count += x[i] != 0;
    }
    return count;
}

static void accumulate_portable(const int16_t *rows, int width, const int16_t *values,
                                const int32_t *index, int count, int32_t *out) {
    uint32_t *restrict sums = (uint32_t *)out;
    for (int k = 0; k < count; k += 2) {
        const int16_t *a = rows + (size_t)index[k] * width, *b = rows + (size_t)index[k + 1] * width;
        int16_t x = values[k], y = values[k + 1];
        for (int j = 0; j < width; j++) sums[j] += (uint32_t)(x * a[j]) + (uint32_t)(y * b[j]);
    }
}

static int distance_portable(const uint8_t *a, const uint8_t *b, int n) {
    int count = 0;
    for (int i = 0; i < n; i++) count += a[i] != b[i];
    return count;
}

/* The vector kernels list eight entries at a time: these are the places of each byte's set bits,
 * lowest first, and how many it has. */
static uint8_t set_bits[256][8], set_bit_count[256];

static void fill_set_bits(void) {
    if (set_bit_count[255]) return;
    for (int mask = 0; mask < 256; mask++)
        for (int bit = 0; bit < 8; bit++)
            if (mask >> bit & 1) set_bits[mask][set_bit_count[mask]++] = (uint8_t)bit;
}

#endif
