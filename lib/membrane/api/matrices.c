/* The discrete problem, exported for outside solvers. */

#include "core/memory.h"
#include "membrane/model/levels.h"

#include <stdlib.h>

/* Compressed sparse rows.  With NULL arrays the entries are only counted. */
typedef struct {
    size_t *row_starts, *columns;
    double *values;
    size_t count;
} matrix_t;

static void number_row(const psi_grid_t *grid, size_t row, int64_t *numbers)
{
    int64_t next = (int64_t)grid->row[row].first_node;
    for (size_t i = 0; i < grid->columns; i++)
        numbers[i] = -1;
    PSI_FOR_EACH_RUN (run, grid, row)
        for (size_t i = run->start; i < run->end; i++)
            numbers[i] = next++;
}

ps_status_t ps_membrane_get_node_map(const ps_membrane_t *membrane, size_t capacity,
                                     int64_t *numbers)
{
    PSI_ENTER(membrane);
    PSI_REQUIRE_POINTER(numbers);
    const psi_grid_t *grid = &membrane->grid;
    PSI_TRY(psi_check_capacity("numbers", capacity, psi_grid_size(grid)));
    for (size_t row = 0; row < grid->rows; row++)
        number_row(grid, row, numbers + row * grid->columns);
    return PS_OK;
}

ps_status_t ps_membrane_get_masses(const ps_membrane_t *membrane, size_t capacity, double *masses)
{
    PSI_ENTER(membrane);
    PSI_REQUIRE_POINTER(masses);
    const psi_grid_t *grid = &membrane->grid;
    PSI_TRY(psi_check_capacity("masses", capacity, psi_grid_free_nodes(grid)));
    psi_find_masses(membrane, membrane->parameters.density * grid->spacing * grid->spacing, masses);
    return PS_OK;
}

static void append_entry(matrix_t *matrix, int64_t column, double value)
{
    if (column < 0 || value == 0)
        return;
    if (matrix->values) {
        matrix->columns[matrix->count] = (size_t)column;
        matrix->values[matrix->count] = value;
    }
    matrix->count++;
}

/* An entry of K is the force against a unit height. */
static double stiffness(const ps_membrane_t *membrane, const psi_run_t *run,
                        psi_neighborhood_t unit)
{
    return -psi_tension_force(run, membrane->parameters.tension_x, membrane->parameters.tension_y,
                              unit);
}

/* `numbers` is room for three rows of the node map. */
static void assemble(const ps_membrane_t *membrane, int64_t *numbers, matrix_t *matrix)
{
    const psi_grid_t *grid = &membrane->grid;

    int64_t *below = numbers, *here = below + grid->columns, *above = here + grid->columns;
    for (size_t j = 1; j + 1 < grid->rows; j++) {
        number_row(grid, j - 1, below);
        number_row(grid, j, here);
        number_row(grid, j + 1, above);
        PSI_FOR_EACH_RUN (run, grid, j) {
            double diagonal = stiffness(membrane, run, (psi_neighborhood_t){.center = 1});
            double west = stiffness(membrane, run, (psi_neighborhood_t){.west = 1});
            double east = stiffness(membrane, run, (psi_neighborhood_t){.east = 1});
            double south = stiffness(membrane, run, (psi_neighborhood_t){.south = 1});
            double north = stiffness(membrane, run, (psi_neighborhood_t){.north = 1});
            for (size_t i = run->start; i < run->end; i++) {
                append_entry(matrix, below[i], south);
                append_entry(matrix, here[i - 1], west);
                append_entry(matrix, here[i], diagonal);
                append_entry(matrix, here[i + 1], east);
                append_entry(matrix, above[i], north);
                if (matrix->row_starts)
                    matrix->row_starts[here[i] + 1] = matrix->count;
            }
        }
    }
}

static ps_status_t export(const ps_membrane_t *membrane, int64_t *numbers, size_t capacity,
                          matrix_t matrix, size_t *count)
{
    matrix_t counted = {0};
    assemble(membrane, numbers, &counted);
    *count = counted.count;
    if (!matrix.values)
        return PS_OK;
    PSI_TRY(psi_check_capacity("values", capacity, *count));
    matrix.row_starts[0] = 0;
    assemble(membrane, numbers, &matrix);
    return PS_OK;
}

ps_status_t ps_membrane_get_stiffness(const ps_membrane_t *membrane, size_t row_capacity,
                                      size_t *row_starts, size_t capacity, size_t *columns,
                                      double *values, size_t *count)
{
    PSI_ENTER(membrane);
    PSI_REQUIRE_POINTER(count);
    if (row_capacity > 0 || capacity > 0 || row_starts || columns || values) {
        PSI_REQUIRE_POINTER(row_starts);
        PSI_REQUIRE_POINTER(columns);
        PSI_REQUIRE_POINTER(values);
        PSI_TRY(psi_check_capacity("row_starts", row_capacity,
                                   psi_grid_free_nodes(&membrane->grid) + 1));
    }
    int64_t *numbers = psi_allocate(membrane->grid.columns, 3 * sizeof *numbers);
    if (!numbers)
        return PS_ENOMEM;
    ps_status_t status =
        export(membrane, numbers, capacity, (matrix_t){row_starts, columns, values, 0}, count);
    free(numbers);
    return status;
}
