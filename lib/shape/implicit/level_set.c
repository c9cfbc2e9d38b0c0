#include "shape/implicit/level_set.h"

#include "core/root_bracket.h"
#include "geometry/angle.h"

#include <float.h>

enum {
    CIRCLE_STEPS = 32,
    MOST_DESCENTS = 512
};

ps_status_t psi_level_set_call(const psi_level_set_t *level_set, psi_point_t point, double *value)
{
    *value = level_set->function(point.x, point.y, level_set->user);
    if (!isfinite(*value))
        return psi_fail(PS_ECALLBACK,
                        "the boundary callback returned %s at (%.17g, %.17g); it must be finite up "
                        "to 1%% beyond its bounds",
                        isnan(*value) ? "NaN" : "an infinite value", point.x, point.y);
    return PS_OK;
}

ps_status_t psi_level_set_value(const psi_level_set_t *level_set, psi_point_t point, double *value)
{
    *value = -DBL_MIN;
    return psi_box_holds(level_set->frame, point) ? psi_level_set_call(level_set, point, value)
                                                  : PS_OK;
}

/* A line from `origin` or, if `circular`, a circle about it. */
typedef struct {
    const psi_level_set_t *level_set;
    psi_point_t origin, vector;
    bool circular;
} path_t;

static psi_point_t point_on(const path_t *path, double u)
{
    if (path->circular)
        return psi_add(path->origin, psi_multiply(psi_direction(-u), path->vector));
    return psi_along(path->origin, u, path->vector);
}

static double value_on(double u, void *context)
{
    const path_t *path = context;
    double value;
    return psi_level_set_value(path->level_set, point_on(path, u), &value) == PS_OK ? value : NAN;
}

static ps_status_t narrow(path_t *path, const double u[2], const double values[2], double *root)
{
    int out = values[0] >= 0;
    psi_bracket_t bracket = {u[!out], values[!out], u[out], values[out]};
    double rounding = DBL_EPSILON * psi_box_magnitude(path->level_set->frame);
    if (!psi_narrow_bracket(&bracket, value_on, path, rounding / psi_norm(path->vector)))
        return PS_ECALLBACK;
    double share = bracket.inside_value / (bracket.inside_value - bracket.outside_value);
    *root = bracket.inside + share * (bracket.outside - bracket.inside);
    return PS_OK;
}

ps_status_t psi_level_set_crossing(const psi_level_set_t *level_set, const psi_point_t ends[2],
                                   const double values[2], psi_point_t *crossing)
{
    path_t line = {level_set, ends[0], psi_subtract(ends[1], ends[0]), false};
    double root;
    PSI_TRY(narrow(&line, (double[]){0, 1}, values, &root));
    *crossing = point_on(&line, root);
    return PS_OK;
}

/* The steps grow until the sign changes.  They aim a little past the secant's root, so that they do
 * not leap over a thin part. */
ps_status_t psi_level_set_offset(const void *level_set, psi_point_t guess, psi_point_t normal,
                                 double step, double reach, double *offset)
{
    path_t line = {level_set, guess, normal, false};
    double u[2] = {0, 0}, values[2];
    PSI_TRY(psi_level_set_value(level_set, guess, &values[0]));
    for (double side = values[0] >= 0 ? -1 : 1; fabs(u[0]) < reach;) {
        u[1] = side * psi_min(step, reach);
        PSI_TRY(psi_level_set_value(level_set, point_on(&line, u[1]), &values[1]));
        if ((values[1] >= 0) != (values[0] >= 0))
            return narrow(&line, u, values, offset);
        double root = side * (u[1] + (u[1] - u[0]) * (values[1] / (values[0] - values[1])));
        step = root > step && root < INFINITY ? psi_min(psi_max(1.25 * root, 2 * step), 256 * step)
                                              : 8 * step;
        u[0] = u[1];
        values[0] = values[1];
    }
    *offset = NAN;
    return PS_OK;
}

/* The steps avoid the directions that walls tend to have. */
ps_status_t psi_level_set_circle(const psi_level_set_t *level_set, psi_point_t center,
                                 psi_point_t start, double from, double to, psi_point_t *exit)
{
    path_t circle = {level_set, center, psi_subtract(start, center), true};
    double u[2] = {from, from}, values[2];
    PSI_TRY(psi_level_set_value(level_set, point_on(&circle, from), &values[0]));
    *exit = (psi_point_t){NAN, NAN};
    for (int i = 0; i <= CIRCLE_STEPS; i++) {
        u[1] = psi_min(from + (to - from) * (i + 0.29) / CIRCLE_STEPS, to);
        PSI_TRY(psi_level_set_value(level_set, point_on(&circle, u[1]), &values[1]));
        if (values[0] >= 0 && values[1] < 0) {
            double root;
            PSI_TRY(narrow(&circle, u, values, &root));
            *exit = point_on(&circle, root);
            break;
        }
        u[0] = u[1];
        values[0] = values[1];
    }
    return PS_OK;
}

/* Compass search (Kolda, Lewis and Torczon, SIAM Review 45, 2003).  It ends where the function is
 * level beside its distance from zero. */
ps_status_t psi_level_set_descend(const psi_level_set_t *level_set, psi_point_t direction,
                                  double step, psi_point_t ends[2], double values[2], bool *crossed)
{
    int ways = psi_magnitude(direction) > 0 ? 2 : 8;
    double least = 0x1p-40 * psi_box_magnitude(level_set->frame);
    direction = ways == 2 ? direction : (psi_point_t){1, 0};
    *crossed = false;
    for (int round = 0; round < MOST_DESCENTS && step > least; round++) {
        psi_point_t from = ends[0];
        double highest = 0;
        for (int way = 0; way < ways; way++) {
            psi_point_t turn = psi_direction_of_turns((double)way / ways);
            ends[1] = psi_along(from, step, psi_multiply(turn, direction));
            if (!psi_box_holds(level_set->bounds, ends[1]))
                continue;
            PSI_TRY(psi_level_set_call(level_set, ends[1], &values[1]));
            *crossed = (values[1] >= 0) != (values[0] >= 0);
            if (*crossed)
                return PS_OK;
            highest = psi_max(highest, fabs(values[1]));
            if (fabs(values[1]) < fabs(values[0])) {
                ends[0] = ends[1];
                values[0] = values[1];
            }
        }
        if (psi_is_same(from, ends[0]) && highest <= 1.0625 * fabs(values[0]))
            break;
        step /= psi_is_same(from, ends[0]) ? 2 : 1;
    }
    return PS_OK;
}
