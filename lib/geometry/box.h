/* Boxes with sides along the axes. */
#ifndef PSI_GEOMETRY_BOX_H
#define PSI_GEOMETRY_BOX_H

#include "geometry/vec2.h"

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

/* Corners 0 to 3, with x changing first. */
static inline psi_point_t psi_box_corner(psi_box_t box, int corner)
{
    return (psi_point_t){corner & 1 ? box.high.x : box.low.x, corner & 2 ? box.high.y : box.low.y};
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

/* The convex hull of two boxes, which fits a long, slanted thing far better than one box does. */
typedef struct {
    psi_box_t ends[2];
} psi_hull_t;

#endif
