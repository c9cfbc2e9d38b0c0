/* The engine's arrays. */
#include "membrane/stepper/engine.h"

#include "core/call.h"
#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    LINE = 64, /* bytes */
    PAGE = 4096
};

static size_t round_up(size_t value, size_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

/* Whole vectors from column 1, and a neighbour on each side.  An odd number of cache lines
 * spreads the rows of a group over the cache's sets. */
static size_t choose_pitch(const psi_engine_t *engine)
{
    size_t size = psi_engine_item_size(engine);
    size_t items = round_up(engine->grid->columns - 2, engine->kernels->lanes) + 2;
    return (round_up(items * size, LINE) | LINE) / size;
}

/* The two levels lie half a page apart, so that a store to one does not seem to the processor to
 * overlap the next loads from the other. */
static size_t level_bytes(const psi_engine_t *engine)
{
    size_t items = engine->arrays.pitch * engine->grid->rows;
    return round_up(items * psi_engine_item_size(engine) + LINE, PAGE) + PAGE / 2;
}

static void *first_node(const psi_engine_t *engine, void *block)
{
    return (char *)block + LINE - psi_engine_item_size(engine);
}

static ps_status_t allocate_levels(const psi_engine_t *engine, size_t count, void **block)
{
    ps_status_t status = psi_allocate_aligned(block, count, level_bytes(engine));
    if (status != PS_ENOMEM)
        return status;
    return psi_fail(PS_ENOMEM, "a grid of %zu by %zu nodes is too large: %s", engine->grid->columns,
                    engine->grid->rows, ps_last_error());
}

ps_status_t psi_engine_allocate(psi_engine_t *engine, const psi_grid_t *grid,
                                ps_precision_t precision)
{
    *engine = (psi_engine_t){.grid = grid, .precision = precision};
    engine->kernels = precision == PS_FLOAT32 ? PSI_SELECT_KERNELS(psi_step_float_kernels)
                                              : PSI_SELECT_KERNELS(psi_step_double_kernels);
    engine->arrays.pitch = choose_pitch(engine);
    PSI_TRY(psi_check_limit("the number of padded nodes",
                            (uint64_t)engine->arrays.pitch * grid->rows, SIZE_MAX / 32));
    PSI_TRY(allocate_levels(engine, 2, &engine->levels));
    engine->row = psi_allocate(engine->arrays.pitch, sizeof *engine->row);
    if (!engine->row)
        return PS_ENOMEM;
    engine->arrays.current = first_node(engine, engine->levels);
    engine->arrays.previous = first_node(engine, (char *)engine->levels + level_bytes(engine));
    return PS_OK;
}

void psi_engine_release(psi_engine_t *engine)
{
    psi_free_aligned(engine->levels);
    psi_free_aligned(engine->inverse_density);
    psi_free_aligned(engine->drag);
    psi_free_aligned(engine->curvature);
    free(engine->row);
    free(engine->mixed);
    free(engine->arrays.groups);
    free(engine->arrays.patches);
    psi_free_aligned(engine->arrays.weights);
}

ps_status_t psi_engine_reserve_inverse_density(psi_engine_t *engine)
{
    return engine->inverse_density ? PS_OK : allocate_levels(engine, 1, &engine->inverse_density);
}

void psi_engine_use_inverse_density(psi_engine_t *engine)
{
    engine->arrays.inverse_density = first_node(engine, engine->inverse_density);
}

ps_status_t psi_engine_reserve_drag(psi_engine_t *engine)
{
    return engine->drag ? PS_OK : allocate_levels(engine, 1, &engine->drag);
}

void psi_engine_use_drag(psi_engine_t *engine)
{
    engine->arrays.drag = first_node(engine, engine->drag);
}

/* It is written as the levels are, so it lies a quarter of a page from both. */
ps_status_t psi_engine_reserve_curvature(psi_engine_t *engine)
{
    if (engine->curvature)
        return PS_OK;
    PSI_TRY(allocate_levels(engine, 1, &engine->curvature));
    uintptr_t shift = ((uintptr_t)engine->levels + PAGE / 4 - (uintptr_t)engine->curvature);
    engine->arrays.curvature = first_node(engine, (char *)engine->curvature + shift % (PAGE / 2));
    return PS_OK;
}

void psi_engine_clear(psi_engine_t *engine)
{
    engine->has_curvature = false;
    memset(engine->levels, 0, 2 * level_bytes(engine));
}

void psi_engine_read(const psi_engine_t *engine, const void *array, size_t row, size_t column,
                     size_t count, double *values)
{
    size_t at = row * engine->arrays.pitch + column;
    if (engine->precision == PS_FLOAT32)
        for (size_t i = 0; i < count; i++)
            values[i] = ((const float *)array)[at + i] + 0.0;
    else
        for (size_t i = 0; i < count; i++)
            values[i] = ((const double *)array)[at + i] + 0.0;
}

/* x - x is 0 if x is finite and NaN otherwise.  Unlike isfinite, gathering its bits vectorises. */
static uint64_t bits_unless_finite(double value)
{
    double same = value, difference = value - same;
    uint64_t bits;
    memcpy(&bits, &difference, sizeof bits);
    return bits;
}

bool psi_store_values(void *target, ps_precision_t precision, size_t at, size_t count,
                      const double *values)
{
    uint64_t non_finite = 0;
    if (precision == PS_FLOAT32)
        for (size_t i = 0; i < count; i++)
            non_finite |= bits_unless_finite(((float *)target)[at + i] = (float)values[i]);
    else
        for (size_t i = 0; i < count; i++)
            non_finite |= bits_unless_finite(((double *)target)[at + i] = values[i] + 0.0);
    return non_finite == 0;
}

/* Converting, or adding zero, flushes a subnormal here, so the kernels never meet one. */
bool psi_engine_write(const psi_engine_t *engine, void *array, size_t row, size_t column,
                      size_t count, const double *values)
{
    PSI_FLOAT_SCOPE(PSI_FLUSH_SUBNORMALS);
    return psi_store_values(array, engine->precision, row * engine->arrays.pitch + column, count,
                            values);
}

void psi_engine_read_all(const psi_engine_t *engine, const void *array, double *packed)
{
    for (size_t j = 0; j < engine->grid->rows; j++) {
        PSI_FOR_EACH_RUN (run, engine->grid, j) {
            psi_engine_read(engine, array, j, run->start, run->end - run->start, packed);
            packed += run->end - run->start;
        }
    }
}

void psi_engine_write_all(const psi_engine_t *engine, void *array, const double *packed)
{
    PSI_FLOAT_SCOPE(PSI_FLUSH_SUBNORMALS); /* once, rather than for each run */
    for (size_t j = 0; j < engine->grid->rows; j++) {
        PSI_FOR_EACH_RUN (run, engine->grid, j) {
            psi_engine_write(engine, array, j, run->start, run->end - run->start, packed);
            packed += run->end - run->start;
        }
    }
}
