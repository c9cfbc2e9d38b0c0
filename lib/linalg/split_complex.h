/* Arithmetic on arrays that are real, or complex with their two parts apart.  `is_complex` is a
 * constant wherever these are inlined, so one source gives both kernels. */
#ifndef PSI_LINALG_SPLIT_COMPLEX_H
#define PSI_LINALG_SPLIT_COMPLEX_H

#include "linalg/solver.h"
#include "simd/short_vector.h"

PSI_INLINE psi_split_complex_t psi_shifted(psi_split_complex_t array, size_t offset,
                                           bool is_complex)
{
    return (psi_split_complex_t){array.real + offset, is_complex ? array.imaginary + offset : NULL};
}

PSI_INLINE psi_complex_t psi_get(psi_split_complex_t array, size_t index, bool is_complex)
{
    return (psi_complex_t){array.real[index], is_complex ? array.imaginary[index] : 0};
}

/* From the values of a sparse matrix, where the two parts of each follow each other. */
PSI_INLINE psi_complex_t psi_get_interleaved(const double *values, size_t index, bool is_complex)
{
    return is_complex ? (psi_complex_t){values[2 * index], values[2 * index + 1]}
                      : (psi_complex_t){values[index], 0};
}

PSI_INLINE void psi_put(psi_split_complex_t array, size_t index, psi_complex_t value,
                        bool is_complex)
{
    array.real[index] = value.real;
    if (is_complex)
        array.imaginary[index] = value.imaginary;
}

PSI_INLINE void psi_exchange(psi_split_complex_t array, size_t first, size_t second,
                             bool is_complex)
{
    psi_complex_t saved = psi_get(array, first, is_complex);
    psi_put(array, first, psi_get(array, second, is_complex), is_complex);
    psi_put(array, second, saved, is_complex);
}

PSI_INLINE double psi_pivot_size(psi_complex_t a, bool is_complex)
{
    return is_complex ? fabs(a.real) + fabs(a.imaginary) : fabs(a.real);
}

PSI_INLINE psi_complex_t psi_times(psi_complex_t a, psi_complex_t b, bool is_complex)
{
    if (!is_complex)
        return (psi_complex_t){a.real * b.real, 0};
    return (psi_complex_t){psi_add_scalar_product(a.real * b.real, -a.imaginary, b.imaginary),
                           psi_add_scalar_product(a.real * b.imaginary, a.imaginary, b.real)};
}

/* sum - a b. */
PSI_INLINE psi_complex_t psi_minus_product(psi_complex_t sum, psi_complex_t a, psi_complex_t b,
                                           bool is_complex)
{
    double real = psi_add_scalar_product(sum.real, -a.real, b.real);
    if (!is_complex)
        return (psi_complex_t){real, 0};
    double imaginary = psi_add_scalar_product(sum.imaginary, -a.imaginary, b.real);
    return (psi_complex_t){psi_add_scalar_product(real, a.imaginary, b.imaginary),
                           psi_add_scalar_product(imaginary, -a.real, b.imaginary)};
}

/* Replace a pivot by its reciprocal.  False if it is zero, too small to invert, or not finite. */
PSI_INLINE bool psi_invert_pivot(psi_complex_t *pivot, bool is_complex)
{
    double size = psi_pivot_size(*pivot, is_complex);
    if (!(size > 0x1p-1020 && size < INFINITY))
        return false;
    if (!is_complex) {
        pivot->real = 1 / pivot->real;
        return true;
    }
    double real = pivot->real, imaginary = pivot->imaginary;
    if (__builtin_expect(size > 0x1p-500 && size < 0x1p500, true)) {
        double scale = 1 / (real * real + imaginary * imaginary);
        *pivot = (psi_complex_t){real * scale, -imaginary * scale};
        return true;
    }
    real /= size;
    imaginary /= size;
    double scale = 1 / (real * real + imaginary * imaginary) / size;
    *pivot = (psi_complex_t){real * scale, -imaginary * scale};
    return true;
}

/* Threshold pivoting among `count` candidates, `spacing` apart: keep the first unless another is
 * several times larger.  Exchanges are then rare, and a band seldom widens. */
PSI_INLINE size_t psi_choose_pivot(psi_split_complex_t candidates, size_t count, size_t spacing,
                                   bool is_complex)
{
    const double threshold = 4;
    double largest = threshold * psi_pivot_size(psi_get(candidates, 0, is_complex), is_complex);
    size_t chosen = 0;
    for (size_t i = 1; i < count; i++) {
        double size = psi_pivot_size(psi_get(candidates, i * spacing, is_complex), is_complex);
        if (__builtin_expect_with_probability(size > largest, true, 0.001)) {
            largest = size;
            chosen = i;
        }
    }
    return chosen;
}

typedef struct {
    psi_doubles_t real, imaginary;
} psi_complex_vector_t;

PSI_INLINE psi_complex_vector_t psi_get_vector(psi_split_complex_t array, size_t index,
                                               bool is_complex)
{
    return (psi_complex_vector_t){psi_load(array.real + index),
                                  is_complex ? psi_load(array.imaginary + index)
                                             : psi_broadcast(0)};
}

PSI_INLINE void psi_put_vector(psi_split_complex_t array, size_t index, psi_complex_vector_t value,
                               bool is_complex)
{
    psi_store(array.real + index, value.real);
    if (is_complex)
        psi_store(array.imaginary + index, value.imaginary);
}

PSI_INLINE psi_complex_t psi_negated(psi_complex_t a)
{
    return (psi_complex_t){-a.real, -a.imaginary};
}

/* sum + factor a. */
PSI_INLINE psi_complex_vector_t psi_plus_multiple(psi_complex_vector_t sum, psi_complex_t factor,
                                                  psi_complex_vector_t a, bool is_complex)
{
    sum.real = psi_add_scaled(sum.real, factor.real, a.real);
    if (is_complex) {
        sum.imaginary = psi_add_scaled(sum.imaginary, factor.real, a.imaginary);
        sum.real = psi_add_product(sum.real, -psi_broadcast(factor.imaginary), a.imaginary);
        sum.imaginary = psi_add_scaled(sum.imaginary, factor.imaginary, a.real);
    }
    return sum;
}

/* target -= factor source, over `count` items. */
PSI_INLINE void psi_subtract_multiple(psi_split_complex_t target, psi_complex_t factor,
                                      psi_split_complex_t source, size_t count, bool is_complex)
{
    size_t i = 0;
    for (; i + PSI_DOUBLE_LANES <= count; i += PSI_DOUBLE_LANES)
        psi_put_vector(target, i,
                       psi_plus_multiple(psi_get_vector(target, i, is_complex), psi_negated(factor),
                                         psi_get_vector(source, i, is_complex), is_complex),
                       is_complex);
    for (; i < count; i++)
        psi_put(target, i,
                psi_minus_product(psi_get(target, i, is_complex), psi_get(source, i, is_complex),
                                  factor, is_complex),
                is_complex);
}

PSI_INLINE void psi_scale_array(psi_split_complex_t target, psi_complex_t factor, size_t count,
                                bool is_complex)
{
    for (size_t i = 0; i < count; i++)
        psi_put(target, i, psi_times(psi_get(target, i, is_complex), factor, is_complex),
                is_complex);
}

#endif
