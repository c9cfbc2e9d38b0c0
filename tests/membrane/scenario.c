/* A short way through every call that allocates or starts threads. */
#include "host/scenarios.h"
#include "support/support.h"

enum {
    GRID = 9 * 9,
    CHECKPOINT = 8192
};

static double bowl(double x, double y, void *user)
{
    (void)user;
    return 1 + x * x + y * y;
}

static ps_status_t attach(ps_membrane_t *drum)
{
    uint64_t rod;
    PSI_TRY(ps_membrane_add_rod(drum, PS_ATTACHMENT_ROD_BELOW, 0, 0, 0, 0.1, &rod));
    PSI_TRY(ps_membrane_add_floor(drum, -3, bowl, NULL, NULL));
    PSI_TRY(ps_membrane_add_ceiling(drum, 1, NULL, NULL, NULL));
    PSI_TRY(ps_membrane_add_force(drum, 0.2, 0.1, 0.5, 1, NULL));
    PSI_TRY(ps_membrane_add_pressure(drum, 1, bowl, NULL, NULL));
    PSI_TRY(ps_membrane_add_probe(drum, 0.1, 0.3, NULL));
    PSI_TRY(ps_membrane_add_mallet(drum, 0.1, 0, 0.5, 1, 100, 1.5, 0, -1, NULL));
    PSI_TRY(ps_membrane_move(drum, rod, -0.3, 0.2));
    return ps_membrane_remove(drum, rod + 2);
}

static ps_status_t exercise(ps_membrane_t *drum)
{
    double values[2 * GRID], omega[2];
    unsigned char checkpoint[CHECKPOINT];
    size_t size;
    PSI_TRY(ps_membrane_set_threads(drum, 3));
    PSI_TRY(ps_membrane_fill_field(drum, PS_FIELD_DENSITY, bowl, NULL));
    PSI_TRY(ps_membrane_fill_field(drum, PS_FIELD_DRAG, bowl, NULL));
    PSI_TRY(ps_membrane_set_viscosity(drum, 0.01));
    PSI_TRY(attach(drum));
    PSI_TRY(ps_membrane_pluck(drum, 0, 0, 0.3, 0.1));
    PSI_TRY(ps_membrane_step(drum, 20));
    PSI_TRY(ps_membrane_get_sag(drum, GRID, values));
    PSI_TRY(ps_membrane_get_modes(drum, 2, omega, sizeof values / sizeof *values, values));
    PSI_TRY(ps_membrane_get_stiffness(drum, 0, NULL, 0, NULL, NULL, &size));
    PSI_TRY(ps_membrane_save(drum, sizeof checkpoint, checkpoint, &size));
    PSI_TRY(ps_membrane_restore(drum, size, checkpoint));
    return ps_membrane_step(drum, 20);
}

/* The second round replaces the work that the first has left, and leaves its own behind. */
static ps_status_t leave_unfinished(ps_membrane_t *drum)
{
    double values[GRID];
    PSI_TRY(ps_membrane_set_progress(drum, always_stop, NULL));
    for (size_t round = 1; round <= 2; round++) {
        ps_status_t status = ps_membrane_get_modes(drum, round, values, 0, NULL);
        if (status == PS_STOPPED)
            status = ps_membrane_pluck(drum, 0, 0, 0.4 * (double)round, 0.1);
        if (status != PS_STOPPED)
            return status < 0 ? status : psi_fail(PS_EINVAL, "the work was not stopped");
    }
    return PS_OK;
}

ps_status_t membrane_scenario(void)
{
    ps_shape_t *shape;
    ps_membrane_t *drum;
    PSI_TRY(ps_shape_create_circle(&shape, 1, 0, 0));
    ps_status_t status = ps_membrane_create(&drum, shape, 0.25, PS_FLOAT32);
    ps_shape_destroy(shape);
    if (status == PS_OK)
        status = exercise(drum);
    if (status == PS_OK)
        status = leave_unfinished(drum);
    ps_membrane_destroy(drum);
    return status;
}
