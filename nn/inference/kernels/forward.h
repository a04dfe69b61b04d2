/* The forward pass in plain C. It is compiled once for each kind of processor, with that
 * processor's Steps. Floats are only ever combined lane by lane, in a fixed order. */
#ifndef NN_KERNELS_FORWARD_H
#define NN_KERNELS_FORWARD_H

#include "portable.h"

#ifdef __GNUC__
#define UNROLLED _Pragma("GCC unroll 32")
#else
#define UNROLLED
#endif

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

/* A layer's inputs as whole numbers, with a list of those that are not 0. */
typedef struct {
    int16_t *levels;
    uint16_t *index;
    int count;
    float unit; /* what 1 in the sums stands for */
} Inputs;

INLINE void list_rows(Steps steps, const Layer *layer, Workspace *work, Inputs *in) {
    in->count = steps.list_nonzero(in->levels, layer->inputs, in->index);
    work->multiply_adds += (int64_t)in->count * layer->width;
}

INLINE void sum_exactly(Steps steps, const Layer *layer, const Inputs *in, const int32_t *start,
                        int32_t *sums) {
    /* An odd list is made even with the spare row, whose weights are 0. */
    in->index[in->count] = (uint16_t)layer->inputs;
    steps.sum_exactly(layer, in->levels, in->index, in->count + (in->count & 1), start, sums);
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

/* relu(x), whose entries add up to `total`, in one of the workspace's two places for inputs. */
INLINE Inputs inputs_of(Steps steps, const Layer *layer, Workspace *work, const float *x,
                        float total, int place) {
    float size = (layer->levels ? peak_of(x, layer->inputs, -1) : total) + 1e-20f;
    float levels = layer->levels ? (float)layer->levels : ROUNDED_TOTAL;
    Inputs in = {work->levels + place * work->spacing, work->index + place * work->spacing, 0,
                 size * (layer->levels ? 1 / levels : 32768.0f / ROUNDED_TOTAL)};
    steps.to_levels(x, layer->inputs, levels / size, 1, in.levels);
    list_rows(steps, layer, work, &in);
    return in;
}

/* One layer on relu(x) for each of `count` positions. `totals` are the sums of the positive entries
 * of each x, and become those of each `out`.
 *
 * A position's rows are listed while the one before it is still to be summed. The processor then
 * knows early where each loop ends. */
INLINE void apply(Steps steps, const Layer *layer, Workspace *work, int count, const float *x,
                  float *totals, int residual, float *out) {
    Inputs in, next = inputs_of(steps, layer, work, x, totals[0], 0);
    for (int j = 0; j < count; j++, out += layer->width) {
        in = next;
        x += layer->inputs;
        if (j + 1 < count) next = inputs_of(steps, layer, work, x, totals[j + 1], ~j & 1);
        if (layer->levels) {
            sum_exactly(steps, layer, &in, work->zeros, work->sums);
            totals[j] = exact_floats(layer, work->sums, in.unit, residual, out);
        } else {
            steps.sum_rounded(layer, in.levels, in.index, in.count, (int16_t *)work->sums);
            totals[j] = steps.to_floats(layer, (int16_t *)work->sums, in.unit, residual, out);
        }
    }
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
    const uint8_t *own = recent->digests + entry * DIGEST_SIZE;
    int best = INT32_MAX, ranks[RECENT_POSITIONS];
    UNROLLED
    for (int other = 0; other < RECENT_POSITIONS; other++)
        ranks[other] = steps.distance(own, recent->digests + other * DIGEST_SIZE) << 8 | other;
    ranks[entry] = INT32_MAX;
    UNROLLED
    for (int other = 0; other < RECENT_POSITIONS; other += 2) {
        int rank = ranks[other] < ranks[other + 1] ? ranks[other] : ranks[other + 1];
        best = rank < best ? rank : best;
    }
    best &= 255;
    return bits_of(recent->scale[best]) == bits_of(recent->scale[entry]) ? best : -1;
}

/* Store the features as the newest of the recent positions, and return its entry. */
INLINE int remember(Steps steps, const Layer *stem, Recent *recent, const float *features) {
    int inputs = stem->inputs & -KERNEL_LANES, entry = recent->oldest;
    int16_t *restrict levels = recent->features + (size_t)entry * recent->stride;
    uint8_t *restrict digest = recent->digests + entry * DIGEST_SIZE;
    float scale = feature_scale(stem, peak_of(features, inputs, INT32_MAX));
    steps.to_levels(features, inputs, scale, 0, levels);
    uint16_t mixed[DIGEST_SIZE] = {0};
    for (const int16_t *x = levels; x < levels + inputs; x += DIGEST_SIZE)
        for (int i = 0; i < DIGEST_SIZE; i++) mixed[i] = (uint16_t)((mixed[i] + x[i]) * 18553);
    for (int i = 0; i < DIGEST_SIZE; i++) digest[i] = (uint8_t)(mixed[i] >> 8);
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
    const int16_t *restrict now = recent->features + (size_t)entry * recent->stride;
    int16_t *restrict change = work->levels;
    int32_t *sums = recent->sums + (size_t)entry * width;
    const int32_t *start = work->zeros;
    if (base < 0) {
        memcpy(change, now, inputs * sizeof *change);
    } else {
        const int16_t *restrict then = recent->features + (size_t)base * recent->stride;
        for (int i = 0; i < inputs; i++) change[i] = (int16_t)(now[i] - then[i]);
        start = recent->sums + (size_t)base * width;
    }
    Inputs in = {work->levels, work->index};
    list_rows(steps, &net->stem, work, &in);
    *is_new = in.count || base < 0;
    if (!*is_new) return base;
    sum_exactly(steps, &net->stem, &in, start, sums);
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
            float unit = 1 / recent->scale[entry], *stream = work->streams + fresh * width;
            totals[fresh] = exact_floats(&net->stem, recent->sums + entry * width, unit, 0, stream);
            results[fresh++] = result;
        }
        for (int j = 0; j < fresh; j++)
            if (results[j] == result) awaited[i] = result;
        if (!awaited[i]) memcpy(outputs + i * size, result, size * sizeof *outputs);
    }
    if (!fresh) return;
    for (const Layer *layer = net->blocks; layer < net->blocks + 2 * net->depth; layer += 2) {
        apply(steps, layer, work, fresh, work->streams, totals, 0, work->inners);
        apply(steps, layer + 1, work, fresh, work->inners, totals, 1, work->streams);
    }
    apply(steps, &net->head, work, fresh, work->streams, totals, 0, work->inners);
    for (int j = 0; j < fresh; j++)
        memcpy(results[j], work->inners + j * size, size * sizeof *outputs);
    for (int i = 0; i < count; i++)
        if (awaited[i]) memcpy(outputs + i * size, awaited[i], size * sizeof *outputs);
}

