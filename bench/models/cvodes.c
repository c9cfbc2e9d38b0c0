/* SUNDIALS CVODES on mass-action kinetics, with the exact Jacobian and exact sensitivity equations
 * for all rate constants, under error control.  SPECIES and REACTIONS are defined when it is built,
 * so the loops over reactions become straight-line code. */
#include "cvodes.h"

#include <cvodes/cvodes.h>
#include <nvector/nvector_serial.h>
#include <stdlib.h>
#include <sunlinsol/sunlinsol_dense.h>

#ifndef REACTIONS
#define SPECIES 2
#define REACTIONS   \
    {               \
        1,          \
        {           \
            1, 0, 2 \
        }           \
    }
#endif

/* Two species are consumed and three produced.  They count from 1, and 0 is none. */
static const struct {
    double rate;
    int species[5];
} reactions[] = {REACTIONS};

enum {
    COUNT = sizeof reactions / sizeof *reactions
};

struct solver {
    SUNContext context;
    N_Vector state, *columns;
    SUNMatrix matrix;
    SUNLinearSolver linear;
    void *cvode;
    int corrector;
};

static inline double reactant(const double *y, int reaction, int which, double if_none)
{
    const int species = reactions[reaction].species[which];
    return species > 0 ? y[species - 1] : if_none;
}

static inline void spread(double *f, int reaction, double flux)
{
#pragma GCC unroll 5
    for (int k = 0; k < 5; k++)
        if (reactions[reaction].species[k] > 0)
            f[reactions[reaction].species[k] - 1] += k < 2 ? -flux : flux;
}

static int rhs(double t, N_Vector state, N_Vector result, void *user)
{
    (void)t, (void)user;
    const double *y = NV_DATA_S(state);
    double f[SPECIES] = {0};
#pragma GCC unroll 64
    for (int r = 0; r < COUNT; r++)
        spread(f, r, reactions[r].rate * reactant(y, r, 0, 1) * reactant(y, r, 1, 1));
    for (int i = 0; i < SPECIES; i++)
        NV_Ith_S(result, i) = f[i];
    return 0;
}

static void multiply_by_jacobian(const double *y, const double *s, double *result)
{
    double f[SPECIES] = {0};
#pragma GCC unroll 64
    for (int r = 0; r < COUNT; r++)
        spread(f, r,
               reactions[r].rate * (reactant(s, r, 0, 0) * reactant(y, r, 1, 1) +
                                    reactant(y, r, 0, 1) * reactant(s, r, 1, 0)));
    for (int i = 0; i < SPECIES; i++)
        result[i] = f[i];
}

static int jacobian(double t, N_Vector state, N_Vector f, SUNMatrix matrix, void *user,
                    N_Vector scratch1, N_Vector scratch2, N_Vector scratch3)
{
    (void)t, (void)f, (void)user, (void)scratch1, (void)scratch2, (void)scratch3;
    const double *y = NV_DATA_S(state);
    for (int r = 0; r < COUNT; r++)
        for (int which = 0; which < 2 && reactions[r].species[which] > 0; which++)
            spread(SM_COLUMN_D(matrix, reactions[r].species[which] - 1), r,
                   reactions[r].rate * reactant(y, r, 1 - which, 1));
    return 0;
}

static int sensitivity_rhs(int count, double t, N_Vector state, N_Vector f, N_Vector *columns,
                           N_Vector *results, void *user, N_Vector scratch1, N_Vector scratch2)
{
    (void)t, (void)f, (void)user, (void)scratch1, (void)scratch2;
    const double *y = NV_DATA_S(state);
    for (int r = 0; r < count; r++) {
        multiply_by_jacobian(y, NV_DATA_S(columns[r]), NV_DATA_S(results[r]));
        spread(NV_DATA_S(results[r]), r, reactant(y, r, 0, 1) * reactant(y, r, 1, 1));
    }
    return 0;
}

void gradients_destroy(solver_t *solver)
{
    CVodeFree(&solver->cvode);
    SUNLinSolFree(solver->linear);
    SUNMatDestroy(solver->matrix);
    N_VDestroyVectorArray(solver->columns, COUNT);
    N_VDestroy(solver->state);
    SUNContext_Free(&solver->context);
    free(solver);
}

static bool set_up(solver_t *solver, double rtol, double atol)
{
    double sizes[COUNT];
    for (int r = 0; r < COUNT; r++)
        sizes[r] = reactions[r].rate;
    if (SUNContext_Create(SUN_COMM_NULL, &solver->context))
        return false;
    SUNContext_ClearErrHandlers(solver->context);
    solver->state = N_VNew_Serial(SPECIES, solver->context);
    N_VEnableFusedOps_Serial(solver->state, SUNTRUE);
    solver->columns = N_VCloneVectorArray(COUNT, solver->state);
    solver->matrix = SUNDenseMatrix(SPECIES, SPECIES, solver->context);
    solver->linear = SUNLinSol_Dense(solver->state, solver->matrix, solver->context);
    void *cvode = solver->cvode = CVodeCreate(CV_BDF, solver->context);
    return !CVodeInit(cvode, rhs, 0, solver->state) && !CVodeSStolerances(cvode, rtol, atol) &&
           !CVodeSetMaxNumSteps(cvode, 200000) &&
           !CVodeSetLinearSolver(cvode, solver->linear, solver->matrix) &&
           !CVodeSetJacFn(cvode, jacobian) &&
           !CVodeSensInit(cvode, COUNT, solver->corrector, sensitivity_rhs, solver->columns) &&
           !CVodeSetSensParams(cvode, NULL, sizes, NULL) && !CVodeSensEEtolerances(cvode) &&
           !CVodeSetSensErrCon(cvode, SUNTRUE);
}

solver_t *gradients_create(bool staggered, double rtol, double atol)
{
    solver_t *solver = calloc(1, sizeof *solver);
    if (!solver)
        return NULL;
    solver->corrector = staggered ? CV_STAGGERED : CV_SIMULTANEOUS;
    if (set_up(solver, rtol, atol))
        return solver;
    gradients_destroy(solver);
    return NULL;
}

/* The result is y, and then a row of derivatives for each species. */
bool gradients_solve(solver_t *solver, const double *start, double end, size_t repeats,
                     double *result)
{
    double reached;
    for (size_t k = 0; k < repeats; k++) {
        for (int i = 0; i < SPECIES; i++)
            NV_Ith_S(solver->state, i) = start[i];
        N_VConstVectorArray(COUNT, 0, solver->columns);
        if (CVodeReInit(solver->cvode, 0, solver->state) ||
            CVodeSensReInit(solver->cvode, solver->corrector, solver->columns) ||
            CVodeSetStopTime(solver->cvode, end) ||
            CVode(solver->cvode, end, solver->state, &reached, CV_NORMAL) < 0 ||
            CVodeGetSens(solver->cvode, &reached, solver->columns))
            return false;
    }
    for (int i = 0; i < SPECIES; i++) {
        result[i] = NV_Ith_S(solver->state, i);
        for (int r = 0; r < COUNT; r++)
            result[SPECIES + i * COUNT + r] = NV_Ith_S(solver->columns[r], i);
    }
    return true;
}
