/* No particle is lost, on random tables of every kind, size and place, in each kind of flight.
 *
 * PHYSSIM_TEST_COLLISIONS sets how long it runs, and PHYSSIM_TEST_FIRST_TABLE where it starts:
 *     export PHYSSIM_TEST_COLLISIONS=1e9 CK_RUN_CASE=slow_property CK_FORK=no
 *     tests/billiard/check_billiard
 */
#include "billiard/random_table.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    PARTICLES = 48,
    AIMED = 16,
    LOOKS = 8
};

typedef struct {
    uint64_t number, seed;
    ps_shape_t *shape;
    ps_billiard_t *billiard;
    double size, speed, rounding, gravity[2];
    bool is_inelastic;
} trial_t;

static double setting(const char *name, double usual)
{
    const char *text = getenv(name);
    return text ? strtod(text, NULL) : usual;
}

static double power_between(uint64_t *seed, double low, double high)
{
    return pow(10, low + (high - low) * next_uniform(seed));
}

/* Some tables stay square to the axes and at (0, 0), where coincidences are exact. */
static void place_table(trial_t *trial)
{
    uint64_t *seed = &trial->seed;
    ps_shape_t *shape = random_table(trial->number, seed);
    bool plain = next_uniform(seed) < 0.3;
    trial->size = plain ? 1 : power_between(seed, -20, 20);
    trial->speed = plain ? 1 : power_between(seed, -10, 10);
    double distance = plain ? 0 : power_between(seed, -4, 5),
           angle = plain ? 0 : 7 * next_uniform(seed);
    trial->shape = translated(rotated(scaled(shape, trial->size), angle), distance * trial->size,
                              -0.7 * distance * trial->size);
    trial->rounding = 1e-12 * (1 + distance);
}

static void choose_motion(trial_t *trial)
{
    double strength = power_between(&trial->seed, -2, 1), angle = 7 * next_uniform(&trial->seed);
    double rate = trial->speed / trial->size;
    if (trial->number / TABLE_KINDS % 3 == 1)
        assert_ok(ps_billiard_set_magnetic_field(trial->billiard,
                                                 copysign(strength * rate, angle - 3.5)));
    if (trial->number / TABLE_KINDS % 3 == 2) {
        strength /= ps_shape_is_periodic(trial->shape) ? 30 : 1;
        trial->gravity[0] = strength * rate * trial->speed * cos(angle);
        trial->gravity[1] = strength * rate * trial->speed * sin(angle);
        assert_ok(ps_billiard_set_gravity(trial->billiard, trial->gravity[0], trial->gravity[1]));
    }
}

/* An index of 1 lets every particle through, and keeps its energy.  In a long run restitution would
 * leave none. */
static void choose_laws(trial_t *trial, double flights)
{
    double choice = next_uniform(&trial->seed);
    int64_t last = (int64_t)ps_shape_wall_count(trial->shape) - 1;
    trial->is_inelastic = choice > 0.9 && flights <= 100;
    if (choice < 0.2)
        assert_ok(ps_billiard_set_wall_law(trial->billiard, 0, PS_WALL_DIFFUSE));
    if (trial->is_inelastic)
        assert_ok(ps_billiard_set_restitution(trial->billiard, 0, 0.98));
    if (trial->number % TABLE_KINDS == PARTITIONED_TABLE && next_uniform(&trial->seed) < 0.5)
        assert_ok(ps_billiard_set_dielectric(trial->billiard, last, 1, PS_POLARIZATION_TE));
}

/* Chance never hits a corner, so some particles are shot at one, to arrive within a few roundings.
 */
static void aim_at_joints(trial_t *trial)
{
    size_t count;
    assert_ok(ps_shape_get_outline(trial->shape, trial->size, 0, NULL, NULL, &count));
    double *points = malloc(2 * count * sizeof *points), row[4];
    int64_t *walls = malloc(count * sizeof *walls);
    assert_ok(ps_shape_get_outline(trial->shape, trial->size, count, points, walls, &count));
    for (size_t i = 0; i < AIMED; i++) {
        size_t k = (size_t)(next_uniform(&trial->seed) * (double)count);
        while (k > 0 && (walls[k] < 0 || walls[k] == walls[k - 1]))
            k--;
        assert_ok(ps_billiard_get_range(trial->billiard, i, 1, row));
        double miss =
            i % 2 ? 0 : trial->rounding * trial->size * power_between(&trial->seed, -4, 0);
        double dx = points[2 * k] + miss * cos((double)i) - row[0],
               dy = points[2 * k + 1] + miss * sin((double)i) - row[1];
        row[2] = trial->speed * dx / hypot(dx, dy);
        row[3] = trial->speed * dy / hypot(dx, dy);
        assert_ok(ps_billiard_set_range(trial->billiard, i, 1, row));
    }
    free(points);
    free(walls);
}

