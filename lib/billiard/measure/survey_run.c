/* Taking each particle of a survey to its limits, flight by flight. */
#include "billiard/handle.h"
#include "billiard/measure/survey.h"
#include "core/parallel_for.h"

typedef struct {
    ps_survey_t *survey;
    const psi_observer_t *observer;
    double duration, until;
    uint64_t collisions;
    _Atomic double part; /* the share that is done of a particle that is still in hand */
    double reported;
} tour_t;

static bool is_full(const tour_t *tour, size_t index)
{
    return tour->observer->is_full && tour->observer->is_full(tour->observer->context, index);
}

static bool is_finished(const tour_t *tour, size_t index)
{
    const psi_walker_t *walker = &tour->survey->walkers[index];
    return walker->particle.fate != PS_FLYING ||
           psi_walker_collisions(walker) >= tour->collisions || walker->now > tour->until ||
           (walker->now == tour->until && walker->settled) ||
           (walker->free && tour->until == INFINITY) || is_full(tour, index);
}

/* A lattice is searched only as far as `until`, which settles the matter if it is a whole turn. */
static bool is_endless(const psi_table_t *table, const psi_leg_t *leg)
{
    return leg->hit->duration == INFINITY &&
           (!psi_shape_is_periodic(table->shape) || leg->now == INFINITY ||
            fabs(table->omega) * leg->flown >= PSI_TURN);
}

/* Go on to the next collision or to the time limit, unless the observer breaks off. */
static ps_status_t take_leg(const tour_t *tour, size_t index, psi_memo_t *memo, psi_shift_t *shift)
{
    const psi_table_t *table = &tour->survey->table;
    const psi_observer_t *observer = tour->observer;
    psi_walker_t *walker = &tour->survey->walkers[index];
    psi_hit_t hit;
    PSI_TRY(psi_find_hit(table, &walker->particle, tour->until, memo, &hit));
    bool collides = psi_hit_is_due(&walker->particle, &hit, tour->until);
    psi_leg_t leg = {walker, index, &hit, walker->particle.time + hit.duration, hit.duration};
    if (!collides) {
        leg.now = tour->until;
        leg.flown = psi_min(tour->until - walker->particle.time, hit.duration);
        walker->free = walker->free || is_endless(table, &leg);
        if (leg.now == INFINITY)
            return PS_OK;
    }
    walker->settled = false;
    if (observer->flight) {
        PSI_TRY(observer->flight(observer->context, &leg, shift));
        if (shift->over || is_full(tour, index))
            return PS_OK;
    }
    walker->now = psi_max(walker->now, leg.now);
    walker->flown = psi_max(walker->flown, leg.flown);
    walker->settled = !collides;
    if (!collides)
        return PS_OK;
    PSI_TRY(psi_walker_collide(table, walker, index, &hit, tour->survey->tangents));
    if (observer->collision && !hit.lost)
        observer->collision(observer->context, &leg);
    return PS_OK;
}

static double share_done(const tour_t *tour, const psi_walker_t *walker)
{
    return psi_max((walker->now - tour->survey->epoch) / tour->duration,
                   (double)psi_walker_collisions(walker) / (double)tour->collisions);
}

/* Particles that are finished cost the shift nothing, so a resumed tour gets past them. */
static ps_status_t tour_block(void *context, size_t *first, size_t end, psi_shift_t *shift)
{
    tour_t *tour = context;
    psi_memo_t memo = {0};
    for (; *first < end; ++*first) {
        while (!is_finished(tour, *first)) {
            if (shift->over) {
                tour->part = share_done(tour, &tour->survey->walkers[*first]);
                return PS_OK;
            }
            PSI_TRY(take_leg(tour, *first, &memo, shift));
            if (!shift->over)
                psi_shift_spend(shift, shift->step_cost);
        }
    }
    return PS_OK;
}

/* A sweep counts whole particles, which says little when there are few. */
static int report(double fraction, void *context)
{
    tour_t *tour = context;
    const ps_survey_t *survey = tour->survey;
    double part = psi_min(atomic_exchange(&tour->part, 0), 1) / (double)survey->count;
    tour->reported = psi_max(psi_min(fraction + part, 1), tour->reported);
    return survey->progress.function(tour->reported, survey->progress.user);
}

ps_status_t psi_survey_tour(ps_survey_t *survey, double duration, uint64_t collisions,
                            const psi_observer_t *observer)
{
    if (!(duration >= 0))
        return psi_fail(PS_EINVAL, "duration is %g, but must not be negative", duration);
    if (duration == INFINITY && collisions == UINT64_MAX && !observer->is_full)
        return psi_fail(PS_EINVAL, "neither the duration nor the collisions have a limit");
    tour_t tour = {survey, observer, duration, survey->epoch + duration, collisions, 0, 0};
    if (duration < INFINITY)
        PSI_TRY(psi_check_clock(&survey->table, survey->fastest, tour.until));
    psi_progress_t progress = {.function = survey->progress.function ? report : NULL,
                               .user = &tour};
    PSI_WATCH(&progress, PSI_RESUMABLE);
    psi_sweep_t sweep = {.table = &survey->table,
                         .pool = survey->pool,
                         .progress = &progress,
                         .to = 1,
                         .count = survey->count,
                         .least_block = 1,
                         .work = tour_block,
                         .context = &tour};
    ps_status_t status = psi_sweep(&sweep);
    return status == PS_STOPPED && sweep.finished ? PS_OK : status;
}
