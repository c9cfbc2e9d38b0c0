/* Viscosity, and drag that is strong or that varies. */
#include "membrane/drums.h"

static double square_mode(double x, double y, void *order)
{
    return sin(*(int *)order * M_PI * x) * sin(*(int *)order * M_PI * y);
}

/* The energy of a mode falls in each step by the product of its roots, which is
 * (1 - gamma / 2 - tau lambda dt) / (1 + gamma / 2).  x_n^2 - x_(n-1) x_(n+1) does so exactly. */
START_TEST(each_mode_decays_at_its_own_rate)
{
    for (int order = 1; order < 16; order += 6) {
        ps_membrane_t *drum = square_drum(16, PS_FLOAT64);
        uint64_t probe;
        double x[43];
        assert_ok(ps_membrane_set_drag(drum, 0.5));
        assert_ok(ps_membrane_set_viscosity(drum, 1e-3));
        assert_ok(ps_membrane_fill_field(drum, PS_FIELD_HEIGHT, square_mode, &order));
        assert_ok(ps_membrane_add_probe(drum, 0.5, 0.5, &probe));
        assert_ok(ps_membrane_process(drum, 43, 0, NULL, NULL, 1, &probe, x));
        double step = ps_membrane_time_step(drum), lambda = 8 * pow(16 * sin(order * M_PI / 32), 2);
        double product = (1 - step / 4 - 1e-3 * lambda * step) / (1 + step / 4);
        assert_near((x[41] * x[41] - x[40] * x[42]) / (x[1] * x[1] - x[0] * x[2]), pow(product, 40),
                    1e-11);
        ps_membrane_destroy(drum);
    }
}
END_TEST

/* The true limit of this grid, for centred damping, is 0.0355200110. */
START_TEST(the_stability_limit_follows_the_viscosity)
{
    for (int backward = 0; backward < 2; backward++) {
        ps_membrane_t *drum = square_drum(16, PS_FLOAT64);
        assert_ok(ps_membrane_set_drag(drum, 3));
        assert_ok(ps_membrane_set_damping(drum, (ps_damping_t)backward));
        assert_ok(ps_membrane_set_viscosity(drum, 0.01));
        double delay = 0.01 + backward * 3.0 / 2048,
               limit = sqrt(delay * delay + 4.0 / 2048) - delay;
        assert_near(ps_membrane_time_step(drum), 0.99 * limit, 1e-16);
        assert_ok(ps_membrane_set_time_step(drum, limit));
        assert_fails(ps_membrane_set_viscosity(drum, 0.011), PS_EINVAL, "unstable");
        randomize_heights(drum, 1);
        assert_ok(ps_membrane_step(drum, 3000));
        assert_near(height_at(drum, 0.5, 0.5), 0, 1e-15);
        ps_membrane_destroy(drum);
    }
}
END_TEST

static double patchy(double x, double y, void *user)
{
    (void)user;
    return 30 * pow(sin(3 * x + y), 8);
}

/* With w the centred velocity, a step takes dt (w k M w / rho + tau w K w). */
static double loss_in_step(ps_membrane_t *drum, const double *drags)
{
    double *before = field_of(drum, PS_FIELD_PREVIOUS_HEIGHT), *masses = masses_of(drum);
    assert_ok(ps_membrane_step(drum, 1));
    double *after = field_of(drum, PS_FIELD_HEIGHT), step = ps_membrane_time_step(drum), loss = 0;
    int64_t *numbers = node_map_of(drum);
    for (size_t i = 0; i < grid_size(drum); i++) {
        if (numbers[i] >= 0) {
            double velocity = after[numbers[i]] = (after[i] - before[i]) / (2 * step);
            loss += drags[i] * masses[numbers[i]] * velocity * velocity;
        }
    }
    apply_stiffness(drum, after, before);
    for (size_t i = 0; i < free_nodes(drum); i++)
        loss += ps_membrane_viscosity(drum) * after[i] * before[i];
    free(before);
    free(after);
    free(masses);
    free(numbers);
    return step * loss;
}

START_TEST(viscosity_and_varying_drag_take_exactly_the_energy_that_is_lost)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_stadium(&shape, 1, 0.5, 0, 0));
    ps_membrane_t *drum =
        rimmed_drum(shape, 0.11, PS_FLOAT64, 4,
                    (ps_rim_t[]){PS_RIM_FIXED, PS_RIM_FIXED, PS_RIM_FREE, PS_RIM_FREE});
    assert_ok(ps_membrane_set_viscosity(drum, 0.004));
    assert_ok(ps_membrane_fill_field(drum, PS_FIELD_DRAG, patchy, NULL));
    randomize_heights(drum, 3);
    double *drags = field_of(drum, PS_FIELD_DRAG), start = energy_of(drum), lost = 0;
    for (int n = 0; n < 30; n++)
        lost += loss_in_step(drum, drags);
    ck_assert_double_gt(lost, 0.5 * start);
    assert_near(energy_of(drum) + lost, start, 1e-12 * start);
    free(drags);
    ps_membrane_destroy(drum);
}
END_TEST

