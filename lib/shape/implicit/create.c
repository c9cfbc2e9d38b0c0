/* Shapes given by a function: the user's, or the cardioid's. */
#include "core/memory.h"
#include "shape/build/finish.h"
#include "shape/build/transform.h"
#include "shape/implicit/arc_fit.h"
#include "shape/implicit/marching_squares.h"

typedef struct {
    psi_level_set_t level_set;
    const double *bounds;
} recipe_t;

/* The frame lies just beyond the bounds, so that a wall on them is found, and an open side does not
 * coincide with a wall of another operand that has the same bounds. */
static ps_status_t add_level_set(ps_shape_t *shape, psi_level_set_t level_set, const double *bounds)
{
    PSI_TRY(psi_read_bounds(bounds, &shape->bounds));
    level_set.to_own = PSI_IDENTITY;
    level_set.frame = shape->bounds;
    level_set.weight = 1;
    PSI_TRY(psi_level_set_place(&level_set));
    if (level_set.resolution == 0)
        level_set.resolution = level_set.size / 32;
    if (level_set.resolution < level_set.size * 0x1p-20)
        return psi_fail(PS_ELIMIT, "the resolution is %g, but the least for these bounds is %g",
                        level_set.resolution, level_set.size * 0x1p-20);
    level_set.resolution = psi_min(level_set.resolution, level_set.size);
    level_set.frame =
        psi_box_grown(level_set.frame, psi_max(level_set.size * 0x1p-20, 32 * level_set.rounding));
    PSI_TRY(psi_level_set_place(&level_set));
    shape->level_sets = psi_duplicate(&level_set, 1, sizeof level_set);
    shape->level_set_count = shape->wall_count = 1;
    return shape->level_sets ? PS_OK : PS_ENOMEM;
}

static ps_status_t fill_implicit(ps_shape_t *shape, const void *context)
{
    const recipe_t *recipe = context;
    if (!recipe->level_set.function || !recipe->bounds)
        return psi_fail(PS_EINVAL, "%s is NULL", recipe->bounds ? "function" : "bounds");
    if (!(recipe->level_set.hessian_bound >= 0))
        return psi_fail(PS_EINVAL, "hessian_bound is %g, but must not be negative (INFINITY: none)",
                        recipe->level_set.hessian_bound);
    PSI_TRY(psi_check_nonnegative("the resolution", recipe->level_set.resolution));
    PSI_TRY(add_level_set(shape, recipe->level_set, recipe->bounds));
    return psi_shape_trace_level_set(shape);
}

ps_status_t ps_shape_create_implicit_detailed(ps_shape_t **shape, ps_boundary_fn function,
                                              ps_gradient_fn gradient, void *user,
                                              const double bounds[4], double hessian_bound,
                                              double resolution)
{
    psi_level_set_t level_set = {function, gradient, user, .resolution = resolution,
                                 .hessian_bound = hessian_bound};
    return psi_shape_build(shape, fill_implicit, &(recipe_t){level_set, bounds});
}

ps_status_t ps_shape_create_implicit(ps_shape_t **shape, ps_boundary_fn function, void *user,
                                     double xmin, double ymin, double xmax, double ymax)
{
    return ps_shape_create_implicit_detailed(shape, function, NULL, user,
                                             (double[]){xmin, ymin, xmax, ymax}, INFINITY, 0);
}

/* r <= 1 + cos(phi) is |r^2 - x| <= r, and this is r^2 - (r^2 - x)^2 with the x^2 cancelled. */
static double cardioid(double x, double y, void *user)
{
    (void)user;
    double square = x * x + y * y;
    return y * y + square * (2 * x - square);
}

static int cardioid_gradient(double x, double y, double *gradient, void *user)
{
    (void)user;
    double square = x * x + y * y;
    gradient[0] = 2 * square + 4 * x * (x - square);
    gradient[1] = 2 * y + 4 * y * (x - square);
    return 0;
}

/* 1 + cos(phi) is taken as 2 cos^2(phi / 2), which is accurate at the cusp. */
static psi_point_t cardioid_point(double turns)
{
    double half = psi_direction_of_turns(turns / 2).x;
    return psi_scale(2 * half * half, psi_direction_of_turns(turns));
}

/* A grid cannot follow the wall into the cusp, so the outline comes from the polar equation.  The
 * Hessian's largest eigenvalue within the bounds is 44.3, at their right-hand corners. */
static ps_status_t fill_unit_cardioid(ps_shape_t *shape, const void *recipe)
{
    (void)recipe;
    const int arcs = 2048;
    double top = 0.75 * sqrt(3);
    psi_level_set_t level_set = {cardioid, cardioid_gradient, .hessian_bound = 48};
    PSI_TRY(add_level_set(shape, level_set, (double[]){-0.25, -top, 2, top}));
    for (int i = 0; i < arcs; i++) {
        psi_piece_t arc =
            psi_traced_arc(cardioid_point((double)i / arcs), cardioid_point((i + 0.5) / arcs),
                           cardioid_point((i + 1.0) / arcs));
        arc.ends_loop = i + 1 == arcs;
        PSI_TRY(psi_shape_add_piece(shape, &arc));
    }
    return PS_OK;
}

ps_status_t ps_shape_create_cardioid(ps_shape_t **shape, double scale, double cusp_x, double cusp_y)
{
    PSI_REQUIRE_POINTER(shape);
    *shape = NULL;
    PSI_TRY(psi_check_length("the scale", scale));
    PSI_TRY(psi_check_coordinate("cusp_x", cusp_x));
    PSI_TRY(psi_check_coordinate("cusp_y", cusp_y));
    ps_shape_t *unit, *scaled;
    PSI_TRY(psi_shape_build(&unit, fill_unit_cardioid, NULL));
    ps_status_t status = ps_shape_create_scaled(&scaled, unit, scale, 0, 0);
    if (status == PS_OK)
        status = ps_shape_create_translated(shape, scaled, cusp_x, cusp_y);
    ps_shape_destroy(scaled);
    ps_shape_destroy(unit);
    return status;
}