/* direct . embedding + readout . relu(move @ rows + bias + embedding), as in nn/model/heads.py */
INLINE float score(const Scorer *scorer, const float *move, const float *embedding) {
    float totals[KERNEL_LANES] = {0}, hidden[SCORER_LANES], odd[SCORER_LANES];
    for (size_t at = 0, width = scorer->width; at < width; at += SCORER_LANES) {
        const float *row = scorer->rows + at, *x = embedding + at, *bias = scorer->bias + at;
        const float *direct = scorer->direct + at, *readout = scorer->readout + at;
        size_t k = 0, features = scorer->features;
        /* Even and odd features are summed apart, so that fewer additions wait on others. */
        for (int i = 0; i < SCORER_LANES; i++) hidden[i] = bias[i], odd[i] = x[i];
        for (; k + 1 < features; k += 2, row += 2 * width)
            for (size_t i = 0; i < SCORER_LANES; i++) {
                hidden[i] += move[k] * row[i];
                odd[i] += move[k + 1] * row[width + i];
            }
        if (k < features)
            for (int i = 0; i < SCORER_LANES; i++) hidden[i] += move[k] * row[i];
        for (int i = 0; i < SCORER_LANES; i++)
            hidden[i] = direct[i] * x[i] + readout[i] * rectified(hidden[i] + odd[i]);
        for (int i = 0; i < KERNEL_LANES; i++) totals[i] += hidden[i] + hidden[i + KERNEL_LANES];
    }
    return lanes_total(totals);
}

#endif
