/* Reading the state: windows and samples. */
#include "membrane/api/inputs.h"
#include "membrane/attachments/point_weights.h"
#include "membrane/model/levels.h"

#include <math.h>

typedef struct {
    size_t column, row, width, height, stride, capacity;
} window_t;

static ps_status_t check_window(const psi_grid_t *grid, window_t window)
{
    if (window.column > grid->columns || window.width > grid->columns - window.column ||
        window.row > grid->rows || window.height > grid->rows - window.row)
        return psi_fail(
            PS_EINVAL,
            "a window of %zu by %zu at column %zu, row %zu leaves the grid of %zu by %zu",
            window.width, window.height, window.column, window.row, grid->columns, grid->rows);
    if (window.stride < window.width)
        return psi_fail(PS_EINVAL, "stride is %zu, less than the width %zu", window.stride,
                        window.width);
    PSI_TRY(psi_check_limit("stride", window.stride, SIZE_MAX / sizeof(double) / grid->rows));
    if (window.width == 0 || window.height == 0)
        return PS_OK;
    return psi_check_capacity("values", window.capacity,
                              (window.height - 1) * window.stride + window.width);
}

static ps_status_t copy_window(const ps_membrane_t *membrane, ps_field_t field, window_t window,
                               ps_precision_t precision, void *values)
{
    PSI_TRY(psi_check_field(field));
    PSI_REQUIRE_POINTER(values);
    PSI_TRY(check_window(&membrane->grid, window));
    PSI_TRY(psi_prepare_reading(membrane, field));
    for (size_t j = 0; j < window.height; j++) {
        const double *row = psi_read_row(membrane, field, window.row + j) + window.column;
        if (!psi_store_values(values, precision, j * window.stride, window.width, row))
            return psi_fail(PS_EOVERFLOW, "a value in row %zu is too large for the array's type",
                            window.row + j);
    }
    return PS_OK;
}

ps_status_t ps_membrane_get_field(const ps_membrane_t *membrane, ps_field_t field, size_t capacity,
                                  double *values)
{
    PSI_ENTER(membrane);
    const psi_grid_t *grid = &membrane->grid;
    window_t all = {0, 0, grid->columns, grid->rows, grid->columns, capacity};
    return copy_window(membrane, field, all, PS_FLOAT64, values);
}

ps_status_t ps_membrane_get_window(const ps_membrane_t *membrane, ps_field_t field, size_t column,
                                   size_t row, size_t width, size_t height, size_t stride,
                                   size_t capacity, double *values)
{
    PSI_ENTER(membrane);
    window_t window = {column, row, width, height, stride, capacity};
    return copy_window(membrane, field, window, PS_FLOAT64, values);
}

ps_status_t ps_membrane_get_window_float(const ps_membrane_t *membrane, ps_field_t field,
                                         size_t column, size_t row, size_t width, size_t height,
                                         size_t stride, size_t capacity, float *values)
{
    PSI_ENTER(membrane);
    window_t window = {column, row, width, height, stride, capacity};
    return copy_window(membrane, field, window, PS_FLOAT32, values);
}

ps_status_t ps_membrane_sample(const ps_membrane_t *membrane, double x, double y, double *height)
{
    PSI_ENTER(membrane);
    PSI_REQUIRE_POINTER(height);
    PSI_TRY(psi_check_inside(membrane, "the sample", x, y));
    PSI_TRY(psi_check_not_overflowed(membrane));
    psi_point_weights_t weights = psi_weights_spread(&membrane->grid, x, y, 0);
    *height = psi_weights_average(&weights, &membrane->engine);
    return PS_OK;
}
