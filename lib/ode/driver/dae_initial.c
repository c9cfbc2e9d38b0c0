/* Damped Newton iteration within the null space of M, which is never computed.  For a large shift
 * s, (s M - J)^-1 f is the wanted correction plus a drift y' / s, and applying
 * I - s (s M - J)^-1 M keeps the first while it shrinks the second by about |J| / (s |M|). */
#include "ode/driver/dae_initial.h"

#include "ode/driver/diagnose.h"
#include "ode/driver/workspace.h"
#include "ode/equations.h"
#include "ode/implicit/jacobian.h"
#include "ode/implicit/linear_system.h"

#include <math.h>
#include <string.h>

enum {
    MAX_ITERATIONS = 100,
    MAX_HALVINGS = 40,
    PROJECTIONS = 3
};

typedef struct {
    psi_integrator_t *integrator;
    double *y, *f, *correction, *moved, *next_correction, *drift;
    double margin; /* s over the fastest rate in sight */
} search_t;

static double fastest_rate(const psi_integrator_t *integrator)
{
    const psi_problem_t *problem = integrator->problem;
    const double *values = integrator->system.jacobian;
    double rate = 0;
    for (size_t i = 0; i < problem->equations; i++) {
        double mass = psi_row_norm(&problem->mass.pattern, problem->mass.values, i);
        if (mass == 0)
            continue;
        double own = psi_row_norm(&problem->pattern, values, i) / mass;
        if (problem->force)
            own = sqrt(own) +
                  psi_row_norm(&problem->pattern, values + problem->pattern.entries, i) / mass;
        rate = fmax(rate, own);
    }
    return rate > 0 ? rate : 1;
}

/* *settled is false if the drift has not died away, so that the shift must be larger. */
static ps_status_t remove_drift(const search_t *search, double *correction, bool *settled)
{
    psi_integrator_t *integrator = search->integrator;
    const psi_problem_t *problem = integrator->problem;
    for (int pass = 0; pass < PROJECTIONS; pass++) {
        memset(search->drift, 0, integrator->stride * sizeof(double));
        psi_add_mass_product(problem, integrator->system.shifts[0].real, correction, search->drift);
        PSI_TRY(psi_solve_system(integrator, 0, (psi_split_complex_t){search->drift, NULL}));
        for (size_t i = 0; i < problem->size; i++)
            correction[i] -= search->drift[i];
    }
    double drift = psi_weighted_norm(problem, search->drift, search->y, search->y);
    *settled =
        !(drift > 1e-3 + 1e-7 * psi_weighted_norm(problem, correction, search->y, search->y));
    return PS_OK;
}

/* With a diagonal M the differential components are known, and are left exactly as they are. */
static ps_status_t find_correction(const search_t *search, double *correction, bool *settled)
{
    psi_integrator_t *integrator = search->integrator;
    const psi_problem_t *problem = integrator->problem;
    bool diagonal = psi_is_diagonal(&problem->mass.pattern);
    size_t first = psi_first_equation(problem);
    for (size_t i = 0; i < problem->size; i++)
        correction[i] = diagonal && psi_mass_of(problem, i) > 0 ? 0 : search->f[i];
    PSI_TRY(psi_solve_system(integrator, 0, (psi_split_complex_t){correction, NULL}));
    *settled = true;
    if (!diagonal)
        PSI_TRY(remove_drift(search, correction, settled));
    for (size_t i = 0; i < problem->size; i++)
        if (i < first || (diagonal && psi_mass_of(problem, i) > 0))
            correction[i] = 0;
    return PS_OK;
}

static ps_status_t evaluate(const search_t *search, const double *y)
{
    psi_integrator_t *integrator = search->integrator;
    size_t size = integrator->problem->size;
    PSI_TRY(psi_evaluate(integrator, integrator->rhs, integrator->time, y, search->f));
    return psi_find_nonfinite(size, search->f) < size ? PS_EOVERFLOW : PS_OK;
}

static ps_status_t linearize(search_t *search)
{
    psi_integrator_t *integrator = search->integrator;
    PSI_TRY(psi_evaluate_jacobian(integrator, integrator->time, search->y, search->f));
    double rate = fastest_rate(integrator);
    for (;;) {
        PSI_TRY(psi_set_up_shift(integrator, 0, (psi_complex_t){search->margin * rate, 0}));
        bool settled;
        PSI_TRY(find_correction(search, search->correction, &settled));
        if (settled)
            return PS_OK;
        if (search->margin > 1e13)
            return PS_ECONVERGE;
        search->margin *= 100;
    }
}

static void move(const search_t *search, double share)
{
    for (size_t i = 0; i < search->integrator->problem->size; i++)
        search->moved[i] = search->y[i] + share * search->correction[i];
}

