/* The numbers of formulas that serve one particle and the lanes of a vector alike.  A kernel source
 * defines PSI_IN_LANES first.  Nothing is fused, so both get the same bits. */
#ifndef PSI_BILLIARD_NUMBER_H
#define PSI_BILLIARD_NUMBER_H

#include "geometry/vec2.h"

#ifdef PSI_IN_LANES
#include "simd/vector.h"

typedef psi_doubles_t psi_number_t;
typedef struct {
    psi_number_t x, y;
} psi_pair_t;

#define psi_number_root psi_square_root
#define psi_number_size psi_absolute
#define psi_number_max psi_larger
#else
typedef double psi_number_t;
typedef psi_point_t psi_pair_t;

#define psi_number_root sqrt
#define psi_number_size fabs
#define psi_number_max psi_max
#endif

static inline psi_number_t psi_pair_dot(psi_pair_t a, psi_pair_t b)
{
    return a.x * b.x + a.y * b.y;
}

static inline psi_pair_t psi_pair_scale(psi_number_t factor, psi_pair_t a)
{
    return (psi_pair_t){factor * a.x, factor * a.y};
}

static inline psi_pair_t psi_pair_along(psi_pair_t from, psi_number_t amount, psi_pair_t direction)
{
    return (psi_pair_t){from.x + amount * direction.x, from.y + amount * direction.y};
}

static inline psi_pair_t psi_pair_left(psi_pair_t a)
{
    return (psi_pair_t){-a.y, a.x};
}

static inline psi_number_t psi_pair_magnitude(psi_pair_t a)
{
    return psi_number_max(psi_number_size(a.x), psi_number_size(a.y));
}

#endif
