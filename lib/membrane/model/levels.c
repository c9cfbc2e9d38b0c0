#include "membrane/model/levels.h"

#include <math.h>
#include <string.h>

ps_status_t psi_check_field(ps_field_t field)
{
    if ((unsigned)field > PS_FIELD_DENSITY)
        return psi_fail(PS_EINVAL, "field is %d, which is not a valid ps_field_t", (int)field);
    return PS_OK;
}

ps_status_t psi_check_not_overflowed(const ps_membrane_t *membrane)
{
    if (membrane->state != PSI_OVERFLOWED)
        return PS_OK;
    return psi_fail(PS_EOVERFLOW,
                    "the membrane's field was no longer finite by time %g; set, reset or restore "
                    "its state, and use smaller loads or other units",
                    psi_time_after(membrane, 0));
}

static double *read_array(const ps_membrane_t *membrane, const void *array, size_t row,
                          double *values)
{
    psi_engine_read(&membrane->engine, array, row, 0, membrane->grid.columns, values);
    return values;
}

const double *psi_read_inverse_density(const ps_membrane_t *membrane, size_t row)
{
    double *inverse_density = membrane->scratch.inverse_density;
    if (membrane->engine.arrays.inverse_density)
        return read_array(membrane, membrane->engine.arrays.inverse_density, row, inverse_density);
    for (size_t i = 0; i < membrane->grid.columns; i++)
        inverse_density[i] = 1;
    return inverse_density;
}

void psi_read_neighborhood(const ps_membrane_t *membrane, size_t row)
{
    const psi_scratch_t *rows = &membrane->scratch;
    read_array(membrane, membrane->engine.arrays.current, row - 1, rows->below);
    read_array(membrane, membrane->engine.arrays.current, row, rows->here);
    read_array(membrane, membrane->engine.arrays.current, row + 1, rows->above);
}

static void increment_run(const ps_membrane_t *membrane, const psi_run_t *run)
{
    psi_scratch_t rows = membrane->scratch;
    psi_scheme_t scheme = membrane->engine.scheme;
    psi_run_t nodes = *run; /* a copy, which the stores below cannot change */
    double step = membrane->parameters.step;
    for (size_t i = nodes.start; i < nodes.end; i++)
        rows.increment[i] = psi_increment(&scheme, &nodes, rows.inverse_density[i],
                                          psi_neighborhood(rows.below, rows.here, rows.above, i));
    for (size_t i = nodes.start; i < nodes.end; i++)
        rows.lag[i] = psi_velocity_lag(&scheme, step, rows.inverse_density[i]);
}

static void add_load(const ps_membrane_t *membrane, const psi_span_t *span, double value)
{
    const psi_scratch_t *rows = &membrane->scratch;
    double gain = value * psi_load_area(span->kind, membrane->grid.spacing) *
                  psi_compliance(&membrane->parameters, membrane->grid.spacing) / span->run->mass;
    for (size_t k = 0, i = span->start; k < span->count; k++, i++)
        rows->increment[i] +=
            gain * (span->values ? span->values[k] : 1) * rows->inverse_density[i];
}

/* A contact takes up the force of a node that is pressed against it.  The velocity is then the
 * plain difference of the two levels. */
static void add_contact(const ps_membrane_t *membrane, const psi_span_t *span, double value)
{
    const psi_scratch_t *rows = &membrane->scratch;
    int side = psi_kinds[span->kind].side;
    for (size_t k = 0, i = span->start; k < span->count; k++, i++) {
        double z = span->values ? value + span->values[k] : value;
        double gap = side * (rows->here[i] - psi_engine_round(&membrane->engine, z));
        if (side == 0 || (gap <= 0 && side * rows->increment[i] < 0)) {
            rows->increment[i] = 0;
            rows->lag[i] = membrane->parameters.step;
        }
    }
}

/* Fill the scratch rows `here`, `increment` and `lag` at the free nodes of a row that has some. */
static void find_increments(const ps_membrane_t *membrane, size_t row)
{
    psi_read_neighborhood(membrane, row);
    psi_read_inverse_density(membrane, row);
    PSI_FOR_EACH_RUN (run, &membrane->grid, row)
        increment_run(membrane, run);

    const psi_attachments_t *list = &membrane->attachments;
    if (list->count == 0)
        return;
    for (size_t k = list->schedule.row_first[row]; k < list->schedule.row_first[row + 1]; k++) {
        const psi_span_t *span = &list->schedule.spans[k];
        if (psi_is_load(span->kind))
            add_load(membrane, span, list->items[span->owner].value);
        else if (psi_is_contact(span->kind))
            add_contact(membrane, span, list->items[span->owner].value);
    }
}

