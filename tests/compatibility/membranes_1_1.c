/* The link, VISC, DRAG and jump sections, rims and mallets. */
#include "compatibility/setups_1_1.h"

#include <stdbool.h>

/* This releases the shape.  The step is fixed, since the automatic one may change. */
static ps_membrane_t *membrane_on(ps_shape_t *shape, size_t count, const ps_rim_t *rims)
{
    ps_membrane_t *membrane;
    bool failed = ps_membrane_create_with_rim(&membrane, shape, 0.125, PS_FLOAT64, count, rims) ||
                  ps_membrane_set_time_step(membrane, 0.0625) ||
                  ps_membrane_strike(membrane, -0.3, 0.2, 0.3, 0.1);
    ps_shape_destroy(shape);
    return failed ? NULL : membrane;
}

/* A fitted rim, whose last bits depend on the machine's cosine. */
static ps_membrane_t *trefoil(void)
{
    ps_shape_t *shape;
    ps_shape_create_polar_formula(&shape, "0.9 + 0.1*cos(3*phi + 1)", 0, 0, 0, NULL, NULL);
    return membrane_on(shape, 1, &(ps_rim_t){PS_RIM_FIXED});
}

static double sponge(double x, double y, void *user)
{
    (void)user;
    return 0.2 * x * x + 0.1 * y * y;
}

static ps_membrane_t *lossy(void)
{
    ps_membrane_t *membrane = trefoil();
    bool failed = ps_membrane_set_viscosity(membrane, 0.004) ||
                  ps_membrane_fill_field(membrane, PS_FIELD_DRAG, sponge, NULL);
    return failed ? NULL : membrane;
}

/* The first mallet is in contact at the time of the save, and the second lands after it. */
static ps_membrane_t *mallets(void)
{
    ps_membrane_t *membrane = trefoil();
    bool failed = ps_membrane_add_mallet(membrane, 0.3, 0.1, 0.2, 0.5, 20, 1.5, 0.8, -0.3, NULL) ||
                  ps_membrane_add_mallet(membrane, -0.2, -0.4, 0, 0.1, 50, 2.5, 2, -0.5, NULL);
    return failed ? NULL : membrane;
}

static ps_membrane_t *rims(void)
{
    static const ps_rim_t kinds[] = {PS_RIM_FIXED, PS_RIM_FREE,  PS_RIM_ABSORBING,
                                     PS_RIM_FREE,  PS_RIM_FIXED, PS_RIM_FIXED};
    ps_shape_t *stadium, *shape;
    ps_shape_create_stadium(&stadium, 0.7, 0.9, 0, 0);
    ps_shape_create_with_barrier(&shape, stadium, 2, (double[]){0.3, -1, 0.34, 0.2});
    ps_shape_destroy(stadium);
    return membrane_on(shape, 6, kinds);
}

static ps_membrane_t *rod(void)
{
    ps_membrane_t *membrane = trefoil();
    ps_status_t status =
        ps_membrane_add_rod(membrane, PS_ATTACHMENT_ROD_BELOW, 0.2, -0.1, 0.2, -0.02, NULL);
    return status ? NULL : membrane;
}

static ps_status_t run(ps_membrane_t *membrane)
{
    return ps_membrane_advance(membrane, SAVE_TIME_1_1);
}

/* The rod is raised before each of the last steps, which makes it a moving contact. */
static ps_status_t run_and_raise_the_rod(ps_membrane_t *membrane)
{
    ps_status_t status = run(membrane);
    for (int i = 1; status == PS_OK && i <= 3; i++) {
        status = ps_membrane_step(membrane, 1);
        if (status == PS_OK)
            status = ps_membrane_set_constant(membrane, 1, 0.05 * i);
    }
    return status;
}

const membrane_setup_t membranes_1_1[] = {{"membrane-lossy", lossy, run},
                                          {"membrane-mallets", mallets, run},
                                          {"membrane-rims", rims, run},
                                          {"membrane-moving-rod", rod, run_and_raise_the_rod}};
