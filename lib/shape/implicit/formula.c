/* Shapes given by the text of a formula. */
#include "formula/expression.h"
#include "shape/build/finish.h"
#include "shape/fit/curves.h"
#include "shape/implicit/create.h"

/* Where a formula is not defined, it is not >= 0. */
static double boundary_value(double x, double y, void *expression)
{
    double value = psi_expression_value(expression, (double[]){x, y});
    return isnan(value) ? -DBL_MAX : psi_min(psi_max(value, -DBL_MAX / 2), DBL_MAX / 2);
}

/* The least product of two of its numbers. */
static double least_product(psi_interval_t a)
{
    return psi_min(a.low * a.high, psi_min(a.low * a.low, a.high * a.high));
}

static double largest(psi_interval_t a)
{
    return psi_max(-a.low, a.high);
}

static bool has_one_sign(psi_interval_t value)
{
    return value.high < 0 || (value.low >= 0 && !(value.flags & PSI_MAY_BE_UNDEFINED));
}

/* Intervals do not tell that a formula is undefined in all of a box, so its corners must. */
static bool is_undefined(const double values[4])
{
    return psi_max(psi_max(values[0], values[1]), psi_max(values[2], values[3])) == -DBL_MAX;
}

/* A psi_certify_fn.  The mean value form is far tighter than the plain one in a small box.  Once it
 * is no wider than rounding, nothing more can be learnt. */
static bool certify(const void *context, psi_box_t box, const double values[4])
{
    psi_expression_t *expression = *(psi_expression_t *const *)context;
    psi_interval_t sides[2] = {{box.low.x, box.high.x, 0}, {box.low.y, box.high.y, 0}};
    psi_enclosure_t whole = psi_expression_enclosure(expression, sides);
    if (has_one_sign(whole.value))
        return true;
    if (whole.value.flags & (PSI_MAY_JUMP | PSI_MAY_BE_UNDEFINED))
        return is_undefined(values) && whole.value.high == INFINITY;
    const psi_interval_t *gradient = whole.gradient;
    double spread = (largest(gradient[0]) * (box.high.x - box.low.x) +
                     largest(gradient[1]) * (box.high.y - box.low.y)) /
                    2;
    if (spread < INFINITY && least_product(gradient[0]) + least_product(gradient[1]) > 0)
        return true;
    psi_point_t center = psi_midpoint(box.low, box.high);
    psi_interval_t middle = psi_expression_range(
        expression, (psi_interval_t[]){{center.x, center.x, 0}, {center.y, center.y, 0}});
    return middle.low >= spread || middle.high < -spread || spread <= middle.high - middle.low;
}

typedef struct {
    const char *text;
    psi_given_names_t names;
    const double *bounds;
    psi_point_t center;
} recipe_t;

static ps_status_t fill_formula(ps_shape_t *shape, const void *context)
{
    const recipe_t *recipe = context;
    psi_expression_t *expression;
    PSI_TRY(psi_create_expression(&expression, recipe->text, &recipe->names));
    ps_status_t status =
        psi_fill_implicit(shape, &(psi_implicit_t){boundary_value, expression, recipe->bounds, 0,
                                                   certify, &expression});
    psi_destroy_expression(expression);
    return status;
}

ps_status_t ps_shape_create_formula_detailed(ps_shape_t **shape, const char *text,
                                             const double bounds[4], size_t count,
                                             const char *const *names, const double *values)
{
    psi_given_names_t given = {2, (const char *[]){"x", "y"}, count, names, values};
    return psi_shape_build(shape, fill_formula, &(recipe_t){text, given, .bounds = bounds});
}

ps_status_t ps_shape_create_formula(ps_shape_t **shape, const char *text, double xmin, double ymin,
                                    double xmax, double ymax)
{
    return ps_shape_create_formula_detailed(shape, text, (double[]){xmin, ymin, xmax, ymax}, 0,
                                            NULL, NULL);
}

static double radius_value(double phi, void *expression)
{
    return psi_expression_value(expression, &phi);
}

static ps_status_t fill_polar_formula(ps_shape_t *shape, const void *context)
{
    const recipe_t *recipe = context;
    psi_expression_t *expression;
    PSI_TRY(psi_create_expression(&expression, recipe->text, &recipe->names));
    ps_status_t status =
        psi_fill_polar(shape, &(psi_polar_t){radius_value, expression, recipe->center, PS_EINVAL});
    psi_destroy_expression(expression);
    return status;
}

ps_status_t ps_shape_create_polar_formula(ps_shape_t **shape, const char *text, double center_x,
                                          double center_y, size_t count, const char *const *names,
                                          const double *values)
{
    psi_given_names_t given = {1, (const char *[]){"phi"}, count, names, values};
    return psi_shape_build(shape, fill_polar_formula,
                           &(recipe_t){text, given, .center = {center_x, center_y}});
}
