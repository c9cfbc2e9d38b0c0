/* The vector kernels, against the general search and each other. */
#include "billiard/billiards.h"

#include <stdlib.h>

static void set_force(ps_billiard_t *billiard, int kind, double strength)
{
    if (kind == 1)
        assert_ok(ps_billiard_set_magnetic_field(billiard, strength));
    if (kind == 2)
        assert_ok(ps_billiard_set_gravity(billiard, 0.3 * strength, -strength));
}

static double next_flight(ps_billiard_t *billiard, const double *start, double point[2])
{
    double time, normal[2];
    int64_t wall;
    int corner;
    assert_ok(ps_billiard_next_collision(billiard, start, &time, point, normal, &wall, &corner));
    return time;
}

/* A disc that is too small for the kernels, and too small to be hit, turns them off. */
START_TEST(curved_flights_agree_with_the_general_search)
{
    const double strengths[] = {1e-9, 0.05, -0.7, 3, -20};
    ps_shape_t *(*const makers[])(void) = {stadium, sinai, mushroom, l_shape};
    for (size_t i = 0; i < COUNT_OF(makers) * COUNT_OF(strengths); i++) {
        ps_shape_t *(*make)(void) = makers[i % COUNT_OF(makers)];
        ps_billiard_t *fast = billiard_in(make());
        ps_billiard_t *general = billiard_in(difference(make(), circle(1e-9, 0.71, 0.33)));
        set_force(fast, 1 + _i, strengths[i / COUNT_OF(makers)]);
        set_force(general, 1 + _i, strengths[i / COUNT_OF(makers)]);
        assert_ok(ps_billiard_scatter_on_boundary(fast, 200, 1, 0, 7));
        double *starts = particles_of(fast), ours[2], theirs[2];
        for (const double *start = starts; start < starts + 800; start += 4) {
            assert_near(next_flight(fast, start, ours), next_flight(general, start, theirs), 1e-11);
            assert_near(hypot(ours[0] - theirs[0], ours[1] - theirs[1]), 0, 1e-11);
        }
        free(starts);
        ps_billiard_destroy(fast);
        ps_billiard_destroy(general);
    }
}
END_TEST

REGISTER_LOOPS(curved_kernels, 2, curved_flights_agree_with_the_general_search)

enum {
    SETUPS = 10,
    PARTICLES = 37
};

static ps_billiard_t *set_up(int setup)
{
    ps_shape_t *shape;
    if (setup == 0)
        assert_ok(ps_shape_create_regular_polygon(&shape, 700, 1, 0, 0));
    else if (setup == 9)
        shape = implicit(&cassini_formula, VALUES_ONLY, NULL);
    else if (setup <= 2)
        shape = setup == 1 ? lorentz_gas(2.5)
                           : difference(implicit(&cassini_formula, VALUES_ONLY, NULL),
                                        circle(0.2, 0.9, 0));
    else
        shape = setup % 2 ? mushroom() : stadium();
    ps_billiard_t *billiard = billiard_in(shape);
    set_force(billiard, setup - 2, 0.8);
    if (setup == 5)
        assert_ok(ps_billiard_set_wall_law(billiard, 1, PS_WALL_DIFFUSE));
    if (setup == 6)
        assert_ok(ps_billiard_set_restitution(billiard, 1, 0.9));
    if (setup == 7)
        assert_ok(ps_billiard_add_hole(billiard, PS_ALL_WALLS, 0, 1, 0.1));
    assert_ok(ps_billiard_scatter(billiard, PARTICLES, 1));
    return billiard;
}

/* One orbit has the random draws of the ensemble's first particle. */
START_TEST(an_ensemble_has_the_bits_of_single_orbits_on_any_instruction_set)
{
    for (int setup = 0; setup < SETUPS; setup++) {
        cap_instruction_set(0);
        ps_billiard_t *alone = set_up(setup);
        cap_instruction_set(_i);
        ps_billiard_t *billiard = set_up(setup);
        double *starts = particles_of(billiard), frames[2][4];
        assert_ok(ps_billiard_advance(billiard, 17));
        assert_ok(ps_billiard_advance(billiard, 60));
        double *ends = particles_of(billiard);
        for (size_t i = 0, count; i < PARTICLES; i++) {
            assert_ok(ps_billiard_set_seed(alone, 0, i));
            assert_ok(ps_billiard_trace_frames(alone, starts + 4 * i, 60, 2, frames[0], &count));
            assert_same_bits(frames[1], ends + 4 * i, sizeof frames[1]);
        }
        free(starts);
        free(ends);
        ps_billiard_destroy(alone);
        ps_billiard_destroy(billiard);
    }
}
END_TEST

