/* Bad input, failing callbacks, stops and overflow. */
#include "membrane/drums.h"

START_TEST(a_grid_that_cannot_work_is_refused)
{
    ps_shape_t *disc, *gas, *sliver;
    ps_membrane_t *drum;
    assert_ok(ps_shape_create_circle(&disc, 1, 0, 0));
    assert_ok(ps_shape_create_lorentz_gas(&gas, 0.2, 1, 0, 0, 1));
    assert_ok(ps_shape_create_polygon(&sliver, 3, (double[]){0, 0, 1, 0.9, 1, 0.91}));
    assert_fails(ps_membrane_create(&drum, disc, -1, PS_FLOAT64), PS_EINVAL, "spacing is -1");
    assert_fails(ps_membrane_create(&drum, disc, 2, PS_FLOAT64), PS_EINVAL, "too coarse");
    assert_fails(ps_membrane_create(&drum, sliver, 0.25, PS_FLOAT64), PS_EINVAL, "too coarse");
    assert_fails(ps_membrane_create(&drum, disc, 1e-5, PS_FLOAT64), PS_ELIMIT, "too large");
    assert_fails(ps_membrane_create(&drum, disc, 1e-320, PS_FLOAT64), PS_ELIMIT, "too large");
    assert_fails(ps_membrane_create(&drum, gas, 0.1, PS_FLOAT64), PS_EINVAL, "periodic");
    assert_fails(ps_membrane_create(&drum, disc, 0.1, (ps_precision_t)2), PS_EINVAL, "precision");
    ck_assert_ptr_null(drum);
    ps_shape_destroy(disc);
    ps_shape_destroy(gas);
    ps_shape_destroy(sliver);
}
END_TEST

static void refuse_parameters(ps_membrane_t *drum)
{
    assert_fails(ps_membrane_set_tension(drum, 1, -2), PS_EINVAL, "tension along y is -2");
    assert_fails(ps_membrane_set_tension(drum, 1e-13, 1), PS_EINVAL, "factor");
    assert_fails(ps_membrane_set_density(drum, 0), PS_EINVAL, "density is 0");
    assert_fails(ps_membrane_set_drag(drum, -1), PS_EINVAL, "drag is -1");
    assert_fails(ps_membrane_set_drag(drum, 1e308), PS_EINVAL, "range");
    assert_fails(ps_membrane_set_gravity(drum, NAN), PS_EINVAL, "gravity is nan");
    assert_fails(ps_membrane_set_time_step(drum, 0), PS_EINVAL, "time step is 0");
    assert_fails(ps_membrane_set_tension(drum, 2, 2), PS_EINVAL, "unstable");
    assert_fails(ps_membrane_set_density(drum, 0.5), PS_EINVAL, "unstable");
    assert_fails(ps_membrane_set_damping(drum, PS_DAMPING_BACKWARD), PS_EINVAL, "unstable");
    assert_fails(ps_membrane_fill_field(drum, PS_FIELD_DENSITY, constant_profile, &(double){0.5}),
                 PS_EINVAL, "unstable");
    assert_fails(ps_membrane_fill_field(drum, PS_FIELD_DENSITY, lowest_square_mode, NULL),
                 PS_EINVAL, "positive");
    assert_fails(ps_membrane_fill_field(drum, PS_FIELD_HEIGHT, constant_profile, &(double){1e39}),
                 PS_EINVAL, "precision");
    assert_fails(ps_membrane_fill_field(drum, PS_FIELD_HEIGHT, constant_profile, &(double){NAN}),
                 PS_ECALLBACK, "nan");
    assert_fails(ps_membrane_set_field(drum, PS_FIELD_HEIGHT, 1, &(double){0}), PS_EINVAL, "count");
}

