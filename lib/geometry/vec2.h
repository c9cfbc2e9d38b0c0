/* Points, boxes and similarities of the plane. */
#ifndef PSI_GEOMETRY_VEC2_H
#define PSI_GEOMETRY_VEC2_H

#include "core/minmax.h"

#include <math.h>
#include <stdbool.h>

typedef struct {
    double x, y;
} psi_point_t;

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

typedef struct {
    psi_point_t low, high;
} psi_box_t;

#define PSI_EMPTY_BOX ((psi_box_t){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

static inline psi_box_t psi_box_union(psi_box_t a, psi_box_t b)
{
    return (psi_box_t){{psi_min(a.low.x, b.low.x), psi_min(a.low.y, b.low.y)},
                       {psi_max(a.high.x, b.high.x), psi_max(a.high.y, b.high.y)}};
}

static inline psi_box_t psi_box_intersection(psi_box_t a, psi_box_t b)
{
    return (psi_box_t){{psi_max(a.low.x, b.low.x), psi_max(a.low.y, b.low.y)},
                       {psi_min(a.high.x, b.high.x), psi_min(a.high.y, b.high.y)}};
}

static inline psi_box_t psi_box_with(psi_box_t box, psi_point_t point)
{
    return psi_box_union(box, (psi_box_t){point, point});
}

static inline psi_box_t psi_box_grown(psi_box_t box, double margin)
{
    return (psi_box_t){{box.low.x - margin, box.low.y - margin},
                       {box.high.x + margin, box.high.y + margin}};
}

static inline psi_box_t psi_box_around(psi_point_t center, double radius)
{
    return psi_box_grown((psi_box_t){center, center}, radius);
}

static inline bool psi_boxes_meet(psi_box_t a, psi_box_t b)
{
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y;
}

static inline bool psi_box_holds(psi_box_t box, psi_point_t point)
{
    return psi_boxes_meet(box, (psi_box_t){point, point});
}

/* The longer side. */
static inline double psi_box_size(psi_box_t box)
{
    return psi_max(box.high.x - box.low.x, box.high.y - box.low.y);
}

/* The largest coordinate. */
static inline double psi_box_magnitude(psi_box_t box)
{
    return psi_max(psi_magnitude(box.low), psi_magnitude(box.high));
}

/* p -> to + factor (p - from), in complex numbers. */
typedef struct {
    psi_point_t from, to, factor;
} psi_similarity_t;

#define PSI_IDENTITY ((psi_similarity_t){.factor = {1, 0}})

static inline psi_point_t psi_map(const psi_similarity_t *map, psi_point_t point)
{
    return psi_add(map->to, psi_multiply(map->factor, psi_subtract(point, map->from)));
}

#endif
