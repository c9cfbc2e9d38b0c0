/* Two time levels on a grid, in either precision. */
#ifndef PSI_MEMBRANE_STEPPER_ENGINE_H
#define PSI_MEMBRANE_STEPPER_ENGINE_H

#include "membrane/stepper/kernel.h"

/* The first node of a vector that holds a rim node, or both free and fixed ones. */
typedef struct {
    uint32_t row, column;
} psi_mixed_t;

typedef struct {
    const psi_grid_t *grid;
    const psi_step_kernels_t *kernels;
    ps_precision_t precision;
    psi_arrays_t arrays;
    psi_scheme_t scheme;
    psi_mixed_t *mixed; /* in the order of the pool of weights */
    size_t mixed_count;
    void *levels, *inverse_density, *drag, *curvature; /* the blocks behind the arrays */
    bool has_curvature; /* that array belongs to the previous height as it is now */
    double *row;        /* scratch, one row wide */
} psi_engine_t;

/* Allocate zeroed levels.  The grid must outlive the engine, and need only be measured. */
ps_status_t psi_engine_allocate(psi_engine_t *engine, const psi_grid_t *grid,
                                ps_precision_t precision);

void psi_engine_release(psi_engine_t *engine);

/* Make room for a varying density, and put it to use with values from psi_engine_write_all. */
ps_status_t psi_engine_reserve_inverse_density(psi_engine_t *engine);
void psi_engine_use_inverse_density(psi_engine_t *engine);

/* The same for a varying drag. */
ps_status_t psi_engine_reserve_drag(psi_engine_t *engine);
void psi_engine_use_drag(psi_engine_t *engine);

/* Make room for the third array, which a scheme with viscosity needs. */
ps_status_t psi_engine_reserve_curvature(psi_engine_t *engine);

/* Zero both levels. */
void psi_engine_clear(psi_engine_t *engine);

static inline size_t psi_engine_item_size(const psi_engine_t *engine)
{
    return engine->precision == PS_FLOAT32 ? sizeof(float) : sizeof(double);
}

static inline double psi_engine_round(const psi_engine_t *engine, double value)
{
    return engine->precision == PS_FLOAT32 ? (float)value : value;
}

static inline double psi_engine_get(const psi_engine_t *engine, const void *array, size_t row,
                                    size_t column)
{
    size_t at = row * engine->arrays.pitch + column;
    return engine->precision == PS_FLOAT32 ? ((const float *)array)[at]
                                           : ((const double *)array)[at];
}

static inline psi_medium_t psi_engine_medium(const psi_engine_t *engine, size_t row, size_t column)
{
    const void *inverse_density = engine->arrays.inverse_density, *drag = engine->arrays.drag;
    return (psi_medium_t){inverse_density ? psi_engine_get(engine, inverse_density, row, column)
                                          : 1,
                          drag ? psi_engine_get(engine, drag, row, column) : 1};
}

/* Store doubles from item `at` of an array of either precision.  False if one is not finite. */
bool psi_store_values(void *target, ps_precision_t precision, size_t at, size_t count,
                      const double *values);

/* Copy `count` nodes of a row out of or into one of the arrays.  Zeros come out positive, since
 * their sign may depend on the instruction set.  Writing returns false if one is not finite. */
void psi_engine_read(const psi_engine_t *engine, const void *array, size_t row, size_t column,
                     size_t count, double *values);
bool psi_engine_write(const psi_engine_t *engine, void *array, size_t row, size_t column,
                      size_t count, const double *values);

/* The same for all the free nodes, in order. */
void psi_engine_read_all(const psi_engine_t *engine, const void *array, double *packed);
void psi_engine_write_all(const psi_engine_t *engine, void *array, const double *packed);

#endif
