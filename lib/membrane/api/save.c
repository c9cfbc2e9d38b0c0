#include "membrane/api/save.h"

#include "membrane/api/same_grid.h"
#include "membrane/model/levels.h"

static void write_parameters(psi_writer_t *writer, const psi_parameters_t *parameters)
{
    psi_write_section(writer, "PARM");
    psi_write_doubles(writer, 6,
                      (double[]){parameters->tension_x, parameters->tension_y, parameters->density,
                                 parameters->drag, parameters->gravity, parameters->step});
    psi_write_integer(writer, parameters->damping);
    psi_write_integer(writer, parameters->automatic);
    if (parameters->viscosity > 0) {
        psi_write_section(writer, "VISC");
        psi_write_double(writer, parameters->viscosity);
    }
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
                                 psi_reads_force(item->kind) ? item->reading : 0, item->impulse});
    const psi_mallet_t *mallet = &item->mallet;
    if (psi_is_mallet(item->kind))
        psi_write_doubles(writer, 8,
                          (double[]){mallet->mass, mallet->stiffness, mallet->exponent,
                                     mallet->thrown_height, mallet->thrown_velocity, mallet->height,
                                     mallet->psi, mallet->velocity});
    if (profiled)
        psi_write_doubles(writer, item->footprint.node_count, item->footprint.values);
}

static void write_sections(psi_writer_t *writer, const void *simulator)
{
    const ps_membrane_t *membrane = simulator;
    const psi_engine_t *engine = &membrane->engine;
    psi_write_grid(writer, membrane);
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
    if (engine->arrays.drag)
        write_array(writer, "DRAG", engine, engine->arrays.drag);

    psi_write_section(writer, "ATCH");
    psi_write_integer(writer, membrane->attachments.last_id);
    psi_write_integer(writer, membrane->attachments.count);
    for (size_t i = 0; i < membrane->attachments.count; i++)
        write_attachment(writer, &membrane->attachments.items[i], membrane->state);
    psi_write_section(writer, "jump");
    for (size_t i = 0; i < membrane->attachments.count; i++)
        psi_write_integer(writer, membrane->attachments.items[i].change);
}

ps_status_t ps_membrane_save(const ps_membrane_t *membrane, size_t capacity, void *buffer,
                             size_t *size)
{
    PSI_ENTER(membrane);
    PSI_TRY(psi_check_not_overflowed(membrane));
    return psi_checkpoint_save(PSI_MEMBRANE_KIND, write_sections, membrane, capacity, buffer, size);
}
