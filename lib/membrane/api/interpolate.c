/* Heights between the time levels: the parabola through the previous height and the present one
 * that has the present velocity.  Without drag or contact it passes through the next height too. */
#include "membrane/api/inputs.h"
#include "membrane/attachments/point_weights.h"
#include "membrane/model/levels.h"

#include <string.h>

/* The time, in steps from the membrane's. */
static ps_status_t prepare(const ps_membrane_t *membrane, double time, double *offset)
{
    PSI_TRY(psi_check_finite("time", time));
    double now = psi_time_after(membrane, 0), step = membrane->parameters.step;
    *offset = (time - now) / step;
    if (fabs(*offset) > 1 + PSI_TIME_SLACK &&
        !(time >= now - step && time <= psi_time_after(membrane, 1)))
        return psi_fail(
            PS_EINVAL,
            "time %.10g is more than a step from the membrane's time, %.10g; advance to it first",
            time, now);
    return psi_prepare_reading(membrane, PS_FIELD_PREVIOUS_HEIGHT);
}

static ps_status_t interpolate_row(const ps_membrane_t *membrane, size_t row, double offset,
                                   double *heights)
{
    const ps_field_t fields[] = {PS_FIELD_HEIGHT, PS_FIELD_PREVIOUS_HEIGHT, PS_FIELD_VELOCITY};
    const double weights[] = {1 - offset * offset, offset * offset,
                              offset * (1 + offset) * membrane->parameters.step};
    size_t columns = membrane->grid.columns;
    double *sums = memset(membrane->scratch.spare[0], 0, columns * sizeof *sums);
    for (size_t k = 0; k < 3; k++) {
        const double *values = psi_read_row(membrane, fields[k], row);
        for (size_t i = 0; i < columns; i++)
            sums[i] += weights[k] * values[i];
    }
    if (!psi_store_values(heights, PS_FLOAT64, 0, columns, sums))
        return psi_fail(PS_EOVERFLOW, "a height in row %zu is too large for a double", row);
    return PS_OK;
}

ps_status_t ps_membrane_get_height_at(const ps_membrane_t *membrane, double time, size_t capacity,
                                      double *heights)
{
    PSI_ENTER(membrane);
    PSI_REQUIRE_POINTER(heights);
    const psi_grid_t *grid = &membrane->grid;
    double offset;
    PSI_TRY(psi_check_capacity("heights", capacity, psi_grid_size(grid)));
    PSI_TRY(prepare(membrane, time, &offset));
    for (size_t row = 0; row < grid->rows; row++)
        PSI_TRY(interpolate_row(membrane, row, offset, heights + row * grid->columns));
    return PS_OK;
}

ps_status_t ps_membrane_sample_at(const ps_membrane_t *membrane, double time, double x, double y,
                                  double *height)
{
    PSI_ENTER(membrane);
    PSI_REQUIRE_POINTER(height);
    double offset, sum = 0, *heights = membrane->scratch.spare[1];
    PSI_TRY(psi_check_inside(membrane, "the sample", x, y));
    PSI_TRY(prepare(membrane, time, &offset));
    psi_point_weights_t weights = psi_weights_spread(&membrane->grid, x, y, 0);
    for (psi_weights_walk_t walk = {.weights = &weights}; psi_weights_next(&walk);) {
        const psi_span_t *span = &walk.span;
        PSI_TRY(interpolate_row(membrane, span->row, offset, heights));
        for (size_t i = span->start; i < span->start + span->count; i++)
            sum += psi_point_weight(&weights, span, i) * heights[i];
    }
    *height = sum;
    return PS_OK;
}
