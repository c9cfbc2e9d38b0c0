#include "ode/sensitivity/differences.h"

#include "core/minmax.h"

/* The distance along column k of S that moves no component, nor the parameter, by more than a small
 * share.  The share's square is the error, and rounding sets its least. */
static double choose_distance(const psi_sensitivity_t *sensitivity, const double *state, size_t k)
{
    const psi_problem_t *problem = sensitivity->extended;
    double share = psi_max(psi_min(0.1 * sqrt(problem->precision), 1e-4), 6e-6), rate = 0;
    for (size_t i = 0; i < sensitivity->n; i++)
        rate = psi_max(fabs(state[sensitivity->n + i * sensitivity->m + k]) /
                           psi_typical_size(problem, i, state[i]),
                       rate);
    if (k >= sensitivity->count)
        return rate > 0 ? psi_min(share / rate, 0x1p1000) : 1;
    double value = psi_read_parameters(sensitivity)[sensitivity->chosen[k]];
    double size = psi_parameter_size(value);
    return (value + psi_max(share / psi_max(rate, 1 / size), 1e-10 * fabs(value))) - value;
}

static void set_parameter(const psi_sensitivity_t *sensitivity, size_t k, double value)
{
    double *parameters = psi_read_parameters(sensitivity);
    parameters[sensitivity->chosen[k]] = value;
    if (psi_is_formula(sensitivity->model))
        psi_set_instance_parameters(&sensitivity->model->own, parameters);
}

/* f at that distance.  Where it asks for a shorter step, the result is NaN. */
static int evaluate_moved(const psi_sensitivity_t *sensitivity, double t, const double *state,
                          size_t k, double distance, double *f)
{
    size_t n = sensitivity->n;
    double *moved = sensitivity->scratch, value = 0;
    for (size_t i = 0; i < n; i++)
        moved[i] = state[i] + distance * state[n + i * sensitivity->m + k];
    if (k < sensitivity->count) {
        value = psi_read_parameters(sensitivity)[sensitivity->chosen[k]];
        set_parameter(sensitivity, k, value + distance);
    }
    int answer = sensitivity->rhs(t, moved, f, sensitivity->user);
    if (k < sensitivity->count)
        set_parameter(sensitivity, k, value);
    for (size_t i = 0; answer > 0 && i < n; i++)
        f[i] = NAN;
    return answer > 0 ? 0 : answer;
}

/* At the edge of f's domain the difference is one-sided. */
int psi_differenced_rhs(double t, const double *state, double *result, void *user)
{
    const psi_sensitivity_t *sensitivity = user;
    size_t n = sensitivity->n;
    double *ahead = sensitivity->scratch + n, *behind = ahead + n;
    int answer = sensitivity->rhs(t, state, result, sensitivity->user);
    for (size_t k = 0; answer == 0 && k < sensitivity->m; k++) {
        double distance = choose_distance(sensitivity, state, k);
        answer = evaluate_moved(sensitivity, t, state, k, distance, ahead);
        if (answer == 0)
            answer = evaluate_moved(sensitivity, t, state, k, -distance, behind);
        for (size_t i = 0; answer == 0 && i < n; i++) {
            double rise = !isfinite(behind[i])  ? ahead[i] - result[i]
                          : !isfinite(ahead[i]) ? result[i] - behind[i]
                                                : (ahead[i] - behind[i]) / 2;
            result[n + i * sensitivity->m + k] = rise / distance;
        }
    }
    return answer;
}
