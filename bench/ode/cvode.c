/* SUNDIALS CVODE with BDF, fused vector operations, and its own LU or KLU.  Its LAPACK solvers are
 * slower at these sizes.  Variant 1 has no Jacobian, and 2 and 3 use GMRES and BiCGStab. */
#include "cvode_vectors.h"
#include "solver.h"

#include <cvode/cvode.h>
#include <nvector/nvector_serial.h>
#include <stdlib.h>
#include <string.h>
#include <sunlinsol/sunlinsol_band.h>
#include <sunlinsol/sunlinsol_dense.h>
#include <sunlinsol/sunlinsol_klu.h>
#include <sunlinsol/sunlinsol_spbcgs.h>
#include <sunlinsol/sunlinsol_spgmr.h>

enum {
    WITH_JACOBIAN,
    WITH_DIFFERENCES,
    GMRES,
    BICGSTAB
};

struct solver {
    const problem_t *problem;
    SUNContext context;
    N_Vector state;
    SUNMatrix matrix;
    SUNLinearSolver linear;
    void *cvode;
    double *rows; /* the Jacobian in the problem's layout */
    size_t *row_starts, *columns;
};

static int rhs(double t, N_Vector y, N_Vector dydt, void *user)
{
    const problem_t *problem = ((solver_t *)user)->problem;
    return problem->rhs(t, NV_DATA_S(y), NV_DATA_S(dydt), (void *)problem);
}

/* CVODE asks for a Jacobian about once in 50 steps, so changing its layout costs next to nothing.
 */

static void copy_dense(const solver_t *solver, SUNMatrix matrix)
{
    const size_t n = solver->problem->n;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            SM_ELEMENT_D(matrix, i, j) = solver->rows[i * n + j];
}

static void copy_banded(const solver_t *solver, SUNMatrix matrix)
{
    const long n = solver->problem->n;
    const long lower = solver->problem->lower, upper = solver->problem->upper;
    const double *entry = solver->rows;
    for (long i = 0; i < n; i++)
        for (long j = i - lower; j <= i + upper; j++, entry++)
            if (j >= 0 && j < n)
                SM_ELEMENT_B(matrix, i, j) = *entry;
}

static void copy_sparse(const solver_t *solver, SUNMatrix matrix)
{
    for (size_t i = 0; i <= solver->problem->n; i++)
        SM_INDEXPTRS_S(matrix)[i] = solver->row_starts[i];
    for (size_t k = 0; k < solver->problem->nonzeros; k++) {
        SM_INDEXVALS_S(matrix)[k] = solver->columns[k];
        SM_DATA_S(matrix)[k] = solver->rows[k];
    }
}

static int jacobian(double t, N_Vector y, N_Vector dydt, SUNMatrix matrix, void *user,
                    N_Vector scratch1, N_Vector scratch2, N_Vector scratch3)
{
    (void)dydt, (void)scratch1, (void)scratch2, (void)scratch3;
    const solver_t *solver = user;
    const problem_t *problem = solver->problem;
    memset(solver->rows, 0, problem_jacobian_size(problem) * sizeof *solver->rows);
    const int status = problem->jacobian(t, NV_DATA_S(y), solver->rows, (void *)problem);
    if (problem->layout == PROBLEM_DENSE)
        copy_dense(solver, matrix);
    else if (problem->layout == PROBLEM_BANDED)
        copy_banded(solver, matrix);
    else
        copy_sparse(solver, matrix);
    return status;
}

static SUNLinearSolver create_klu(solver_t *solver)
{
    /* On a symmetric pattern, AMD leaves much less fill than the default, COLAMD. */
    const int amd_ordering = 0;
    const problem_t *problem = solver->problem;
    solver->row_starts = malloc((problem->n + 1) * sizeof *solver->row_starts);
    solver->columns = malloc(problem->nonzeros * sizeof *solver->columns);
    if (!solver->row_starts || !solver->columns)
        return NULL;
    problem->pattern(solver->row_starts, solver->columns);
    solver->matrix =
        SUNSparseMatrix(problem->n, problem->n, problem->nonzeros, SUN_CSR_MAT, solver->context);
    SUNLinearSolver klu = SUNLinSol_KLU(solver->state, solver->matrix, solver->context);
    if (klu)
        SUNLinSol_KLUSetOrdering(klu, amd_ordering);
    return klu;
}

