/* What the native forward pass works on. quantise.py makes the weights.
 *
 * Every length is a multiple of KERNEL_LANES, and every array is 64-byte aligned with
 * KERNEL_SPARE spare entries at its end.
 */
#ifndef NN_KERNELS_TYPES_H
#define NN_KERNELS_TYPES_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define KERNEL_LANES 16
#define KERNEL_SPARE 32
#define SCORER_LANES 32
#define MOST_BATCHED 16 /* as in search/evaluator.pxd */
#define RECENT_POSITIONS 24 /* more than a batch */
#define DIGEST_SIZE 64
#define ROUNDED_TOTAL 32000 /* the rest of 16 bits is room for the rounding of 512 inputs */

#ifdef __GNUC__
#define INLINE static inline __attribute__((always_inline))
#else
#define INLINE static __forceinline
#define restrict __restrict
#endif

/* GCC unrolls a short loop before it vectorises, and then vectorises the loop around it, badly. */
#if defined(__GNUC__) && !defined(__clang__)
#define KEEP_ROLLED _Pragma("GCC unroll 4")
#else
#define KEEP_ROLLED
#endif

typedef struct {
    const int16_t *rows; /* [inputs + 1, width]: a row of weights for each input, then zeros */
    const float *step;   /* [width] what one unit of an output's weights stands for */
    const float *bias;   /* [width] */
    int inputs, width;
    /* A layer is summed in one of two ways. With `levels`, inputs up to that size are multiplied
     * exactly, and cannot overflow 32 bits. With 0, each product is rounded to its upper 16 bits,
     * which takes half the work, and the inputs are scaled to add up to ROUNDED_TOTAL. */
    int levels;
} Layer;

typedef struct {
    Layer stem, head;
    const Layer *blocks; /* two layers each */
    int depth;
} Trunk;

/* The graph net over the places of a board, in floats. */
typedef struct {
    const float *first;   /* [size, width] */
    const float *weights; /* [rounds, 2 * width, width] for a place, then for its neighbours */
    const float *last;    /* [width, 2 * width] */
    const int32_t *links, *starts; /* each place's neighbours, and where they start: [count + 1] */
    int count, size, width, rounds;
    float sum_scale, most;
} Places;

/* The first layer of the positions that were evaluated last. */
typedef struct {
    int16_t *features;  /* [RECENT_POSITIONS, stride] quantised, then zeros */
    uint8_t *digests;   /* [RECENT_POSITIONS, DIGEST_SIZE] each byte hashes a share of them */
    int32_t *sums;      /* [RECENT_POSITIONS, stem.width] */
    float *outputs;     /* [RECENT_POSITIONS, head.width] */
    float scale[RECENT_POSITIONS]; /* of the features; 0 where the entry is empty */
    int stride;         /* a multiple of DIGEST_SIZE */
    int oldest;
} Recent;

/* One thread's working memory. Arrays without a size are as long as the longest layer. */
typedef struct {
    Recent recent;
    float *streams, *inners; /* [MOST_BATCHED, the width of the trunk, or of what a layer gives] */
    int16_t *levels;         /* [2, spacing] */
    uint16_t *index;         /* [2, spacing] */
    int spacing;             /* a multiple of KERNEL_SPARE, and that much more than any layer */
    int32_t *sums;
    const int32_t *zeros;
    int64_t multiply_adds;
} Workspace;

/* The policy head's weights for one move, in floats. */
typedef struct {
    const float *rows; /* [features, width] */
    const float *bias, *direct, *readout; /* [width] */
    int features, width; /* which is a multiple of SCORER_LANES */
} Scorer;

/* The steps that a processor may do in its own way. All give the same results to the bit. */
typedef struct {
    /* levels = x * scale, rounded to whole numbers. With `rectify`, those below 0 become 0. */
    void (*to_levels)(const float *x, int n, float scale, int rectify, int16_t *levels);
    /* List the places of the entries that are not 0. Returns how many. */
    int (*list_nonzero)(const int16_t *levels, int n, uint16_t *index);
    /* sums = start + levels[i] * rows[i] for each listed i, modulo 2^32. `count` is even. */
    void (*sum_exactly)(const Layer *layer, const int16_t *levels, const uint16_t *index, int count,
                        const int32_t *start, int32_t *sums);
    /* sums = levels[i] * rows[i] / 2^15, rounded, added up over the listed i. */
    void (*sum_rounded)(const Layer *layer, const int16_t *levels, const uint16_t *index, int count,
                        int16_t *sums);
    /* out = sums * step * unit + bias, plus what it held if `residual`. Returns the total of its
     * positive entries, added up in KERNEL_LANES lanes. */
    float (*to_floats)(const Layer *layer, const int16_t *sums, float unit, int residual,
                       float *out);
    /* In how many bytes do two digests differ? */
    int (*distance)(const uint8_t *a, const uint8_t *b);
} Steps;

#endif
