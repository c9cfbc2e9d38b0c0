/* Rods, floors and ceilings. */
#include "membrane/drums.h"

/* Near critical damping for the unit disc. */
static void settle(ps_membrane_t *drum)
{
    assert_ok(ps_membrane_set_drag(drum, 6));
    assert_ok(ps_membrane_advance(drum, ps_membrane_time(drum) + 12));
}

/* A rod of radius a at the centre of the unit disc needs the force 2 pi T z / log(1 / a). */
START_TEST(a_rods_force_is_right_at_any_offset_of_the_grid)
{
    uint64_t seed = 5, rod;
    for (int trial = 0; trial < 6; trial++) {
        double shift_x = next_uniform(&seed), shift_y = next_uniform(&seed);
        double side = trial % 2 ? -1 : 1, exact = side * 2 * M_PI * 0.1 / log(1 / 0.25);
        ps_membrane_t *drum = shifted_disc_drum(48, shift_x, shift_y);
        assert_ok(
            ps_membrane_add_rod(drum, (ps_attachment_t)(trial % 2), 0, 0, 0.25, side * 0.1, &rod));
        settle(drum);
        /* The nodes within the radius act as a disc that is smaller by up to half a cell. */
        assert_near(property_of(drum, rod, PS_PROPERTY_FORCE) / exact, 0.985, 0.015);
        ps_membrane_destroy(drum);
    }
}
END_TEST

START_TEST(a_one_node_rod_has_the_stiffness_of_the_lattice)
{
    const double stiffnesses[] = {1.666, 1.218};
    for (int i = 0; i < 2; i++) {
        ps_membrane_t *drum = square_drum(16 << 2 * i, PS_FLOAT64);
        uint64_t rod;
        assert_ok(ps_membrane_add_rod(drum, PS_ATTACHMENT_ROD_HOLDING, 0.502, 0.499, 0, -1, &rod));
        settle(drum);
        assert_near(property_of(drum, rod, PS_PROPERTY_FORCE), -stiffnesses[i], 5e-4);
        ck_assert_double_eq(height_at(drum, 0.5, 0.5), -1);
        ps_membrane_destroy(drum);
    }
}
END_TEST

/* Under unit gravity the unit disc lies on a floor at the depth (1 - a^2) / 4 + a^2 log(a) / 2
 * out to the radius a, and the floor bears the weight of that part.  The first offset puts the rim
 * 1e-8 of a cell from some nodes. */
START_TEST(a_floor_bears_the_weight_that_lies_on_it)
{
    const double shifts[] = {1 - 1e-8, 0.3, 0.77}, depth = 0.75 / 4 + 0.25 * log(0.5) / 2;
    for (int i = 0; i < 3; i++) {
        ps_membrane_t *drum = shifted_disc_drum(32, shifts[i], 1);
        double side = i == 2 ? -1 : 1;
        uint64_t id;
        assert_ok(ps_membrane_set_gravity(drum, side));
        assert_ok(side > 0 ? ps_membrane_add_floor(drum, -depth, NULL, NULL, &id)
                           : ps_membrane_add_ceiling(drum, depth, NULL, NULL, &id));
        settle(drum);
        assert_near(property_of(drum, id, PS_PROPERTY_FORCE), side * M_PI / 4, 1e-3);
        assert_near(height_at(drum, 0.3, 0.3), -side * depth, 1e-15);
        ps_membrane_destroy(drum);
    }
}
END_TEST

static double dome(double x, double y, void *user)
{
    (void)user;
    return (1 - x * x - y * y) / 4;
}

/* Pulled tight over the dome, the disc presses on it with unit pressure.  The floor is raised a
 * little more, so that it would also push the heavy nodes, by a force of 1e4 or so. */
START_TEST(a_curved_floor_shapes_the_membrane_and_spares_heavy_nodes)
{
    for (int i = 0; i < 2; i++) {
        ps_membrane_t *drum = shifted_disc_drum(32, i ? 0.4 : 1 - 1e-8, 1);
        uint64_t id;
        assert_ok(ps_membrane_add_floor(drum, 1e-4, dome, NULL, &id));
        settle(drum);
        assert_near(property_of(drum, id, PS_PROPERTY_FORCE), M_PI, 0.06);
        assert_near(height_at(drum, 0.2, -0.4), dome(0.2, -0.4, NULL) + 1e-4, 1.0 / (8 * 32 * 32));
        ps_membrane_destroy(drum);
    }
}
END_TEST

static double heavy_patch(double x, double y, void *user)
{
    (void)user;
    return 2 + x * y;
}

