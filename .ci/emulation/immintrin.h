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

#define _mm512_movepi64_mask(a)                  \
    __extension__({                              \
        unsigned bits = 0;                       \
        for (int i = 0; i < 8; i++)              \
            bits |= (unsigned)((a)[i] < 0) << i; \
        bits;                                    \
    })

#endif
