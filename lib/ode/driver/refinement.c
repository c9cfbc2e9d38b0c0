/* Near its limit of stability, an explicit method's interpolant can be hundreds of tolerances out
 * although the end of the step is not.  Its defect u' - f(u) shows that.  Two steps of a third of
 * the length then give the values and slopes for Hermite interpolation of degree 7. */
#include "ode/driver/refinement.h"

#include "ode/equations.h"

enum {
    NODES = 4,
    TERMS = 2 * NODES
};

/* The error is the integral of the defect, which changes sign several times in a step. */
static const double largest_defect = 4;

/* The norm of h (f(u) - u') at this share of the step. */
static ps_status_t measure_defect(psi_integrator_t *integrator, const psi_attempt_t *attempt,
                                  double x, double *defect)
{
    const psi_interpolant_t *interpolant = &integrator->trial_interpolant;
    size_t stride = integrator->stride;
    double *u = integrator->scratch + stride, *slope = u + stride, *f = slope + stride;
    for (size_t i = 0; i < stride; i++)
        u[i] = slope[i] = 0;
    for (size_t k = interpolant->terms; k-- > 0;)
        for (size_t i = 0; i < stride; i++) {
            slope[i] = slope[i] * x + u[i];
            u[i] = u[i] * x + interpolant->coefficients[k * stride + i];
        }
    PSI_TRY(
        psi_evaluate(integrator, integrator->slope, integrator->time + x * attempt->step, u, f));
    for (size_t i = 0; i < integrator->problem->size; i++)
        slope[i] -= attempt->step * f[i];
    *defect = psi_weighted_norm(integrator->problem, slope, u, u);
    return PS_OK;
}

/* Rows 2 k and 2 k + 1 get the value and the slope at k thirds of the step. */
static ps_status_t take_thirds(psi_integrator_t *integrator, double step, double *rows)
{
    psi_integrator_t inner = *integrator;
    ps_status_t status = PS_OK;
    for (size_t k = 1; k + 1 < NODES && status == PS_OK; k++) {
        psi_attempt_t third = {step / 3, integrator->time + k * step / 3, .nominal = step / 3};
        inner.trial = rows + 2 * k * inner.stride;
        inner.trial_derivative = inner.trial + inner.stride;
        status = psi_current_stepper(integrator)->attempt(&inner, &third);
        inner.time = third.end;
        inner.state = inner.trial;
        inner.derivative = inner.trial_derivative;
    }
    integrator->counters[PS_ODE_EVALUATIONS] = inner.counters[PS_ODE_EVALUATIONS];
    return status;
}

/* From values and slopes to divided differences on doubled nodes, and on to powers of x. */
static void fit_hermite(double *terms)
{
    static const double x[TERMS] = {0, 0, 1.0 / 3, 1.0 / 3, 2.0 / 3, 2.0 / 3, 1, 1};
    for (size_t j = TERMS - 2; j > 0; j -= 2)
        terms[j] = 3 * (terms[j] - terms[j - 2]);
    for (size_t k = 2; k < TERMS; k++)
        for (size_t j = TERMS - 1; j >= k; j--)
            terms[j] = (terms[j] - terms[j - 1]) / (x[j] - x[j - k]);
    for (size_t k = TERMS - 2; k > 1; k--)
        for (size_t j = k; j + 1 < TERMS; j++)
            terms[j] -= x[k] * terms[j + 1];
}

ps_status_t psi_refine_interpolant(psi_integrator_t *integrator, const psi_attempt_t *attempt)
{
    double defect, *rows = integrator->trial_interpolant.coefficients;
    PSI_TRY(measure_defect(integrator, attempt, 0.8, &defect));
    if (defect <= largest_defect)
        return PS_OK;
    PSI_TRY(take_thirds(integrator, attempt->step, rows));
    size_t stride = integrator->stride;
    for (size_t i = 0; i < stride; i++) {
        double terms[TERMS] = {integrator->state[i], integrator->derivative[i]};
        for (size_t k = 2; k < TERMS - 2; k++)
            terms[k] = rows[k * stride + i];
        terms[TERMS - 2] = integrator->trial[i];
        terms[TERMS - 1] = integrator->trial_derivative[i];
        for (size_t k = 1; k < TERMS; k += 2)
            terms[k] *= attempt->step;
        fit_hermite(terms);
        for (size_t k = 0; k < TERMS; k++)
            rows[k * stride + i] = terms[k];
    }
    integrator->trial_interpolant.terms = TERMS;
    return PS_OK;
}
