/* Points and vectors of the plane. */
#ifndef PSI_GEOMETRY_VEC2_H
#define PSI_GEOMETRY_VEC2_H

#include "core/minmax.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double x, y;
} psi_point_t;

/* From an array of rows (x, y). */
static inline psi_point_t psi_row(const double *rows, size_t i)
{
    return (psi_point_t){rows[2 * i], rows[2 * i + 1]};
}

static inline psi_point_t psi_add(psi_point_t a, psi_point_t b)
{
    return (psi_point_t){a.x + b.x, a.y + b.y};
}

static inline psi_point_t psi_subtract(psi_point_t a, psi_point_t b)
{
    return (psi_point_t){a.x - b.x, a.y - b.y};
}

static inline psi_point_t psi_scale(double factor, psi_point_t a)
{
    return (psi_point_t){factor * a.x, factor * a.y};
}

/* from + amount * direction. */
static inline psi_point_t psi_along(psi_point_t from, double amount, psi_point_t direction)
{
    return psi_add(from, psi_scale(amount, direction));
}

static inline psi_point_t psi_midpoint(psi_point_t a, psi_point_t b)
{
    return psi_scale(0.5, psi_add(a, b));
}

/* A quarter turn anticlockwise.  It takes a wall's tangent to its inward normal. */
static inline psi_point_t psi_left(psi_point_t a)
{
    return (psi_point_t){-a.y, a.x};
}

static inline psi_point_t psi_right(psi_point_t a)
{
    return (psi_point_t){a.y, -a.x};
}

static inline double psi_dot(psi_point_t a, psi_point_t b)
{
    return a.x * b.x + a.y * b.y;
}

static inline double psi_cross(psi_point_t a, psi_point_t b)
{
    return a.x * b.y - a.y * b.x;
}

/* The product of complex numbers: b turned and stretched by a. */
static inline psi_point_t psi_multiply(psi_point_t a, psi_point_t b)
{
    return (psi_point_t){a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

static inline psi_point_t psi_conjugate(psi_point_t a)
{
    return (psi_point_t){a.x, -a.y};
}

/* The limits on sizes keep squares in range, so this has no need of hypot(). */
static inline double psi_norm(psi_point_t a)
{
    return sqrt(psi_dot(a, a));
}

static inline psi_point_t psi_unit(psi_point_t a)
{
    double norm = psi_norm(a);
    return (psi_point_t){a.x / norm, a.y / norm};
}

static inline double psi_distance(psi_point_t a, psi_point_t b)
{
    return psi_norm(psi_subtract(a, b));
}

static inline bool psi_is_near(psi_point_t a, psi_point_t b, double distance)
{
    psi_point_t gap = psi_subtract(a, b);
    return psi_dot(gap, gap) <= distance * distance;
}

static inline bool psi_is_same(psi_point_t a, psi_point_t b)
{
    return a.x == b.x && a.y == b.y;
}

static inline double psi_magnitude(psi_point_t a)
{
    return psi_max(fabs(a.x), fabs(a.y));
}

#endif
