/* The forward pass in plain C. It is compiled once for each kind of processor, with that
 * processor's Steps. Floats are only ever combined lane by lane, in a fixed order. */
#ifndef NN_KERNELS_FORWARD_H
#define NN_KERNELS_FORWARD_H

#include "portable.h"

/* The largest x, or 0 if none is positive. With a mask of INT32_MAX, the largest |x|. */
INLINE float peak_of(const float *x, int n, int32_t mask) {
    int32_t top = 0;
    float peak;
    for (int i = 0; i < (n & -KERNEL_LANES); i++) {
        int32_t bits = bits_of(x[i]) & mask;
        top = bits > top ? bits : top;
    }
    memcpy(&peak, &top, sizeof peak);
    return peak;
}

/* List the rows that the workspace's levels call for. Returns how many. */
INLINE int list_rows(Steps steps, const Layer *layer, Workspace *work) {
    int count = steps.list_nonzero(work->levels, layer->inputs, work->index);
    work->multiply_adds += (int64_t)count * layer->width;
    return count;
}

INLINE void sum_exactly(Steps steps, const Layer *layer, Workspace *work, int count,
                        const int32_t *start, int32_t *sums) {
    /* An odd list is made even with the spare row, whose weights are 0. */
    work->index[count] = (uint16_t)layer->inputs;
    steps.sum_exactly(layer, work->levels, work->index, count + (count & 1), start, sums);
}

/* As Steps.to_floats, for exact sums. */
INLINE float exact_floats(const Layer *layer, const int32_t *sums, float unit, int residual,
                          float *restrict out) {
    const float *step = layer->step, *bias = layer->bias;
    int width = layer->width & -KERNEL_LANES;
    for (int i = 0; i < width; i++) {
        float found = (float)sums[i] * step[i] * unit + bias[i];
        out[i] = residual ? out[i] + found : found;
    }
    return positive_total(out, width);
}

