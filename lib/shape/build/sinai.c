/* A square with a disc cut out of it. */
#include "shape/build/compose.h"
#include "shape/build/finish.h"

typedef struct {
    double side, radius;
    psi_point_t center;
} recipe_t;

static ps_status_t fill_sinai(ps_shape_t *shape, const void *context)
{
    const recipe_t *recipe = context;
    PSI_TRY(psi_check_length("the side", recipe->side));
    PSI_TRY(psi_check_length("the radius", recipe->radius));
    PSI_TRY(psi_check_center(recipe->center.x, recipe->center.y));
    psi_box_t box = psi_box_around(recipe->center, recipe->side / 2);
    ps_shape_t *square;
    PSI_TRY(ps_shape_create_rectangle(&square, box.low.x, box.low.y, box.high.x, box.high.y));
    double disc[] = {recipe->center.x, recipe->center.y, recipe->radius};
    ps_status_t status = psi_fill_with_discs(shape, &(psi_discs_t){square, 1, disc});
    ps_shape_destroy(square);
    return status;
}

ps_status_t ps_shape_create_sinai(ps_shape_t **shape, double side, double radius, double center_x,
                                  double center_y)
{
    return psi_shape_build(shape, fill_sinai, &(recipe_t){side, radius, {center_x, center_y}});
}
