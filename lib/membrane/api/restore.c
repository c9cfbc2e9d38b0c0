/* Everything is read and checked into a draft, and only then does the handle change. */
#include "membrane/api/inputs.h"
#include "membrane/api/same_grid.h"
#include "membrane/api/save.h"
#include "membrane/api/settings.h"
#include "membrane/model/levels.h"
#include "membrane/stepper/vector_plan.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

typedef struct {
    psi_parameters_t parameters;
    psi_clock_t clock;
    psi_state_t state;
    psi_reader_t current, previous, inverse_density, drag;
    bool has_density, has_drag;
    psi_grid_t legacy;
    const psi_grid_t *grid; /* that the levels are laid out on: the membrane's, or the legacy one */
    psi_attachments_t attachments;
} draft_t;

/* What would be a bad argument is here a bad checkpoint. */
static ps_status_t blame_checkpoint(ps_status_t status)
{
    if (status != PS_EINVAL && status != PS_ELIMIT)
        return status;
    return psi_fail(PS_ECHECKPOINT, "the checkpoint is invalid: %s", ps_last_error());
}

static ps_status_t read_choice(psi_reader_t *section, const char *name, uint64_t last,
                               uint64_t *choice)
{
    *choice = psi_read_integer(section);
    return psi_check_limit(name, *choice, last);
}

/* The saved step is kept even if it is automatic, since the previous height belongs to it. */
static ps_status_t read_parameters(const psi_reader_t *checkpoint, double spacing,
                                   psi_parameters_t *parameters)
{
    psi_reader_t section;
    double values[6];
    uint64_t damping, automatic;
    PSI_TRY(psi_require_section(checkpoint, "PARM", &section));
    psi_read_doubles(&section, 6, values);
    PSI_TRY(read_choice(&section, "the kind of damping", PS_DAMPING_BACKWARD, &damping));
    PSI_TRY(read_choice(&section, "the flag for an automatic step", 1, &automatic));
    PSI_TRY(psi_finish_section(&section, "PARM"));
    *parameters = (psi_parameters_t){.tension_x = values[0],
                                     .tension_y = values[1],
                                     .density = values[2],
                                     .drag = values[3],
                                     .gravity = values[4],
                                     .step = values[5],
                                     .damping = (ps_damping_t)damping};
    if (psi_find_section(checkpoint, "VISC", &section)) {
        parameters->viscosity = psi_read_double(&section);
        PSI_TRY(psi_finish_section(&section, "VISC"));
    }
    PSI_TRY(psi_parameters_resolve(parameters, spacing));
    parameters->automatic = automatic;
    return PS_OK;
}

static ps_status_t read_clock(const psi_reader_t *checkpoint, double step, psi_clock_t *clock)
{
    psi_reader_t section;
    PSI_TRY(psi_require_section(checkpoint, "TIME", &section));
    clock->origin = psi_read_double(&section);
    clock->ticks = psi_read_integer(&section);
    PSI_TRY(read_choice(&section, "the step counter", PSI_MAX_STEPS, &clock->steps));
    PSI_TRY(psi_finish_section(&section, "TIME"));
    PSI_TRY(psi_check_limit("the number of steps of this size", clock->ticks, clock->steps));
    return psi_check_finite("the time", clock->origin + (double)clock->ticks * step);
}

static void read_values(psi_reader_t *section, ps_precision_t precision, size_t count,
                        double *values)
{
    if (precision == PS_FLOAT64) {
        psi_read_doubles(section, count, values);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        float value;
        psi_read_floats(section, 1, &value);
        values[i] = value;
    }
}

/* Spread the next row of a level over the scratch row `result`.  A node that the saved grid lacks
 * gets the value `absent`. */
static const double *read_row(const ps_membrane_t *membrane, const psi_grid_t *saved,
                              psi_reader_t *section, ps_precision_t precision, size_t row,
                              double absent)
{
    double *values = membrane->scratch.result;
    for (size_t i = 0; i < saved->columns; i++)
        values[i] = absent;
    PSI_FOR_EACH_RUN (run, saved, row)
        read_values(section, precision, run->end - run->start, values + run->start);
    return values;
}

