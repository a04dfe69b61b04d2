/* Four floats at a time, in the vector instructions of every x86-64, 64-bit Arm and WebAssembly, or
 * in plain C. Each lane is rounded as a lone float would be, so they all agree to the bit.
 * lanes.pxd says what each function does. */
#ifndef SEARCH_LANES_H
#define SEARCH_LANES_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#if (defined(__x86_64__) || defined(_M_X64)) && !defined(LANES_PLAIN)
#include <emmintrin.h>
typedef __m128 Lanes;
#define lanes_load(from) _mm_loadu_ps((const float *)(from))
#define lanes_store _mm_storeu_ps
#define lanes_all _mm_set1_ps
#define lanes_first _mm_cvtss_f32
#define lanes_add _mm_add_ps
#define lanes_sub _mm_sub_ps
#define lanes_mul _mm_mul_ps
#define lanes_div _mm_div_ps
#define lanes_sqrt _mm_sqrt_ps
#define lanes_min _mm_min_ps
#define lanes_max _mm_max_ps
#define lanes_above _mm_cmpgt_ps
#define lanes_equal _mm_cmpeq_ps
#define lanes_only _mm_and_ps
#define lanes_unless(x, mask) _mm_andnot_ps(mask, x)
#define lanes_either _mm_or_ps
#define lanes_from_ints(x) _mm_cvtepi32_ps(_mm_castps_si128(x))
#define lanes_to_ints(x) _mm_castsi128_ps(_mm_cvttps_epi32(x))
#define lanes_shifted(x, bits) _mm_castsi128_ps(_mm_slli_epi32(_mm_castps_si128(x), bits))
#define lanes_upper_halves(x) _mm_castsi128_ps(_mm_srli_epi32(_mm_castps_si128(x), 16))
static inline Lanes lanes_from_bytes(uint32_t four) {
    __m128i zero = _mm_setzero_si128(), bytes = _mm_cvtsi32_si128((int)four);
    return _mm_cvtepi32_ps(_mm_unpacklo_epi16(_mm_unpacklo_epi8(bytes, zero), zero));
}
#define lanes_zip_low _mm_unpacklo_ps
#define lanes_zip_high _mm_unpackhi_ps

#elif (defined(__aarch64__) || defined(_M_ARM64)) && !defined(LANES_PLAIN)
#include <arm_neon.h>
typedef float32x4_t Lanes;
#define LANES_BITS vreinterpretq_u32_f32
#define LANES_FLOATS vreinterpretq_f32_u32
#define lanes_load(from) vreinterpretq_f32_u8(vld1q_u8((const uint8_t *)(from)))
#define lanes_store vst1q_f32
#define lanes_all vdupq_n_f32
#define lanes_first(x) vgetq_lane_f32(x, 0)
#define lanes_add vaddq_f32
#define lanes_sub vsubq_f32
#define lanes_mul vmulq_f32
#define lanes_div vdivq_f32
#define lanes_sqrt vsqrtq_f32
#define lanes_min vminq_f32
#define lanes_max vmaxq_f32
#define lanes_above(x, y) LANES_FLOATS(vcgtq_f32(x, y))
#define lanes_equal(x, y) LANES_FLOATS(vceqq_f32(x, y))
#define lanes_only(x, mask) LANES_FLOATS(vandq_u32(LANES_BITS(x), LANES_BITS(mask)))
#define lanes_unless(x, mask) LANES_FLOATS(vbicq_u32(LANES_BITS(x), LANES_BITS(mask)))
#define lanes_either(x, y) LANES_FLOATS(vorrq_u32(LANES_BITS(x), LANES_BITS(y)))
#define lanes_from_ints(x) vcvtq_f32_s32(vreinterpretq_s32_f32(x))
#define lanes_to_ints(x) vreinterpretq_f32_s32(vcvtq_s32_f32(x))
#define lanes_shifted(x, bits) LANES_FLOATS(vshlq_n_u32(LANES_BITS(x), bits))
#define lanes_upper_halves(x) LANES_FLOATS(vshrq_n_u32(LANES_BITS(x), 16))
#define lanes_from_bytes(four) vcvtq_f32_u32(vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(four)))))
#define lanes_zip_low vzip1q_f32
#define lanes_zip_high vzip2q_f32

