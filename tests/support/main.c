/* Runs the tests that the program's files have registered. */
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>

/* Only a guard against hangs.  CK_TIMEOUT_MULTIPLIER stretches it for sanitizers and emulators. */
enum {
    TIMEOUT_SECONDS = 120
};

/* Automake's status for a test that did not run. */
enum {
    EXIT_SKIPPED = 77
};

static Suite *suite;

void register_tests(const char *topic, const TTest *const *tests, int repeats)
{
    if (!suite)
        suite = suite_create("physsim");
    TCase *group = tcase_create(topic);
    tcase_set_timeout(group, TIMEOUT_SECONDS);
    char tags[32];
    snprintf(tags, sizeof tags, "%s %s", strstr(topic, "threads") ? "threads" : "serial",
             strstr(topic, "slow_") == topic ? "slow" : "quick");
    tcase_set_tags(group, tags);
    for (; *tests; tests++)
        tcase_add_loop_test(group, *tests, 0, repeats);
    suite_add_tcase(suite, group);
}

void cap_instruction_set(int level)
{
    static const char *const names[INSTRUCTION_SETS] = {"generic", "avx2", "avx512"};
    setenv("PHYSSIM_ISA", names[level], 1);
}

/* SplitMix64: Steele, Lea and Flood, "Fast splittable pseudorandom number generators" (2014). */
double next_uniform(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

char *read_test_file(const char *name, size_t *size)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", TESTS_FOLDER, name);
    FILE *file = fopen(path, "rb");
    assert_that(file, "cannot open %s", path);
    fseek(file, 0, SEEK_END);
    *size = (size_t)ftell(file);
    rewind(file);
    char *bytes = calloc(*size + 1, 1);
    assert_that(bytes && fread(bytes, 1, *size, file) == *size, "cannot read %s", path);
    fclose(file);
    return bytes;
}

int main(void)
{
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner), run = srunner_ntests_run(runner);
    srunner_free(runner);
    return failed > 0 ? EXIT_FAILURE : run > 0 ? EXIT_SUCCESS : EXIT_SKIPPED;
}
