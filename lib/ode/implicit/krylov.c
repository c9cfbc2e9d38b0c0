/* The system is scaled to (I - J / (s M)) x = r / (s M), with vectors in units of the tolerances,
 * where the residual bounds the error of a dissipative problem.  A preconditioner acts on the
 * right, so that a poor one costs time but leaves that residual what it is. */
#include "ode/implicit/krylov.h"

#include "core/progress.h"
#include "ode/methods/step_kernels.h"

/* The vectors that follow those of BiCGStab. */
enum {
    MOVED = PSI_BICGSTAB_VECTORS,
    PRECONDITIONED
};

static double *vector(const psi_krylov_system_t *system, size_t which)
{
    return system->vectors + which * system->integrator->stride;
}

/* *norm becomes the length of the result, which may take the place of x. */
static ps_status_t precondition(const psi_krylov_system_t *system, const double *x, double *result,
                                double *norm)
{
    const psi_integrator_t *integrator = system->integrator;
    const psi_problem_t *problem = integrator->problem;
    double *r = vector(system, MOVED), sum = 0;
    for (size_t i = 0; i < problem->size; i++)
        r[i] = system->shift * (problem->mass.values ? problem->mass.values[i] : 1) * x[i] /
               system->weights[i];
    int answer = problem->preconditioner(psi_callback_time(integrator, system->t), system->y,
                                         system->shift, r, result, integrator->user);
    PSI_TRY(psi_callback_status("preconditioner", answer));
    for (size_t i = 0; i < problem->size; i++) {
        result[i] *= system->weights[i];
        sum += result[i] * result[i];
    }
    *norm = sqrt(sum);
    return *norm > 0 && isfinite(*norm) ? PS_OK : PS_ECONVERGE;
}

/* result = J x *scale, in the units of y.  A difference moves y by about a tolerance, and by no
 * more than a share of 1e-5, which still shows in single precision. */
static ps_status_t multiply(const psi_krylov_system_t *system, const double *x, double norm,
                            double *result, double *scale)
{
    psi_integrator_t *integrator = system->integrator;
    const psi_problem_t *problem = integrator->problem;
    double *moved = vector(system, MOVED), keeps = problem->jacobian_product ? 0 : 1;
    const double *y = system->y, *weights = system->weights;
    double size = psi_min(1, 1e-5 / problem->precision) * sqrt(problem->size) / norm;
    size_t stride = integrator->stride;
    PSI_FOR_VECTORS (i, stride)
        psi_store(moved + i, psi_add_scaled(keeps * psi_load(y + i), size,
                                            psi_load(x + i) / psi_load(weights + i)));
    *scale = size;
    if (!problem->jacobian_product)
        return psi_evaluate(integrator, integrator->rhs, system->t, moved, result);
    PSI_TRY(psi_poll());
    int answer = problem->jacobian_product(psi_callback_time(integrator, system->t), y, moved,
                                           result, integrator->user);
    return psi_callback_status("Jacobian product", answer);
}

static ps_status_t apply(void *context, const double *x, double norm, double *result)
{
    const psi_krylov_system_t *system = context;
    psi_integrator_t *integrator = system->integrator;
    const psi_problem_t *problem = integrator->problem;
    integrator->counters[PS_ODE_LINEAR_ITERATIONS]++;
    if (problem->preconditioner) {
        PSI_TRY(precondition(system, x, vector(system, PRECONDITIONED), &norm));
        x = vector(system, PRECONDITIONED);
    }
    double scale, keeps = problem->jacobian_product ? 0 : 1;
    PSI_TRY(multiply(system, x, norm, result, &scale));
    const double *f = system->f, *weights = system->weights;
    for (size_t i = 0; problem->mass.values && i < problem->size; i++)
        result[i] = (result[i] - keeps * f[i]) / problem->mass.values[i];
    keeps = problem->mass.values ? 0 : keeps;
    double factor = -1 / (scale * system->shift);
    size_t stride = integrator->stride;
    PSI_FOR_VECTORS (i, stride) {
        psi_doubles_t product = psi_add_scaled(psi_load(result + i), -keeps, psi_load(f + i));
        psi_store(result + i,
                  psi_add_scaled(psi_load(x + i), factor, product * psi_load(weights + i)));
    }
    return PS_OK;
}

static ps_status_t solve(psi_krylov_system_t *system, double *x, double tolerance)
{
    const psi_problem_t *problem = system->integrator->problem;
    psi_operator_t matrix = {apply, system, problem->stride, system->vectors};
    PSI_TRY(
        PSI_KERNEL_TABLE(psi_bicgstab_kernels).solve(&matrix, x, tolerance * sqrt(problem->size)));
    if (!problem->preconditioner || psi_largest_magnitude(problem->size, x) == 0)
        return PS_OK;
    return precondition(system, x, x, &(double){0});
}

const psi_krylov_kernels_t PSI_KERNEL_TABLE(psi_krylov_kernels) = {solve};
