/* The shape at rest under the present loads. */
#include "membrane/analysis/static_solve.h"
#include "membrane/model/levels.h"

static void add_weight(const ps_membrane_t *membrane, double *forces)
{
    const psi_grid_t *grid = &membrane->grid;
    double weight = membrane->parameters.gravity * grid->spacing * grid->spacing;
    for (size_t j = 0; j < grid->rows; j++) {
        const double *density = psi_read_row(membrane, PS_FIELD_DENSITY, j);
        PSI_FOR_EACH_RUN (run, grid, j)
            for (size_t i = run->start; i < run->end; i++)
                *forces++ -= weight * density[i] * run->area;
    }
}

static void add_load(const psi_grid_t *grid, const psi_attachment_t *load, double force,
                     double *forces)
{
    const psi_footprint_t *footprint = &load->footprint;
    for (size_t k = 0; k < footprint->span_count; k++) {
        const psi_span_t *span = &footprint->spans[k];
        size_t first = psi_grid_number(grid, span->row, span->run, span->start);
        double share = load->kind == PS_ATTACHMENT_PRESSURE ? span->run->area : 1;
        for (size_t i = 0; i < span->count; i++)
            forces[first + i] += share * force * (span->values ? span->values[i] : 1);
    }
}

static ps_status_t fill_loads(const ps_membrane_t *membrane, const void *context, double *forces)
{
    (void)context;
    add_weight(membrane, forces);
    for (size_t k = 0; k < membrane->attachments.count; k++) {
        const psi_attachment_t *item = &membrane->attachments.items[k];
        if (!psi_is_load(item->kind))
            continue;
        double value;
        PSI_TRY(psi_signal_evaluate(&item->signal, item->id, psi_time_after(membrane, 0), &value));
        value *= psi_load_area(item->kind, membrane->grid.spacing);
        add_load(&membrane->grid, item, value, forces);
    }
    return PS_OK;
}

ps_status_t ps_membrane_get_sag(ps_membrane_t *membrane, size_t capacity, double *heights)
{
    PSI_ENTER(membrane);
    PSI_REQUIRE_POINTER(heights);
    const psi_grid_t *grid = &membrane->grid;
    PSI_TRY(psi_check_capacity("heights", capacity, psi_grid_size(grid)));
    const psi_engine_t *solution;
    PSI_TRY(psi_solve_statics(membrane, fill_loads, NULL, &solution));
    for (size_t row = 0; row < grid->rows; row++)
        psi_engine_read(solution, solution->arrays.current, row, 0, grid->columns,
                        heights + row * grid->columns);
    psi_forget_statics(membrane);
    return PS_OK;
}
