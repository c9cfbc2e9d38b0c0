#include "billiard/measure/survey_run.h"

#include "billiard/fast/kernel_data.h"
#include "billiard/motion/next_hit.h"
#include "billiard/run/advance.h"
#include "core/parallel_for.h"

typedef struct {
    ps_survey_t *survey;
    const psi_observer_t *observer;
    double duration, until;
    uint64_t collisions;
    _Atomic double
        part; /* how much is done of the particles still being followed, counted in whole ones */
    double reported;
} run_t;

static bool is_full(const run_t *run, size_t index)
{
    return run->observer->room && run->observer->room(run->observer->context, index) == 0;
}

static bool is_finished(const run_t *run, size_t index)
{
    const psi_tracer_t *tracer = &run->survey->tracers[index];
    return tracer->particle.fate != PS_FLYING || psi_tracer_collisions(tracer) >= run->collisions ||
           tracer->now > run->until || (tracer->now == run->until && tracer->settled) ||
           (tracer->free && run->until == INFINITY) || is_full(run, index);
}

/* A lattice is searched only as far as `until`, which settles the matter if it is a whole turn. */
static bool is_endless(const psi_table_t *table, const psi_leg_t *leg)
{
    return leg->hit->duration == INFINITY && (!table->summary.is_periodic || leg->now == INFINITY ||
                                              leg->flown >= table->force.period);
}

static void show_collision(const psi_observer_t *observer, const psi_leg_t *leg)
{
    psi_flights_t flights;
    flights.lanes = 1;
    flights.owners = &leg->index;
    flights.time[0] = leg->now;
    flights.piece[0] = leg->hit->site.piece;
    psi_set_lane(&flights.point, 0, leg->hit->site.point);
    psi_set_lane(&flights.normal, 0, leg->hit->site.normal);
    psi_set_lane(&flights.outgoing, 0, leg->tracer->particle.velocity);
    observer->flights(observer->context, &flights);
}

/* Go on to the next collision or to the time limit, unless the observer breaks off. */
static ps_status_t take_leg(const run_t *run, size_t index, const psi_hit_t *hit,
                            psi_time_slice_t *slice)
{
    const psi_table_t *table = &run->survey->table;
    const psi_observer_t *observer = run->observer;
    psi_tracer_t *tracer = &run->survey->tracers[index];
    bool collides = psi_hit_is_due(&tracer->particle, hit, run->until);
    psi_leg_t leg = {tracer, index, hit, tracer->particle.time + hit->duration, hit->duration};
    if (!collides) {
        leg.now = run->until;
        leg.flown = psi_min(run->until - tracer->particle.time, hit->duration);
        tracer->free = tracer->free || is_endless(table, &leg);
        if (leg.now == INFINITY)
            return PS_OK;
    }
    tracer->settled = false;
    if (observer->flight) {
        PSI_TRY(observer->flight(observer->context, &leg, slice));
        if (slice->over || is_full(run, index))
            return PS_OK;
    }
    tracer->now = psi_max(tracer->now, leg.now);
    tracer->flown = psi_max(tracer->flown, leg.flown);
    tracer->settled = !collides;
    if (!collides)
        return PS_OK;
    PSI_TRY(psi_tracer_collide(table, tracer, index, hit, run->survey->tangents));
    if (observer->collision && !hit->lost)
        observer->collision(observer->context, &leg);
    if (observer->flights && !observer->flight && !hit->lost)
        show_collision(observer, &leg);
    return PS_OK;
}

static double share_done(const run_t *run, const psi_tracer_t *tracer)
{
    return psi_max((tracer->now - run->survey->epoch) / run->duration,
                   (double)psi_tracer_collisions(tracer) / (double)run->collisions);
}

static ps_status_t take_next_leg(void *context, size_t index, const psi_hit_t *found,
                                 psi_time_slice_t *slice, bool *goes_on)
{
    const run_t *run = context;
    *goes_on = !is_finished(run, index);
    if (!*goes_on)
        return PS_OK;
    psi_hit_t hit;
    if (!found)
        PSI_TRY(psi_find_irregular_hit(&run->survey->table, &run->survey->tracers[index].particle,
                                       run->until, &hit));
    return take_leg(run, index, found ? found : &hit, slice);
}

