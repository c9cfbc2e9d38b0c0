/* Every path of lib/billiard that allocates or starts threads, for the test that fails each in
 * turn. */
#include <physsim/physsim.h>

ps_status_t billiard_scenario(void);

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

static ps_status_t take_step(int step, ps_billiard_t *billiard)
{
    static const double particle[4] = {1, 0.5, 0.6, 0.8};
    char buffer[8192];
    size_t size;
    switch (step) {
    case 0:
        return ps_billiard_set_threads(billiard, 3);
    case 1:
        return ps_billiard_add_hole(billiard, 0, 1, 0, 0.1);
    case 2:
        return ps_billiard_set_particles(billiard, 1, particle);
    case 3:
        return ps_billiard_scatter(billiard, 70, 1);
    case 4:
        return ps_billiard_set_range(billiard, 5, 1, particle);
    case 5:
        return ps_billiard_advance(billiard, 5);
    default:
        break;
    }
    ps_status_t status = ps_billiard_save(billiard, sizeof buffer, buffer, &size);
    return status == PS_OK ? ps_billiard_restore(billiard, size, buffer) : status;
}

ps_status_t billiard_scenario(void)
{
    ps_shape_t *shape = NULL;
    ps_billiard_t *billiard = NULL;
    ps_status_t status = create_table(&shape);
    if (status == PS_OK)
        status = ps_billiard_create(&billiard, shape);
    for (int step = 0; step <= 6 && status == PS_OK; step++)
        status = take_step(step, billiard);
    ps_billiard_destroy(billiard);
    ps_shape_destroy(shape);
    return status;
}