static ps_status_t check_array(const ps_membrane_t *membrane, const psi_grid_t *saved,
                               const psi_reader_t *checkpoint, const char *tag, double least,
                               double most, psi_reader_t *section)
{
    PSI_TRY(psi_require_section(checkpoint, tag, section));
    psi_reader_t copy = *section;
    for (size_t j = 0; j < saved->rows; j++) {
        PSI_TRY(psi_poll_round(j));
        const double *values = read_row(membrane, saved, &copy, membrane->engine.precision, j, 1);
        for (size_t i = 0; i < saved->columns && !copy.overrun; i++)
            if (!(values[i] >= least && values[i] <= most))
                return psi_fail(PS_EINVAL, "its %s section holds %g", tag, values[i]);
    }
    return psi_finish_section(&copy, tag);
}

static ps_status_t check_arrays(const ps_membrane_t *membrane, const psi_reader_t *checkpoint,
                                draft_t *draft)
{
    psi_reader_t found;
    bool has_velocity = psi_find_section(checkpoint, "VELO", &found);
    if (has_velocity && psi_find_section(checkpoint, "PREV", &found))
        return psi_fail(PS_EINVAL, "it has both a VELO and a PREV section");
    draft->state = has_velocity ? PSI_HOLDS_VELOCITY : PSI_HOLDS_PREVIOUS;
    const psi_grid_t *saved = draft->grid;
    PSI_TRY(check_array(membrane, saved, checkpoint, "HGHT", -DBL_MAX, DBL_MAX, &draft->current));
    PSI_TRY(check_array(membrane, saved, checkpoint, has_velocity ? "VELO" : "PREV", -DBL_MAX,
                        DBL_MAX, &draft->previous));
    draft->has_density = psi_find_section(checkpoint, "DENS", &found);
    if (draft->has_density)
        PSI_TRY(check_array(membrane, saved, checkpoint, "DENS", 0.5 / PSI_MAX_CONTRAST, 1,
                            &draft->inverse_density));
    draft->has_drag = psi_find_section(checkpoint, "DRAG", &found);
    if (draft->has_drag)
        PSI_TRY(check_array(membrane, saved, checkpoint, "DRAG", 0, 1, &draft->drag));
    return PS_OK;
}

static ps_status_t read_mallet(psi_reader_t *section, psi_mallet_t *mallet)
{
    double values[8];
    PSI_TRY(psi_read_finite(section, 8, values, "a mallet's record"));
    *mallet = (psi_mallet_t){values[0], values[1], values[2], values[3],
                             values[4], values[5], values[6], values[7]};
    return PS_OK;
}

static ps_status_t read_profile(const ps_membrane_t *membrane, const psi_grid_t *saved,
                                psi_reader_t *section, const psi_footprint_t *footprint)
{
    double *packed = footprint->values;
    for (size_t j = 0; j < saved->rows; j++) {
        const double *values = read_row(membrane, saved, section, PS_FLOAT64, j, 0);
        PSI_FOR_EACH_RUN (run, &membrane->grid, j)
            for (size_t i = run->start; i < run->end; i++)
                *packed++ = values[i];
    }
    return psi_check_finite_array("a profile", footprint->node_count, footprint->values);
}

