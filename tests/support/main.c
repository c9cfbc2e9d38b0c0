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
static int skipped;

void register_tests(const char *topic, const TTest *const *tests, int repeats, lacks_fn lacks)
{
    if (!suite)
        suite = suite_create("physsim");
    TCase *group = tcase_create(topic);
    tcase_set_timeout(group, TIMEOUT_SECONDS);
    char tags[32];
    snprintf(tags, sizeof tags, "%s %s", strstr(topic, "threads") ? "threads" : "serial",
             strstr(topic, "slow_") == topic ? "slow" : "quick");
    tcase_set_tags(group, tags);
    for (; *tests; tests++) {
        for (int index = 0; index < repeats; index++) {
            const char *lacking = lacks ? lacks(index) : NULL;
            if (lacking)
                printf("Skipped: %s:%s:%d needs %s\n", topic, (*tests)->name, index, lacking);
            else
                tcase_add_loop_test(group, *tests, index, index + 1);
            skipped += lacking != NULL;
        }
    }
    suite_add_tcase(suite, group);
}

int main(void)
{
    fflush(stdout); /* or each forked test would print the skipped ones again */
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner), run = srunner_ntests_run(runner);
    srunner_free(runner);
    printf("%d passed, %d failed, %d skipped\n", run - failed, failed, skipped);
    return failed > 0 ? EXIT_FAILURE : run > 0 ? EXIT_SUCCESS : EXIT_SKIPPED;
}