static double weight_of(const ps_membrane_t *drum, double gravity)
{
    double *masses = masses_of(drum), weight = 0;
    for (size_t i = 0; i < free_nodes(drum); i++)
        weight += gravity * masses[i];
    free(masses);
    return weight;
}

START_TEST(a_membrane_on_a_floor_is_at_rest_and_is_borne_from_the_first_step)
{
    for (int variant = 0; variant < 4; variant++) {
        ps_membrane_t *drum = square_drum(40, variant % 2 ? PS_FLOAT32 : PS_FLOAT64);
        double tolerance = variant % 2 ? 1e-5 : 1e-12, impulse = 0, velocity;
        uint64_t id;
        if (variant >= 2)
            assert_ok(ps_membrane_fill_field(drum, PS_FIELD_DENSITY, heavy_patch, NULL));
        assert_ok(ps_membrane_set_drag(drum, 20));
        assert_ok(ps_membrane_add_floor(drum, 0, NULL, NULL, &id));
        for (int gravity = 1; gravity <= 3; gravity++) {
            assert_ok(ps_membrane_set_gravity(drum, gravity));
            assert_ok(ps_membrane_step(drum, 1));
            assert_near(property_of(drum, id, PS_PROPERTY_FORCE), weight_of(drum, gravity),
                        tolerance);
            impulse += weight_of(drum, gravity) * ps_membrane_time_step(drum);
        }
        assert_near(property_of(drum, id, PS_PROPERTY_IMPULSE), impulse, tolerance);
        assert_ok(ps_membrane_get_window(drum, PS_FIELD_VELOCITY, 7, 9, 1, 1, 1, 1, &velocity));
        ck_assert_double_eq(velocity, 0);
        ps_membrane_destroy(drum);
    }
}
END_TEST

/* Until a wave reaches the rim, nothing else changes the momentum. */
START_TEST(a_rods_impulse_is_the_momentum_that_it_gave)
{
    ps_membrane_t *drum = square_drum(80, PS_FLOAT64);
    uint64_t rod;
    assert_ok(ps_membrane_fill_field(drum, PS_FIELD_DENSITY, heavy_patch, NULL));
    assert_ok(ps_membrane_add_rod(drum, PS_ATTACHMENT_ROD_BELOW, 0.5, 0.5, 0.05, 0, &rod));
    assert_ok(ps_membrane_set_sinusoid(drum, rod, 0, 0.1, 8, 0));
    assert_ok(ps_membrane_step(drum, 30));
    double *now = field_of(drum, PS_FIELD_HEIGHT), *density = field_of(drum, PS_FIELD_DENSITY);
    double *before = field_of(drum, PS_FIELD_PREVIOUS_HEIGHT), momentum = 0;
    for (size_t i = 0; i < grid_size(drum); i++)
        momentum += density[i] / (80 * 80) * (now[i] - before[i]) / ps_membrane_time_step(drum);
    ck_assert_double_gt(momentum, 0.01);
    assert_near(property_of(drum, rod, PS_PROPERTY_IMPULSE), momentum, 1e-14);
    free(now);
    free(before);
    free(density);
    ps_membrane_destroy(drum);
}
END_TEST

START_TEST(rods_are_added_moved_and_removed_during_a_run)
{
    ps_membrane_t *drum = square_drum(20, PS_FLOAT64);
    uint64_t ids[40], listed[40], later;
    size_t count;
    for (int i = 0; i < 40; i++) {
        assert_ok(
            ps_membrane_add_rod(drum, PS_ATTACHMENT_ROD_BELOW, 0.1 + i / 50.0, 0.5, 0, i, &ids[i]));
        assert_ok(ps_membrane_step(drum, 3));
    }
    for (int i = 0; i < 40; i++)
        if (i != 7)
            assert_ok(ps_membrane_remove(drum, ids[i]));
    assert_ok(ps_membrane_add_probe(drum, 0.25, 0.75, &later));
    assert_ok(ps_membrane_get_attachments(drum, 40, listed, &count));
    ck_assert(count == 2 && listed[0] == 8 && listed[1] == 41 && later == 41);
    assert_fails(ps_membrane_move(drum, ids[6], 0.5, 0.5), PS_EINVAL, "no attachment with id 7");
    assert_ok(ps_membrane_move(drum, ids[7], 0.25, 0.75));
    settle(drum);
    assert_near(property_of(drum, later, PS_PROPERTY_VALUE), 7, 1e-13);
    ck_assert_double_lt(height_at(drum, 0.25, 0.5), 3);
    ck_assert_double_eq(property_of(drum, ids[7], PS_PROPERTY_Y), 0.75);
    ps_membrane_destroy(drum);
}
END_TEST

