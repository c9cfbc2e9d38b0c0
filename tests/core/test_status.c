#include "support/support.h"

#include "core/status.h"

#include <pthread.h>
#include <stdio.h>

START_TEST(checks_quote_the_name_and_the_value)
{
    assert_ok(psi_check_nonnegative("drag", 0));
    assert_fails(psi_check_positive("radius", 0), PS_EINVAL, "radius is 0");
    assert_fails(psi_check_positive("radius", INFINITY), PS_EINVAL, "radius is inf");
    assert_fails(psi_check_nonnegative("drag", -2), PS_EINVAL, "drag is -2");
    assert_fails(psi_check_finite("x", NAN), PS_EINVAL, "x is nan");
    assert_fails(psi_check_finite_array("y", 2, (double[]){1, NAN}), PS_EINVAL, "y[1] is nan");
    assert_fails(psi_check_limit("n", 11, 10), PS_ELIMIT, "n is 11; the limit is 10");
    assert_fails(psi_check_capacity("y", 1, 2), PS_EINVAL, "2 are needed");
}
END_TEST

START_TEST(a_message_can_quote_the_one_before)
{
    psi_set_message("inner");
    psi_set_message("outer: %s", ps_last_error());
    ck_assert_str_eq(ps_last_error(), "outer: inner");
}
END_TEST

static void *fail_elsewhere(void *unused)
{
    psi_set_message("theirs");
    return unused;
}

START_TEST(each_thread_has_its_own_message)
{
    pthread_t thread;
    psi_set_message("ours");
    ck_assert_int_eq(pthread_create(&thread, NULL, fail_elsewhere, NULL), 0);
    pthread_join(thread, NULL);
    ck_assert_str_eq(ps_last_error(), "ours");
}
END_TEST

START_TEST(the_version_number_spells_the_version)
{
    char text[32];
    int number = ps_version_number();
    snprintf(text, sizeof text, "%d.%d.%d", number / 10000, number / 100 % 100, number % 100);
    ck_assert_str_eq(ps_version(), text);
}
END_TEST

START_TEST(the_environment_caps_the_instruction_set)
{
    cap_instruction_set(0);
    ck_assert_str_eq(ps_instruction_set(), "generic");
    cap_instruction_set(1);
    ck_assert_str_ne(ps_instruction_set(), "avx512");
}
END_TEST

REGISTER_TESTS(status, checks_quote_the_name_and_the_value, a_message_can_quote_the_one_before,
               each_thread_has_its_own_message, the_version_number_spells_the_version,
               the_environment_caps_the_instruction_set)