static void refuse_attachments(ps_membrane_t *drum)
{
    assert_fails(ps_membrane_add_rod(drum, PS_ATTACHMENT_ROD_BELOW, 0.6, 0.3, 0, 0, NULL),
                 PS_EINVAL, "a rod at (0.6, 0.3) is outside");
    assert_fails(ps_membrane_add_rod(drum, PS_ATTACHMENT_FLOOR, 0, 0, 0, 0, NULL), PS_EINVAL,
                 "kind");
    assert_fails(ps_membrane_add_force(drum, 0, 0, -1, 0, NULL), PS_EINVAL, "radius is -1");
    assert_fails(ps_membrane_add_probe(drum, 1e308, 0, NULL), PS_EINVAL, "a probe at");
    assert_fails(ps_membrane_add_pressure(drum, 1, constant_profile, &(double){INFINITY}, NULL),
                 PS_ECALLBACK, "inf");
    assert_fails(ps_membrane_move(drum, BUSY_FORCE, 5, 0), PS_EINVAL, "outside");
    assert_fails(ps_membrane_move(drum, BUSY_FLOOR, 0, 0), PS_EINVAL, "no position");
    assert_fails(ps_membrane_set_constant(drum, BUSY_PROBE, 1), PS_EINVAL, "no signal");
    assert_fails(ps_membrane_set_sinusoid(drum, BUSY_ROD, 0, 1, NAN, 0), PS_EINVAL, "omega");
    assert_fails(ps_membrane_strike(drum, 0, 0, 0.3, 1e40), PS_EINVAL, "too large");
    assert_fails(ps_membrane_pluck(drum, 0, 0, 0.3, 1e40), PS_EINVAL, "too large");
}

static void refuse_calls(ps_membrane_t *drum)
{
    double values[8] = {0, NAN};
    uint64_t force = BUSY_FORCE, probe = BUSY_PROBE;
    assert_fails(ps_membrane_advance(drum, 1e300), PS_ELIMIT, "steps away");
    assert_fails(ps_membrane_step(drum, UINT64_MAX), PS_ELIMIT, "steps");
    assert_fails(ps_membrane_process(drum, 2, 1, &force, values, 0, NULL, NULL), PS_EINVAL,
                 "inputs[1]");
    assert_fails(ps_membrane_process(drum, 1, 1, &probe, values, 0, NULL, NULL), PS_EINVAL,
                 "probe");
    assert_fails(ps_membrane_process(drum, 1, 0, NULL, NULL, 1, &force, values), PS_EINVAL, "load");
    assert_fails(ps_membrane_sample(drum, 0.6, 0.3, values), PS_EINVAL, "outside");
    assert_fails(ps_membrane_get_window(drum, PS_FIELD_HEIGHT, SIZE_MAX, 0, 2, 1, 2, 8, values),
                 PS_EINVAL, "leaves the grid");
    assert_fails(ps_membrane_get_window(drum, PS_FIELD_HEIGHT, 0, 0, 2, 3, 4, 8, values), PS_EINVAL,
                 "10 are needed");
    assert_fails(ps_membrane_get_modes(drum, 999, values, 0, NULL), PS_EINVAL, "999 modes");
}

START_TEST(a_refused_call_names_the_cause_and_changes_nothing)
{
    ps_membrane_t *drums[2];
    for (int i = 0; i < 2; i++) {
        drums[i] = busy_drum(10, PS_FLOAT32, false);
        assert_ok(ps_membrane_set_time_step(drums[i], ps_membrane_stability_limit(drums[i])));
        assert_ok(ps_membrane_step(drums[i], 20));
    }
    refuse_parameters(drums[0]);
    refuse_attachments(drums[0]);
    refuse_calls(drums[0]);
    for (int i = 0; i < 2; i++)
        assert_ok(ps_membrane_step(drums[i], 20));
    assert_same_state(drums[0], drums[1]);
    ps_membrane_destroy(drums[0]);
    ps_membrane_destroy(drums[1]);
}
END_TEST

static double wobble_until(double time, void *end)
{
    return time > *(double *)end ? NAN : wobble(time, NULL);
}