static double peak_height(ps_membrane_t *drum)
{
    double peak = 0;
    for (double end = ps_membrane_time(drum) + 0.5; ps_membrane_time(drum) < end;) {
        assert_ok(ps_membrane_step(drum, 1));
        peak = fmax(peak, height_at(drum, 0, 0));
    }
    ps_membrane_destroy(drum);
    return peak;
}

static double plateau(double x, double y, void *user)
{
    (void)user;
    return hypot(x, y) <= 0.2 + 1e-9 ? 0.1 : 0;
}

static double ledge(double x, double y, void *user)
{
    return plateau(x, y, user) > 0 ? 0.1 : -1;
}

/* However the overlap comes about, the membrane moves as one that began on the rod. */
START_TEST(a_contact_that_overlaps_lifts_and_does_not_fling)
{
    ps_membrane_t *drum = disc_drum(64, PS_FLOAT64), *lifted = disc_drum(64, PS_FLOAT64);
    uint64_t id;
    assert_ok(ps_membrane_fill_field(lifted, PS_FIELD_HEIGHT, plateau, NULL));
    assert_ok(ps_membrane_add_rod(lifted, PS_ATTACHMENT_ROD_BELOW, 0, 0, 0.2, 0.1, NULL));
    assert_ok(ps_membrane_step(drum, _i % 2));
    if (_i < 2)
        assert_ok(ps_membrane_add_floor(drum, 0, ledge, NULL, &id));
    else
        assert_ok(
            ps_membrane_add_rod(drum, PS_ATTACHMENT_ROD_BELOW, 0, 0, 0.2, _i == 4 ? -1 : 0.1, &id));
    if (_i >= 4)
        assert_ok(ps_membrane_step(drum, 9));
    if (_i == 4)
        assert_ok(ps_membrane_set_constant(drum, id, 0.1));
    if (_i == 5)
        assert_ok(ps_membrane_reset(drum));
    double peak = peak_height(drum);
    ck_assert_double_lt(peak, 0.15);
    assert_near(peak, peak_height(lifted), 1e-12);
}
END_TEST

/* A height that is set at every step is a motion, and the rod takes the membrane along at its
 * speed. */
START_TEST(a_rod_can_be_steered_step_by_step)
{
    ps_membrane_t *drum = square_drum(20, PS_FLOAT64);
    uint64_t rod;
    double velocity;
    assert_ok(ps_membrane_add_rod(drum, PS_ATTACHMENT_ROD_HOLDING, 0.5, 0.5, 0.1, 0, &rod));
    for (int n = 0; n < 5; n++) {
        assert_ok(ps_membrane_set_constant(drum, rod, 3 * n * ps_membrane_time_step(drum)));
        assert_ok(ps_membrane_step(drum, 1));
    }
    assert_ok(ps_membrane_get_window(drum, PS_FIELD_VELOCITY, 10, 10, 1, 1, 1, 1, &velocity));
    assert_near(velocity, 3, 1e-14);
    ps_membrane_destroy(drum);
}
END_TEST

START_TEST(the_built_in_sinusoid_is_as_good_as_libms)
{
    ps_membrane_t *drum = square_drum(4, PS_FLOAT64);
    uint64_t rod, seed = 8;
    assert_ok(ps_membrane_add_rod(drum, PS_ATTACHMENT_ROD_BELOW, 0.5, 0.5, 0, 0, &rod));
    assert_ok(ps_membrane_set_sinusoid(drum, rod, 1, 2, 3, -0.4));
    for (int trial = 0; trial < 2000; trial++) {
        double time = (next_uniform(&seed) - 0.5) * (trial % 2 ? 4 : 1e6);
        assert_ok(ps_membrane_set_time(drum, time));
        assert_near(property_of(drum, rod, PS_PROPERTY_VALUE), 1 + 2 * sin(3 * time - 0.4),
                    2e-15 * (1 + fabs(time)));
    }
    ps_membrane_destroy(drum);
}
END_TEST

REGISTER_TESTS(contact, a_one_node_rod_has_the_stiffness_of_the_lattice,
               a_floor_bears_the_weight_that_lies_on_it,
               a_curved_floor_shapes_the_membrane_and_spares_heavy_nodes,
               a_membrane_on_a_floor_is_at_rest_and_is_borne_from_the_first_step,
               a_rods_impulse_is_the_momentum_that_it_gave,
               rods_are_added_moved_and_removed_during_a_run, a_rod_can_be_steered_step_by_step,
               the_built_in_sinusoid_is_as_good_as_libms)
REGISTER_LOOPS(overlap, 6, a_contact_that_overlaps_lifts_and_does_not_fling)
REGISTER_TESTS(slow_contact, a_rods_force_is_right_at_any_offset_of_the_grid)
