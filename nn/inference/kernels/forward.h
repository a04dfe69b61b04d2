/* The forward pass in plain C. It is compiled once for each kind of processor, with that
 * processor's Steps. Floats are only ever combined lane by lane, in a fixed order. */
#ifndef NN_KERNELS_FORWARD_H
#define NN_KERNELS_FORWARD_H

#include "types.h"

INLINE int32_t bits_of(float x) {
    int32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

/* The largest x, or 0 if none is positive. With a mask of INT32_MAX, the largest |x|.
 * Positive floats are ordered as their bits are, and compilers vectorise that comparison. */
INLINE float peak_of(const float *x, int n, int32_t mask) {
    int32_t top = 0;
    float peak;
    for (int i = 0; i < n; i++) {
        int32_t bits = bits_of(x[i]) & mask;
        top = bits > top ? bits : top;
    }
    memcpy(&peak, &top, sizeof peak);
    return peak;
}

/* Adding 1.5 * 2^23 leaves the nearest whole number in a float's low bits. */
INLINE int16_t rounded(float x) { return (int16_t)bits_of(x + 12582912.0f); }

/* sums += the workspace's levels times the layer's weights. Returns how many rows that took. */
INLINE int add_rows(Steps steps, const Layer *layer, Workspace *work, int32_t *sums) {
    int count = steps.list_nonzero(work->levels, layer->inputs & -KERNEL_LANES, work->values,
                                   work->index);
    work->values[count] = 0;
    work->index[count] = 0;
    steps.accumulate(layer->rows, layer->width, work->values, work->index, count + (count & 1),
                     sums);
    work->multiply_adds += (int64_t)count * layer->width;
    return count;
}

/* out = sums as floats, plus the bias, plus what `out` held if `residual`. Clears the sums if
 * `clear`. Returns the largest output, or 0. */
INLINE float dequantise(const Layer *layer, int32_t *restrict sums, float unit,
                        float *restrict out, int residual, int clear) {
    const float *restrict step = layer->step, *restrict bias = layer->bias;
    int width = layer->width & -KERNEL_LANES;
    int32_t top = 0;
    float peak;
    for (int i = 0; i < width; i++) {
        float found = (float)sums[i] * (step[i] * unit) + bias[i];
        out[i] = found = residual ? out[i] + found : found;
        top = bits_of(found) > top ? bits_of(found) : top;
        if (clear) sums[i] = 0;
    }
    memcpy(&peak, &top, sizeof peak);
    return peak;
}

/* One layer on relu(x), whose largest entry is `peak`. Returns the peak of `out`. */
INLINE float rectified(Steps steps, const Layer *layer, Workspace *work, const float *restrict x,
                       float peak, float *out, int residual) {
    int16_t *restrict levels = work->levels;
    int inputs = layer->inputs & -KERNEL_LANES;
    float unit = (peak + 1e-20f) / (float)layer->levels, scale = 1 / unit;
    for (int i = 0; i < inputs; i++) {
        int32_t bits = bits_of(x[i]) > 0 ? bits_of(x[i]) : 0;
        float positive;
        memcpy(&positive, &bits, sizeof bits);
        levels[i] = rounded(positive * scale);
    }
    add_rows(steps, layer, work, work->sums);
    return dequantise(layer, work->sums, unit, out, residual, 1);
}

/* A power of two that brings features up to `peak` within the stem's levels. It moves in steps
 * of 16, so that it is the same for nearly all positions of a game. */
INLINE float feature_scale(const Layer *stem, float peak) {
    float range = 8;
    while (peak > range && range < 1e30f) range *= 16;
    while (peak * 16 <= range && range > 1e-6f) range /= 16;
    return (float)stem->levels / range;
}

/* The recent position, other than `entry`, whose features are most like its own; or -1. */
INLINE int nearest(Steps steps, const Recent *recent, int entry) {
    int size = recent->digest_size;
    int64_t best = INT64_MAX;
    for (int other = 0; other < RECENT_POSITIONS; other++) {
        if (other == entry || recent->scale[other] != recent->scale[entry]) continue;
        int64_t rank = steps.distance(recent->digests + entry * size,
                                      recent->digests + other * size, size);
        rank = rank << 8 | other;
        best = rank < best ? rank : best;
    }
    return best == INT64_MAX ? -1 : (int)(best & 255);
}

/* Store the features as the newest of the recent positions, and return its entry. */
INLINE int remember(const Layer *stem, Recent *recent, const float *restrict features) {
    int inputs = stem->inputs & -KERNEL_LANES, entry = recent->oldest;
    int16_t *restrict levels = recent->features + (size_t)entry * inputs;
    uint8_t *restrict digest = recent->digests + (size_t)entry * recent->digest_size;
    float scale = feature_scale(stem, peak_of(features, inputs, INT32_MAX));
    for (int i = 0; i < inputs; i++) levels[i] = rounded(features[i] * scale);
    for (int i = 0; i < inputs / 2; i++) {
        uint16_t mixed = (uint16_t)(levels[i] * 18553 + levels[i + inputs / 2] * 11891);
        digest[i] = (uint8_t)(mixed >> 8);
    }
    recent->scale[entry] = scale;
    return entry;
}

/* The head's outputs, valid until the next call.
 *
 * The first layer starts from the nearest recent position and adds the rows of the features that
 * differ, as in chess engines' NNUE (Nasu 2018). Its sums are exact, so the result does not depend
 * on which positions came before. */
INLINE const float *forward(Steps steps, const Trunk *net, Workspace *work,
                            const float *features) {
    Recent *recent = &work->recent;
    int inputs = net->stem.inputs & -KERNEL_LANES, width = net->stem.width & -KERNEL_LANES;
    int entry = remember(&net->stem, recent, features), base = nearest(steps, recent, entry);
    const int16_t *restrict now = recent->features + (size_t)entry * inputs;
    int16_t *restrict change = work->levels;
    int32_t *restrict sums = recent->sums + (size_t)entry * width;
    float *outputs = recent->outputs + (size_t)entry * net->head.width;
    if (base < 0) {
        memcpy(change, now, inputs * sizeof *change);
        memset(sums, 0, width * sizeof *sums);
    } else {
        const int16_t *restrict then = recent->features + (size_t)base * inputs;
        const int32_t *restrict start = recent->sums + (size_t)base * width;
        for (int i = 0; i < inputs; i++) change[i] = (int16_t)(now[i] - then[i]);
        for (int i = 0; i < width; i++) sums[i] = start[i];
    }
    if (!add_rows(steps, &net->stem, work, sums) && base >= 0)
        return recent->outputs + (size_t)base * net->head.width; /* the same position again */
    recent->oldest = (entry + 1) % RECENT_POSITIONS;

    float peak = dequantise(&net->stem, sums, 1 / recent->scale[entry], work->stream, 0, 0);
    for (const Layer *layer = net->blocks; layer < net->blocks + 2 * net->depth; layer += 2) {
        peak = rectified(steps, layer, work, work->stream, peak, work->inner, 0);
        peak = rectified(steps, layer + 1, work, work->inner, peak, work->stream, 1);
    }
    rectified(steps, &net->head, work, work->stream, peak, outputs, 0);
    return outputs;
}

/* direct . embedding + readout . relu(move @ rows + bias + embedding), as in nn/model/heads.py */
INLINE float score(const Scorer *scorer, const float *move, const float *embedding) {
    float sums[KERNEL_LANES] = {0}, hidden[KERNEL_LANES];
    for (int at = 0; at < scorer->width; at += KERNEL_LANES) {
        for (int i = 0; i < KERNEL_LANES; i++) hidden[i] = scorer->bias[at + i] + embedding[at + i];
        for (int k = 0; k < scorer->features; k++) {
            const float *row = scorer->rows + (size_t)k * scorer->width + at;
            KEEP_ROLLED
            for (int i = 0; i < KERNEL_LANES; i++) hidden[i] += move[k] * row[i];
        }
        KEEP_ROLLED
        for (int i = 0; i < KERNEL_LANES; i++) {
            float unit = hidden[i] > 0 ? hidden[i] : 0;
            sums[i] += scorer->direct[at + i] * embedding[at + i] + scorer->readout[at + i] * unit;
        }
    }
    for (int i = 0; i < 4; i++) sums[i] = (sums[i] + sums[i + 4]) + (sums[i + 8] + sums[i + 12]);
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

#endif
