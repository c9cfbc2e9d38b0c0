#include "billiard/billiards.h"

#include <stdlib.h>

ps_billiard_t *billiard_in(ps_shape_t *shape)
{
    ps_billiard_t *billiard;
    assert_ok(ps_billiard_create(&billiard, shape));
    ps_shape_destroy(shape);
    return billiard;
}

ps_shape_t *lorentz_gas(double spacing)
{
    ps_shape_t *shape;
    assert_ok(
        ps_shape_create_lorentz_gas(&shape, 1, spacing, 0, spacing / 2, spacing * sqrt(0.75)));
    return shape;
}

ps_shape_t *square_with_discs(size_t count)
{
    double *discs = malloc(3 * count * sizeof *discs);
    uint64_t seed = count;
    for (size_t i = 0; i < count; i++) {
        discs[3 * i] = 2 * next_uniform(&seed) - 1;
        discs[3 * i + 1] = 2 * next_uniform(&seed) - 1;
        discs[3 * i + 2] = (0.02 + 0.1 * next_uniform(&seed)) / sqrt((double)count);
    }
    ps_shape_t *square = rectangle(-1, -1, 1, 1), *shape;
    assert_ok(ps_shape_create_with_discs(&shape, square, count, discs));
    ps_shape_destroy(square);
    free(discs);
    return shape;
}

const orbit_t *trace(ps_billiard_t *billiard, double x, double y, double vx, double vy,
                     size_t collisions)
{
    static orbit_t orbit;
    assert_that(collisions < MOST_ROWS, "too many rows");
    ps_status_t status =
        ps_billiard_trace(billiard, (double[]){x, y, vx, vy}, INFINITY, collisions + 1,
                          (double *)orbit.rows, orbit.walls, orbit.flags, &orbit.count);
    assert_that(status == PS_OK || status == PS_FULL, "%s", ps_last_error());
    return &orbit;
}

const orbit_t *trace_in(ps_shape_t *shape, double x, double y, double vx, double vy,
                        size_t collisions)
{
    ps_billiard_t *billiard = billiard_in(shape);
    const orbit_t *orbit = trace(billiard, x, y, vx, vy, collisions);
    ps_billiard_destroy(billiard);
    return orbit;
}

void expect_row(const row_t *row, row_t expected, double tolerance)
{
    assert_near(row->t, expected.t, tolerance);
    assert_near(row->x, expected.x, tolerance);
    assert_near(row->y, expected.y, tolerance);
    assert_near(row->vx, expected.vx, tolerance);
    assert_near(row->vy, expected.vy, tolerance);
}

uint64_t counter(ps_billiard_t *billiard, ps_billiard_counter_t which)
{
    uint64_t value;
    assert_ok(ps_billiard_get_counter(billiard, which, &value));
    return value;
}

double *particles_of(ps_billiard_t *billiard)
{
    size_t count = ps_billiard_particle_count(billiard);
    double *particles = malloc(4 * count * sizeof *particles);
    assert_ok(ps_billiard_get_particles(billiard, count, particles));
    return particles;
}

void expect_same_ensembles(ps_billiard_t *first, ps_billiard_t *second)
{
    size_t count = ps_billiard_particle_count(first);
    ck_assert_uint_eq(ps_billiard_particle_count(second), count);
    double *ours = particles_of(first), *theirs = particles_of(second);
    assert_same_bits(ours, theirs, 4 * count * sizeof *ours);
    ck_assert_uint_eq(counter(first, PS_BILLIARD_COLLISIONS),
                      counter(second, PS_BILLIARD_COLLISIONS));
    free(ours);
    free(theirs);
}

void expect_mean_flight(ps_billiard_t *billiard, size_t count, double duration, double expected,
                        double relative_tolerance)
{
    assert_ok(ps_billiard_scatter(billiard, count, 1));
    assert_ok(ps_billiard_advance(billiard, duration));
    ck_assert_uint_eq(counter(billiard, PS_BILLIARD_FLYING), count);
    assert_near((double)count * duration / (double)counter(billiard, PS_BILLIARD_COLLISIONS),
                expected, relative_tolerance * expected);
    ps_billiard_destroy(billiard);
}
