/* Fields of one record for each lane, as vectors.  Fields that lie side by side are loaded together
 * and transposed, which is several times quicker than a processor's own gather. */
#ifndef PSI_BILLIARD_KERNELS_GATHER_H
#define PSI_BILLIARD_KERNELS_GATHER_H

#include "billiard/kernels/lanes.h"

#if PSI_VECTOR_BYTES == 64
#define GATHER(items, field)                                                               \
    ((lanes_t){(items)[0]->field, (items)[1]->field, (items)[2]->field, (items)[3]->field, \
               (items)[4]->field, (items)[5]->field, (items)[6]->field, (items)[7]->field})
#elif PSI_VECTOR_BYTES == 32
#define GATHER(items, field) \
    ((lanes_t){(items)[0]->field, (items)[1]->field, (items)[2]->field, (items)[3]->field})
#else
#define GATHER(items, field) ((lanes_t){(items)[0]->field, (items)[1]->field})
#endif

/* The four doubles that start at a field. */
#define GATHER_FOUR(items, field, fields)                   \
    do {                                                    \
        const void *starts[PSI_DOUBLE_LANES];               \
        PSI_UNROLL                                          \
        for (int lane = 0; lane < PSI_DOUBLE_LANES; lane++) \
            starts[lane] = &(items)[lane]->field;           \
        transpose_four(starts, fields);                     \
    } while (0)

PSI_INLINE void transpose_four(const void *const *starts, lanes_t fields[4])
{
#if PSI_VECTOR_BYTES == 64
    lanes_t rows[4];
    PSI_UNROLL
    for (int i = 0; i < 4; i++) {
        int lane = i / 2 * 4 + i % 2;
        lanes_t low = _mm512_castpd256_pd512(_mm256_loadu_pd(starts[lane]));
        rows[i] = _mm512_insertf64x4(low, _mm256_loadu_pd(starts[lane + 2]), 1);
    }
    lanes_t even[2] = {_mm512_unpacklo_pd(rows[0], rows[1]), _mm512_unpacklo_pd(rows[2], rows[3])};
    lanes_t odd[2] = {_mm512_unpackhi_pd(rows[0], rows[1]), _mm512_unpackhi_pd(rows[2], rows[3])};
    fields[0] = _mm512_shuffle_f64x2(even[0], even[1], 0x88);
    fields[1] = _mm512_shuffle_f64x2(odd[0], odd[1], 0x88);
    fields[2] = _mm512_shuffle_f64x2(even[0], even[1], 0xdd);
    fields[3] = _mm512_shuffle_f64x2(odd[0], odd[1], 0xdd);
#elif PSI_VECTOR_BYTES == 32
    const double *rows[4] = {starts[0], starts[1], starts[2], starts[3]};
    PSI_UNROLL
    for (int i = 0; i < 4; i += 2) {
        lanes_t even = _mm256_loadu2_m128d(rows[2] + i, rows[0] + i);
        lanes_t odd = _mm256_loadu2_m128d(rows[3] + i, rows[1] + i);
        fields[i] = _mm256_unpacklo_pd(even, odd);
        fields[i + 1] = _mm256_unpackhi_pd(even, odd);
    }
#else
    const double *first = starts[0], *second = starts[1];
    for (int i = 0; i < 4; i++)
        fields[i] = (lanes_t){first[i], second[i]};
#endif
}

#endif
