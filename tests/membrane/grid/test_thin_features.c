/* Walls and jumps that fall between the nodes. */
#include "membrane/drums.h"

/* A rectangle 1.75 by 1, parted from x = left to right. */
static ps_membrane_t *two_rooms(double left, double right, ps_rim_t rim)
{
    ps_shape_t *hall, *wall, *rooms;
    assert_ok(ps_shape_create_rectangle(&hall, 0, 0, 1.75, 1));
    assert_ok(ps_shape_create_rectangle(&wall, left, -1, right, 2));
    assert_ok(ps_shape_create_difference(&rooms, hall, wall));
    ps_shape_destroy(hall);
    ps_shape_destroy(wall);
    return rimmed_drum(rooms, 1.0 / 16, PS_FLOAT64, 1, &rim);
}

static const double walls[][2] = {{1, 1.02}, {1.01, 1.03}, {0.999, 1.001}, {1.03125, 1.031251}};

START_TEST(a_room_behind_a_thin_wall_rings_as_it_would_alone)
{
    ps_shape_t *room;
    assert_ok(ps_shape_create_rectangle(&room, 0, 0, walls[_i][0], 1));
    ps_membrane_t *drums[2] = {two_rooms(walls[_i][0], walls[_i][1], PS_RIM_FIXED),
                               drum_of(room, 1.0 / 16, PS_FLOAT64)};
    assert_near(lowest_frequency(drums[0]) / (M_PI * hypot(1, 1 / walls[_i][0])), 1, 2e-3);
    for (int i = 0; i < 2; i++) {
        assert_ok(ps_membrane_set_gravity(drums[i], 1));
        assert_ok(ps_membrane_strike(drums[i], 0.6, 0.3, 0.2, 1));
        assert_ok(ps_membrane_step(drums[i], 100));
    }
    assert_near(height_at(drums[0], 0.8, 0.6), height_at(drums[1], 0.8, 0.6), 1e-11);
    ps_membrane_destroy(drums[0]);
    ps_membrane_destroy(drums[1]);
}
END_TEST

START_TEST(nothing_passes_a_thin_wall_of_any_kind)
{
    for (int rim = PS_RIM_FIXED; rim <= PS_RIM_ABSORBING; rim++) {
        ps_membrane_t *drum = two_rooms(walls[_i][0], walls[_i][1], (ps_rim_t)rim);
        assert_ok(ps_membrane_strike(drum, 0.6, 0.3, 0.2, 1));
        assert_ok(ps_membrane_step(drum, 100));
        ck_assert_double_ne(height_at(drum, 0.9, 0.5), 0);
        ck_assert_double_eq(height_at(drum, 1.2, 0.5), 0);
        ps_membrane_destroy(drum);
    }
}
END_TEST

static ps_membrane_t *screened_hall(const double *barrier, ps_rim_t rim)
{
    ps_shape_t *hall, *rooms;
    assert_ok(ps_shape_create_rectangle(&hall, 0, 0, 1.75, 1));
    assert_ok(ps_shape_create_with_barrier(&rooms, hall, 2, barrier));
    ps_shape_destroy(hall);
    return rimmed_drum(rooms, 1.0 / 16, PS_FLOAT64, 1, &rim);
}

/* On nodes, on faces, between both, through nodes aslant, and anyhow. */
static const double barriers[][4] = {{1, 0, 1, 1},
                                     {1.03125, 0, 1.03125, 1},
                                     {1.01, -1, 1.01, 2},
                                     {0.5, 0, 1.5, 1},
                                     {0.9, 0, 1.13, 1}};

START_TEST(a_barrier_of_no_thickness_parts_two_rooms)
{
    for (int rim = PS_RIM_FIXED; rim <= PS_RIM_ABSORBING; rim++) {
        ps_membrane_t *drum = screened_hall(barriers[_i], (ps_rim_t)rim);
        if (rim == PS_RIM_FIXED && _i < 3)
            assert_near(lowest_frequency(drum) / (M_PI * hypot(1, 1 / barriers[_i][0])), 1, 2e-3);
        assert_ok(ps_membrane_strike(drum, 0.3, 0.6, 0.2, 1));
        double start = energy_of(drum);
        assert_ok(ps_membrane_step(drum, 200));
        ck_assert_double_ne(height_at(drum, 0.8, 0.6), 0);
        ck_assert_double_eq(height_at(drum, 1.3, 0.4), 0);
        assert_near(energy_of(drum) / start, rim != PS_RIM_ABSORBING,
                    rim == PS_RIM_ABSORBING ? 0.01 : 1e-12);
        ps_membrane_destroy(drum);
    }
}
END_TEST

static double tabla(double x, double y, void *user)
{
    (void)user;
    return hypot(x, y) < 0.4 ? 9.7 : 1;
}

/* The frequency is that of matched Bessel functions. */
START_TEST(a_jump_in_density_is_in_tune_on_any_grid)
{
    for (int cells = 20; cells <= 35; cells += 5) {
        ps_membrane_t *drum = disc_drum(cells, PS_FLOAT64);
        assert_ok(ps_membrane_fill_field(drum, PS_FIELD_DENSITY, tabla, NULL));
        assert_near(1200 * log2(lowest_frequency(drum) / 1.0098492957), 0, 0.5);
        ps_membrane_destroy(drum);
    }
}
END_TEST

static double step_and_hill(double x, double y, void *user)
{
    (void)user;
    return x < 0.28 ? 5 : 1 + sin(3 * x) * sin(7 * y) / 2;
}

START_TEST(only_the_cells_at_a_jump_are_averaged)
{
    ps_field_t field = _i ? PS_FIELD_DRAG : PS_FIELD_DENSITY;
    ps_membrane_t *drum = square_drum(10, PS_FLOAT64);
    assert_ok(ps_membrane_fill_field(drum, field, step_and_hill, NULL));
    double *values = field_of(drum, field);
    for (int j = 1; j < 10; j++) {
        assert_near(values[11 * j + 3], 0.3 * 5 + 0.7 * step_and_hill(0.315, j / 10.0, NULL), 0.02);
        for (int i = 4; i < 10; i++)
            assert_near(values[11 * j + i], step_and_hill(i / 10.0, j / 10.0, NULL), 1e-14);
    }
    free(values);
    ps_membrane_destroy(drum);
}
END_TEST

REGISTER_LOOPS(thin_walls, COUNT_OF(walls), a_room_behind_a_thin_wall_rings_as_it_would_alone,
               nothing_passes_a_thin_wall_of_any_kind)
REGISTER_LOOPS(barriers, COUNT_OF(barriers), a_barrier_of_no_thickness_parts_two_rooms)
REGISTER_LOOPS(jumps, 2, only_the_cells_at_a_jump_are_averaged)
REGISTER_TESTS(slow_jumps, a_jump_in_density_is_in_tune_on_any_grid)
