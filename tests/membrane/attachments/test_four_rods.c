/* The four-rod scene, against a plain loop that was run in double and in extended precision. */
#include "membrane/drums.h"

static const struct {
    size_t steps;
    double heights[4], sum;
    int contacts[4];
} table[] = {
    {100,
     {-2.340767011536, 1.031410813411, -0.861932673584, 0.148975677083},
     -5601.41418980,
     {52, 39, 26, 44}},
    {1000,
     {-5.256533378754, 0.660651080250, -1.181602720486, -0.089160744934},
     -9738.03110903,
     {475, 466, 538, 382}},
    {5000,
     {-6.126068705827, 0.263509325188, -3.419046137546, 1.213276785329},
     -9699.03359774,
     {2401, 2399, 2932, 1881}},
    {20000,
     {-1.016252271783, 5.580237026497, -2.744953440921, 0.540515029236},
     -13686.97550255,
     {9576, 9558, 11759, 7447}},
};

static double fourth_rod(double time, void *user)
{
    (void)user;
    return 10 * cos(0.6 * time);
}

static ps_membrane_t *four_rod_scene(ps_precision_t precision)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_rectangle(&shape, 0, 0, 99, 99));
    ps_membrane_t *drum = drum_of(shape, 1, precision);
    assert_ok(ps_membrane_set_tension(drum, 20, 20));
    assert_ok(ps_membrane_set_density(drum, 5));
    assert_ok(ps_membrane_set_drag(drum, 0.25));
    assert_ok(ps_membrane_set_gravity(drum, 0.02));
    assert_ok(ps_membrane_set_damping(drum, PS_DAMPING_BACKWARD));
    assert_ok(ps_membrane_set_time_step(drum, 0.1));
    assert_ok(ps_membrane_add_rod(drum, PS_ATTACHMENT_ROD_BELOW, 25, 25, 0, 0, NULL));
    assert_ok(ps_membrane_add_rod(drum, PS_ATTACHMENT_ROD_BELOW, 75, 75, 0, 0, NULL));
    assert_ok(ps_membrane_add_rod(drum, PS_ATTACHMENT_ROD_BELOW, 55, 45, 0, 0, NULL));
    assert_ok(ps_membrane_add_rod(drum, PS_ATTACHMENT_ROD_ABOVE, 48, 52, 0, 0, NULL));
    assert_ok(ps_membrane_set_sinusoid(drum, 1, 0, 6, 1, 0));
    assert_ok(ps_membrane_set_sinusoid(drum, 2, 0, -8, 0.7, M_PI / 2));
    assert_ok(ps_membrane_set_sinusoid(drum, 3, 0, -8, 0.2, M_PI / 2));
    assert_ok(ps_membrane_set_signal(drum, 4, fourth_rod, NULL));
    assert_ok(
        ps_membrane_fill_field(drum, PS_FIELD_PREVIOUS_HEIGHT, constant_profile, &(double){0}));
    return drum;
}

static void check_heights(const ps_membrane_t *drum, size_t line, double tolerance)
{
    const size_t nodes[][2] = {{50, 50}, {25, 25}, {30, 70}, {80, 75}};
    double *heights = field_of(drum, PS_FIELD_HEIGHT), sum = 0;
    for (int k = 0; k < 4; k++)
        assert_near(heights[nodes[k][1] * 100 + nodes[k][0]], table[line].heights[k], tolerance);
    for (size_t i = 0; i < grid_size(drum); i++)
        sum += heights[i];
    assert_near(sum, table[line].sum, 1e3 * tolerance);
    free(heights);
}

static void check_scene(ps_precision_t precision, size_t lines)
{
    ps_membrane_t *drum = four_rod_scene(precision);
    int contacts[4] = {0};
    for (size_t line = 0; line < lines; line++) {
        size_t steps = table[line].steps - steps_taken(drum);
        double *forces = calloc(4 * steps, sizeof *forces);
        assert_ok(
            ps_membrane_process(drum, steps, 0, NULL, NULL, 4, (uint64_t[]){1, 2, 3, 4}, forces));
        for (size_t i = 0; i < 4 * steps; i++)
            contacts[i % 4] += i % 4 == 3 ? forces[i] < 0 : forces[i] > 0;
        for (int rod = 0; rod < 4 && precision == PS_FLOAT64; rod++)
            ck_assert_int_eq(contacts[rod], table[line].contacts[rod]);
        check_heights(drum, line, precision == PS_FLOAT64 ? 1e-9 : 1e-3);
        free(forces);
    }
    ps_membrane_destroy(drum);
}

START_TEST(the_scene_starts_as_tabulated)
{
    check_scene((ps_precision_t)_i, 2);
}
END_TEST

START_TEST(the_scene_goes_on_as_tabulated)
{
    check_scene((ps_precision_t)_i, COUNT_OF(table));
}
END_TEST

REGISTER_LOOPS(four_rods, 2, the_scene_starts_as_tabulated)
REGISTER_LOOPS(slow_four_rods, 2, the_scene_goes_on_as_tabulated)
