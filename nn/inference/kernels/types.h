/* What the native forward pass works on. quantise.py makes the weights.
 *
 * Every length is a multiple of KERNEL_LANES, and every array is 64-byte aligned with
 * KERNEL_LANES spare entries at its end.
 */
#ifndef NN_KERNELS_TYPES_H
#define NN_KERNELS_TYPES_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define KERNEL_LANES 16
#define RECENT_POSITIONS 24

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
    const int16_t *rows; /* [inputs, width]: one row of weights for each input */
    const float *step;   /* [width] what one unit of an output's weights stands for */
    const float *bias;   /* [width] */
    int inputs, width;
    int levels; /* inputs up to this size cannot overflow a 32-bit sum */
} Layer;

typedef struct {
    Layer stem, head;
    const Layer *blocks; /* two layers each */
    int depth;
} Trunk;

/* The first layer of the positions that were evaluated last. */
typedef struct {
    int16_t *features;  /* [RECENT_POSITIONS, stem.inputs] quantised */
    uint8_t *digests;   /* [RECENT_POSITIONS, digest_size] a byte for every two features */
    int32_t *sums;      /* [RECENT_POSITIONS, stem.width] */
    float *outputs;     /* [RECENT_POSITIONS, head.width] */
    float scale[RECENT_POSITIONS]; /* of the features; 0 where the entry is empty */
    int digest_size;    /* a multiple of 32 */
    int oldest;
} Recent;

/* One thread's working memory. Arrays without a size are as long as the longest layer. */
typedef struct {
    Recent recent;
    float *stream, *inner;
    int16_t *levels, *values;
    int32_t *index, *sums;
    int64_t multiply_adds;
} Workspace;

/* The policy head's weights for one move, in floats. */
typedef struct {
    const float *rows; /* [features, width] */
    const float *bias, *direct, *readout; /* [width] */
    int features, width;
} Scorer;

/* The steps that each kind of processor does in its own way. They work on whole numbers, so
 * all give the same results to the bit. */
typedef struct {
    /* List the entries of x that are not 0, and their places. Returns how many. */
    int (*list_nonzero)(const int16_t *x, int n, int16_t *values, int32_t *index);
    /* out += the sum over k of values[k] * rows[index[k]], modulo 2^32. `count` is even. */
    void (*accumulate)(const int16_t *rows, int width, const int16_t *values,
                       const int32_t *index, int count, int32_t *out);
    /* In how many of n bytes, a multiple of 32, do a and b differ? */
    int (*distance)(const uint8_t *a, const uint8_t *b, int n);
} Steps;

#endif
