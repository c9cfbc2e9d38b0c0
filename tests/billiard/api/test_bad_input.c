#include "billiard/billiards.h"

static void expect_refusal(ps_billiard_t *billiard, const double particle[4], const char *words)
{
    double both[8] = {0.7, 0.7, 1, 0}, rows[10];
    size_t count;
    memcpy(both + 4, particle, 4 * sizeof *both);
    assert_fails(ps_billiard_set_particles(billiard, 2, both), PS_EINVAL, words);
    ck_assert_ptr_nonnull(strstr(ps_last_error(), "particle 1"));
    assert_fails(ps_billiard_set_range(billiard, 0, 1, particle), PS_EINVAL, words);
    assert_fails(ps_billiard_trace(billiard, particle, 1, 2, rows, NULL, NULL, &count), PS_EINVAL,
                 words);
}

START_TEST(bad_starts_are_named_and_change_nothing)
{
    ps_billiard_t *billiard = billiard_in(sinai());
    double good[4] = {0.9, 0, 0, 1}, kept[4];
    assert_ok(ps_billiard_set_particles(billiard, 1, good));
    expect_refusal(billiard, (double[]){0, 0, 1, 0}, "outside the table");
    expect_refusal(billiard, (double[]){1 + 1e-12, 0, -1, 0}, "outside the table");
    expect_refusal(billiard, (double[]){1e308, 0, -1, 0}, "outside the table");
    expect_refusal(billiard, (double[]){NAN, 0, 1, 0}, "not finite");
    expect_refusal(billiard, (double[]){0.9, 0, 0, 0}, "zero");
    expect_refusal(billiard, (double[]){0.9, 0, NAN, 1}, "not finite");
    expect_refusal(billiard, (double[]){0.9, 0, 1, INFINITY}, "not finite");
    assert_ok(ps_billiard_get_particles(billiard, 1, kept));
    assert_same_bits(kept, good, sizeof good);
    ps_billiard_destroy(billiard);
}
END_TEST

START_TEST(bad_settings_are_named)
{
    ps_billiard_t *billiard = billiard_in(sinai());
    double rows[8];
    size_t count;
    assert_ok(ps_billiard_scatter(billiard, 2, 1));
    assert_fails(ps_billiard_advance(billiard, -1), PS_EINVAL, "past");
    assert_fails(ps_billiard_advance(billiard, 1e308), PS_ELIMIT, "cannot resolve");
    assert_fails(ps_billiard_scatter(billiard, SIZE_MAX, 1), PS_ELIMIT, "particles");
    assert_fails(ps_billiard_scatter(billiard, 1, 0), PS_EINVAL, "speed");
    assert_fails(ps_billiard_get_particles(billiard, 1, rows), PS_EINVAL, "particles");
    assert_fails(ps_billiard_get_range(billiard, 1, SIZE_MAX, rows), PS_EINVAL, "only");
    assert_fails(ps_billiard_set_wall_law(billiard, 5, PS_WALL_DIFFUSE), PS_EINVAL, "no wall 5");
    assert_fails(ps_billiard_set_wall_law(billiard, 0, (ps_wall_law_t)9), PS_EINVAL, "law");
    assert_fails(ps_billiard_set_gravity(billiard, NAN, 0), PS_EINVAL, "gravity_x");
    assert_fails(ps_billiard_add_hole(billiard, 0, 0, -1, 0), PS_EINVAL, "width");
    assert_fails(ps_billiard_trace(billiard, NULL, 1, 1, rows, NULL, NULL, &count), PS_EINVAL,
                 "no such orbit");
    ps_billiard_destroy(billiard);
}
END_TEST

START_TEST(a_table_must_be_closed)
{
    ps_billiard_t *billiard;
    ps_shape_t *shape =
        intersection(implicit(&half_plane_formula, WITH_BOUND, NULL), circle(5, 0, 0));
    assert_fails(ps_billiard_create(&billiard, shape), PS_EINVAL, "not closed");
    ck_assert_ptr_null(billiard);
    ps_shape_destroy(shape);
}
END_TEST

REGISTER_TESTS(bad_billiards, bad_starts_are_named_and_change_nothing, bad_settings_are_named,
               a_table_must_be_closed)
