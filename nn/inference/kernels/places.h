/* The graph net of nn/model/places.py, in floats. Like forward.h, it is compiled for each kind of
 * processor, and combines floats only lane by lane. */
#ifndef NN_KERNELS_PLACES_H
#define NN_KERNELS_PLACES_H

#include "portable.h"

#define PLACE_GROUP 6 /* places that share each row of weights while it is in registers */

/* out [places, width] = relu(x [places, inputs] @ weights), added to `out` if `residual`. */
INLINE void place_layer(const float *x, int places, int inputs, const float *weights, int width,
                        int residual, float *restrict out) {
    for (int first = 0; first < places; first += PLACE_GROUP)
        for (int at = 0; at < width; at += KERNEL_LANES) {
            float sums[PLACE_GROUP][KERNEL_LANES] = {{0}};
            const float *from = x + (size_t)first * inputs, *row = weights + at;
            for (int k = 0; k < inputs; k++, row += width)
                for (int j = 0; j < PLACE_GROUP; j++) {
                    KEEP_ROLLED
                    for (int i = 0; i < KERNEL_LANES; i++)
                        sums[j][i] += from[j * inputs + k] * row[i];
                }
            for (int j = 0; j < PLACE_GROUP; j++) {
                float *to = out + (size_t)(first + j) * width + at;
                KEEP_ROLLED
                for (int i = 0; i < KERNEL_LANES; i++)
                    to[i] = (residual ? to[i] : 0) + rectified(sums[j][i]);
            }
        }
}

/* From features [count, size] to a summary [4 * width]. The features and `room` [count, 4 * width]
 * have PLACE_GROUP spare rows. */
INLINE void summarise(const Places *net, const float *features, float *room, float *summary) {
    int count = net->count, width = net->width & -KERNEL_LANES;
    float *own = room, *both = room + (size_t)(count + PLACE_GROUP) * 2 * width;
    place_layer(features, count, net->size, net->first, width, 0, own);
    for (int round = 0; round < net->rounds; round++) {
        for (int place = 0; place < count; place++) {
            float *restrict pair = both + (size_t)place * 2 * width;
            for (int i = 0; i < width; i++) pair[i] = own[place * width + i], pair[width + i] = 0;
            for (int k = net->starts[place]; k < net->starts[place + 1]; k++)
                for (int i = 0; i < width; i++) pair[width + i] += own[net->links[k] * width + i];
        }
        place_layer(both, count, 2 * width, net->weights + (size_t)round * 2 * width * width, width,
                    1, own);
    }
    place_layer(own, count, width, net->last, 2 * width, 0, both);
    float *restrict sums = summary, *restrict peaks = summary + 2 * width;
    for (int i = 0; i < 2 * width; i++) sums[i] = peaks[i] = 0;
    for (const float *x = both; x < both + (size_t)count * 2 * width; x += 2 * width)
        for (int i = 0; i < 2 * width; i++) {
            sums[i] += x[i];
            peaks[i] = x[i] > peaks[i] ? x[i] : peaks[i];
        }
    for (int i = 0; i < 2 * width; i++) sums[i] *= net->sum_scale;
    for (int i = 0; i < 4 * width; i++) summary[i] = summary[i] < net->most ? summary[i] : net->most;
}

#endif
