/* Flying the ensemble to a time.
 *
 * A stop can come when some particles are done and others have not begun.  None can be flown
 * backwards, so the clock goes forward and the laggards follow later.  To keep that debt small, a
 * run that can be interrupted goes in slices of time.  Slices never change the bits. */
#include "billiard/fast/kernel_data.h"
#include "billiard/handle.h"
#include "core/parallel_for.h"

static const double most_flights = 0x1p44;

/* In mean free paths.  A particle takes some tens of collisions' time to enter a kernel. */
static const double quick_slice = 2048, slow_slice = 32;

static ps_status_t fly_block(void *context, size_t *first, size_t end, psi_shift_t *shift)
{
    ps_billiard_t *billiard = context;
    const psi_table_t *table = &billiard->table;
    if (psi_table_is_quick(table))
        return table->quick->kernels->advance(table, billiard->particles, first, end,
                                              billiard->time, shift);
    psi_memo_t memo = {0};
    while (*first < end) {
        bool moved;
        PSI_TRY(psi_particle_step(table, &billiard->particles[*first], *first, billiard->time,
                                  &memo, &moved));
        *first += !moved;
        if (psi_shift_spend(shift, shift->step_cost))
            break;
    }
    return PS_OK;
}

/* `from` and `to` are for the progress report. */
static ps_status_t fly_to_clock(ps_billiard_t *billiard, double from, double to, size_t *shifts)
{
    psi_sweep_t sweep = {&billiard->table,
                         billiard->pool,
                         &billiard->progress,
                         from,
                         to,
                         .count = billiard->count,
                         .least_block = psi_table_is_quick(&billiard->table) ? PSI_MOST_LANES : 1,
                         .work = fly_block,
                         .context = billiard};
    ps_status_t status = psi_sweep(&sweep);
    billiard->lagging = !sweep.finished;
    *shifts = sweep.shifts;
    return status == PS_STOPPED && sweep.finished && to == 1 ? PS_OK : status;
}

ps_status_t psi_billiard_catch_up(ps_billiard_t *billiard)
{
    size_t shifts;
    PSI_WATCH(&billiard->progress, PSI_RESUMABLE);
    return billiard->lagging ? fly_to_clock(billiard, 0, 1, &shifts) : PS_OK;
}

static double mean_path(const ps_shape_t *shape)
{
    return psi_max(PSI_PI * shape->area / shape->perimeter, shape->size * 0x1p-20);
}

/* Falling through the table adds at most sqrt(2 g h) to a speed. */
static double top_speed(const psi_table_t *table, double speed)
{
    return speed + sqrt(3 * psi_norm(table->gravity) * table->shape->size);
}

ps_status_t psi_check_clock(const psi_table_t *table, double speed, double time)
{
    double limit = psi_min(most_flights * mean_path(table->shape) / top_speed(table, speed), 1e100);
    if (!(fabs(time) <= limit))
        return psi_fail(PS_ELIMIT,
                        "the time %g is beyond %g, where the clock is too coarse for one flight",
                        time, limit);
    return PS_OK;
}

static double first_slice(const ps_billiard_t *billiard)
{
    const psi_table_t *table = &billiard->table;
    if (!billiard->progress.function && !psi_table_has_callbacks(table))
        return INFINITY;
    double paths = psi_table_is_quick(table) && !table->calls_back ? quick_slice : slow_slice;
    return paths * mean_path(table->shape) / top_speed(table, billiard->fastest);
}

ps_status_t ps_billiard_advance(ps_billiard_t *billiard, double time)
{
    PSI_ENTER(billiard);
    PSI_TRY(psi_check_finite("time", time));
    double start = billiard->time, slice = first_slice(billiard), done = 0;
    if (time < start)
        return psi_fail(PS_EINVAL, "the time %.17g is in the past: the clock is at %.17g", time,
                        start);
    PSI_TRY(psi_check_clock(&billiard->table, billiard->fastest, time));
    PSI_WATCH(&billiard->progress, PSI_RESUMABLE);
    do {
        if (!billiard->lagging)
            billiard->time = psi_min(billiard->time + slice, time);
        double share = billiard->time < time ? (billiard->time - start) / (time - start) : 1;
        size_t shifts;
        PSI_TRY(fly_to_clock(billiard, done, psi_min(share, billiard->time < time ? 0.999999 : 1),
                             &shifts));
        done = share;
        slice *= shifts > 1 ? 1 : 4;
    } while (billiard->time < time);
    return PS_OK;
}

double ps_billiard_time(const ps_billiard_t *billiard)
{
    return billiard ? billiard->time : NAN;
}

ps_status_t ps_billiard_set_time(ps_billiard_t *billiard, double time)
{
    PSI_ENTER(billiard);
    PSI_TRY(psi_check_finite("time", time));
    PSI_TRY(psi_check_clock(&billiard->table, billiard->fastest, time));
    PSI_TRY(psi_billiard_catch_up(billiard));
    for (size_t i = 0; i < billiard->count; i++) {
        psi_particle_t *particle = &billiard->particles[i];
        psi_particle_move(&billiard->table, particle, billiard->time);
        particle->time = time + (particle->time - billiard->time);
    }
    billiard->time = time;
    return PS_OK;
}
