/* A tight bundle of particles spreads over the stadium.  One orbit goes into stadium_orbit.txt.
 *
 *     cc billiard.c $(pkg-config --cflags --libs physsim) && ./a.out */
#include <physsim/physsim.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    ROWS = 200,
    PARTICLES = 100000
};

static const double start[4] = {0.1, 0.2, 0.8, 0.6}; /* x, y, vx, vy */

static void check(ps_status_t status)
{
    if (status < 0) {
        fprintf(stderr, "%s\n", ps_last_error());
        exit(EXIT_FAILURE);
    }
}

static void write_orbit(ps_billiard_t *billiard, const char *name)
{
    double rows[ROWS][5];
    size_t count;
    check(ps_billiard_trace(billiard, start, INFINITY, ROWS, rows[0], NULL, NULL, &count));

    FILE *file = fopen(name, "w");
    for (size_t i = 0; file && i < count; i++)
        fprintf(file, "%.17g %.17g %.17g\n", rows[i][0], rows[i][1], rows[i][2]);
    if (!file || fclose(file) != 0) {
        perror(name);
        exit(EXIT_FAILURE);
    }
}

static double share_on_the_left(ps_billiard_t *billiard)
{
    static double particles[PARTICLES][4];
    check(ps_billiard_get_particles(billiard, PARTICLES, particles[0]));
    double left = 0;
    for (size_t i = 0; i < PARTICLES; i++)
        left += particles[i][0] < 0;
    return left / PARTICLES;
}

int main(void)
{
    ps_shape_t *stadium;
    ps_billiard_t *billiard;
    check(ps_shape_create_stadium(&stadium, 1, 2, 0, 0));
    check(ps_billiard_create(&billiard, stadium));
    ps_shape_destroy(stadium);

    write_orbit(billiard, "stadium_orbit.txt");

    check(ps_billiard_set_threads(billiard, 0)); /* all cores */
    check(ps_billiard_scatter_beam(billiard, PARTICLES, start, 1e-3, 1e-3));
    for (int time = 0; time <= 100; time += 10) {
        check(ps_billiard_advance(billiard, time));
        printf("t = %3d: %5.1f%% are in the left half\n", time, 100 * share_on_the_left(billiard));
    }
    ps_billiard_destroy(billiard);
    return 0;
}
