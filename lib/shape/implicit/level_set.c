#include "shape/implicit/level_set.h"

#include "core/root_bracket.h"

#include <float.h>

ps_status_t psi_level_set_call(const psi_level_set_t *level_set, psi_point_t point, double *value)
{
    psi_point_t own = psi_map(&level_set->to_own, point);
    *value = level_set->function(own.x, own.y, level_set->user);
    if (!isfinite(*value))
        return psi_fail(PS_ECALLBACK,
                        "the boundary callback returned %s at (%.17g, %.17g); it must be finite up "
                        "to 1%% beyond its bounds",
                        isnan(*value) ? "NaN" : "an infinite value", own.x, own.y);
    return PS_OK;
}

ps_status_t psi_level_set_value(const psi_level_set_t *level_set, psi_point_t point, double *value)
{
    PSI_TRY(psi_level_set_call(level_set, point, value));
    *value *= level_set->weight;
    return PS_OK;
}

/* With fourth-order differences this balances truncation and rounding.  It is a power of two, so
 * that the points are exact where the callback is not moved. */
static double difference_step(const psi_level_set_t *level_set)
{
    double step = psi_max(psi_min(level_set->size / 1024, level_set->resolution / 32),
                          level_set->rounding * 8);
    return ldexp(1, ilogb(step));
}

/* (8 (f(h) - f(-h)) - (f(2h) - f(-2h))) / 12 h. */
static const double stencil_offsets[4] = {1, -1, 2, -2};

static double stencil_sum(const double values[4], double step)
{
    return (8 * (values[0] - values[1]) - (values[2] - values[3])) / (12 * step);
}

static ps_status_t differentiate(const psi_level_set_t *level_set, psi_point_t point,
                                 psi_point_t direction, double *slope)
{
    double step = difference_step(level_set), values[4];
    for (int i = 0; i < 4; i++)
        PSI_TRY(psi_level_set_value(
            level_set, psi_along(point, stencil_offsets[i] * step, direction), &values[i]));
    *slope = stencil_sum(values, step);
    return PS_OK;
}

ps_status_t psi_level_set_gradient(const psi_level_set_t *level_set, psi_point_t point,
                                   psi_point_t *gradient)
{
    if (!level_set->gradient) {
        PSI_TRY(differentiate(level_set, point, (psi_point_t){1, 0}, &gradient->x));
        return differentiate(level_set, point, (psi_point_t){0, 1}, &gradient->y);
    }
    psi_point_t own = psi_map(&level_set->to_own, point);
    double parts[2] = {0, 0};
    int answer = level_set->gradient(own.x, own.y, parts, level_set->user);
    if (answer < 0)
        return psi_fail(PS_ECALLBACK, "the gradient callback returned %d at (%.17g, %.17g)", answer,
                        own.x, own.y);
    if (!isfinite(parts[0]) || !isfinite(parts[1]))
        return psi_fail(PS_ECALLBACK,
                        "the gradient callback gave NaN or an infinite value at (%.17g, %.17g)",
                        own.x, own.y);
    *gradient = psi_multiply(psi_conjugate(level_set->to_own.factor),
                             psi_scale(level_set->weight, (psi_point_t){parts[0], parts[1]}));
    return PS_OK;
}

/* Minus the second derivative along the tangent, over |grad f|. */
ps_status_t psi_level_set_curvature(const psi_level_set_t *level_set, psi_point_t point,
                                    double *curvature)
{
    psi_point_t gradient, nearby;
    PSI_TRY(psi_level_set_gradient(level_set, point, &gradient));
    *curvature = 0;
    if (!(psi_norm(gradient) > 0))
        return PS_OK;
    psi_point_t tangent = psi_right(psi_unit(gradient));
    double step = difference_step(level_set) / (level_set->gradient ? 16 : 1), slopes[4];
    for (int i = 0; i < 4; i++) {
        psi_point_t where = psi_along(point, stencil_offsets[i] * step, tangent);
        PSI_TRY(psi_level_set_gradient(level_set, where, &nearby));
        slopes[i] = psi_dot(nearby, tangent);
    }
    *curvature = -stencil_sum(slopes, step) / psi_norm(gradient);
    return PS_OK;
}

/* Whatever the callback says, nothing beyond its frame is inside. */
static ps_status_t call_in_frame(const psi_level_set_t *level_set, psi_point_t point, double *value)
{
    *value = -DBL_MIN;
    if (!psi_box_holds(level_set->frame, psi_map(&level_set->to_own, point)))
        return PS_OK;
    return psi_level_set_call(level_set, point, value);
}

typedef struct {
    const psi_level_set_t *level_set;
    psi_point_t from, span;
} line_t;

static double value_on_line(double share, void *context)
{
    const line_t *line = context;
    double value;
    psi_point_t point = psi_along(line->from, share, line->span);
    return call_in_frame(line->level_set, point, &value) == PS_OK ? value : NAN;
}

ps_status_t psi_level_set_crossing(const psi_level_set_t *level_set, const psi_point_t ends[2],
                                   const double values[2], psi_point_t *crossing, bool *jumps)
{
    line_t line = {level_set, ends[0], psi_subtract(ends[1], ends[0])};
    double rounding = DBL_EPSILON / 4 * psi_box_magnitude(level_set->box);
    psi_bracket_t bracket = {0, values[0], 1, values[1]};
    if (!psi_narrow_bracket(&bracket, value_on_line, &line, rounding / psi_norm(line.span)))
        return PS_ECALLBACK;
    *crossing = psi_along(line.from, bracket.inside, line.span);
    *jumps = bracket.inside_value - bracket.outside_value > values[0] / 4 - values[1] / 4;
    return PS_OK;
}

ps_status_t psi_level_set_project(const psi_level_set_t *level_set, psi_point_t normal,
                                  double reach, psi_point_t *point, bool *found)
{
    double value, values[2];
    PSI_TRY(call_in_frame(level_set, *point, &value));
    int near = value < 0, far = !near;
    psi_point_t ends[2],
        toward = psi_scale((value < 0) == (level_set->weight > 0) ? 1 : -1, normal);
    ends[near] = *point;
    values[near] = value;
    bool crossed = false, jumps;
    for (int power = 3; power >= 0 && !crossed; power--) {
        ends[far] = psi_along(*point, ldexp(reach, -2 * power), toward);
        PSI_TRY(call_in_frame(level_set, ends[far], &values[far]));
        crossed = (values[far] < 0) != (value < 0);
    }
    if (found)
        *found = crossed;
    return crossed ? psi_level_set_crossing(level_set, ends, values, point, &jumps) : PS_OK;
}