/* The kernels add up lengths at a constant speed, and tangents along straight lines. */
static bool is_for_lanes(const run_t *run)
{
    const psi_force_t *force = &run->survey->table.force;
    return !force->flight->changes_speed && !(run->survey->tangents && force->omega != 0) &&
           (run->observer->flights || !run->observer->flight);
}

/* An observer of flights breaks off within one: it may have seen a part of this, and it stops at
 * its last record. */
static bool allows(void *context, size_t index, uint64_t *collisions)
{
    const run_t *run = context;
    const psi_observer_t *observer = run->observer;
    const psi_tracer_t *tracer = &run->survey->tracers[index];
    if (is_finished(run, index))
        return false;
    uint64_t left = run->collisions - psi_tracer_collisions(tracer), room = left;
    if (observer->room)
        room = observer->room(observer->context, index) - (observer->flight != NULL);
    bool is_begun = observer->flight && (tracer->flown > 0 || tracer->now > tracer->particle.time);
    *collisions = is_begun || !is_for_lanes(run) ? 0 : room < left ? room : left;
    return true;
}

static ps_status_t run_in_kernels(run_t *run, psi_block_t *block, psi_time_slice_t *slice)
{
    const ps_survey_t *survey = run->survey;
    psi_job_t job = {.table = &survey->table,
                     .tracers = survey->tracers,
                     .until = run->until,
                     .tangents = survey->tangents,
                     .step = take_next_leg,
                     .allows = allows,
                     .watch = run->observer->flights,
                     .context = run,
                     .watcher = run->observer->context};
    return survey->table.fast->kernels->fly(&job, &block->first, block->end, slice);
}

/* Particles that are finished cost the time slice nothing, so a resumed run gets past them. */
static ps_status_t run_in_turn(run_t *run, psi_block_t *block, psi_time_slice_t *slice)
{
    for (; block->first < block->end; block->first++) {
        while (!is_finished(run, block->first)) {
            bool goes_on;
            if (slice->over)
                return PS_OK;
            PSI_TRY(take_next_leg(run, block->first, NULL, slice, &goes_on));
            if (!slice->over)
                psi_slice_spend(slice, slice->step_cost);
        }
    }
    return PS_OK;
}

static ps_status_t run_block(void *context, psi_block_t *block, psi_time_slice_t *slice)
{
    run_t *run = context;
    bool is_fast = run->survey->table.is_fast;
    PSI_TRY(is_fast ? run_in_kernels(run, block, slice) : run_in_turn(run, block, slice));
    if (block->first < block->end)
        run->part = psi_min(share_done(run, &run->survey->tracers[block->first]), 1) *
                    (double)psi_min_size(block->end - block->first, is_fast ? PSI_MOST_LANES : 1);
    return PS_OK;
}

/* The parallel loop counts whole particles, which says little when there are few. */
static int report(double fraction, void *context)
{
    run_t *run = context;
    const ps_survey_t *survey = run->survey;
    double part = atomic_exchange(&run->part, 0) / (double)survey->count;
    run->reported = psi_max(psi_min(fraction + part, 1), run->reported);
    return survey->progress.function(run->reported, survey->progress.user);
}

ps_status_t psi_survey_run(ps_survey_t *survey, double duration, uint64_t collisions,
                           const psi_observer_t *observer)
{
    if (!(duration >= 0))
        return psi_fail(PS_EINVAL, "duration is %g, but must not be negative", duration);
    if (duration == INFINITY && collisions == UINT64_MAX && !observer->room)
        return psi_fail(PS_EINVAL, "neither the duration nor the collisions have a limit");
    run_t run = {survey, observer, duration, survey->epoch + duration, collisions, 0, 0};
    if (duration < INFINITY)
        PSI_TRY(psi_check_clock(&survey->table, survey->fastest, run.until));
    psi_progress_t progress = {.function = survey->progress.function ? report : NULL, .user = &run};
    PSI_WATCH(&progress, PSI_RESUMABLE);
    psi_parallel_for_t loop = {.step_cost = psi_collision_cost(&survey->table),
                               .pool = survey->pool,
                               .progress = &progress,
                               .to = 1,
                               .count = survey->count,
                               .least_block = survey->table.is_fast ? PSI_MOST_LANES : 1,
                               .work = run_block,
                               .context = &run};
    return psi_parallel_for(&loop);
}