START_TEST(a_run_resumes_after_a_failed_signal_or_a_stop)
{
    ps_membrane_t *drum = busy_drum(10, PS_FLOAT64, false),
                  *plain = busy_drum(10, PS_FLOAT64, false);
    double end = 21.5 * ps_membrane_time_step(drum);
    assert_ok(ps_membrane_set_signal(drum, BUSY_FORCE, wobble_until, &end));
    assert_fails(ps_membrane_advance(drum, 9), PS_ECALLBACK, "attachment 6 returned nan");
    ck_assert_uint_eq(steps_taken(drum), 21);
    end = INFINITY;
    assert_ok(ps_membrane_set_progress(drum, always_stop, NULL));
    assert_status(ps_membrane_advance(drum, 9), PS_STOPPED);
    ck_assert(steps_taken(drum) > 21 && ps_membrane_time(drum) < 8);
    assert_ok(ps_membrane_set_progress(drum, always_fail, NULL));
    assert_fails(ps_membrane_advance(drum, 9), PS_ECALLBACK, "progress");
    assert_ok(ps_membrane_set_progress(drum, NULL, NULL));
    assert_ok(ps_membrane_advance(drum, 9));
    assert_ok(ps_membrane_advance(plain, 9));
    assert_same_state(drum, plain);
    ps_membrane_destroy(drum);
    ps_membrane_destroy(plain);
}
END_TEST

static double reenter(double time, void *drum)
{
    assert_status(ps_membrane_step(drum, 1), PS_EBUSY);
    assert_status(ps_membrane_remove(drum, BUSY_ROD), PS_EBUSY);
    assert_status(ps_membrane_destroy(drum), PS_EBUSY);
    return time;
}

START_TEST(a_callback_cannot_reenter_its_membrane)
{
    ps_membrane_t *drum = busy_drum(6, PS_FLOAT64, false);
    assert_ok(ps_membrane_set_signal(drum, BUSY_ROD, reenter, drum));
    assert_ok(ps_membrane_step(drum, 3));
    ps_membrane_destroy(drum);
}
END_TEST

/* With a floor, the field itself would stay finite. */
START_TEST(an_overflow_is_reported_until_the_state_is_set)
{
    for (int variant = 0; variant < 4; variant++) {
        ps_membrane_t *drum = disc_drum(20, (ps_precision_t)(variant % 2));
        uint64_t force;
        double value;
        size_t size;
        if (variant >= 2)
            assert_ok(ps_membrane_add_floor(drum, -1, NULL, NULL, NULL));
        assert_ok(ps_membrane_add_force(drum, 0.5, 0.5, 0, 0, &force));
        assert_ok(ps_membrane_set_density(drum, 1e-4));
        assert_ok(ps_membrane_set_tension(drum, 1e-4, 1e-4));
        assert_fails(ps_membrane_process(drum, 1, 1, &force, &(double){-1e308}, 0, NULL, NULL),
                     PS_EOVERFLOW, "no longer finite");
        assert_ok(ps_membrane_set_drag(drum, 1));
        assert_status(ps_membrane_step(drum, 0), PS_EOVERFLOW);
        assert_status(ps_membrane_sample(drum, 0, 0, &value), PS_EOVERFLOW);
        assert_status(ps_membrane_get_energy(drum, &value), PS_EOVERFLOW);
        assert_status(ps_membrane_save(drum, 0, NULL, &size), PS_EOVERFLOW);
        assert_ok(variant % 2 ? ps_membrane_reset(drum)
                              : ps_membrane_fill_field(drum, PS_FIELD_HEIGHT, constant_profile,
                                                       &(double){0}));
        assert_ok(ps_membrane_step(drum, 50));
        ck_assert_double_eq(energy_of(drum), 0);
        ps_membrane_destroy(drum);
    }
}
END_TEST

REGISTER_TESTS(failures, a_grid_that_cannot_work_is_refused,
               a_refused_call_names_the_cause_and_changes_nothing,
               a_run_resumes_after_a_failed_signal_or_a_stop,
               a_callback_cannot_reenter_its_membrane,
               an_overflow_is_reported_until_the_state_is_set)
