/* The Steps in plain C, for any processor. The others are tested against these. */
#ifndef NN_KERNELS_PORTABLE_H
#define NN_KERNELS_PORTABLE_H

#include "types.h"

INLINE int32_t bits_of(float x) {
    int32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

/* Floats are compared by their bits, since compilers vectorise that. */
INLINE float rectified(float x) {
    int32_t bits = bits_of(x) > 0 ? bits_of(x) : 0;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* The sum of KERNEL_LANES floats, in the order in which halving a vector adds them. */
INLINE float lanes_total(const float *x) {
    float four[4];
    for (int i = 0; i < 4; i++) four[i] = (x[i] + x[i + 8]) + (x[i + 4] + x[i + 12]);
    return (four[0] + four[2]) + (four[1] + four[3]);
}

INLINE float positive_total(const float *x, int n) {
    float totals[KERNEL_LANES] = {0};
    for (const float *end = x + n; x < end; x += KERNEL_LANES) {
        KEEP_ROLLED
        for (int lane = 0; lane < KERNEL_LANES; lane++) totals[lane] += rectified(x[lane]);
    }
    return lanes_total(totals);
}

static void to_levels_portable(const float *x, int n, float scale, int rectify, int16_t *levels) {
    /* Adding 1.5 * 2^23 leaves the nearest whole number in a float's low bits. */
    for (int i = 0; i < n; i++)
        levels[i] = (int16_t)bits_of((rectify ? rectified(x[i]) : x[i]) * scale + 12582912.0f);
}

static int list_nonzero_portable(const int16_t *levels, int n, uint16_t *index) {
    int count = 0;
    for (int i = 0; i < n; i++) {
        index[count] = (uint16_t)i;
        count += levels[i] != 0;
    }
    return count;
}

static void sum_exactly_portable(const Layer *layer, const int16_t *levels, const uint16_t *index,
                                 int count, const int32_t *start, int32_t *out) {
    uint32_t *restrict sums = memcpy(out, start, layer->width * sizeof *out);
    for (int k = 0, width = layer->width; k < count; k++) {
        const int16_t *row = layer->rows + (size_t)index[k] * width, x = levels[index[k]];
        for (int j = 0; j < width; j++) sums[j] += (uint32_t)(x * row[j]);
    }
}

static void sum_rounded_portable(const Layer *layer, const int16_t *levels, const uint16_t *index,
                                 int count, int16_t *restrict sums) {
    memset(sums, 0, layer->width * sizeof *sums);
    for (int k = 0, width = layer->width; k < count; k++) {
        const int16_t *row = layer->rows + (size_t)index[k] * width, x = levels[index[k]];
        for (int j = 0; j < width; j++) sums[j] += (int16_t)((((x * row[j]) >> 14) + 1) >> 1);
    }
}

static float to_floats_portable(const Layer *layer, const int16_t *sums, float unit, int residual,
                                float *restrict out) {
    for (int i = 0; i < layer->width; i++) {
        float found = (float)sums[i] * layer->step[i] * unit + layer->bias[i];
        out[i] = residual ? out[i] + found : found;
    }
    return positive_total(out, layer->width);
}

static int distance_portable(const uint8_t *a, const uint8_t *b) {
    int count = 0;
    for (int i = 0; i < DIGEST_SIZE; i++) count += a[i] != b[i];
    return count;
}

/* The vector kernels list eight entries at a time: these are the places of each byte's set bits,
 * lowest first, and how many it has. */
static uint16_t set_bits[256][8];
static uint8_t set_bit_count[256];

static void fill_set_bits(void) {
    if (set_bit_count[255]) return;
    for (int mask = 0; mask < 256; mask++)
        for (int bit = 0; bit < 8; bit++)
            if (mask >> bit & 1) set_bits[mask][set_bit_count[mask]++] = (uint16_t)bit;
}

#endif