static double energy(const trial_t *trial, const double *row, const double *origin)
{
    double fall =
        trial->gravity[0] * (row[0] - origin[0]) + trial->gravity[1] * (row[1] - origin[1]);
    return (row[2] * row[2] + row[3] * row[3] - 2 * fall) / (trial->speed * trial->speed);
}

/* Setting the particles on a second handle checks that each is in the table. */
static void inspect(const trial_t *trial, const double *starts, ps_billiard_t *second)
{
    uint8_t fates[PARTICLES];
    assert_ok(ps_billiard_get_fates(trial->billiard, 0, PARTICLES, fates, NULL, NULL));
    double *rows = particles_of(trial->billiard);
    for (size_t i = 0; i < PARTICLES; i++) {
        assert_that(fates[i] == PS_FLYING || (trial->is_inelastic && fates[i] == PS_STUCK),
                    "table %" PRIu64 ": particle %zu has fate %d", trial->number, i, fates[i]);
        double drift = energy(trial, rows + 4 * i, starts + 4 * i) - 1;
        assert_that((trial->is_inelastic ? drift : fabs(drift)) < 1e4 * trial->rounding,
                    "table %" PRIu64 ": particle %zu gained %g in energy", trial->number, i, drift);
    }
    assert_that(ps_billiard_set_particles(second, PARTICLES, rows) == PS_OK,
                "table %" PRIu64 ": %s", trial->number, ps_last_error());
    free(rows);
}

static uint64_t run_trial(uint64_t number, double flights)
{
    trial_t trial = {.number = number, .seed = number * 1000003};
    place_table(&trial);
    ps_billiard_t *second;
    assert_that(ps_billiard_create(&trial.billiard, trial.shape) == PS_OK, "table %" PRIu64 ": %s",
                number, ps_last_error());
    assert_ok(ps_billiard_create(&second, trial.shape));
    choose_motion(&trial);
    choose_laws(&trial, flights);
    assert_ok(ps_billiard_set_seed(trial.billiard, number, 0));
    assert_ok(ps_billiard_scatter(trial.billiard, PARTICLES, trial.speed));
    aim_at_joints(&trial);
    double *starts = particles_of(trial.billiard);
    double flight =
        M_PI * ps_shape_area(trial.shape) / ps_shape_perimeter(trial.shape) / trial.speed;
    for (int look = 1; look <= LOOKS; look++) {
        assert_ok(ps_billiard_advance(trial.billiard, flight * flights * look / LOOKS));
        inspect(&trial, starts, second);
    }
    uint64_t collisions = counter(trial.billiard, PS_BILLIARD_COLLISIONS);
    ps_billiard_destroy(trial.billiard);
    ps_billiard_destroy(second);
    ps_shape_destroy(trial.shape);
    free(starts);
    return collisions;
}

/* A long run also stays longer on each table.  The kinds that cost more get fewer flights. */
START_TEST(no_particle_is_lost)
{
    const double straight_flights[TABLE_KINDS] = {1e5, 3e4, 3e4, 1e5, 3e4, 3e4,
                                                  3e5, 3e5, 3e5, 3e5, 1e3, 3e3};
    double wanted = setting("PHYSSIM_TEST_COLLISIONS", 3e5), done = 0;
    uint64_t first = (uint64_t)setting("PHYSSIM_TEST_FIRST_TABLE", 0), number = first;
    for (; done < wanted; number++) {
        double flights =
            number / TABLE_KINDS % 3 == 0 ? straight_flights[number % TABLE_KINDS] : 100;
        done += (double)run_trial(number, wanted < 1e7 ? 40 : flights);
    }
    if (getenv("PHYSSIM_TEST_COLLISIONS"))
        printf("%.0f collisions on tables %" PRIu64 " to %" PRIu64 "\n", done, first, number - 1);
}
END_TEST

REGISTER_TESTS(slow_property, no_particle_is_lost)
