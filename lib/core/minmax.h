/* The smaller and the larger of two numbers. */
#ifndef PSI_CORE_MINMAX_H
#define PSI_CORE_MINMAX_H

#include <stddef.h>

/* Unlike fmin() and fmax(), these are one instruction, and give the second if either is NaN. */
static inline double psi_min(double a, double b)
{
    return a < b ? a : b;
}

static inline double psi_max(double a, double b)
{
    return a > b ? a : b;
}

static inline size_t psi_min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t psi_max_size(size_t a, size_t b)
{
    return a > b ? a : b;
}

#endif
