/* The curve origin + (velocity u + bend u^2) / (1 + closure u^2), for u from 0 to `end`.  It is a
 * line, a parabola (closure = 0) or an arc of an ellipse, with u = 2 tan(angle / 2) / rate and
 * closure = rate^2 / 4.  So it describes every flight, and every built-in wall. */
#ifndef PSI_GEOMETRY_RATIONAL_CURVE_H
#define PSI_GEOMETRY_RATIONAL_CURVE_H

#include "geometry/vec2.h"

typedef struct {
    psi_point_t origin, velocity, bend;
    double closure, end;
    bool circular; /* known to be an arc of a circle */
} psi_curve_t;

static inline bool psi_curve_is_straight(const psi_curve_t *curve)
{
    return curve->bend.x == 0 && curve->bend.y == 0 && curve->closure == 0;
}

static inline psi_point_t psi_curve_displacement(const psi_curve_t *curve, double u)
{
    double weight = curve->closure == 0 ? u : u / (1 + curve->closure * u * u);
    return psi_scale(weight, psi_along(curve->velocity, u, curve->bend));
}

static inline psi_point_t psi_curve_point(const psi_curve_t *curve, double u)
{
    return psi_add(curve->origin, psi_curve_displacement(curve, u));
}

/* The derivative with respect to u. */
static inline psi_point_t psi_curve_tangent(const psi_curve_t *curve, double u)
{
    if (curve->closure == 0)
        return psi_along(curve->velocity, 2 * u, curve->bend);
    double square = curve->closure * u * u;
    return psi_scale(1 / ((1 + square) * (1 + square)),
                     psi_along(psi_scale(1 - square, curve->velocity), 2 * u, curve->bend));
}

/* A bound on the size of a flight's second derivative. */
static inline double psi_curve_top_acceleration(const psi_curve_t *curve)
{
    return 2 * psi_norm(curve->bend);
}

/* The parameter at which a flight has gone about `length` beyond `from`, or its end. */
static inline double psi_curve_stride(const psi_curve_t *curve, double from, double length)
{
    double step = length / psi_norm(psi_curve_tangent(curve, from));
    if (curve->closure == 0)
        step = psi_min(step, sqrt(length / psi_norm(curve->bend)));
    return psi_min(from + step, curve->end);
}

/* How far the stretch between two parameters can stray from its chord. */
static inline double psi_curve_sag(const psi_curve_t *curve, double from, double to)
{
    return psi_curve_top_acceleration(curve) * (to - from) * (to - from) / 8;
}

/* Whether the point at u is surely within this distance of the origin. */
static inline bool psi_curve_is_at_origin(const psi_curve_t *curve, double u, double distance)
{
    return u * (psi_magnitude(curve->velocity) + u * psi_magnitude(curve->bend)) <= distance;
}

#endif
