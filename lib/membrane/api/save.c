#include "membrane/api/save.h"
#include "membrane/model/levels.h"

psi_fingerprint_t psi_take_fingerprint(const psi_grid_t *grid)
{
    psi_fingerprint_t fingerprint = {0};
    for (size_t j = 0; j < grid->rows; j++) {
        PSI_FOR_EACH_RUN (run, grid, j) {
            fingerprint.cuts += (run->end - run->start) * (4 / (run->links_x + run->links_y) - 1);
            for (uint64_t i = j * grid->columns + run->start; i < j * grid->columns + run->end; i++)
                fingerprint.nodes += i * i;
        }
    }
    return fingerprint;
}

static void write_grid(psi_writer_t *writer, const ps_membrane_t *membrane)
{
    const psi_grid_t *grid = &membrane->grid;
    psi_fingerprint_t fingerprint = psi_take_fingerprint(grid);
    psi_write_section(writer, "GRID");
    psi_write_integer(writer, 8 * psi_engine_item_size(&membrane->engine));
    psi_write_doubles(writer, 3, (double[]){grid->spacing, grid->x, grid->y});
    psi_write_integer(writer, grid->columns);
    psi_write_integer(writer, grid->rows);
    psi_write_integer(writer, psi_grid_free_nodes(grid));
    psi_write_integer(writer, fingerprint.nodes);
    psi_write_double(writer, fingerprint.cuts);
}

static void write_parameters(psi_writer_t *writer, const psi_parameters_t *parameters)
{
    psi_write_section(writer, "PARM");
    psi_write_doubles(writer, 6,
                      (double[]){parameters->tension_x, parameters->tension_y, parameters->density,
                                 parameters->drag, parameters->gravity, parameters->step});
    psi_write_integer(writer, parameters->damping);
    psi_write_integer(writer, parameters->automatic);
}

static void write_array(psi_writer_t *writer, const char *tag, const psi_engine_t *engine,
                        const void *array)
{
    psi_write_section(writer, tag);
    for (size_t j = 0; j < engine->grid->rows; j++) {
        PSI_FOR_EACH_RUN (run, engine->grid, j) {
            size_t count = run->end - run->start;
            psi_engine_read(engine, array, j, run->start, count, engine->row);
            if (engine->precision == PS_FLOAT64)
                psi_write_doubles(writer, count, engine->row);
            else
                for (size_t i = 0; i < count; i++)
                    psi_write_floats(writer, 1, &(float){(float)engine->row[i]});
        }
    }
}

/* The signal's value is only a cache while the membrane holds the velocity. */
static void write_attachment(psi_writer_t *writer, const psi_attachment_t *item, psi_state_t state)
{
    const psi_signal_t *signal = &item->signal;
    bool profiled = !psi_has_position(item->kind) && item->footprint.values;
    psi_write_integer(writer, item->id);
    psi_write_integer(writer, item->kind);
    psi_write_integer(writer, signal->is_callback);
    psi_write_integer(writer, profiled);
    psi_write_doubles(writer, 10,
                      (double[]){item->x, item->y, item->radius, signal->offset, signal->amplitude,
                                 signal->omega, signal->phase,
                                 state == PSI_HOLDS_PREVIOUS ? item->value : 0,
                                 psi_is_contact(item->kind) ? item->reading : 0, item->impulse});
    if (profiled)
        psi_write_doubles(writer, item->footprint.node_count, item->footprint.values);
}

static void write_sections(psi_writer_t *writer, const void *simulator)
{
    const ps_membrane_t *membrane = simulator;
    const psi_engine_t *engine = &membrane->engine;
    write_grid(writer, membrane);
    write_parameters(writer, &membrane->parameters);
    psi_write_section(writer, "TIME");
    psi_write_double(writer, membrane->clock.origin);
    psi_write_integer(writer, membrane->clock.ticks);
    psi_write_integer(writer, membrane->clock.steps);
    write_array(writer, "HGHT", engine, engine->arrays.current);
    write_array(writer, membrane->state == PSI_HOLDS_VELOCITY ? "VELO" : "PREV", engine,
                engine->arrays.previous);
    if (engine->arrays.inverse_density)
        write_array(writer, "DENS", engine, engine->arrays.inverse_density);

    psi_write_section(writer, "ATCH");
    psi_write_integer(writer, membrane->attachments.last_id);
    psi_write_integer(writer, membrane->attachments.count);
    for (size_t i = 0; i < membrane->attachments.count; i++)
        write_attachment(writer, &membrane->attachments.items[i], membrane->state);
}

ps_status_t ps_membrane_save(const ps_membrane_t *membrane, size_t capacity, void *buffer,
                             size_t *size)
{
    PSI_ENTER(membrane);
    PSI_TRY(psi_check_not_overflowed(membrane));
    return psi_checkpoint_save(PSI_MEMBRANE_KIND, write_sections, membrane, capacity, buffer, size);
}
