/* What every Check program shares. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <physsim/physsim.h>

#include <check.h>
#include <math.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

/* What this build or processor lacks for loop `index` of a test, or NULL. */
typedef const char *(*lacks_fn)(int index);

const char *lacks_klu(int index);
const char *lacks_instruction_set(int index); /* that of level index % INSTRUCTION_SETS */

void register_tests(const char *topic, const TTest *const *tests, int repeats, lacks_fn lacks);

/* End a file with this.  The topic is a test case, which CK_RUN_CASE selects.  One with
 * "threads" in its name is also run under TSan, and one named slow_* is not run under qemu. */
#define REGISTER_TESTS(topic, ...) REGISTER_LOOPS(topic, 1, __VA_ARGS__)

/* Run each test with _i from 0 to repeats - 1. */
#define REGISTER_LOOPS(topic, repeats, ...) REGISTER_UNLESS(NULL, topic, repeats, __VA_ARGS__)

/* The same, but a loop for which something is lacking is reported as skipped. */
#define REGISTER_UNLESS(lacks, topic, repeats, ...)                 \
    __attribute__((constructor)) static void register_##topic(void) \
    {                                                               \
        const TTest *tests[] = {__VA_ARGS__, NULL};                 \
        register_tests(#topic, tests, (int)(repeats), lacks);       \
    }

/* Unlike Check's own assertions these cost nothing when they hold, so they suit long loops. */
#define assert_that(condition, ...)    \
    do {                               \
        if (!(condition))              \
            ck_abort_msg(__VA_ARGS__); \
    } while (0)

#define assert_status(call, expected)                                                         \
    do {                                                                                      \
        ps_status_t found_status = (call);                                                    \
        assert_that(found_status == (expected), "%s gave %s, not %s: %s", #call,              \
                    ps_status_name(found_status), ps_status_name(expected), ps_last_error()); \
    } while (0)

#define assert_ok(call) assert_status(call, PS_OK)

/* The call fails with this status, and its message holds these words. */
#define assert_fails(call, expected, words)                                           \
    do {                                                                              \
        assert_status(call, expected);                                                \
        assert_that(strstr(ps_last_error(), words), "\"%s\" does not mention \"%s\"", \
                    ps_last_error(), words);                                          \
    } while (0)

/* NaN is never near anything. */
#define assert_near(value, expected, tolerance)                                               \
    do {                                                                                      \
        double found_value = (value), wanted_value = (expected), allowed_error = (tolerance); \
        assert_that(fabs(found_value - wanted_value) <= allowed_error,                        \
                    "%s is %.17g, not %.17g within %.3g", #value, found_value, wanted_value,  \
                    allowed_error);                                                           \
    } while (0)

#define assert_same_bits(first, second, bytes)                                     \
    assert_that(memcmp((const void *)(first), (const void *)(second), bytes) == 0, \
                "%s and %s differ", #first, #second)

/* Cap the kernels of handles created from now on, with a level from 0 to INSTRUCTION_SETS - 1.
 * A level that the processor lacks gives its best. */
enum {
    INSTRUCTION_SETS = 3
};
void cap_instruction_set(int level);

/* The next number in [0, 1) of a seeded sequence, independent of the library's generator. */
double next_uniform(uint64_t *state);

/* The bytes of a file under tests/, followed by a zero.  The caller frees them. */
char *read_test_file(const char *name, size_t *size);

/* Progress callbacks, which check the fraction.  The second returns -7. */
int always_stop(double fraction, void *user);
int always_fail(double fraction, void *user);

/* Sleep for longer than the time between two progress reports. */
void outwait_a_report(void);

#endif
