/* A circular drum sags under gravity, rings after a strike, and is lifted by a rod.
 *
 *     cc membrane.c $(pkg-config --cflags --libs physsim) && ./a.out
 *
 * It writes the height of the centre at every step of the ringing to membrane.txt. */
#include <physsim/physsim.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    STEPS = 1000
};

static void check(ps_status_t status)
{
    if (status != PS_OK) {
        fprintf(stderr, "%s: %s\n", ps_status_name(status), ps_last_error());
        exit(EXIT_FAILURE);
    }
}

static void record_ringing(ps_membrane_t *drum)
{
    uint64_t probe;
    double heights[STEPS], start = ps_membrane_time(drum), step = ps_membrane_time_step(drum);
    check(ps_membrane_add_probe(drum, 0, 0, &probe));
    check(ps_membrane_process(drum, STEPS, 0, NULL, NULL, 1, &probe, heights));

    FILE *file = fopen("membrane.txt", "w");
    for (int n = 0; file && n < STEPS; n++)
        fprintf(file, "%.6f %.9f\n", start + (n + 1) * step, heights[n]);
    if (!file || fclose(file) != 0) {
        perror("membrane.txt");
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    ps_shape_t *disc;
    ps_membrane_t *drum;
    check(ps_shape_create_circle(&disc, 1, 0, 0));
    check(ps_membrane_create(&drum, disc, 1.0 / 64, PS_FLOAT64));
    ps_shape_destroy(disc);
    check(ps_membrane_set_threads(drum, 0));

    double omega, height, force;
    check(ps_membrane_get_modes(drum, 1, &omega, 0, NULL));
    printf("lowest frequency  %.4f (exact: 2.4048)\n", omega);

    check(ps_membrane_set_gravity(drum, 1));
    check(ps_membrane_set_drag(drum, 1));
    check(ps_membrane_advance(drum, 30));
    check(ps_membrane_sample(drum, 0, 0, &height));
    printf("sag at the centre %.4f (exact: -0.25)\n", height);

    check(ps_membrane_strike(drum, 0.3, 0, 0.3, 0.2));
    record_ringing(drum);

    uint64_t rod;
    check(ps_membrane_add_rod(drum, PS_ATTACHMENT_ROD_BELOW, 0, 0, 0.25, 0, &rod));
    check(ps_membrane_advance(drum, 80));
    check(ps_membrane_get_property(drum, rod, PS_PROPERTY_FORCE, &force));
    printf("force on the rod  %.3f  (exact: 1.062)\n", force);

    ps_membrane_destroy(drum);
    return 0;
}