START_TEST(two_decay_times_give_the_drag_and_the_viscosity)
{
    ps_membrane_t *drum = timpani(PS_FLOAT32);
    assert_ok(ps_membrane_set_decay_times(drum, 150, 3, 5000, 0.1));
    assert_near(ps_membrane_viscosity(drum), 1.35436e-7, 1e-12);
    assert_near(ps_membrane_drag(drum) / 0.262, 4.48487, 1e-5);
    assert_fails(ps_membrane_set_decay_times(drum, 150, 1, 5000, 2), PS_EINVAL, "from 0.0009 to 1");
    assert_fails(ps_membrane_set_decay_times(drum, 150, 1, 300, 0.2), PS_EINVAL, "from 0.25 to 1");
    assert_fails(ps_membrane_set_decay_times(drum, 150, 1, 150, 1), PS_EINVAL, "not above");
    ps_membrane_destroy(drum);
}
END_TEST

/* x'' + k x' + lambda x = 0 from x = 0 and x' = 1, whether the drag or the velocity comes first. */
START_TEST(a_velocity_coasts_the_right_distance_under_any_drag)
{
    const double drags[] = {10, 50, 2 / 0.02, 500, 1e4}, lambda = 8 * pow(32 * sin(M_PI / 64), 2);
    for (size_t k = 0; k < COUNT_OF(drags); k++) {
        ps_membrane_t *drum = square_drum(32, (ps_precision_t)(_i % 2));
        assert_ok(ps_membrane_set_time_step(drum, 0.02));
        assert_ok(ps_membrane_set_drag(drum, _i & 2 ? drags[k] : 0));
        assert_ok(ps_membrane_fill_field(drum, PS_FIELD_VELOCITY, lowest_square_mode, NULL));
        assert_ok(ps_membrane_set_drag(drum, drags[k]));
        for (int n = 0; n < 25; n++) {
            assert_ok(ps_membrane_step(drum, 1));
            assert_ok(ps_membrane_set_gravity(drum, n % 2 * 1e-30));
            ck_assert_double_gt(height_at(drum, 0.5, 0.5), 0);
        }
        double root = sqrt(drags[k] * drags[k] - 4 * lambda);
        double exact = (exp((root - drags[k]) / 4) - exp(-(root + drags[k]) / 4)) / root;
        assert_near(height_at(drum, 0.5, 0.5) / exact, 1, 3e-3);
        ps_membrane_destroy(drum);
    }
}
END_TEST

/* A free membrane coasts by impulse / (k area), and creeps at rho g / k. */
START_TEST(strikes_and_weight_are_right_under_strong_drag)
{
    for (int drag = 5; drag < 100; drag *= 3) {
        ps_shape_t *shape;
        assert_ok(ps_shape_create_rectangle(&shape, 0, 0, 1, 1));
        ps_membrane_t *drum = rimmed_drum(shape, 0.25, PS_FLOAT64, 1, &(ps_rim_t){PS_RIM_FREE});
        assert_ok(ps_membrane_set_damping(drum, (ps_damping_t)_i));
        assert_ok(ps_membrane_set_drag(drum, drag));
        assert_ok(ps_membrane_step(drum, 1));
        assert_ok(ps_membrane_strike(drum, 0.4, 0.7, 0.6, 2));
        assert_ok(ps_membrane_advance(drum, 150));
        assert_near(height_at(drum, 0.1, 0.1), 2.0 / drag, 1e-12);
        assert_ok(ps_membrane_set_gravity(drum, 3));
        assert_ok(ps_membrane_advance(drum, 170));
        double *velocity = field_of(drum, PS_FIELD_VELOCITY);
        assert_near(velocity[grid_size(drum) / 2], -3.0 / drag, 1e-12);
        free(velocity);
        ps_membrane_destroy(drum);
    }
}
END_TEST

static double sponge(double x, double y, void *user)
{
    (void)y;
    (void)user;
    return x > 9 ? 6 * pow((x - 9) / 3, 2) : 0;
}

static double packet(double x, double y, void *user)
{
    (void)y;
    (void)user;
    return cos(2 * M_PI * x) * exp(-x * x / 4);
}

/* A layer of three wavelengths, whose drag would leave exp(-6) of the amplitude. */
START_TEST(a_sponge_swallows_a_wave_packet)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_rectangle(&shape, 0, 0, 12, 0.25));
    ps_membrane_t *drum =
        rimmed_drum(shape, 1.0 / 12, PS_FLOAT32, 4,
                    (ps_rim_t[]){PS_RIM_FREE, PS_RIM_FIXED, PS_RIM_FREE, PS_RIM_FREE});
    assert_ok(ps_membrane_fill_field(drum, PS_FIELD_DRAG, sponge, NULL));
    assert_ok(ps_membrane_fill_field(drum, PS_FIELD_HEIGHT, packet, NULL));
    double start = energy_of(drum);
    assert_ok(ps_membrane_advance(drum, 3));
    assert_near(energy_of(drum) / start, 1, 1e-4);
    assert_ok(ps_membrane_advance(drum, 22));
    assert_near(sqrt(energy_of(drum) / start), exp(-6), 1e-3);
    ps_membrane_destroy(drum);
}
END_TEST

REGISTER_TESTS(loss, each_mode_decays_at_its_own_rate, the_stability_limit_follows_the_viscosity,
               viscosity_and_varying_drag_take_exactly_the_energy_that_is_lost,
               two_decay_times_give_the_drag_and_the_viscosity, a_sponge_swallows_a_wave_packet)
REGISTER_LOOPS(coasting, 4, a_velocity_coasts_the_right_distance_under_any_drag)
REGISTER_LOOPS(strong_drag, 2, strikes_and_weight_are_right_under_strong_drag)