/* One layer on relu(x), whose entries add up to `total`. Returns the same total for `out`. */
INLINE float apply(Steps steps, const Layer *layer, Workspace *work, const float *x, float total,
                   int residual, float *out) {
    float size = (layer->levels ? peak_of(x, layer->inputs, -1) : total) + 1e-20f;
    float levels = layer->levels ? (float)layer->levels : ROUNDED_TOTAL;
    steps.to_levels(x, layer->inputs, levels / size, 1, work->levels);
    int count = list_rows(steps, layer, work);
    if (layer->levels) {
        sum_exactly(steps, layer, work, count, work->zeros, work->sums);
        return exact_floats(layer, work->sums, size / levels, residual, out);
    }
    steps.sum_rounded(layer, work->levels, work->index, count, (int16_t *)work->sums);
    return steps.to_floats(layer, (int16_t *)work->sums, size * (32768 / levels), residual, out);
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
INLINE int remember(Steps steps, const Layer *stem, Recent *recent, const float *features) {
    int inputs = stem->inputs & -KERNEL_LANES, entry = recent->oldest;
    int16_t *restrict levels = recent->features + (size_t)entry * 4 * recent->digest_size;
    uint8_t *restrict digest = recent->digests + (size_t)entry * recent->digest_size;
    float scale = feature_scale(stem, peak_of(features, inputs, INT32_MAX));
    steps.to_levels(features, inputs, scale, 0, levels);
    /* Each run of 4 * KERNEL_LANES features gives KERNEL_LANES bytes. The last may run on into
     * the zeros that pad the entry. */
    for (const int16_t *x = levels; x < levels + inputs; x += 64, digest += 16) {
        KEEP_ROLLED
        for (int i = 0; i < 16; i++) {
            uint16_t mixed = (uint16_t)(x[i] * 18553 + x[i + 16] * 11891 + x[i + 32] * 26357 +
                                        x[i + 48] * 7411);
            digest[i] = (uint8_t)(mixed >> 8);
        }
    }
    recent->scale[entry] = scale;
    return entry;
}

/* Give a position an entry among the recent ones, with the sums of its first layer. Returns the
 * entry, and clears `is_new` if the position already had one.
 *
 * The sums start from those of the nearest recent position, and add the rows of the features that
 * differ, as in chess engines' NNUE (Nasu 2018). They are exact, so the result does not depend on
 * which positions came before. */
INLINE int first_layer(Steps steps, const Trunk *net, Workspace *work, const float *features,
                       int *is_new) {
    Recent *recent = &work->recent;
    int inputs = net->stem.inputs & -KERNEL_LANES, width = net->stem.width & -KERNEL_LANES;
    int entry = remember(steps, &net->stem, recent, features);
    int base = nearest(steps, recent, entry);
    const int16_t *restrict now = recent->features + (size_t)entry * 4 * recent->digest_size;
    int16_t *restrict change = work->levels;
    int32_t *sums = recent->sums + (size_t)entry * width;
    const int32_t *start = work->zeros;
    if (base < 0) {
        memcpy(change, now, inputs * sizeof *change);
    } else {
        const int16_t *restrict then = recent->features + (size_t)base * 4 * recent->digest_size;
        for (int i = 0; i < inputs; i++) change[i] = (int16_t)(now[i] - then[i]);
        start = recent->sums + (size_t)base * width;
    }
    int count = list_rows(steps, &net->stem, work);
    *is_new = count || base < 0;
    if (!*is_new) return base;
    sum_exactly(steps, &net->stem, work, count, start, sums);
    recent->oldest = (entry + 1) % RECENT_POSITIONS;
    return entry;
}

/* From features [count, stem.inputs] to outputs [count, head.width], for up to MOST_BATCHED.
 *
 * The positions pass each layer together. Like positions use nearly the same rows of weights, so
 * all but the first find them in the processor's nearest cache. */
INLINE void forward(Steps steps, const Trunk *net, Workspace *work, const float *features,
                    int count, float *outputs) {
    Recent *recent = &work->recent;
    size_t width = net->stem.width, size = net->head.width;
    float totals[MOST_BATCHED], *awaited[MOST_BATCHED] = {0}, *results[MOST_BATCHED];
    int is_new, fresh = 0;
    for (int i = 0; i < count; i++) {
        int entry = first_layer(steps, net, work, features + (size_t)i * net->stem.inputs, &is_new);
        float *result = recent->outputs + entry * size;
        if (is_new) {
            totals[fresh] = exact_floats(&net->stem, recent->sums + entry * width,
                                         1 / recent->scale[entry], 0, work->streams + fresh * width);
            results[fresh++] = result;
        }
        for (int j = 0; j < fresh; j++)
            if (results[j] == result) awaited[i] = result;
        if (!awaited[i]) memcpy(outputs + i * size, result, size * sizeof *outputs);
    }
    for (const Layer *layer = net->blocks; layer < net->blocks + 2 * net->depth; layer += 2) {
        for (int j = 0; j < fresh; j++)
            totals[j] = apply(steps, layer, work, work->streams + j * width, totals[j], 0,
                              work->inners + j * layer->width);
        for (int j = 0; j < fresh; j++)
            totals[j] = apply(steps, layer + 1, work, work->inners + j * layer->width, totals[j], 1,
                              work->streams + j * width);
    }
    for (int j = 0; j < fresh; j++)
        apply(steps, &net->head, work, work->streams + j * width, totals[j], 0, results[j]);
    for (int i = 0; i < count; i++)
        if (awaited[i]) memcpy(outputs + i * size, awaited[i], size * sizeof *outputs);
}

/* direct . embedding + readout . relu(move @ rows + bias + embedding), as in nn/model/heads.py */
INLINE float score(const Scorer *scorer, const float *move, const float *embedding) {
    float totals[8] = {0}, hidden[SCORER_LANES];
    for (int at = 0; at < scorer->width; at += SCORER_LANES) {
        const float *row = scorer->rows + at, *x = embedding + at;
        for (int i = 0; i < SCORER_LANES; i++) hidden[i] = scorer->bias[at + i] + x[i];
        for (int k = 0; k < scorer->features; k++, row += scorer->width)
            for (int i = 0; i < SCORER_LANES; i++) hidden[i] += move[k] * row[i];
        for (int i = 0; i < SCORER_LANES; i++)
            hidden[i] = scorer->direct[at + i] * x[i] + scorer->readout[at + i] * rectified(hidden[i]);
        for (int i = 0; i < 8; i++)
            totals[i] += (hidden[i] + hidden[i + 8]) + (hidden[i + 16] + hidden[i + 24]);
    }
    return lanes_total(totals);
}

#endif