static ps_status_t read_record(psi_reader_t *section, psi_attachment_t *item, bool *profiled)
{
    uint64_t id = psi_read_integer(section), kind, is_callback, has_profile;
    double values[10];
    PSI_TRY(read_choice(section, "an attachment's kind", PSI_KIND_COUNT - 1, &kind));
    PSI_TRY(read_choice(section, "an attachment's flag for a callback",
                        psi_has_signal((ps_attachment_t)kind), &is_callback));
    PSI_TRY(read_choice(section, "an attachment's flag for a profile",
                        !psi_has_position((ps_attachment_t)kind), &has_profile));
    psi_read_doubles(section, 10, values);
    if (section->overrun)
        return psi_finish_section(section, "ATCH");
    *profiled = has_profile;
    *item = (psi_attachment_t){
        .id = id,
        .kind = (ps_attachment_t)kind,
        .x = values[0],
        .y = values[1],
        .radius = values[2],
        .signal = {values[3], values[4], values[5], values[6], is_callback, NULL, NULL},
        .value = values[7],
        .reading = values[8],
        .impulse = values[9]};
    PSI_TRY(psi_check_finite_array("an attachment's record", 10, values));
    return psi_is_mallet(item->kind) ? read_mallet(section, &item->mallet) : PS_OK;
}

static ps_status_t read_attachment(const ps_membrane_t *membrane, psi_reader_t *section,
                                   draft_t *draft)
{
    psi_attachments_t *list = &draft->attachments;
    psi_attachment_t item = {0};
    bool profiled = false;
    PSI_TRY(read_record(section, &item, &profiled));
    if (item.id <= list->last_id)
        return psi_fail(PS_EINVAL, "attachment %" PRIu64 " is out of order", item.id);
    PSI_TRY(psi_check_attachment(membrane, &item));
    const psi_attachment_t *present = psi_attachments_search(&membrane->attachments, item.id);
    if (item.signal.is_callback && present && present->kind == item.kind) {
        item.signal.function = present->signal.function;
        item.signal.user = present->signal.user;
    }

    psi_footprint_t *footprint = &item.footprint;
    PSI_TRY(psi_footprint_create(footprint, &membrane->grid, &item, profiled));
    ps_status_t status = psi_attachments_reserve(list, &membrane->grid, footprint);
    if (status != PS_OK) {
        psi_footprint_release(footprint);
        return status;
    }
    psi_attachments_append(list, &item);
    if (!profiled || !footprint->values)
        return PS_OK;
    return read_profile(membrane, draft->grid, section, footprint);
}

/* Release 1.0.0 did not note the changes.  A contact that it had not stepped may overlap. */
static ps_status_t read_changes(const psi_reader_t *checkpoint, draft_t *draft)
{
    psi_attachments_t *list = &draft->attachments;
    psi_reader_t section;
    if (!psi_find_section(checkpoint, "jump", &section)) {
        psi_attachments_mark_placed(list);
        return PS_OK;
    }
    for (size_t i = 0; i < list->count; i++) {
        uint64_t change;
        PSI_TRY(read_choice(&section, "an attachment's last change", PSI_STEERED, &change));
        list->items[i].change = (psi_change_t)change;
    }
    return psi_finish_section(&section, "jump");
}

static ps_status_t read_attachments(const ps_membrane_t *membrane, const psi_reader_t *checkpoint,
                                    draft_t *draft)
{
    psi_attachments_t *list = &draft->attachments;
    psi_reader_t section;
    uint64_t last_id, count;
    PSI_TRY(psi_require_section(checkpoint, "ATCH", &section));
    PSI_TRY(read_choice(&section, "the last id", INT64_MAX, &last_id));
    PSI_TRY(read_choice(&section, "the number of attachments", PSI_MAX_ATTACHMENTS, &count));
    for (uint64_t i = 0; i < count; i++)
        PSI_TRY(read_attachment(membrane, &section, draft));
    PSI_TRY(psi_check_limit("an attachment's id", list->last_id, last_id));
    list->last_id = last_id;
    return psi_finish_section(&section, "ATCH");
}

