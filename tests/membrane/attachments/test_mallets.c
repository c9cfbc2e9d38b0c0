/* Mallets and balls. */
#include "membrane/drums.h"

typedef struct {
    double peak, duration, rebound;
} blow_t;

/* 28 g at 1.4 m/s.  Takes over the membrane. */
static blow_t strike(ps_membrane_t *drum, double stiffness, double exponent)
{
    uint64_t id;
    double forces[480];
    blow_t blow = {0};
    assert_ok(
        ps_membrane_add_mallet(drum, 0.24, 0, 0.012, 0.028, stiffness, exponent, 0, -1.4, &id));
    assert_ok(ps_membrane_process(drum, 480, 0, NULL, NULL, 1, &id, forces));
    for (int n = 0; n < 480; n++) {
        ck_assert_double_le(forces[n], 0);
        blow.peak = fmax(blow.peak, -forces[n]);
        blow.duration = forces[n] < 0 ? n / 48000.0 : blow.duration;
    }
    blow.rebound = property_of(drum, id, PS_PROPERTY_VELOCITY);
    assert_near(property_of(drum, id, PS_PROPERTY_IMPULSE), -0.028 * (blow.rebound + 1.4), 1e-15);
    if (id > 1)
        assert_near(property_of(drum, 1, PS_PROPERTY_IMPULSE), 0.028 * 2.8, 1e-12);
    ps_membrane_destroy(drum);
    return blow;
}

/* A rod holds the membrane still, and bears the whole blow. */
START_TEST(a_rigid_wall_gives_the_closed_form)
{
    ps_membrane_t *drum = timpani(PS_FLOAT64);
    assert_ok(ps_membrane_add_rod(drum, PS_ATTACHMENT_ROD_HOLDING, 0.24, 0, 0.02, 0, NULL));
    blow_t blow = strike(drum, 1.6e8, 2.54);
    double depth = pow(3.54 * 0.028 * 1.4 * 1.4 / (2 * 1.6e8), 1 / 3.54);
    assert_near(blow.peak, 1.6e8 * pow(depth, 2.54), 1e-3);
    assert_near(blow.duration,
                2 * sqrt(M_PI) * depth / 1.4 * tgamma(1 + 1 / 3.54) / tgamma(0.5 + 1 / 3.54), 3e-5);
    assert_near(blow.rebound, 1.4, 1e-12);
}
END_TEST

/* The values are those of an integrator of order 8 on the same grid. */
START_TEST(felt_and_wood_rebound_from_a_timpani_as_they_should)
{
    blow_t felt = strike(timpani((ps_precision_t)_i), 1.6e8, 2.54);
    assert_near(felt.peak, 16.5992, 1e-3);
    assert_near(felt.duration, 8.46e-3, 5e-5);
    assert_near(felt.rebound, 1.37055, 2e-5);
    assert_near(strike(timpani((ps_precision_t)_i), 1e9, 1.5).rebound, 1.3029, 1e-3);
}
END_TEST

static double total_energy(const ps_membrane_t *drum, uint64_t mallets)
{
    double energy = energy_of(drum);
    for (uint64_t id = 1; id <= mallets; id++)
        energy += property_of(drum, id, PS_PROPERTY_ENERGY);
    return energy;
}

static double tilted(double x, double y, void *user)
{
    (void)user;
    return 2 + x + y / 2;
}

/* Two of the three balls overlap. */
START_TEST(bouncing_balls_conserve_energy_at_any_stiffness)
{
    ps_membrane_t *drum = disc_drum(16, PS_FLOAT64);
    double stiffness = pow(10, 3 + 2 * _i), exponent = 1 + 0.5 * (_i % 3);
    assert_ok(ps_membrane_set_tension(drum, 40, 60));
    assert_ok(ps_membrane_set_gravity(drum, 9.8));
    assert_ok(ps_membrane_fill_field(drum, PS_FIELD_DENSITY, tilted, NULL));
    assert_ok(ps_membrane_add_mallet(drum, 0.1, 0.2, 0.25, 2, stiffness, exponent, 0.3, 0, NULL));
    assert_ok(ps_membrane_add_mallet(drum, 0.2, 0.15, 0.2, 1, stiffness, exponent, 0.2, -1, NULL));
    assert_ok(
        ps_membrane_add_mallet(drum, -0.33, -0.61, 0, 0.3, stiffness, exponent, 0.1, 1, NULL));
    double start = total_energy(drum, 3);
    for (int block = 0; block < 30; block++) {
        assert_ok(ps_membrane_step(drum, 67));
        assert_near(total_energy(drum, 3), start, 1e-10 * start);
    }
    for (uint64_t id = 1; id <= 3; id++)
        ck_assert_double_lt(property_of(drum, id, PS_PROPERTY_IMPULSE), -10);
    ps_membrane_destroy(drum);
}
END_TEST