/* Take as much of the correction as makes the next one smaller. */
static ps_status_t descend(const search_t *search)
{
    const psi_problem_t *problem = search->integrator->problem;
    for (int halving = 0; halving < MAX_HALVINGS; halving++) {
        double share = ldexp(1, -halving);
        move(search, share);
        ps_status_t status = evaluate(search, search->moved);
        if (psi_may_retry(status))
            continue;
        PSI_TRY(status);
        PSI_TRY(find_correction(search, search->next_correction, &(bool){false}));
        double before = psi_weighted_norm(problem, search->correction, search->y, search->moved);
        double after =
            psi_weighted_norm(problem, search->next_correction, search->y, search->moved);
        if (after <= (1 - share / 4) * before || after < 1) {
            memcpy(search->y, search->moved, problem->size * sizeof(double));
            return PS_OK;
        }
        psi_clean_padding(search->integrator);
    }
    return PS_ECONVERGE;
}

/* A state that is consistent already is not touched.  Within the tolerance, corrections that no
 * longer shrink are rounding. */
static ps_status_t iterate(search_t *search)
{
    const psi_problem_t *problem = search->integrator->problem;
    double previous = INFINITY;
    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
        PSI_TRY(linearize(search));
        move(search, 1);
        double size = psi_weighted_norm(problem, search->correction, search->y, search->moved);
        if (size <= 1e-3 || (size < 1 && size > previous / 2))
            return PS_OK;
        previous = size;
        PSI_TRY(descend(search));
    }
    return PS_ECONVERGE;
}

ps_status_t psi_make_consistent(psi_integrator_t *integrator)
{
    size_t stride = integrator->stride;
    double *room = integrator->trial_interpolant.coefficients;
    bool diagonal = psi_is_diagonal(&integrator->problem->mass.pattern);
    search_t search = {integrator,        room,
                       room + stride,     room + 2 * stride,
                       room + 3 * stride, room + 4 * stride,
                       room + 5 * stride, diagonal ? 1e40 : 1e6};
    memcpy(search.y, integrator->state, stride * sizeof(double));
    memcpy(search.f, integrator->derivative, stride * sizeof(double));
    integrator->history.reuses_jacobian = false;
    ps_status_t status = iterate(&search);
    psi_clean_padding(integrator);
    if (status == PS_ESINGULAR)
        return psi_explain_singular(integrator);
    if (psi_may_retry(status))
        return psi_fail(PS_ECONVERGE, "no state that satisfies the algebraic equations was found "
                                      "near this one; give a better guess, and check that the "
                                      "algebraic equations have a solution");
    PSI_TRY(status);
    memcpy(integrator->state, search.y, stride * sizeof(double));
    memcpy(integrator->derivative, search.f, stride * sizeof(double));
    return PS_OK;
}

/* The size of (s M - J)^-1 r, for an r that leaves no equation out.  The velocities of a
 * second-order system do not count, since a massless node needs none. */
static ps_status_t measure_response(psi_integrator_t *integrator, double shift, double *size)
{
    const psi_problem_t *problem = integrator->problem;
    double *response = integrator->trial_interpolant.coefficients;
    memset(response, 0, integrator->stride * sizeof *response);
    for (size_t i = 0; i < problem->equations; i++)
        response[i] = psi_row_norm(&problem->pattern, integrator->system.jacobian, i) *
                      sqrt(1 + 1 / (i + 1.5));
    PSI_TRY(psi_set_up_shift(integrator, 0, (psi_complex_t){shift, 0}));
    PSI_TRY(psi_solve(integrator->system.solvers[0], (psi_split_complex_t){response, NULL}));
    *size = psi_largest_magnitude(problem->equations, response);
    return PS_OK;
}

/* At index k the inverse of s M - J grows like s^(k - 1).  Where M is not diagonal, its rounding
 * limits s. */
ps_status_t psi_check_index(psi_integrator_t *integrator)
{
    double near = 0, far = 0;
    ps_status_t status = psi_evaluate_jacobian(integrator, integrator->time, integrator->state,
                                               integrator->derivative);
    double shift = psi_is_diagonal(&integrator->problem->mass.pattern) ? 1e40 : 1e11;
    shift *= status == PS_OK ? fastest_rate(integrator) : 0;
    if (status == PS_OK)
        status = measure_response(integrator, shift, &near);
    if (status == PS_OK)
        status = measure_response(integrator, 10 * shift, &far);
    psi_clean_padding(integrator);
    if (far > 5 * near)
        return psi_fail(PS_ESINGULAR, "the algebraic equations do not determine the algebraic "
                                      "components, as they would at index 1; declare the index of "
                                      "each variable, or differentiate the constraints");
    return psi_may_retry(status) ? PS_OK : status;
}