/* A row of the second level, in the form that it does not have now. */
static const double *convert_row(const ps_membrane_t *membrane, size_t row)
{
    PSI_FLOAT_SCOPE(PSI_FLUSH_SUBNORMALS);
    psi_scratch_t rows = membrane->scratch;
    double *result = read_array(membrane, membrane->engine.arrays.previous, row, rows.result);
    if (row == 0 || row + 1 == membrane->grid.rows)
        return result;
    find_increments(membrane, row);
    PSI_FOR_EACH_RUN (run, &membrane->grid, row) {
        if (membrane->state == PSI_HOLDS_VELOCITY)
            for (size_t i = run->start; i < run->end; i++)
                result[i] = rows.here[i] + (rows.increment[i] / 2 - rows.lag[i] * result[i]);
        else
            for (size_t i = run->start; i < run->end; i++)
                result[i] = (rows.here[i] - result[i] + rows.increment[i] / 2) / rows.lag[i];
    }
    return result;
}

static void convert(ps_membrane_t *membrane, psi_state_t state)
{
    psi_engine_t *engine = &membrane->engine;
    psi_attachments_schedule(&membrane->attachments, &membrane->grid);
    bool finite = true;
    for (size_t row = 1; row + 1 < membrane->grid.rows; row++)
        finite &= psi_engine_write(engine, engine->arrays.previous, row, 0, membrane->grid.columns,
                                   convert_row(membrane, row));
    membrane->state = finite ? state : PSI_OVERFLOWED;
}

void psi_convert_to_velocity(ps_membrane_t *membrane)
{
    if (membrane->state == PSI_HOLDS_PREVIOUS)
        convert(membrane, PSI_HOLDS_VELOCITY);
}

ps_status_t psi_refresh_signals(ps_membrane_t *membrane)
{
    psi_attachments_t *list = &membrane->attachments;
    for (size_t i = 0; i < list->count; i++) {
        psi_attachment_t *item = &list->items[i];
        double value;
        PSI_TRY(psi_signal_evaluate(&item->signal, item->id, psi_time_after(membrane, 0), &value));
        item->value = value;
    }
    return PS_OK;
}

ps_status_t psi_convert_to_previous(ps_membrane_t *membrane)
{
    if (membrane->state == PSI_HOLDS_VELOCITY) {
        PSI_TRY(psi_refresh_signals(membrane));
        convert(membrane, PSI_HOLDS_PREVIOUS);
    }
    return psi_check_not_overflowed(membrane);
}

ps_status_t psi_prepare_reading(const ps_membrane_t *membrane, ps_field_t field)
{
    ps_membrane_t *cache = (ps_membrane_t *)membrane;
    if (field == PS_FIELD_DENSITY)
        return PS_OK;
    PSI_TRY(psi_check_not_overflowed(membrane));
    psi_attachments_schedule(&cache->attachments, &membrane->grid);
    if (field == PS_FIELD_PREVIOUS_HEIGHT && membrane->state == PSI_HOLDS_VELOCITY)
        return psi_refresh_signals(cache);
    return PS_OK;
}

static const double *read_density(const ps_membrane_t *membrane, size_t row)
{
    const double *inverse_density = psi_read_inverse_density(membrane, row);
    double *density = memset(membrane->scratch.result, 0, membrane->grid.columns * sizeof *density);
    PSI_FOR_EACH_RUN (run, &membrane->grid, row)
        for (size_t i = run->start; i < run->end; i++)
            density[i] = membrane->parameters.density / inverse_density[i];
    return density;
}

const double *psi_read_row(const ps_membrane_t *membrane, ps_field_t field, size_t row)
{
    const psi_arrays_t *arrays = &membrane->engine.arrays;
    if (field == PS_FIELD_DENSITY)
        return read_density(membrane, row);
    if (field == PS_FIELD_HEIGHT)
        return read_array(membrane, arrays->current, row, membrane->scratch.result);
    if ((field == PS_FIELD_VELOCITY) == (membrane->state == PSI_HOLDS_VELOCITY))
        return read_array(membrane, arrays->previous, row, membrane->scratch.result);
    return convert_row(membrane, row);
}

void psi_find_masses(const ps_membrane_t *membrane, double unit, double *masses)
{
    for (size_t j = 0; j < membrane->grid.rows; j++) {
        const double *inverse_density = psi_read_inverse_density(membrane, j);
        PSI_FOR_EACH_RUN (run, &membrane->grid, j)
            for (size_t i = run->start; i < run->end; i++)
                *masses++ = psi_node_mass(run, unit, inverse_density[i]);
    }
}
