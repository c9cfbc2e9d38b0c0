#include "shape/implicit/create.h"

#include "shape/build/finish.h"
#include "shape/implicit/scan.h"

/* The frame lies just beyond the bounds, so that a wall on them is found, and an open side does not
 * coincide with a wall of another operand that has the same bounds. */
static ps_status_t make_level_set(const psi_implicit_t *given, psi_level_set_t *level_set)
{
    if (!given->function || !given->bounds)
        return psi_fail(PS_EINVAL, "%s is NULL", given->bounds ? "function" : "bounds");
    PSI_TRY(psi_check_nonnegative("the resolution", given->resolution));
    psi_box_t bounds;
    PSI_TRY(psi_read_bounds(given->bounds, &bounds));
    PSI_TRY(psi_check_extent(bounds, 1e-8));
    double size = psi_box_size(bounds), rounding = psi_fitter(NULL, NULL, bounds).rounding;
    if (given->resolution > 0 && given->resolution < size * 0x1p-20)
        return psi_fail(PS_ELIMIT, "the resolution is %g, but the minimum for these bounds is %g",
                        given->resolution, size * 0x1p-20);
    psi_box_t frame = psi_box_grown(bounds, psi_max(size * 0x1p-20, 32 * rounding));
    *level_set = (psi_level_set_t){
        given->function, given->user,         bounds,
        frame,           psi_box_size(frame), given->resolution > 0 ? given->resolution : size};
    return PS_OK;
}

static ps_status_t trace(psi_tracer_t *tracer, const psi_implicit_t *given, ps_shape_t *shape)
{
    PSI_TRY(psi_scan_for_seeds(tracer));
    PSI_TRY(psi_tracer_follow_seeds(tracer));
    if (given->certify)
        PSI_TRY(psi_subdivide(tracer, given->certify, given->context));
    return psi_tracer_finish(tracer, shape);
}

ps_status_t psi_fill_implicit(ps_shape_t *shape, const void *recipe)
{
    psi_level_set_t level_set;
    PSI_TRY(make_level_set(recipe, &level_set));
    shape->bounds = level_set.bounds;
    shape->has_given_bounds = true;
    shape->wall_count = 1;
    psi_tracer_t tracer;
    ps_status_t status = psi_tracer_prepare(&tracer, &level_set, psi_scan_spacing(&level_set));
    if (status == PS_OK)
        status = trace(&tracer, recipe, shape);
    psi_tracer_release(&tracer);
    return status;
}

static ps_status_t fill_with_bound(ps_shape_t *shape, const void *recipe)
{
    double bound = *(const double *)((const psi_implicit_t *)recipe)->context;
    if (!(bound >= 0))
        return psi_fail(PS_EINVAL, "hessian_bound is %g, but must not be negative (INFINITY: none)",
                        bound);
    return psi_fill_implicit(shape, recipe);
}

/* The fit needs only the function's sign. */
ps_status_t ps_shape_create_implicit_detailed(ps_shape_t **shape, ps_boundary_fn function,
                                              ps_gradient_fn gradient, void *user,
                                              const double bounds[4], double hessian_bound,
                                              double resolution)
{
    (void)gradient;
    psi_implicit_t recipe = {function,
                             user,
                             bounds,
                             resolution,
                             hessian_bound < INFINITY ? psi_certify_by_hessian : NULL,
                             &hessian_bound};
    return psi_shape_build(shape, fill_with_bound, &recipe);
}

ps_status_t ps_shape_create_implicit(ps_shape_t **shape, ps_boundary_fn function, void *user,
                                     double xmin, double ymin, double xmax, double ymax)
{
    return ps_shape_create_implicit_detailed(shape, function, NULL, user,
                                             (double[]){xmin, ymin, xmax, ymax}, INFINITY, 0);
}
