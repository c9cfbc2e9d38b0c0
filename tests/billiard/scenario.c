/* Every path of lib/billiard that allocates or starts threads, for the test that fails each in
 * turn. */
#include "host/scenarios.h"

static ps_status_t create_table(ps_shape_t **shape)
{
    enum {
        DISCS = 12 /* enough for a grid */
    };
    double discs[DISCS][3];
    for (int i = 0; i < DISCS; i++) {
        discs[i][0] = i + 0.5;
        discs[i][1] = 0.5;
        discs[i][2] = 0.25;
    }
    ps_shape_t *box;
    ps_status_t status = ps_shape_create_rectangle(&box, 0, 0, DISCS, 1);
    if (status == PS_OK)
        status = ps_shape_create_with_discs(shape, box, DISCS, discs[0]);
    ps_shape_destroy(box);
    return status;
}

static ps_status_t exercise(ps_billiard_t *billiard)
{
    static const double particle[4] = {1, 0.5, 0.6, 0.8};
    char buffer[8192];
    size_t size;
    PSI_TRY(ps_billiard_set_threads(billiard, 3));
    PSI_TRY(ps_billiard_add_hole(billiard, 0, 1, 0, 0.1));
    PSI_TRY(ps_billiard_set_particles(billiard, 1, particle));
    PSI_TRY(ps_billiard_scatter(billiard, 70, 1));
    PSI_TRY(ps_billiard_set_range(billiard, 5, 1, particle));
    PSI_TRY(ps_billiard_advance(billiard, 5));
    PSI_TRY(ps_billiard_save(billiard, sizeof buffer, buffer, &size));
    return ps_billiard_restore(billiard, size, buffer);
}

/* It has too many sides for the kernels' list. */
static ps_status_t create_in_polygon(void)
{
    ps_shape_t *shape = NULL;
    ps_billiard_t *billiard = NULL;
    ps_status_t status = ps_shape_create_regular_polygon(&shape, 101, 1, 0, 0);
    if (status == PS_OK)
        status = ps_billiard_create(&billiard, shape);
    ps_billiard_destroy(billiard);
    ps_shape_destroy(shape);
    return status;
}

ps_status_t billiard_scenario(void)
{
    ps_shape_t *shape = NULL;
    ps_billiard_t *billiard = NULL;
    ps_status_t status = create_table(&shape);
    if (status == PS_OK)
        status = ps_billiard_create(&billiard, shape);
    if (status == PS_OK)
        status = exercise(billiard);
    if (status == PS_OK)
        status = create_in_polygon();
    ps_billiard_destroy(billiard);
    ps_shape_destroy(shape);
    return status;
}
