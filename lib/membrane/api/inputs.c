#include "membrane/api/inputs.h"
#include "shape/query/contains.h"

#include <math.h>

/* A point within rounding of the bounds, such as a node of the last column, is taken onto them. */
ps_status_t psi_check_inside(const ps_membrane_t *membrane, const char *what, double x, double y)
{
    PSI_TRY(psi_check_finite("x", x));
    PSI_TRY(psi_check_finite("y", y));
    double bounds[4], slack = psi_grid_tolerance(&membrane->grid) * membrane->grid.spacing;
    PSI_TRY(ps_shape_get_bounds(membrane->shape, bounds));
    double point[2] = {fmin(fmax(x, bounds[0]), bounds[2]), fmin(fmax(y, bounds[1]), bounds[3])};
    uint8_t inside = 0;
    if (fabs(point[0] - x) <= slack && fabs(point[1] - y) <= slack)
        PSI_TRY(psi_shape_contains(membrane->shape, 1, point, &inside));
    if (!inside)
        return psi_fail(PS_EINVAL, "%s at (%g, %g) is outside the shape", what, x, y);
    return PS_OK;
}

ps_status_t psi_call_profile(ps_profile_fn profile, void *user, double x, double y, double *value)
{
    *value = profile(x, y, user);
    if (!isfinite(*value))
        return psi_fail(PS_ECALLBACK, "the profile returned %g at (%g, %g)", *value, x, y);
    return PS_OK;
}

ps_status_t psi_evaluate_profile(ps_membrane_t *membrane, ps_profile_fn profile, void *user,
                                 double *packed)
{
    PSI_WATCH(&membrane->progress, PSI_ALL_OR_NOTHING);
    const psi_grid_t *grid = &membrane->grid;
    for (size_t j = 0, node = 0; j < grid->rows; j++) {
        PSI_FOR_EACH_RUN (run, grid, j) {
            for (size_t i = run->start; i < run->end; i++, packed++) {
                double x = psi_grid_x(grid, i), y = psi_grid_y(grid, j);
                PSI_TRY(psi_poll_round(node++));
                PSI_TRY(psi_call_profile(profile, user, x, y, packed));
            }
        }
    }
    return PS_OK;
}

ps_status_t psi_check_attachment(const ps_membrane_t *membrane, const psi_attachment_t *item)
{
    PSI_TRY(psi_check_nonnegative("radius", item->radius));
    if (psi_is_mallet(item->kind))
        PSI_TRY(psi_mallet_check(&item->mallet));
    if (psi_has_position(item->kind))
        PSI_TRY(psi_check_inside(membrane, psi_kinds[item->kind].name, item->x, item->y));
    return PS_OK;
}
