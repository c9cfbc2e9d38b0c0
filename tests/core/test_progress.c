#include "support/support.h"

#include "core/progress.h"
#include "core/system/system.h"

START_TEST(a_poll_leaves_a_stop_to_the_next_report)
{
    psi_progress_t progress = {.function = always_stop};
    PSI_WATCH(&progress, PSI_RESUMABLE);
    assert_ok(psi_poll());
    assert_status(psi_progress_report(&progress, 0.5), PS_STOPPED);
}
END_TEST

static ps_status_t poll_inner_call(ps_progress_fn function)
{
    psi_progress_t progress = {.function = function};
    PSI_WATCH(&progress, PSI_ALL_OR_NOTHING);
    outwait_a_report();
    return psi_poll();
}

START_TEST(a_poll_goes_to_the_innermost_call)
{
    psi_progress_t progress = {.function = always_fail};
    PSI_WATCH(&progress, PSI_RESUMABLE);
    assert_ok(poll_inner_call(NULL));
    assert_status(poll_inner_call(always_stop), PS_STOPPED);
    assert_fails(psi_poll(), PS_ECALLBACK, "returned -7");
}
END_TEST

/* It polls as a call on another handle would, and notes when it ends. */
static int report_slowly(double fraction, void *user)
{
    (void)fraction;
    double *end = user;
    assert_that(*end == 0, "the callback was called from within itself");
    *end = NAN;
    outwait_a_report();
    assert_ok(psi_poll());
    *end = psi_seconds_now();
    return 0;
}

START_TEST(a_slow_callback_is_not_reentered_and_leaves_time_for_work)
{
    double end = 0;
    psi_progress_t progress = {report_slowly, .user = &end};
    PSI_WATCH(&progress, PSI_RESUMABLE);
    assert_ok(psi_poll());
    ck_assert(end > 0 && progress.due >= end + PSI_REPORT_SECONDS);
}
END_TEST

REGISTER_TESTS(progress, a_poll_leaves_a_stop_to_the_next_report, a_poll_goes_to_the_innermost_call,
               a_slow_callback_is_not_reentered_and_leaves_time_for_work)