START_TEST(hard_sticks_on_one_spot_conserve_energy)
{
    ps_membrane_t *drum = timpani(PS_FLOAT64);
    for (int k = 0; k < 3; k++)
        assert_ok(ps_membrane_add_mallet(drum, 0.24, 0, 0.012, 0.028, 1e13, 1.5, 0, -1.4 - 0.1 * k,
                                         NULL));
    double start = total_energy(drum, 3);
    assert_ok(ps_membrane_step(drum, 300));
    ck_assert_double_gt(energy_of(drum), 0.1 * start);
    assert_near(total_energy(drum, 3), start, 1e-10 * start);
    ps_membrane_destroy(drum);
}
END_TEST

/* Outside the ball, its weight gives the Green's function. */
START_TEST(a_ball_comes_to_rest_and_bears_down_with_its_weight)
{
    ps_membrane_t *drum = disc_drum(24, PS_FLOAT64);
    uint64_t ball;
    assert_ok(ps_membrane_set_tension(drum, 10, 10));
    assert_ok(ps_membrane_set_gravity(drum, 2));
    assert_ok(ps_membrane_set_drag(drum, 25));
    assert_ok(ps_membrane_add_mallet(drum, 0, 0, 0.2, 0.5, 1e4, 1.5, 0.05, 0, &ball));
    assert_ok(ps_membrane_advance(drum, 30));
    assert_near(property_of(drum, ball, PS_PROPERTY_FORCE), -1, 1e-6);
    assert_near(property_of(drum, ball, PS_PROPERTY_VELOCITY), 0, 1e-6);
    assert_near(height_at(drum, 0.5, 0), -2 * 0.75 / 40 + log(0.5) / (20 * M_PI), 5e-5);
    double velocity;
    assert_ok(ps_membrane_get_window(drum, PS_FIELD_VELOCITY, 24, 24, 1, 1, 1, 1, &velocity));
    assert_near(velocity, 0, 1e-5);
    ps_membrane_destroy(drum);
}
END_TEST

START_TEST(a_throw_is_a_new_mallet_that_flies_a_parabola)
{
    ps_membrane_t *drums[2] = {disc_drum(16, PS_FLOAT32), disc_drum(16, PS_FLOAT32)};
    assert_ok(ps_membrane_add_mallet(drums[0], 0.95, 0, 0.2, 1, 1e3, 2, 0, 0, NULL));
    assert_ok(ps_membrane_throw_mallet(drums[0], 1, 0.11, -0.3, 1, 2));
    assert_ok(ps_membrane_add_mallet(drums[1], 0.11, -0.3, 0.2, 1, 1e3, 2, 1, 2, NULL));
    for (int i = 0; i < 2; i++) {
        assert_ok(ps_membrane_set_gravity(drums[i], 3));
        assert_ok(ps_membrane_advance(drums[i], 1));
        double time = ps_membrane_time(drums[i]);
        assert_near(property_of(drums[i], 1, PS_PROPERTY_VALUE), 1 + 2 * time - 1.5 * time * time,
                    1e-14);
        assert_near(property_of(drums[i], 1, PS_PROPERTY_VELOCITY), 2 - 3 * time, 1e-14);
        assert_ok(ps_membrane_advance(drums[i], 4));
    }
    ck_assert_double_lt(property_of(drums[0], 1, PS_PROPERTY_IMPULSE), -1);
    assert_same_state(drums[0], drums[1]);
    ps_membrane_destroy(drums[0]);
    ps_membrane_destroy(drums[1]);
}
END_TEST

START_TEST(bad_mallets_are_refused)
{
    ps_membrane_t *drum = busy_drum(8, PS_FLOAT64, false);
    uint64_t id;
    assert_fails(ps_membrane_add_mallet(drum, 0, 0, 0, 0, 1, 1, 0, 0, &id), PS_EINVAL, "mass");
    assert_fails(ps_membrane_add_mallet(drum, 0, 0, 0, 1, -1, 1, 0, 0, &id), PS_EINVAL,
                 "stiffness");
    assert_fails(ps_membrane_add_mallet(drum, 0, 0, 0, 1, 1, 0.5, 0, 0, &id), PS_EINVAL,
                 "at least 1");
    assert_fails(ps_membrane_throw_mallet(drum, BUSY_ROD, 0, 0, 0, 0), PS_EINVAL, "not a mallet");
    assert_ok(ps_membrane_add_mallet(drum, 0, 0, 0, 1, 1, 1, 0, 0, &id));
    assert_fails(ps_membrane_throw_mallet(drum, id, 5, 0, 0, 0), PS_EINVAL, "outside");
    assert_fails(ps_membrane_set_constant(drum, id, 1), PS_EINVAL, "no signal");
    ps_membrane_destroy(drum);
}
END_TEST

REGISTER_TESTS(mallets, a_ball_comes_to_rest_and_bears_down_with_its_weight,
               a_throw_is_a_new_mallet_that_flies_a_parabola, bad_mallets_are_refused)
REGISTER_LOOPS(balls, 6, bouncing_balls_conserve_energy_at_any_stiffness)
REGISTER_TESTS(slow_hard, hard_sticks_on_one_spot_conserve_energy,
               a_rigid_wall_gives_the_closed_form)
REGISTER_LOOPS(slow_timpani, 2, felt_and_wood_rebound_from_a_timpani_as_they_should)
