/* Every path of lib/spectrum that allocates, with each allocation failed in turn. */
#include "host/scenarios.h"
#include "support/support.h"

/* No mirror that is tried suits this turned square with bulging sides.  Its second level repeats,
 * so it is a cluster, and the corners make it need polishing. */
static ps_status_t search(ps_shape_t **shape, ps_spectrum_t **spectrum)
{
    const double vertices[] = {0, 0, 0.8, 0.6, 0.2, 1.4, -0.6, 0.8}, turns[] = {0.2, 0.2, 0.2, 0.2};
    PSI_TRY(ps_shape_create_path(shape, 4, vertices, turns));
    PSI_TRY(ps_spectrum_create(spectrum, *shape));
    PSI_TRY(ps_spectrum_find_between(*spectrum, 6.746, 6.747));
    assert_that(ps_spectrum_level_count(*spectrum) == 2, "the range missed the repeated level");
    return ps_spectrum_set_threads(*spectrum, 2);
}

static ps_status_t spectrum_scenario(void)
{
    ps_shape_t *shape = NULL;
    ps_spectrum_t *spectrum = NULL;
    ps_status_t status = search(&shape, &spectrum);
    ps_spectrum_destroy(spectrum);
    ps_shape_destroy(shape);
    return status;
}

START_TEST(each_failure_in_a_search_is_reported_and_leaks_nothing)
{
    fail_each_request(spectrum_scenario);
}
END_TEST

REGISTER_TESTS(slow_spectrum_allocation, each_failure_in_a_search_is_reported_and_leaks_nothing)
