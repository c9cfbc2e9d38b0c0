/* The periodic cubic spline through points, in the length of the chords between them. */
#include "core/memory.h"
#include "core/progress.h"
#include "shape/build/finish.h"
#include "shape/build/polygon_path.h"
#include "shape/fit/curve_fit.h"

#include <stdlib.h>

typedef struct {
    psi_point_t point, tangent;
    double chord; /* to the next */
} knot_t;

typedef struct {
    size_t count;
    const double *points;
} recipe_t;

static size_t read_knots(const recipe_t *recipe, double merging, knot_t *knots)
{
    size_t count = 0;
    for (size_t i = 0; i < recipe->count; i++)
        if (count == 0 || !psi_is_near(knots[count - 1].point, psi_row(recipe->points, i), merging))
            knots[count++].point = psi_row(recipe->points, i);
    while (count > 1 && psi_is_near(knots[count - 1].point, knots[0].point, merging))
        count--;
    for (size_t i = 0; i < count; i++)
        knots[i].chord = psi_distance(knots[i].point, knots[(i + 1) % count].point);
    return count;
}

/* With the chords a before a knot and b after it, of directions p and q, the second derivative is
 * continuous if b m[i - 1] + 2 (a + b) m[i] + a m[i + 1] = 3 (b p + a q).  The diagonal is twice
 * the rest, so each Gauss-Seidel sweep at least halves the error. */
static ps_status_t find_tangents(size_t count, knot_t *knots)
{
    for (int sweep = 0; sweep < DBL_MANT_DIG + 2; sweep++) {
        for (size_t i = 0; i < count; i++) {
            PSI_TRY(psi_poll_round(i));
            knot_t *knot = &knots[i];
            const knot_t *before = i > 0 ? knot - 1 : &knots[count - 1];
            const knot_t *after = i + 1 < count ? knot + 1 : knots;
            double a = before->chord, b = knot->chord;
            psi_point_t p =
                psi_along(before->tangent, 3 / a, psi_subtract(before->point, knot->point));
            psi_point_t q =
                psi_along(after->tangent, 3 / b, psi_subtract(knot->point, after->point));
            knot->tangent = psi_scale(-0.5 / (a + b), psi_along(psi_scale(b, p), a, q));
        }
    }
    return PS_OK;
}

static ps_status_t add_spans(ps_shape_t *shape, const recipe_t *recipe, psi_box_t box,
                             knot_t *knots)
{
    psi_fitter_t fitter = psi_fitter(NULL, NULL, box);
    size_t count = read_knots(recipe, 2 * psi_shortest_piece(&fitter), knots);
    if (count < 3)
        return psi_fail(PS_EINVAL, "the shape is empty: %zu different points enclose nothing",
                        count);
    PSI_TRY(find_tangents(count, knots));
    for (size_t i = 0; i < count; i++) {
        const knot_t *from = &knots[i], *to = &knots[(i + 1) % count];
        psi_point_t points[4] = {from->point,
                                 psi_along(from->point, from->chord / 3, from->tangent),
                                 psi_along(to->point, -from->chord / 3, to->tangent), to->point};
        PSI_TRY(psi_shape_add_bezier(shape, points, box, 0));
    }
    shape->wall_count = 1;
    return psi_shape_close_loop(shape);
}

static ps_status_t fill_spline(ps_shape_t *shape, const void *context)
{
    const recipe_t *recipe = context;
    psi_box_t box;
    PSI_TRY(psi_read_points("points", recipe->count, recipe->points, &box));
    if (recipe->count < 3)
        return psi_fail(PS_EINVAL, "the shape is empty: %zu points enclose nothing", recipe->count);
    PSI_TRY(psi_check_extent(box, 1e-8));
    knot_t *knots = psi_allocate(recipe->count, sizeof *knots);
    ps_status_t status = knots ? add_spans(shape, recipe, box, knots) : PS_ENOMEM;
    free(knots);
    return status;
}

ps_status_t ps_shape_create_spline(ps_shape_t **shape, size_t count, const double *points)
{
    return psi_shape_build(shape, fill_spline, &(recipe_t){count, points});
}