#elif defined(__wasm_simd128__) && !defined(LANES_PLAIN)
#include <wasm_simd128.h>
typedef v128_t Lanes;
#define lanes_load wasm_v128_load
#define lanes_store wasm_v128_store
#define lanes_all wasm_f32x4_splat
#define lanes_first(x) wasm_f32x4_extract_lane(x, 0)
#define lanes_add wasm_f32x4_add
#define lanes_sub wasm_f32x4_sub
#define lanes_mul wasm_f32x4_mul
#define lanes_div wasm_f32x4_div
#define lanes_sqrt wasm_f32x4_sqrt
#define lanes_min(x, y) wasm_f32x4_pmin(y, x)
#define lanes_max(x, y) wasm_f32x4_pmax(y, x)
#define lanes_above wasm_f32x4_gt
#define lanes_equal wasm_f32x4_eq
#define lanes_only wasm_v128_and
#define lanes_unless wasm_v128_andnot
#define lanes_either wasm_v128_or
#define lanes_from_ints wasm_f32x4_convert_i32x4
#define lanes_to_ints wasm_i32x4_trunc_sat_f32x4
#define lanes_shifted wasm_i32x4_shl
#define lanes_upper_halves(x) wasm_u32x4_shr(x, 16)
static inline Lanes lanes_from_bytes(uint32_t four) {
    v128_t bytes = wasm_u16x8_extend_low_u8x16(wasm_u32x4_splat(four));
    return wasm_f32x4_convert_i32x4(wasm_u32x4_extend_low_u16x8(bytes));
}
#define lanes_zip_low(x, y) wasm_i32x4_shuffle(x, y, 0, 4, 1, 5)
#define lanes_zip_high(x, y) wasm_i32x4_shuffle(x, y, 2, 6, 3, 7)

#else
typedef union {
    float f[4];
    uint32_t u[4];
} Lanes;
#define LANES_EACH(NAME, PARAMETERS, FIELD, LANE)           \
    static inline Lanes lanes_##NAME PARAMETERS {           \
        Lanes out;                                          \
        for (int i = 0; i < 4; i++) out.FIELD[i] = (LANE);  \
        return out;                                         \
    }
#define lanes_first(x) ((x).f[0])
static inline Lanes lanes_load(const void *from) {
    Lanes out;
    memcpy(&out, from, sizeof out);
    return out;
}
static inline void lanes_store(float *to, Lanes x) { memcpy(to, &x, sizeof x); }
LANES_EACH(all, (float x), f, x)
LANES_EACH(from_bytes, (uint32_t four), f, (float)(four >> 8 * i & 255))
LANES_EACH(add, (Lanes x, Lanes y), f, x.f[i] + y.f[i])
LANES_EACH(sub, (Lanes x, Lanes y), f, x.f[i] - y.f[i])
LANES_EACH(mul, (Lanes x, Lanes y), f, x.f[i] * y.f[i])
LANES_EACH(div, (Lanes x, Lanes y), f, x.f[i] / y.f[i])
LANES_EACH(sqrt, (Lanes x), f, sqrtf(x.f[i]))
LANES_EACH(min, (Lanes x, Lanes y), f, x.f[i] < y.f[i] ? x.f[i] : y.f[i])
LANES_EACH(max, (Lanes x, Lanes y), f, x.f[i] > y.f[i] ? x.f[i] : y.f[i])
LANES_EACH(above, (Lanes x, Lanes y), u, x.f[i] > y.f[i] ? UINT32_MAX : 0)
LANES_EACH(equal, (Lanes x, Lanes y), u, x.f[i] == y.f[i] ? UINT32_MAX : 0)
LANES_EACH(only, (Lanes x, Lanes mask), u, x.u[i] & mask.u[i])
LANES_EACH(unless, (Lanes x, Lanes mask), u, x.u[i] & ~mask.u[i])
LANES_EACH(either, (Lanes x, Lanes y), u, x.u[i] | y.u[i])
LANES_EACH(from_ints, (Lanes x), f, (float)(int32_t)x.u[i])
LANES_EACH(to_ints, (Lanes x), u, (uint32_t)(int32_t)x.f[i])
LANES_EACH(shifted, (Lanes x, int bits), u, x.u[i] << bits)
LANES_EACH(upper_halves, (Lanes x), u, x.u[i] >> 16)
LANES_EACH(zip_low, (Lanes x, Lanes y), u, (i & 1 ? y : x).u[i / 2])
LANES_EACH(zip_high, (Lanes x, Lanes y), u, (i & 1 ? y : x).u[2 + i / 2])
#endif

static const float lanes_places[4] = {0, 1, 2, 3};

#endif
