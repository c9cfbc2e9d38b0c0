#include "ode/methods/registry.h"

#include "core/minmax.h"
#include "ode/implicit/cost.h"

void psi_list_steppers(psi_problem_t *problem)
{
    const psi_stepper_t **steppers = problem->steppers;
    steppers[PS_ODE_TSIT5] = PSI_SELECT_KERNELS(psi_tsit5);
    steppers[PS_ODE_DOP853] = PSI_SELECT_KERNELS(psi_dop853);
    steppers[PS_ODE_RODAS5P] = PSI_SELECT_KERNELS(psi_rodas5p);
    steppers[PS_ODE_RADAU5] = PSI_SELECT_KERNELS(psi_radau5);
    steppers[PS_ODE_RADAU9] = PSI_SELECT_KERNELS(psi_radau9);
    steppers[PS_ODE_RADAU13] = PSI_SELECT_KERNELS(psi_radau13);
    steppers[PS_ODE_EULER] = PSI_SELECT_KERNELS(psi_euler);
    steppers[PS_ODE_RK4] = PSI_SELECT_KERNELS(psi_rk4);
    steppers[PS_ODE_LINEARIZED_EULER] = &psi_linearized_euler;
    steppers[PS_ODE_IMPLICIT_EULER] = &psi_implicit_euler;
    steppers[PS_ODE_VERLET] = &psi_verlet;
    steppers[PS_ODE_RKC] = PSI_SELECT_KERNELS(psi_rkc);
    steppers[PS_ODE_BDF] = PSI_SELECT_KERNELS(psi_bdf);
}

bool psi_may_choose(const psi_problem_t *problem, ps_ode_method_t method)
{
    const psi_stepper_t *stepper = problem->steppers[method];
    if (problem->steppers[problem->method])
        return method == problem->method;
    if (!stepper || !stepper->control)
        return false;
    if (problem->indices)
        return stepper->family == PS_ODE_RADAU;
    if ((method == PS_ODE_RKC || method == PS_ODE_BDF) && !psi_may_avoid_matrix(problem))
        return false;
    if (problem->method == PS_ODE_AUTOMATIC || problem->method == PS_ODE_STIFF)
        return stepper->is_implicit || psi_may_switch(problem);
    return stepper->family == problem->method;
}

psi_needs_t psi_method_needs(const psi_problem_t *problem)
{
    psi_needs_t needs = {0};
    for (int method = 0; method < PSI_METHOD_COUNT; method++) {
        if (!psi_may_choose(problem, (ps_ode_method_t)method))
            continue;
        const psi_stepper_t *stepper = problem->steppers[method];
        needs.vectors = psi_max_size(stepper->vectors, needs.vectors);
        needs.state_size = psi_max_size(stepper->state_size, needs.state_size);
        needs.solvers = psi_max_size(stepper->solvers, needs.solvers);
    }
    return needs;
}

static ps_status_t check_krylov(const psi_problem_t *problem)
{
    const psi_stepper_t *stepper = problem->steppers[problem->method];
    if (problem->solver != PS_ODE_SOLVER_KRYLOV || (stepper && !stepper->is_implicit))
        return PS_OK;
    if (problem->method == PS_ODE_RADAU || (stepper && problem->method != PS_ODE_BDF))
        return psi_fail(PS_EINVAL, "the Krylov solver needs BDF or an automatic choice, not %s",
                        stepper ? stepper->name : "Radau");
    if (problem->force || problem->may_be_algebraic)
        return psi_fail(PS_EINVAL, "the Krylov solver needs a first-order system whose mass matrix "
                                   "is diagonal and not singular");
    return PS_OK;
}

ps_status_t psi_check_method(const psi_problem_t *problem)
{
    const psi_stepper_t *stepper = problem->steppers[problem->method];
    if (!stepper && problem->fixed_step > 0)
        return psi_fail(PS_EINVAL, "a fixed step needs one particular method, such as RK4, and not "
                                   "an automatic choice");
    if (stepper && !stepper->control && problem->fixed_step == 0)
        return psi_fail(PS_EINVAL, "%s needs a fixed step, and none is set", stepper->name);
    if (stepper && stepper->needs_control && problem->fixed_step > 0)
        return psi_fail(PS_EINVAL, "%s cannot take fixed steps", stepper->name);
    PSI_TRY(check_krylov(problem));
    if (problem->break_count > 0 && problem->fixed_step > 0)
        return psi_fail(PS_EINVAL,
                        "fixed steps cannot be combined with breaks; clear one or the other");
    if (problem->indices && !problem->may_be_algebraic)
        return psi_fail(PS_EINVAL,
                        "an index above 1 is declared, but the mass matrix is not singular");
    if (problem->indices && stepper && stepper->family != PS_ODE_RADAU)
        return psi_fail(PS_EINVAL, "an index above 1 needs a Radau method, not %s", stepper->name);
    return PS_OK;
}
