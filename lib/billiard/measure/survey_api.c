/* The life of a survey, and reading it. */

#include "billiard/api/table_setup.h"
#include "billiard/handle.h"
#include "billiard/measure/survey_run.h"
#include "billiard/run/advance.h"
#include "billiard/walls/law.h"
#include "core/memory.h"

#include <inttypes.h>
#include <stdlib.h>

static ps_status_t check_options(const psi_table_t *table, uint32_t options)
{
    if (options & ~(uint32_t)PS_SURVEY_TANGENTS)
        return psi_fail(PS_EINVAL, "options is %" PRIu32 ", which has unknown bits", options);
    for (size_t wall = 0; (options & PS_SURVEY_TANGENTS) && wall < table->summary.wall_count;
         wall++)
        if (!table->rules[wall].law->has_tangent_map)
            return psi_fail(PS_EINVAL,
                            "wall %zu is diffuse, inelastic or dielectric, or has a callback, so "
                            "it has no tangent map",
                            wall);
    return PS_OK;
}

static ps_status_t fill(ps_survey_t *survey, ps_billiard_t *billiard)
{
    PSI_WATCH(&billiard->progress, PSI_ALL_OR_NOTHING);
    PSI_TRY(psi_table_copy(&survey->table, &billiard->table));
    survey->tracers = psi_allocate(billiard->count, sizeof *survey->tracers);
    if (!survey->tracers)
        return PS_ENOMEM;
    survey->count = billiard->count;
    survey->epoch = billiard->time;
    survey->fastest = billiard->fastest;
    for (size_t i = 0; i < survey->count; i++) {
        PSI_TRY(psi_poll_round(i));
        survey->tracers[i] =
            psi_tracer_begin(&survey->table, &billiard->particles[i], survey->epoch);
    }
    return PS_OK;
}

static void release(ps_survey_t *survey)
{
    psi_pool_destroy(survey->pool);
    psi_table_release(&survey->table);
    psi_rulers_release(&survey->rulers);
    free(survey->tracers);
    free(survey);
}

ps_status_t ps_survey_create(ps_survey_t **survey, ps_billiard_t *billiard, uint32_t options)
{
    PSI_REQUIRE_POINTER(survey);
    *survey = NULL;
    PSI_ENTER(billiard);
    PSI_TRY(check_options(&billiard->table, options));
    PSI_TRY(psi_billiard_catch_up(billiard));
    ps_survey_t *created = psi_allocate(1, sizeof *created);
    if (!created)
        return PS_ENOMEM;
    created->tangents = options & PS_SURVEY_TANGENTS;
    ps_status_t status = fill(created, billiard);
    if (status == PS_OK)
        *survey = created;
    else
        release(created);
    return status;
}

ps_status_t ps_survey_destroy(ps_survey_t *survey)
{
    PSI_ENTER_DESTROY(survey);
    release(survey);
    return PS_OK;
}

ps_status_t ps_survey_run(ps_survey_t *survey, double duration, uint64_t collisions)
{
    PSI_ENTER(survey);
    return psi_survey_run(survey, duration, collisions, &(psi_observer_t){0});
}

ps_status_t ps_survey_get_quantity(const ps_survey_t *survey, ps_quantity_t quantity, size_t first,
                                   size_t count, double *values)
{
    PSI_ENTER(survey);
    PSI_REQUIRE_POINTER(values);
    if ((unsigned)quantity > PS_QUANTITY_FREE)
        return psi_fail(PS_EINVAL, "there is no quantity %d", (int)quantity);
    if (quantity == PS_QUANTITY_STRETCH && !survey->tangents)
        return psi_fail(PS_EINVAL, "the stretch needs a survey created with PS_SURVEY_TANGENTS");
    if (first > survey->count || count > survey->count - first)
        return psi_fail(
            PS_EINVAL, "%zu particles starting at index %zu were requested, but there are only %zu",
            count, first, survey->count);
    for (size_t i = 0; i < count; i++)
        values[i] = psi_tracer_quantity(&survey->table, &survey->tracers[first + i], survey->epoch,
                                        quantity);
    return PS_OK;
}

size_t ps_survey_particle_count(const ps_survey_t *survey)
{
    return survey ? survey->count : 0;
}

ps_status_t ps_survey_set_threads(ps_survey_t *survey, size_t threads)
{
    PSI_ENTER(survey);
    return psi_pool_resize(&survey->pool, threads);
}

size_t ps_survey_threads(const ps_survey_t *survey)
{
    return survey ? psi_pool_threads(survey->pool) : 0;
}

ps_status_t ps_survey_set_progress(ps_survey_t *survey, ps_progress_fn progress, void *user)
{
    PSI_ENTER(survey);
    survey->progress = (psi_progress_t){.function = progress, .user = user};
    return PS_OK;
}