static void read_sums(ps_billiard_t *billiard, uint32_t options, int cuts, double sums[][PARTICLES])
{
    ps_survey_t *survey;
    assert_ok(ps_survey_create(&survey, billiard, options));
    double records[PARTICLES][4];
    for (int cut = 1; cut <= cuts; cut++) {
        size_t filled[PARTICLES] = {0};
        if (cuts == 1)
            assert_ok(ps_survey_run(survey, 200, UINT64_MAX));
        else /* which takes the collisions one at a time, and meets no line */
            assert_ok(ps_survey_list_crossings(survey, 200.0 * cut / cuts, (double[]){0, 1e6, 1, 0},
                                               PARTICLES, 1, records[0], filled));
    }
    for (int quantity = 0; quantity < PS_QUANTITY_STRETCH + (options != 0); quantity++)
        assert_ok(ps_survey_get_quantity(survey, quantity, 0, PARTICLES, sums[quantity]));
    ps_survey_destroy(survey);
}

START_TEST(the_sums_of_a_survey_have_the_same_bits_in_lanes_and_out_of_them)
{
    cap_instruction_set(_i);
    for (int setup = 0; setup < SETUPS; setup++) {
        ps_billiard_t *billiard = set_up(setup);
        uint32_t options = setup == 5 || setup == 6 ? 0 : PS_SURVEY_TANGENTS;
        double sums[2][PS_QUANTITY_STRETCH + 1][PARTICLES] = {0};
        assert_ok(ps_billiard_advance(billiard, 0.4));
        read_sums(billiard, options, 1, sums[0]);
        read_sums(billiard, options, 4, sums[1]);
        assert_same_bits(sums[0], sums[1], sizeof sums[0]);
        ps_billiard_destroy(billiard);
    }
}
END_TEST

REGISTER_UNLESS(lacks_instruction_set, kernel_bits, INSTRUCTION_SETS,
                an_ensemble_has_the_bits_of_single_orbits_on_any_instruction_set,
                the_sums_of_a_survey_have_the_same_bits_in_lanes_and_out_of_them)

/* The walls' lengths count both faces of the barrier, and a channel's once for each cell. */
START_TEST(new_kinds_of_table_have_the_mean_free_path)
{
    ps_shape_t *shape, *parts[2] = {rectangle(0, 0, 0.4, 0.4), circle(0.2, 0.7, 0.7)};
    double area = 0.84 - 0.04 * M_PI, perimeter = 1.6 + 0.4 * M_PI;
    if (_i == 0) {
        assert_ok(
            ps_shape_create_periodic(&shape, 2, (const ps_shape_t *const *)parts, 1, 0, 0, 1));
    } else if (_i == 1) { /* the discs of a row meet at 30 degrees from it */
        assert_ok(ps_shape_create_periodic(&shape, 1, (const ps_shape_t *const *)parts + 1,
                                           0.2 * sqrt(3), 0, 0, 1));
        area = 0.2 * sqrt(3) - 0.04 * (2 * M_PI / 3 + sqrt(0.75));
        perimeter = 0.8 * M_PI / 3;
    } else if (_i == 2) {
        assert_ok(ps_shape_create_with_barrier(&shape, parts[0], 2, (double[]){0.1, 0, 0.25, 0.2}));
        area = 0.16;
        perimeter = 2.1;
    } else {
        shape = cardioid();
        area = 1.5 * M_PI;
        perimeter = 8;
    }
    ps_shape_destroy(parts[0]);
    ps_shape_destroy(parts[1]);
    double expected = M_PI * area / perimeter;
    expect_mean_flight(billiard_in(shape), 3000, 25 * expected, expected, 0.02);
}
END_TEST

REGISTER_LOOPS(mean_free_paths, 4, new_kinds_of_table_have_the_mean_free_path)

/* The flight's circle is within rounding of the wall's, all the way round. */
START_TEST(a_particle_that_hugs_a_wall_does_not_hold_up_the_others)
{
    ps_billiard_t *billiard = billiard_in(implicit(&circle_formula, WITH_BOUND, NULL));
    const double radius = 1 - 1e-14;
    assert_ok(ps_billiard_set_magnetic_field(billiard, 1));
    assert_ok(
        ps_billiard_set_particles(billiard, 2, (double[]){radius, 0, 0, radius, 0, 0, 0.2, 0}));
    assert_ok(ps_billiard_advance(billiard, 7));
    double *rows = particles_of(billiard);
    assert_near(hypot(rows[0], rows[1]), 1, 1e-9);
    assert_near(rows[4], 0.2 * sin(7), 1e-14);
    assert_near(rows[5], 0.2 * (1 - cos(7)), 1e-14);
    free(rows);
    ps_billiard_destroy(billiard);
}
END_TEST

REGISTER_TESTS(hugging, a_particle_that_hugs_a_wall_does_not_hold_up_the_others)
