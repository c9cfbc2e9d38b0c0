/* The named shapes that are made of segments and arcs. */
#include "core/memory.h"
#include "shape/build/finish.h"
#include "shape/build/polygon_path.h"

#include <stdlib.h>

/* Beyond this, the tips of an ellipse are sharper than rounding. */
static const double largest_aspect = 1e6;

typedef struct {
    double sizes[3];
    psi_point_t center;
    size_t sides;
} recipe_t;

static ps_status_t check_recipe(const recipe_t *recipe, const char *const names[3])
{
    for (int i = 0; i < 3 && names[i]; i++)
        PSI_TRY(psi_check_length(names[i], recipe->sizes[i]));
    return psi_check_center(recipe->center.x, recipe->center.y);
}

static ps_status_t add_ellipse(ps_shape_t *shape, psi_point_t center, double semi_x, double semi_y)
{
    psi_piece_t piece = psi_ellipse(center, semi_x, semi_y);
    piece.ends_loop = true;
    shape->wall_count = 1;
    return psi_shape_add_piece(shape, &piece);
}

static ps_status_t fill_circle(ps_shape_t *shape, const void *context)
{
    const recipe_t *recipe = context;
    PSI_TRY(check_recipe(recipe, (const char *[3]){"the radius"}));
    return add_ellipse(shape, recipe->center, recipe->sizes[0], recipe->sizes[0]);
}

ps_status_t ps_shape_create_circle(ps_shape_t **shape, double radius, double center_x,
                                   double center_y)
{
    return psi_shape_build(shape, fill_circle, &(recipe_t){{radius}, {center_x, center_y}, 0});
}

static ps_status_t fill_ellipse(ps_shape_t *shape, const void *context)
{
    const recipe_t *recipe = context;
    PSI_TRY(check_recipe(recipe, (const char *[3]){"semi_x", "semi_y"}));
    double semi_x = recipe->sizes[0], semi_y = recipe->sizes[1];
    if (semi_x > largest_aspect * semi_y || semi_y > largest_aspect * semi_x)
        return psi_fail(PS_EINVAL,
                        "the ellipse is too thin: %g and %g differ by more than %g times", semi_x,
                        semi_y, largest_aspect);
    return add_ellipse(shape, recipe->center, semi_x, semi_y);
}

ps_status_t ps_shape_create_ellipse(ps_shape_t **shape, double semi_x, double semi_y,
                                    double center_x, double center_y)
{
    return psi_shape_build(shape, fill_ellipse,
                           &(recipe_t){{semi_x, semi_y}, {center_x, center_y}, 0});
}

static ps_status_t fill_rectangle(ps_shape_t *shape, const void *bounds)
{
    psi_box_t box;
    PSI_TRY(psi_read_bounds(bounds, &box));
    double vertices[] = {box.low.x,  box.low.y,  box.high.x, box.low.y,
                         box.high.x, box.high.y, box.low.x,  box.high.y};
    return psi_fill_path(shape, &(psi_path_t){4, .vertices = vertices});
}

ps_status_t ps_shape_create_rectangle(ps_shape_t **shape, double xmin, double ymin, double xmax,
                                      double ymax)
{
    return psi_shape_build(shape, fill_rectangle, (double[]){xmin, ymin, xmax, ymax});
}

static ps_status_t fill_path_about(ps_shape_t *shape, psi_point_t center, size_t count,
                                   double *vertices, const double *turns)
{
    for (size_t i = 0; i < count; i++) {
        vertices[2 * i] += center.x;
        vertices[2 * i + 1] += center.y;
    }
    return psi_fill_path(shape, &(psi_path_t){count, vertices, turns, NULL});
}

static ps_status_t fill_stadium(ps_shape_t *shape, const void *context)
{
    const recipe_t *recipe = context;
    PSI_TRY(check_recipe(recipe, (const char *[3]){"the radius"}));
    PSI_TRY(psi_check_nonnegative("the length", recipe->sizes[1]));
    double radius = recipe->sizes[0], half = recipe->sizes[1] / 2;
    double vertices[] = {-half, -radius, half, -radius, half, radius, -half, radius};
    return fill_path_about(shape, recipe->center, 4, vertices, (double[]){0, PSI_PI, 0, PSI_PI});
}

ps_status_t ps_shape_create_stadium(ps_shape_t **shape, double radius, double length,
                                    double center_x, double center_y)
{
    return psi_shape_build(shape, fill_stadium,
                           &(recipe_t){{radius, length}, {center_x, center_y}, 0});
}

static ps_status_t fill_mushroom(ps_shape_t *shape, const void *context)
{
    const recipe_t *recipe = context;
    PSI_TRY(check_recipe(recipe, (const char *[3]){"the radius", "stem_width", "stem_height"}));
    double radius = recipe->sizes[0], half = recipe->sizes[1] / 2, foot = -recipe->sizes[2];
    if (half > radius)
        return psi_fail(PS_EINVAL, "stem_width is %g, which is wider than the cap, %g", 2 * half,
                        2 * radius);
    double vertices[] = {radius, 0, -radius, 0, -half, 0, -half, foot, half, foot, half, 0};
    PSI_TRY(fill_path_about(shape, recipe->center, 6, vertices, (double[6]){PSI_PI}));
    shape->wall_count = 6; /* also where the stem is as wide as the cap */
    return PS_OK;
}

ps_status_t ps_shape_create_mushroom(ps_shape_t **shape, double radius, double stem_width,
                                     double stem_height, double center_x, double center_y)
{
    return psi_shape_build(shape, fill_mushroom,
                           &(recipe_t){{radius, stem_width, stem_height}, {center_x, center_y}, 0});
}

static ps_status_t fill_regular_polygon(ps_shape_t *shape, const void *context)
{
    const recipe_t *recipe = context;
    PSI_TRY(check_recipe(recipe, (const char *[3]){"the radius"}));
    PSI_TRY(psi_check_limit("the number of sides", recipe->sides, PSI_MAX_WALLS));
    double *vertices = psi_allocate(recipe->sides, 2 * sizeof *vertices);
    if (!vertices)
        return PS_ENOMEM;
    for (size_t i = 0; i < recipe->sides; i++) {
        psi_point_t direction = psi_direction_of_turns((double)i / (double)recipe->sides);
        vertices[2 * i] = recipe->sizes[0] * direction.x;
        vertices[2 * i + 1] = recipe->sizes[0] * direction.y;
    }
    ps_status_t status = fill_path_about(shape, recipe->center, recipe->sides, vertices, NULL);
    free(vertices);
    return status;
}

ps_status_t ps_shape_create_regular_polygon(ps_shape_t **shape, size_t sides, double radius,
                                            double center_x, double center_y)
{
    return psi_shape_build(shape, fill_regular_polygon,
                           &(recipe_t){{radius}, {center_x, center_y}, sides});
}
