/* Every path of the measurements that allocates or starts threads. */
#include "host/scenarios.h"

enum {
    COUNT = 40,
    DEPTH = 3
};

static ps_status_t start_and_convert(ps_billiard_t *billiard)
{
    double particles[COUNT][4], coordinates[COUNT][2], matrices[COUNT][4];
    ps_status_t status = ps_billiard_set_threads(billiard, 2);
    if (status == PS_OK)
        status = ps_billiard_scatter_beam(billiard, COUNT, (double[]){0, 0, 1, 0.3}, 0.1, 0.1);
    if (status == PS_OK)
        status = ps_billiard_scatter_on_boundary(billiard, COUNT, 1, 0, 5);
    if (status == PS_OK)
        status = ps_billiard_get_particles(billiard, COUNT, particles[0]);
    if (status == PS_OK)
        status = ps_billiard_to_birkhoff(billiard, COUNT, particles[0], coordinates[0], NULL);
    if (status == PS_OK)
        status = ps_billiard_from_birkhoff(billiard, COUNT, coordinates[0], 1, particles[0], NULL);
    if (status == PS_OK)
        status = ps_billiard_tangent_maps(billiard, COUNT, particles[0], matrices[0], NULL);
    if (status == PS_OK)
        status =
            ps_billiard_find_periodic_orbit(billiard, (double[]){0, 0.01, 1, 0}, 2, particles[0],
                                            coordinates[0], coordinates[1], matrices[0]);
    return status;
}

static ps_status_t gather(ps_survey_t *survey)
{
    const double bounds[4] = {-2, -1, 2, 1}, line[4] = {0, 0, 0, 1};
    uint64_t counts[2 * 4 * 4] = {0};
    double records[COUNT * DEPTH * 4];
    size_t collisions[COUNT] = {0}, crossings[COUNT] = {0};
    ps_status_t status = ps_survey_set_threads(survey, 2);
    if (status >= 0)
        status = ps_survey_run(survey, 10, UINT64_MAX);
    if (status >= 0)
        status = ps_survey_count_positions(survey, 20, 0.5, bounds, 2, 4, 4, counts);
    if (status >= 0)
        status = ps_survey_count_collisions(survey, 30, UINT64_MAX, 2, 4, 4, counts);
    if (status >= 0)
        status = ps_survey_list_collisions(survey, 40, 100, COUNT, DEPTH, records, collisions);
    if (status >= 0)
        status = ps_survey_list_crossings(survey, 50, line, COUNT, DEPTH, records, crossings);
    if (status >= 0)
        status = ps_survey_get_quantity(survey, PS_QUANTITY_STRETCH, 0, COUNT, records);
    return status;
}

ps_status_t measure_scenario(void)
{
    ps_shape_t *shape = NULL;
    ps_billiard_t *billiard = NULL;
    ps_survey_t *survey = NULL;
    ps_status_t status = ps_shape_create_stadium(&shape, 1, 2, 0, 0);
    if (status == PS_OK)
        status = ps_billiard_create(&billiard, shape);
    if (status == PS_OK)
        status = ps_billiard_add_hole(billiard, 0, 0.3, -1, 0.1);
    if (status == PS_OK)
        status = ps_billiard_set_wall_law(billiard, 2, PS_WALL_ABSORBING);
    if (status == PS_OK)
        status = start_and_convert(billiard);
    if (status == PS_OK)
        status = ps_survey_create(&survey, billiard, PS_SURVEY_TANGENTS);
    if (status == PS_OK)
        status = gather(survey);
    ps_survey_destroy(survey);
    ps_billiard_destroy(billiard);
    ps_shape_destroy(shape);
    return status;
}
