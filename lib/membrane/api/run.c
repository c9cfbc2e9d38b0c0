/* Stepping in time.  Each sweep evaluates the signals for its steps, runs the kernel, and then
 * adds up what the spans found, in an order that does not depend on the threads. */
#include "membrane/model/collisions.h"
#include "membrane/model/levels.h"
#include "membrane/model/overlap.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const uint64_t max_block = UINT64_C(1) << 32;

/* The caller's interleaved samples. */
typedef struct {
    ps_precision_t precision;
    size_t input_count, output_count;
    const uint64_t *input_ids, *output_ids;
    const void *inputs;
    void *outputs;
} block_t;

static double input_at(const block_t *block, size_t index)
{
    if (block->precision == PS_FLOAT32)
        return ((const float *)block->inputs)[index];
    return ((const double *)block->inputs)[index];
}

static void add_inputs(const psi_attachments_t *list, const block_t *block, size_t frame,
                       double *drives)
{
    for (size_t c = 0; c < block->input_count; c++)
        drives[psi_attachments_search(list, block->input_ids[c]) - list->items] +=
            input_at(block, frame * block->input_count + c);
}

/* Where a load's signal has jumped, its step takes the mean of the values before and after. */
static double present_load(const ps_membrane_t *membrane, const psi_attachment_t *item)
{
    double after;
    if (item->change != PSI_JUMPED || item->signal.is_callback ||
        psi_signal_evaluate(&item->signal, item->id, psi_time_after(membrane, 0), &after) != PS_OK)
        return item->value;
    return item->value / 2 + after / 2;
}

/* Fill a step's drives.  A load acts with its value at the start of the step, and a contact with
 * its height at the end.  Nothing changes unless every signal succeeds. */
static ps_status_t drive_step(ps_membrane_t *membrane, const block_t *block, size_t frame,
                              size_t step)
{
    psi_attachments_t *list = &membrane->attachments;
    psi_attachment_t *items = list->items;
    double *drives = list->schedule.drives + step * list->count;
    double time = psi_time_after(membrane, step + 1);
    for (size_t i = 0; i < list->count; i++)
        PSI_TRY(psi_signal_evaluate(&items[i].signal, items[i].id, time, &drives[i]));
    for (size_t i = 0; i < list->count; i++) {
        double next = drives[i];
        if (psi_is_load(items[i].kind))
            drives[i] = present_load(membrane, &items[i]);
        items[i].value = next;
        bool jumped = items[i].change == PSI_JUMPED || items[i].change == PSI_STEERED;
        items[i].change = jumped && psi_is_contact(items[i].kind) ? PSI_JUST_JUMPED : PSI_STEADY;
    }
    add_inputs(list, block, frame, drives);
    for (size_t i = 0; i < list->count; i++) {
        if (psi_is_load(items[i].kind))
            drives[i] *= psi_load_area(items[i].kind, membrane->grid.spacing) *
                         psi_compliance(&membrane->parameters, membrane->grid.spacing);
        else
            items[i].value = drives[i];
    }
    return PS_OK;
}

static bool write_outputs(const psi_attachments_t *list, const block_t *block, size_t frame)
{
    bool finite = true;
    for (size_t c = 0, at = frame * block->output_count; c < block->output_count; c++, at++) {
        double reading = psi_attachments_search(list, block->output_ids[c])->reading;
        finite &= psi_store_values(block->outputs, block->precision, at, 1, &reading);
    }
    return finite;
}

/* Returns false if something is not finite.  A contact can hide that from the field. */
static bool gather_step(ps_membrane_t *membrane, const block_t *block, size_t frame, size_t step)
{
    PSI_FLOAT_SCOPE(PSI_FLUSH_SUBNORMALS);
    psi_attachments_t *list = &membrane->attachments;
    const psi_schedule_t *schedule = &list->schedule;
    const double *partial_sums = schedule->partial_sums + step * schedule->span_count;
    for (size_t i = 0; i < list->count; i++)
        list->items[i].reading = 0;
    for (size_t k = 0; k < schedule->span_count; k++)
        list->items[schedule->spans[k].owner].reading += partial_sums[k];

    double stiffness = 1 / psi_compliance(&membrane->parameters, membrane->grid.spacing);
    bool finite = true;
    for (psi_attachment_t *item = list->items; item < list->items + list->count; item++) {
        if (psi_is_mallet(item->kind)) {
            item->reading = schedule->drives[step * list->count + (size_t)(item - list->items)];
            finite &= isfinite(item->mallet.height + item->mallet.velocity + item->mallet.psi) != 0;
        } else if (psi_is_contact(item->kind)) {
            item->reading *= stiffness;
        }
        if (psi_reads_force(item->kind)) {
            item->impulse += item->reading * membrane->parameters.step;
            finite &= isfinite(item->impulse) != 0;
        }
    }
    return write_outputs(list, block, frame) && finite;
}

