/* Each allocation and each thread creation fails in turn. */
#include "host/scenarios.h"
#include "host/wrappers.h"
#include "support/support.h"

static ps_status_t (*const scenarios[])(void) = {shape_scenario, billiard_scenario,
                                                 measure_scenario, ode_scenario, membrane_scenario};

/* Returns whether the scenario got as far as that request. */
static bool run_with_failure(ps_status_t (*scenario)(void), long request)
{
    live_blocks = live_threads = 0;
    countdown = request;
    ps_status_t status = scenario();
    bool injected = atomic_exchange(&countdown, -1) < 0;

    assert_that(live_blocks == 0 && live_threads == 0,
                "failing request %ld left %ld blocks and %ld threads", request, (long)live_blocks,
                (long)live_threads);
    /* Success despite a failure is fine: KLU, for one, ignores a failure to shrink a block. */
    assert_that(status == PS_OK || (injected && (status == PS_ENOMEM || status == PS_ETHREAD)),
                "failing request %ld gave %s: %s", request, ps_status_name(status),
                ps_last_error());
    assert_that(status != PS_ENOMEM || strstr(ps_last_error(), "memory"),
                "failing request %ld gave the message \"%s\"", request, ps_last_error());
    return injected;
}

void fail_each_request(ps_status_t (*scenario)(void))
{
    wrap_klu();
    long request = 0;
    while (run_with_failure(scenario, request))
        request++;
    ck_assert_int_gt(request, 3);
}

START_TEST(each_failure_is_reported_and_leaks_nothing)
{
    fail_each_request(scenarios[_i]);
}
END_TEST

REGISTER_LOOPS(slow_allocation, COUNT_OF(scenarios), each_failure_is_reported_and_leaks_nothing)
