/* Everything is read and checked into a draft, and only then does the handle change. */
#include "membrane/api/inputs.h"
#include "membrane/api/save.h"
#include "membrane/api/settings.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    psi_parameters_t parameters;
    psi_clock_t clock;
    psi_state_t state;
    psi_reader_t current, previous, inverse_density;
    bool uniform;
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

static ps_status_t check_grid(const ps_membrane_t *membrane, const psi_reader_t *checkpoint)
{
    const psi_grid_t *grid = &membrane->grid;
    psi_fingerprint_t fingerprint = psi_take_fingerprint(grid);
    psi_reader_t section;
    PSI_TRY(psi_require_section(checkpoint, "GRID", &section));
    PSI_TRY(psi_expect_integer(&section, "precision", 8 * psi_engine_item_size(&membrane->engine)));
    PSI_TRY(psi_expect_double(&section, "spacing", grid->spacing));
    PSI_TRY(psi_expect_double(&section, "origin's x", grid->x));
    PSI_TRY(psi_expect_double(&section, "origin's y", grid->y));
    PSI_TRY(psi_expect_integer(&section, "number of columns", grid->columns));
    PSI_TRY(psi_expect_integer(&section, "number of rows", grid->rows));
    PSI_TRY(psi_expect_integer(&section, "number of free nodes", psi_grid_free_nodes(grid)));
    /* Another release or processor may place the rim differently within rounding. */
    double allowed = psi_grid_tolerance(grid) * 16 * (double)(grid->columns + grid->rows);
    bool same_nodes = psi_read_integer(&section) == fingerprint.nodes;
    bool same_cuts = fabs(psi_read_double(&section) - fingerprint.cuts) <= allowed;
    PSI_TRY(psi_finish_section(&section, "GRID"));
    if (!same_nodes || !same_cuts)
        return psi_fail(PS_ECHECKPOINT, "the checkpoint is of a membrane of another shape");
    return PS_OK;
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

static void read_values(psi_reader_t *section, const psi_engine_t *engine, size_t count)
{
    if (engine->precision == PS_FLOAT64) {
        psi_read_doubles(section, count, engine->row);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        float value;
        psi_read_floats(section, 1, &value);
        engine->row[i] = value;
    }
}

static ps_status_t check_array(const psi_engine_t *engine, const psi_reader_t *checkpoint,
                               const char *tag, double least, double most, psi_reader_t *section)
{
    PSI_TRY(psi_require_section(checkpoint, tag, section));
    psi_reader_t copy = *section;
    for (size_t j = 0; j < engine->grid->rows; j++) {
        size_t count = engine->grid->row[j + 1].first_node - engine->grid->row[j].first_node;
        PSI_TRY(psi_poll_round(j));
        read_values(&copy, engine, count);
        for (size_t i = 0; i < count && !copy.overrun; i++)
            if (!(engine->row[i] > least && engine->row[i] <= most && isfinite(engine->row[i])))
                return psi_fail(PS_EINVAL, "its %s section holds %g", tag, engine->row[i]);
    }
    return psi_finish_section(&copy, tag);
}

static ps_status_t check_arrays(const psi_engine_t *engine, const psi_reader_t *checkpoint,
                                draft_t *draft)
{
    psi_reader_t found;
    bool has_velocity = psi_find_section(checkpoint, "VELO", &found);
    if (has_velocity && psi_find_section(checkpoint, "PREV", &found))
        return psi_fail(PS_EINVAL, "it has both a VELO and a PREV section");
    draft->state = has_velocity ? PSI_HOLDS_VELOCITY : PSI_HOLDS_PREVIOUS;
    PSI_TRY(check_array(engine, checkpoint, "HGHT", -INFINITY, INFINITY, &draft->current));
    PSI_TRY(check_array(engine, checkpoint, has_velocity ? "VELO" : "PREV", -INFINITY, INFINITY,
                        &draft->previous));
    draft->uniform = !psi_find_section(checkpoint, "DENS", &found);
    if (draft->uniform)
        return PS_OK;
    return check_array(engine, checkpoint, "DENS", 0.5 / PSI_MAX_CONTRAST, 1,
                       &draft->inverse_density);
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
    return psi_check_finite_array("an attachment's record", 10, values);
}

static ps_status_t read_attachment(const ps_membrane_t *membrane, psi_reader_t *section,
                                   psi_attachments_t *list)
{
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
    if (!profiled)
        return PS_OK;
    psi_read_doubles(section, footprint->node_count, footprint->values);
    return psi_check_finite_array("a profile", footprint->node_count, footprint->values);
}

static ps_status_t read_attachments(const ps_membrane_t *membrane, const psi_reader_t *checkpoint,
                                    psi_attachments_t *list)
{
    psi_reader_t section;
    uint64_t last_id, count;
    PSI_TRY(psi_require_section(checkpoint, "ATCH", &section));
    PSI_TRY(read_choice(&section, "the last id", INT64_MAX, &last_id));
    PSI_TRY(read_choice(&section, "the number of attachments", PSI_MAX_ATTACHMENTS, &count));
    for (uint64_t i = 0; i < count; i++)
        PSI_TRY(read_attachment(membrane, &section, list));
    PSI_TRY(psi_check_limit("an attachment's id", list->last_id, last_id));
    list->last_id = last_id;
    return psi_finish_section(&section, "ATCH");
}

static ps_status_t read_draft(ps_membrane_t *membrane, const psi_reader_t *checkpoint,
                              draft_t *draft)
{
    PSI_TRY(check_grid(membrane, checkpoint));
    PSI_TRY(read_parameters(checkpoint, membrane->grid.spacing, &draft->parameters));
    PSI_TRY(read_clock(checkpoint, draft->parameters.step, &draft->clock));
    PSI_TRY(check_arrays(&membrane->engine, checkpoint, draft));
    PSI_TRY(read_attachments(membrane, checkpoint, &draft->attachments));
    return draft->uniform ? PS_OK : psi_engine_reserve_inverse_density(&membrane->engine);
}

static void load_array(const psi_engine_t *engine, psi_reader_t section, void *array)
{
    for (size_t j = 0; j < engine->grid->rows; j++) {
        PSI_FOR_EACH_RUN (run, engine->grid, j) {
            read_values(&section, engine, run->end - run->start);
            psi_engine_write(engine, array, j, run->start, run->end - run->start, engine->row);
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
    load_array(engine, draft->current, engine->arrays.current);
    load_array(engine, draft->previous, engine->arrays.previous);
    engine->arrays.inverse_density = NULL;
    if (!draft->uniform) {
        psi_engine_use_inverse_density(engine);
        load_array(engine, draft->inverse_density, engine->arrays.inverse_density);
    }
    psi_attachments_t old = membrane->attachments;
    membrane->attachments = draft->attachments;
    draft->attachments = old;
}

ps_status_t ps_membrane_restore(ps_membrane_t *membrane, size_t size, const void *buffer)
{
    PSI_ENTER(membrane);
    PSI_WATCH_THREAD();
    psi_reader_t checkpoint;
    PSI_TRY(psi_checkpoint_open(&checkpoint, PSI_MEMBRANE_KIND, "GRIDPARMTIMEHGHTVELOPREVDENSATCH",
                                size, buffer));
    draft_t draft = {0};
    ps_status_t status = blame_checkpoint(read_draft(membrane, &checkpoint, &draft));
    if (status == PS_OK)
        adopt_draft(membrane, &draft);
    psi_attachments_release(&draft.attachments);
    return status;
}
