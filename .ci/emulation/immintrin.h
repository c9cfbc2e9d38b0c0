/* Stands in for the compiler's header, so that a processor with only AVX2 can run the AVX-512
 * kernels at their full width.  It has the few intrinsics that they use, lane by lane. */
#ifndef EMULATION_IMMINTRIN_H
#define EMULATION_IMMINTRIN_H

#pragma GCC system_header
#include_next <immintrin.h>

#define EACH_LANE(type, count, value)     \
    __extension__({                       \
        type result;                      \
        for (int i = 0; i < (count); i++) \
            result[i] = (value);          \
        result;                           \
    })

#define _mm512_fmadd_pd(a, b, c) EACH_LANE(__m512d, 8, __builtin_fma((a)[i], (b)[i], (c)[i]))
#define _mm512_fmadd_ps(a, b, c) EACH_LANE(__m512, 16, __builtin_fmaf((a)[i], (b)[i], (c)[i]))
#define _mm512_min_pd(a, b) EACH_LANE(__m512d, 8, (a)[i] < (b)[i] ? (a)[i] : (b)[i])
#define _mm512_max_pd(a, b) EACH_LANE(__m512d, 8, (a)[i] > (b)[i] ? (a)[i] : (b)[i])
#define _mm512_sqrt_pd(a) EACH_LANE(__m512d, 8, __builtin_sqrt((a)[i]))
#define _mm512_mul_epu32(a, b) \
    EACH_LANE(__m512i, 8, (long long)((unsigned long long)(unsigned)(a)[i] * (unsigned)(b)[i]))
#define _mm512_or_pd(a, b) ((__m512d)((__m512i)(a) | (__m512i)(b)))

#undef _mm512_insertf64x4
#undef _mm512_shuffle_f64x2
#define _mm512_castpd256_pd512(a) __builtin_shufflevector(a, a, 0, 1, 2, 3, 0, 1, 2, 3)
#define _mm512_insertf64x4(a, b, upper) \
    __builtin_shufflevector(a, _mm512_castpd256_pd512(b), 0, 1, 2, 3, 8, 9, 10, 11)
#define _mm512_unpacklo_pd(a, b) __builtin_shufflevector(a, b, 0, 8, 2, 10, 4, 12, 6, 14)
#define _mm512_unpackhi_pd(a, b) __builtin_shufflevector(a, b, 1, 9, 3, 11, 5, 13, 7, 15)
#define _mm512_shuffle_f64x2(a, b, choice) \
    EACH_LANE(__m512d, 8, (i < 4 ? (a) : (b))[2 * ((choice) >> (i & 6) & 3) + i % 2])

#define SIGN_BITS(count, a)                      \
    __extension__({                              \
        unsigned bits = 0;                       \
        for (int i = 0; i < (count); i++)        \
            bits |= (unsigned)((a)[i] < 0) << i; \
        bits;                                    \
    })

#define _mm512_movepi64_mask(a) SIGN_BITS(8, a)
#define _mm512_movepi32_mask(a) SIGN_BITS(16, (__v16si)(a))

#endif
