/* Frequencies and mode shapes, in the user's units. */
#include "membrane/analysis/floating_parts.h"
#include "membrane/analysis/subspace_iteration.h"

#include <math.h>

enum {
    MAX_MODES = 1000
};

/* The largest value itself is often tied with its mirror image, which has the other sign. */
static const double sign_threshold = 0.6;

static double find_sign(size_t count, const double *heights)
{
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, fabs(heights[i]));
    size_t first = 0;
    while (first + 1 < count && fabs(heights[first]) <= sign_threshold * largest)
        first++;
    return copysign(1, heights[first]);
}

static void write_shape(const ps_membrane_t *membrane, const psi_subspace_t *space, size_t index,
                        double *shape)
{
    const psi_grid_t *grid = &membrane->grid;
    double *heights = space->heights;
    for (size_t i = 0; i < space->nodes; i++)
        heights[i] = space->vectors[index * space->stride + i] / space->roots[i];
    double scale =
        find_sign(space->nodes, heights) / (sqrt(membrane->parameters.density) * grid->spacing);
    for (size_t i = 0; i < space->nodes; i++)
        heights[i] *= scale;
    for (size_t row = 0; row < grid->rows; row++)
        psi_grid_unpack_row(grid, row, heights, shape + row * grid->columns);
}

ps_status_t ps_membrane_get_modes(ps_membrane_t *membrane, size_t count, double *omega,
                                  size_t capacity, double *shapes)
{
    PSI_ENTER(membrane);
    PSI_REQUIRE_POINTER(omega);
    const psi_grid_t *grid = &membrane->grid;
    PSI_TRY(psi_check_limit("the number of modes", count, MAX_MODES));
    if (count == 0 || count > psi_grid_free_nodes(grid))
        return psi_fail(PS_EINVAL, "%zu modes were asked for, but this grid has from 1 to %zu",
                        count, psi_grid_free_nodes(grid));
    if (shapes || capacity > 0) {
        PSI_REQUIRE_POINTER(shapes);
        PSI_TRY(psi_check_capacity("shapes", capacity, count * psi_grid_size(grid)));
    }

    const psi_parameters_t *parameters = &membrane->parameters;
    double speed = sqrt((parameters->tension_x + parameters->tension_y) / parameters->density);
    size_t floating; /* each such part can rise as a whole, at no frequency */
    PSI_TRY(psi_count_floating_parts(grid, &floating));
    PSI_TRY(psi_solve_modes(membrane, count));
    const psi_subspace_t *space = membrane->subspace;
    for (size_t index = 0; index < count; index++) {
        double value = index < floating ? 0 : fmax(psi_ritz_value(&space->ritz, index), 0);
        omega[index] = sqrt(value) * speed / grid->spacing;
        if (shapes)
            write_shape(membrane, space, index, shapes + index * psi_grid_size(grid));
    }
    psi_forget_modes(membrane);
    return PS_OK;
}
