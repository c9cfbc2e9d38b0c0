#include "ode/systems.h"

enum {
    MEMBERS = 24
};

typedef struct {
    double rates[MEMBERS], starts[MEMBERS], states[MEMBERS][2], ends[MEMBERS][2];
    void *users[MEMBERS];
    ps_status_t statuses[MEMBERS];
} members_t;

static const double times[] = {0.5, 2};

/* From gentle to very stiff. */
static ps_ode_t *start_members(members_t *members, size_t threads)
{
    for (size_t m = 0; m < MEMBERS; m++) {
        members->rates[m] = -pow(2, m);
        members->starts[m] = 1 + m;
        members->users[m] = &members->rates[m];
    }
    ps_ode_t *ode = start_system(1, growth, NULL, (double[]){7}, 1e-9);
    assert_ok(ps_ode_set_threads(ode, threads));
    return ode;
}

static ps_status_t sweep_from(ps_ode_t *ode, members_t *members, size_t first)
{
    return ps_ode_sweep(ode, 0, MEMBERS - first, members->starts + first, members->users + first, 2,
                        times, members->states[first], members->ends[first],
                        members->statuses + first);
}

static void check_member(members_t *members, size_t m)
{
    double alone[2];
    ps_ode_t *ode = start_system(1, growth, members->users[m], &members->starts[m], 1e-9);
    assert_ok(ps_ode_solve(ode, 2, times, alone, NULL));
    assert_ok(members->statuses[m]);
    assert_same_bits(members->states[m], alone, sizeof alone);
    assert_near(alone[0], members->starts[m] * exp(members->rates[m] * times[0]), 1e-7);
    assert_same_bits(members->ends[m], ((double[]){times[1], alone[1]}), sizeof alone);
    ps_ode_destroy(ode);
}

START_TEST(members_get_the_bits_of_single_runs_and_fail_alone)
{
    members_t members;
    ps_ode_t *ode = start_members(&members, 1 + (size_t)_i);
    members.rates[5] = 1000;
    members.rates[9] = NAN;
    assert_fails(sweep_from(ode, &members, 0), PS_EOVERFLOW, "member 5");
    assert_status(members.statuses[9], PS_EINVAL);
    assert_that(isfinite(members.states[5][0]) && isnan(members.states[5][1]), "the wrong rows");
    for (size_t m = 0; m < MEMBERS; m++)
        if (m != 5 && m != 9)
            check_member(&members, m);
    assert_near(component_of(ode, 0), 7, 0);
    ps_ode_destroy(ode);
}
END_TEST

START_TEST(a_stopped_sweep_resumes)
{
    members_t members;
    ps_ode_t *ode = start_members(&members, 1 + (size_t)_i);
    assert_ok(ps_ode_set_progress(ode, always_stop, NULL));
    assert_status(sweep_from(ode, &members, 0), PS_STOPPED);
    assert_status(members.statuses[MEMBERS - 1], PS_STOPPED);
    size_t first = 0;
    while (members.statuses[first] == PS_OK)
        first++;
    assert_ok(ps_ode_set_progress(ode, NULL, NULL));
    assert_ok(sweep_from(ode, &members, first));
    for (size_t m = 0; m < MEMBERS; m++)
        check_member(&members, m);
    ps_ode_destroy(ode);
}
END_TEST

START_TEST(a_long_member_can_be_stopped)
{
    double starts[2][2] = {{0, 0}, {0, 1}}, states[2][2];
    ps_status_t statuses[2];
    ps_ode_t *ode = start_system(2, rotation, NULL, *starts, 1e-9);
    assert_ok(ps_ode_set_threads(ode, 1 + (size_t)_i));
    assert_ok(ps_ode_set_step_limit(ode, UINT64_MAX));
    assert_ok(ps_ode_set_progress(ode, always_stop, NULL));
    assert_status(
        ps_ode_sweep(ode, 0, 2, *starts, NULL, 1, (double[]){1e12}, *states, NULL, statuses),
        PS_STOPPED);
    assert_that(statuses[1] == PS_STOPPED && isnan(states[1][0]), "the member was not abandoned");
    ps_ode_destroy(ode);
}
END_TEST

/* It needs the member's rate to be zero at t = 1 / |rate|. */
static double one_time_constant(double t, const double *y, void *user)
{
    (void)y;
    return 1 + t * *(const double *)user;
}

START_TEST(events_see_the_member_and_end_it)
{
    members_t members;
    ps_ode_t *ode = start_members(&members, 1 + (size_t)_i);
    assert_ok(ps_ode_add_event(ode, one_time_constant, NULL, PS_ODE_EITHER, 1));
    assert_ok(sweep_from(ode, &members, 0));
    for (size_t m = 0; m < MEMBERS; m++) {
        assert_status(members.statuses[m], PS_EVENT);
        assert_near(members.ends[m][0] * members.rates[m], -1, 1e-14);
        assert_near(members.ends[m][1] / members.starts[m], exp(-1), 1e-8);
    }
    ps_ode_destroy(ode);
}
END_TEST

REGISTER_LOOPS(sweep_threads, 3, members_get_the_bits_of_single_runs_and_fail_alone,
               a_stopped_sweep_resumes, a_long_member_can_be_stopped,
               events_see_the_member_and_end_it)