/* If a signal fails, the steps before it are still taken. */
static ps_status_t sweep(ps_membrane_t *membrane, const block_t *block, size_t frame, size_t depth)
{
    const psi_schedule_t *schedule =
        psi_attachments_schedule(&membrane->attachments, &membrane->grid);
    ps_status_t status = PS_OK;
    for (size_t step = 0; schedule && step < depth; step++)
        if ((status = drive_step(membrane, block, frame + step, step)) != PS_OK)
            depth = step;
    if (depth == 0)
        return status;

    psi_interaction_t mallets;
    bool has_mallets = schedule && psi_prepare_collisions(membrane, &mallets);
    bool finite = psi_engine_sweep_with(&membrane->engine, schedule, membrane->pool, depth,
                                        has_mallets ? &mallets : NULL);
    for (size_t step = 0; schedule && step < depth; step++)
        finite &= gather_step(membrane, block, frame + step, step);
    membrane->clock.ticks += depth;
    membrane->clock.steps += depth;
    if (!finite)
        membrane->state = PSI_OVERFLOWED;
    return finite ? status : psi_check_not_overflowed(membrane);
}

/* The first step's drives are free to hold its inputs meanwhile. */
static ps_status_t prepare_levels(ps_membrane_t *membrane, const block_t *block)
{
    const psi_attachments_t *list = &membrane->attachments;
    PSI_TRY(psi_check_not_overflowed(membrane));
    if (membrane->state == PSI_HOLDS_VELOCITY)
        PSI_TRY(psi_refresh_signals(membrane));
    if (list->count > 0) {
        memset(list->schedule.drives, 0, list->count * sizeof *list->schedule.drives);
        add_inputs(list, block, 0, list->schedule.drives);
    }
    for (size_t i = 0; i < list->count; i++) {
        const psi_attachment_t *item = &list->items[i];
        if (psi_is_contact(item->kind) &&
            (item->change == PSI_PLACED || item->change == PSI_JUMPED))
            PSI_TRY(psi_resolve_overlap(membrane, item, list->schedule.drives[i]));
    }
    return psi_convert_to_previous(membrane);
}

static ps_status_t run(ps_membrane_t *membrane, uint64_t steps, const block_t *block)
{
    PSI_TRY(psi_check_limit("the number of steps", steps, PSI_MAX_STEPS - membrane->clock.steps));
    if (!isfinite(psi_time_after(membrane, steps)))
        return psi_fail(PS_ELIMIT, "the time after %" PRIu64 " more steps is not finite", steps);
    if (steps == 0)
        return psi_check_not_overflowed(membrane);
    PSI_TRY(prepare_levels(membrane, block));
    psi_progress_begin(&membrane->progress, PSI_RESUMABLE);
    for (uint64_t done = 0; done < steps;) {
        size_t depth = psi_engine_depth(&membrane->engine, membrane->pool,
                                        membrane->attachments.node_count, steps - done);
        PSI_TRY(sweep(membrane, block, (size_t)done, depth));
        done += depth;
        ps_status_t status = psi_progress_report(&membrane->progress, (double)done / (double)steps);
        if (status < 0 || (status > 0 && done < steps))
            return status;
    }
    return PS_OK;
}

ps_status_t ps_membrane_step(ps_membrane_t *membrane, uint64_t steps)
{
    PSI_ENTER(membrane);
    return run(membrane, steps, &(block_t){0});
}

