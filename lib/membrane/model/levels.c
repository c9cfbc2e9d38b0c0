#include "membrane/model/levels.h"

#include <math.h>
#include <string.h>

ps_status_t psi_check_field(ps_field_t field)
{
    if ((unsigned)field > PS_FIELD_DRAG)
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

static psi_start_t start_at(const ps_membrane_t *membrane, const psi_span_t *span,
                            psi_medium_t medium)
{
    return psi_start(psi_damping(&membrane->engine.scheme, span->run->absorption, medium),
                     membrane->parameters.step);
}

/* What a force adds to the converted values of a span. */
static void add_force(const ps_membrane_t *membrane, const psi_span_t *span, double force)
{
    double gain =
        force * psi_compliance(&membrane->parameters, membrane->grid.spacing) / span->run->mass;
    for (size_t k = 0, i = span->start; k < span->count; k++, i++) {
        psi_medium_t medium = psi_engine_medium(&membrane->engine, span->row, i);
        psi_start_t start = start_at(membrane, span, medium);
        double part =
            start.share * gain * (span->values ? span->values[k] : 1) * medium.inverse_density;
        membrane->scratch.result[i] +=
            membrane->state == PSI_HOLDS_VELOCITY ? part : part / start.lag;
    }
}

/* A contact takes up the force of a node that is pressed against it.  The velocity is then the
 * plain difference of the two levels. */
static void add_contact(const ps_membrane_t *membrane, const psi_span_t *span, double value)
{
    const psi_engine_t *engine = &membrane->engine;
    double *result = membrane->scratch.result, step = membrane->parameters.step;
    bool had_velocity = membrane->state == PSI_HOLDS_VELOCITY;
    int side = psi_kinds[span->kind].side;
    for (size_t k = 0, i = span->start; k < span->count; k++, i++) {
        double z = span->values ? value + span->values[k] : value;
        double u = psi_engine_get(engine, engine->arrays.current, span->row, i);
        if (side * (u - psi_engine_round(engine, z)) > 0)
            continue;
        double given = membrane->scratch.unconverted[i];
        double velocity = had_velocity ? given : result[i],
               previous = had_velocity ? result[i] : given;
        double lag = start_at(membrane, span, psi_engine_medium(engine, span->row, i)).lag;
        if (side * copysign(1, lag) * (previous - u + lag * velocity) <= 0)
            result[i] = had_velocity ? u - step * velocity : (u - previous) / step;
    }
}

static bool exerts_force(const psi_attachment_t *item)
{
    return psi_is_contact(item->kind) || (psi_is_load(item->kind) && item->value != 0) ||
           (psi_is_mallet(item->kind) && item->reading != 0);
}

static bool is_forced(const psi_attachments_t *list, size_t row)
{
    const psi_schedule_t *schedule = &list->schedule;
    if (list->count == 0)
        return false;
    for (size_t k = schedule->row_first[row]; k < schedule->row_first[row + 1]; k++)
        if (exerts_force(&list->items[schedule->spans[k].owner]))
            return true;
    return false;
}

/* A mallet is taken to go on with the force of its last step. */
static void add_attachments(const ps_membrane_t *membrane, size_t row)
{
    const psi_attachments_t *list = &membrane->attachments;
    for (size_t k = list->schedule.row_first[row]; k < list->schedule.row_first[row + 1]; k++) {
        const psi_span_t *span = &list->schedule.spans[k];
        const psi_attachment_t *item = &list->items[span->owner];
        double area = psi_kinds[span->kind].is_per_area ? span->run->area : 1;
        if (psi_is_load(span->kind))
            add_force(membrane, span,
                      item->value * area * psi_load_area(span->kind, membrane->grid.spacing));
        else if (psi_is_mallet(span->kind))
            add_force(membrane, span, item->reading);
        else if (psi_is_contact(span->kind))
            add_contact(membrane, span, item->value);
    }
}

static bool convert_rows(const ps_membrane_t *membrane, size_t low, size_t high)
{
    const psi_engine_t *engine = &membrane->engine;
    return low == high ||
           engine->kernels->convert(&engine->arrays, &engine->scheme, membrane->parameters.step,
                                    membrane->state == PSI_HOLDS_PREVIOUS, low, high);
}

/* A row of the second level, in the form that it does not have now.  The kernel works in place, so
 * the row is put back afterwards. */
static const double *convert_row(const ps_membrane_t *membrane, size_t row)
{
    PSI_FLOAT_SCOPE(PSI_FLUSH_SUBNORMALS);
    const psi_engine_t *engine = &membrane->engine;
    const double *given =
        read_array(membrane, engine->arrays.previous, row, membrane->scratch.unconverted);
    if (row == 0 || row + 1 == membrane->grid.rows)
        return given;
    convert_rows(membrane, row, row + 1);
    read_array(membrane, engine->arrays.previous, row, membrane->scratch.result);
    psi_engine_write(engine, engine->arrays.previous, row, 0, membrane->grid.columns, given);
    if (is_forced(&membrane->attachments, row))
        add_attachments(membrane, row);
    return membrane->scratch.result;
}

static void convert(ps_membrane_t *membrane, psi_state_t state)
{
    PSI_FLOAT_SCOPE(PSI_FLUSH_SUBNORMALS);
    psi_engine_t *engine = &membrane->engine;
    psi_attachments_schedule(&membrane->attachments, &membrane->grid);
    bool finite = true;
    size_t done = 1, last = membrane->grid.rows - 1;
    for (size_t row = 1; row < last; row++) {
        if (!is_forced(&membrane->attachments, row))
            continue;
        finite &= convert_rows(membrane, done, row);
        finite &= psi_engine_write(engine, engine->arrays.previous, row, 0, membrane->grid.columns,
                                   convert_row(membrane, row));
        done = row + 1;
    }
    finite &= convert_rows(membrane, done, last);
    engine->has_curvature = false;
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
    if (membrane->state == PSI_HOLDS_VELOCITY)
        convert(membrane, PSI_HOLDS_PREVIOUS);
    return psi_check_not_overflowed(membrane);
}

ps_status_t psi_prepare_reading(const ps_membrane_t *membrane, ps_field_t field)
{
    ps_membrane_t *cache = (ps_membrane_t *)membrane;
    if (psi_is_medium(field))
        return PS_OK;
    PSI_TRY(psi_check_not_overflowed(membrane));
    psi_attachments_schedule(&cache->attachments, &membrane->grid);
    if (field == PS_FIELD_PREVIOUS_HEIGHT && membrane->state == PSI_HOLDS_VELOCITY)
        return psi_refresh_signals(cache);
    return PS_OK;
}

static const double *read_medium(const ps_membrane_t *membrane, ps_field_t field, size_t row)
{
    const psi_parameters_t *parameters = &membrane->parameters;
    double *values = memset(membrane->scratch.result, 0, membrane->grid.columns * sizeof *values);
    PSI_FOR_EACH_RUN (run, &membrane->grid, row) {
        for (size_t i = run->start; i < run->end; i++) {
            psi_medium_t medium = psi_engine_medium(&membrane->engine, row, i);
            values[i] = field == PS_FIELD_DENSITY ? parameters->density / medium.inverse_density
                                                  : parameters->drag * medium.drag;
        }
    }
    return values;
}

const double *psi_read_row(const ps_membrane_t *membrane, ps_field_t field, size_t row)
{
    const psi_arrays_t *arrays = &membrane->engine.arrays;
    if (psi_is_medium(field))
        return read_medium(membrane, field, row);
    if (field == PS_FIELD_HEIGHT)
        return read_array(membrane, arrays->current, row, membrane->scratch.result);
    if ((field == PS_FIELD_VELOCITY) == (membrane->state == PSI_HOLDS_VELOCITY))
        return read_array(membrane, arrays->previous, row, membrane->scratch.result);
    return convert_row(membrane, row);
}

void psi_settle_node(const ps_membrane_t *membrane, void *array, const psi_run_t *run,
                     size_t column, size_t row)
{
    const psi_engine_t *engine = &membrane->engine;
    double across[3], below, above;
    psi_engine_read(engine, array, row, column - 1, 3, across);
    psi_engine_read(engine, array, row - 1, column, 1, &below);
    psi_engine_read(engine, array, row + 1, column, 1, &above);
    const double neighbors[PSI_SIDES] = {across[0], across[2], below, above};
    double value = 0;
    for (int side = 0; side < PSI_SIDES; side++)
        value += run->couplings[side] / (run->links_x + run->links_y) * neighbors[side];
    psi_engine_write(engine, array, row, column, 1, &value);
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
