/* Every path of lib/shape that allocates, for the test that fails each allocation in turn. */
#include "host/scenarios.h"

static double small_disc(double x, double y, void *user)
{
    (void)user;
    return 1e-4 - x * x - y * y;
}

static ps_status_t create(size_t step, ps_shape_t **shapes)
{
    ps_shape_t **shape = &shapes[step];
    switch (step) {
    case 0:
        return ps_shape_create_sinai(shape, 2, 1, 0, 0);
    case 1:
        return ps_shape_create_regular_polygon(shape, 3, 1, 0, 0);
    case 2:
        return ps_shape_create_implicit_detailed(shape, small_disc, NULL, NULL,
                                                 (double[]){-1, -0.1, 1, 0.1}, 2, 0);
    case 3:
        return ps_shape_create_difference(shape, shapes[1], shapes[2]);
    case 4:
        return ps_shape_create_rotated(shape, shapes[3], 1, 0, 0);
    case 5:
        return ps_shape_create_with_barrier(shape, shapes[1], 2, (double[]){0, 0, 2, 0.1});
    case 6:
        return ps_shape_create_periodic(shape, 1, (const ps_shape_t **)&shapes[1], 1.6, 0, 0, 5);
    case 7:
        return ps_shape_create_scaled(shape, shapes[6], 2, 0, 0);
    case 8:
        return ps_shape_create_spline(shape, 3, (double[]){0, 0, 1, 0, 0, 1});
    case 9:
        return ps_shape_create_polar_formula(shape, "1", 0, 0, 0, NULL, NULL);
    default:
        return ps_shape_create_lorentz_gas(shape, 1, 3, 0, 0, 3);
    }
}

ps_status_t shape_scenario(void)
{
    enum {
        STEPS = 11
    };
    ps_shape_t *shapes[STEPS] = {NULL};
    ps_status_t status = PS_OK;
    for (size_t step = 0; step < STEPS && status == PS_OK; step++)
        status = create(step, shapes);
    for (size_t step = 0; step < STEPS; step++)
        ps_shape_destroy(shapes[step]);
    return status;
}
