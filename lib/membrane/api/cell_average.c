#include "membrane/api/cell_average.h"

#include "core/memory.h"
#include "membrane/api/inputs.h"
#include "shape/query/contains.h"

#include <stdlib.h>

enum {
    HALVINGS = 5,
    /* A Fibonacci lattice, whose points all differ in x and in y. */
    SAMPLES = 233,
    LATTICE_STEP = 144
};

typedef struct {
    const ps_membrane_t *membrane;
    ps_profile_fn profile;
    void *user;
    double *values;   /* a grid array, with NaN where a node is not free */
    uint8_t *at_jump; /* another */
} averager_t;

static psi_point_t position_of(const psi_grid_t *grid, size_t node)
{
    return (psi_point_t){psi_grid_x(grid, node % grid->columns),
                         psi_grid_y(grid, node / grid->columns)};
}

/* The profile need not be defined outside the shape, so there the value is NaN. */
static ps_status_t evaluate(const averager_t *averager, psi_point_t point, double *value)
{
    bool inside;
    *value = NAN;
    PSI_TRY(psi_shape_holds(averager->membrane->shape, point, PSI_BOUNDARY_OUTSIDE, &inside));
    return inside ? psi_call_profile(averager->profile, averager->user, point.x, point.y, value)
                  : PS_OK;
}

/* Follow the steeper half of a link.  Across a smooth profile the difference soon shrinks. */
static ps_status_t confirm_jump(const averager_t *averager, size_t first, size_t second,
                                bool *jumps)
{
    const psi_grid_t *grid = &averager->membrane->grid;
    psi_point_t ends[2] = {position_of(grid, first), position_of(grid, second)};
    double values[2] = {averager->values[first], averager->values[second]};
    double largest = fabs(values[1] - values[0]);
    *jumps = true;
    for (int k = 0; k < HALVINGS && *jumps; k++) {
        psi_point_t middle = psi_midpoint(ends[0], ends[1]);
        double value;
        PSI_TRY(evaluate(averager, middle, &value));
        int replaced = fabs(value - values[0]) > fabs(value - values[1]);
        ends[replaced] = middle;
        values[replaced] = value;
        largest = fmax(largest, fabs(values[1] - values[0]));
        *jumps = fabs(values[1] - values[0]) > largest / 4;
    }
    return PS_OK;
}

/* Only a link whose difference stands out from its neighbours' is looked into.  A jump that crosses
 * it may also clip the corners of the cells beside its ends. */
static ps_status_t mark_link(const averager_t *averager, size_t node, size_t along, size_t across)
{
    const double *values = averager->values;
    double difference = values[node + along] - values[node], allowed = fabs(difference) / 4;
    if (!(fabs(difference) > 1e-9 * fabs(values[node])))
        return PS_OK;
    if (fabs(values[node] - values[node - along] - difference) <= allowed &&
        fabs(values[node + 2 * along] - values[node + along] - difference) <= allowed)
        return PS_OK;
    bool jumps;
    PSI_TRY(confirm_jump(averager, node, node + along, &jumps));
    for (size_t end = node; jumps && end <= node + along; end += along)
        averager->at_jump[end - across] = averager->at_jump[end] = averager->at_jump[end + across] =
            1;
    return PS_OK;
}

static ps_status_t average_cell(const averager_t *averager, size_t node, double *mean)
{
    const psi_grid_t *grid = &averager->membrane->grid;
    double sum = 0, count = 0, base = averager->values[node];
    for (int k = 0; k < SAMPLES; k++) {
        psi_point_t offset = {(k + 0.5) / SAMPLES - 0.5,
                              (k * LATTICE_STEP % SAMPLES + 0.5) / SAMPLES - 0.5};
        double value;
        PSI_TRY(
            evaluate(averager, psi_along(position_of(grid, node), grid->spacing, offset), &value));
        if (!isnan(value)) {
            sum += value - base;
            count++;
        }
    }
    *mean = count > 0 ? base + sum / count : base;
    return psi_poll();
}

static ps_status_t average(const averager_t *averager, double *packed)
{
    const psi_grid_t *grid = &averager->membrane->grid;
    size_t columns = grid->columns, size = psi_grid_size(grid);
    for (size_t node = 0; node < size; node++)
        averager->values[node] = NAN;
    for (size_t j = 0, number = 0; j < grid->rows; j++)
        PSI_FOR_EACH_RUN (run, grid, j)
            for (size_t i = run->start; i < run->end; i++)
                averager->values[j * columns + i] = packed[number++];
    for (size_t node = columns; node < size - columns; node++) {
        PSI_TRY(psi_poll_round(node));
        PSI_TRY(mark_link(averager, node, 1, columns));
        PSI_TRY(mark_link(averager, node, columns, 1));
    }
    for (size_t node = 0; node < size; node++) {
        if (isnan(averager->values[node]))
            continue;
        if (averager->at_jump[node])
            PSI_TRY(average_cell(averager, node, packed));
        packed++;
    }
    return PS_OK;
}

ps_status_t psi_average_at_jumps(ps_membrane_t *membrane, ps_profile_fn profile, void *user,
                                 double *packed)
{
    PSI_WATCH(&membrane->progress, PSI_ALL_OR_NOTHING);
    size_t size = psi_grid_size(&membrane->grid);
    averager_t averager = {membrane, profile, user, psi_allocate(size, sizeof(double)),
                           psi_allocate(size, 1)};
    ps_status_t status =
        averager.values && averager.at_jump ? average(&averager, packed) : PS_ENOMEM;
    free(averager.values);
    free(averager.at_jump);
    return status;
}