static ps_status_t read_draft(ps_membrane_t *membrane, const psi_reader_t *checkpoint,
                              draft_t *draft)
{
    PSI_TRY(psi_check_grid(membrane, checkpoint, &draft->legacy));
    draft->grid = draft->legacy.row ? &draft->legacy : &membrane->grid;
    PSI_TRY(read_parameters(checkpoint, membrane->grid.spacing, &draft->parameters));
    PSI_TRY(read_clock(checkpoint, draft->parameters.step, &draft->clock));
    PSI_TRY(check_arrays(membrane, checkpoint, draft));
    PSI_TRY(read_attachments(membrane, checkpoint, draft));
    PSI_TRY(read_changes(checkpoint, draft));
    if (draft->has_density)
        PSI_TRY(psi_engine_reserve_inverse_density(&membrane->engine));
    if (draft->has_drag)
        PSI_TRY(psi_engine_reserve_drag(&membrane->engine));
    return draft->parameters.viscosity > 0 ? psi_engine_reserve_curvature(&membrane->engine)
                                           : PS_OK;
}

static void load_array(const ps_membrane_t *membrane, const psi_grid_t *saved, psi_reader_t section,
                       double absent, void *array)
{
    const psi_engine_t *engine = &membrane->engine;
    for (size_t j = 0; j < saved->rows; j++) {
        const double *values = read_row(membrane, saved, &section, engine->precision, j, absent);
        PSI_FOR_EACH_RUN (run, &membrane->grid, j)
            psi_engine_write(engine, array, j, run->start, run->end - run->start,
                             values + run->start);
    }
}

static bool is_heavy(const psi_grid_t *grid, size_t column, size_t row)
{
    PSI_FOR_EACH_RUN (run, grid, row)
        if (run->start <= column && column < run->end)
            return psi_run_is_heavy(run);
    return false;
}

/* The saved heights do not vanish at a wall that their release did not see. */
static void settle_new_walls(const ps_membrane_t *membrane, const psi_grid_t *legacy)
{
    for (size_t j = 0; j < legacy->rows; j++) {
        PSI_FOR_EACH_RUN (run, &membrane->grid, j) {
            for (size_t i = run->start; psi_run_is_heavy(run) && i < run->end; i++) {
                if (is_heavy(legacy, i, j))
                    continue;
                psi_settle_node(membrane, membrane->engine.arrays.current, run, i, j);
                psi_settle_node(membrane, membrane->engine.arrays.previous, run, i, j);
            }
        }
    }
}

/* The draft is left with the old attachments. */
static void adopt_draft(ps_membrane_t *membrane, draft_t *draft)
{
    psi_engine_t *engine = &membrane->engine;
    psi_adopt_parameters(membrane, &draft->parameters);
    membrane->clock = draft->clock;
    membrane->state = draft->state;
    psi_engine_clear(engine);
    load_array(membrane, draft->grid, draft->current, 0, engine->arrays.current);
    load_array(membrane, draft->grid, draft->previous, 0, engine->arrays.previous);
    if (draft->legacy.row)
        settle_new_walls(membrane, &draft->legacy);
    engine->arrays.inverse_density = engine->arrays.drag = NULL;
    if (draft->has_density) {
        psi_engine_use_inverse_density(engine);
        load_array(membrane, draft->grid, draft->inverse_density, 1,
                   engine->arrays.inverse_density);
    }
    if (draft->has_drag) {
        psi_engine_use_drag(engine);
        load_array(membrane, draft->grid, draft->drag, 1, engine->arrays.drag);
    }
    psi_engine_follow_density(engine);
    psi_attachments_t old = membrane->attachments;
    membrane->attachments = draft->attachments;
    draft->attachments = old;
}

ps_status_t ps_membrane_restore(ps_membrane_t *membrane, size_t size, const void *buffer)
{
    PSI_ENTER(membrane);
    PSI_WATCH_THREAD();
    psi_reader_t checkpoint;
    PSI_TRY(psi_checkpoint_open(&checkpoint, PSI_MEMBRANE_KIND,
                                "GRIDPARMVISCTIMEHGHTVELOPREVDENSDRAGATCH", size, buffer));
    draft_t draft = {0};
    ps_status_t status = blame_checkpoint(read_draft(membrane, &checkpoint, &draft));
    if (status == PS_OK)
        adopt_draft(membrane, &draft);
    psi_attachments_release(&draft.attachments);
    psi_grid_release(&draft.legacy);
    return status;
}