static SUNLinearSolver create_linear_solver(solver_t *solver, int variant)
{
    const problem_t *problem = solver->problem;
    if (variant == GMRES)
        return SUNLinSol_SPGMR(solver->state, SUN_PREC_NONE, 0, solver->context);
    if (variant == BICGSTAB)
        return SUNLinSol_SPBCGS(solver->state, SUN_PREC_NONE, 0, solver->context);
    if (problem->layout == PROBLEM_SPARSE)
        return create_klu(solver);
    if (problem->layout == PROBLEM_BANDED) {
        solver->matrix = SUNBandMatrix(problem->n, problem->upper, problem->lower, solver->context);
        return SUNLinSol_Band(solver->state, solver->matrix, solver->context);
    }
    solver->matrix = SUNDenseMatrix(problem->n, problem->n, solver->context);
    return SUNLinSol_Dense(solver->state, solver->matrix, solver->context);
}

static bool set_up(solver_t *solver, int variant, double rtol)
{
    const problem_t *problem = solver->problem;
    if (SUNContext_Create(SUN_COMM_NULL, &solver->context))
        return false;
    SUNContext_ClearErrHandlers(solver->context); /* a failure is reported by the caller */
    solver->rows = malloc(problem_jacobian_size(problem) * sizeof *solver->rows);
    solver->state = N_VNew_Serial(problem->n, solver->context);
    void *cvode = solver->cvode = CVodeCreate(CV_BDF, solver->context);
    if (!solver->rows || !solver->state || !cvode)
        return false;
    if (variant < GMRES)
        N_VEnableFusedOps_Serial(solver->state, SUNTRUE);
    else
        use_native_operations(solver->state);
    problem_start(problem, NV_DATA_S(solver->state));
    solver->linear = create_linear_solver(solver, variant);
    return solver->linear && !CVodeInit(cvode, rhs, 0, solver->state) &&
           !CVodeSetUserData(cvode, solver) &&
           !CVodeSStolerances(cvode, rtol, problem->scale * rtol) &&
           !CVodeSetMaxNumSteps(cvode, SOLVER_STEP_LIMIT) && !CVodeSetMaxHnilWarns(cvode, -1) &&
           !CVodeSetLinearSolver(cvode, solver->linear, solver->matrix) &&
           (variant != WITH_JACOBIAN || !CVodeSetJacFn(cvode, jacobian));
}

solver_t *solver_create(const problem_t *problem, int variant, double rtol)
{
    solver_t *solver = calloc(1, sizeof *solver);
    if (!solver)
        return NULL;
    solver->problem = problem;
    if (set_up(solver, variant, rtol))
        return solver;
    solver_destroy(solver);
    return NULL;
}

bool solver_run(solver_t *solver, double from, double to, double *y)
{
    const size_t bytes = solver->problem->n * sizeof *y;
    double reached;
    memcpy(NV_DATA_S(solver->state), y, bytes);
    if (CVodeReInit(solver->cvode, from, solver->state) || CVodeSetStopTime(solver->cvode, to) ||
        CVode(solver->cvode, to, solver->state, &reached, CV_NORMAL) < 0)
        return false;
    memcpy(y, NV_DATA_S(solver->state), bytes);
    return true;
}

void solver_destroy(solver_t *solver)
{
    CVodeFree(&solver->cvode);
    SUNLinSolFree(solver->linear);
    SUNMatDestroy(solver->matrix);
    N_VDestroy(solver->state);
    SUNContext_Free(&solver->context);
    free(solver->rows);
    free(solver->row_starts);
    free(solver->columns);
    free(solver);
}