ps_status_t ps_membrane_advance(ps_membrane_t *membrane, double time)
{
    PSI_ENTER(membrane);
    PSI_TRY(psi_check_finite("time", time));
    const psi_clock_t *clock = &membrane->clock;
    double step = membrane->parameters.step, now = psi_time_after(membrane, 0);
    if (time < now - PSI_TIME_SLACK * step)
        return psi_fail(PS_EINVAL, "time %.10g is before the membrane's time, %.10g", time, now);
    double ticks = floor((time - clock->origin) / step + PSI_TIME_SLACK);
    if (ticks > (double)PSI_MAX_STEPS)
        return psi_fail(PS_ELIMIT, "time %g is %g steps away; the limit is 2^53", time, ticks);
    uint64_t steps = ticks > (double)clock->ticks ? (uint64_t)ticks - clock->ticks : 0;
    /* Far from time 0, the quotient's rounding can exceed the slack. */
    if (psi_time_after(membrane, steps + 1) <= time && psi_time_after(membrane, steps) < time)
        steps++;
    return run(membrane, steps, &(block_t){0});
}

double ps_membrane_time(const ps_membrane_t *membrane)
{
    if (!membrane)
        return NAN;
    PSI_FLOAT_SCOPE(PSI_KEEP_SUBNORMALS);
    return psi_time_after(membrane, 0);
}

static ps_status_t check_inputs(const psi_attachments_t *list, const block_t *block, size_t steps)
{
    if (!block->input_ids || !block->inputs)
        return psi_fail(PS_EINVAL, "%s is NULL", block->inputs ? "input_ids" : "inputs");
    for (size_t c = 0; c < block->input_count; c++) {
        psi_attachment_t *item;
        PSI_TRY(psi_attachments_find(list, block->input_ids[c], &item));
        if (!psi_has_signal(item->kind))
            return psi_fail(PS_EINVAL, "input_ids[%zu] is %s, which takes no input", c,
                            psi_kinds[item->kind].name);
    }
    for (size_t i = 0; i < steps * block->input_count; i++)
        if (!isfinite(input_at(block, i)))
            return psi_fail(PS_EINVAL, "inputs[%zu] is %g; it must be finite", i,
                            input_at(block, i));
    return PS_OK;
}

static ps_status_t check_outputs(const psi_attachments_t *list, const block_t *block)
{
    if (!block->output_ids || !block->outputs)
        return psi_fail(PS_EINVAL, "%s is NULL", block->outputs ? "output_ids" : "outputs");
    for (size_t c = 0; c < block->output_count; c++) {
        psi_attachment_t *item;
        PSI_TRY(psi_attachments_find(list, block->output_ids[c], &item));
        if (psi_is_load(item->kind))
            return psi_fail(PS_EINVAL,
                            "output_ids[%zu] is a load, not a probe, a contact or a mallet", c);
    }
    return PS_OK;
}

static ps_status_t process(ps_membrane_t *membrane, size_t steps, block_t block)
{
    PSI_TRY(psi_check_limit("steps", steps, max_block));
    PSI_TRY(psi_check_limit("input_count", block.input_count, PSI_MAX_ATTACHMENTS));
    PSI_TRY(psi_check_limit("output_count", block.output_count, PSI_MAX_ATTACHMENTS));
    if (block.output_count > 0)
        PSI_TRY(check_outputs(&membrane->attachments, &block));
    if (block.input_count > 0)
        PSI_TRY(check_inputs(&membrane->attachments, &block, steps));
    return run(membrane, steps, &block);
}

ps_status_t ps_membrane_process(ps_membrane_t *membrane, size_t steps, size_t input_count,
                                const uint64_t *input_ids, const double *inputs,
                                size_t output_count, const uint64_t *output_ids, double *outputs)
{
    PSI_ENTER(membrane);
    block_t block = {PS_FLOAT64, input_count, output_count, input_ids, output_ids, inputs, outputs};
    return process(membrane, steps, block);
}

ps_status_t ps_membrane_process_float(ps_membrane_t *membrane, size_t steps, size_t input_count,
                                      const uint64_t *input_ids, const float *inputs,
                                      size_t output_count, const uint64_t *output_ids,
                                      float *outputs)
{
    PSI_ENTER(membrane);
    block_t block = {PS_FLOAT32, input_count, output_count, input_ids, output_ids, inputs, outputs};
    return process(membrane, steps, block);
}
