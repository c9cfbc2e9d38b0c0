/* The polynomial is y(t + x h) = y + sum_j D_j x (x + 1) ... (x + j - 1) / j!. */
#include "ode/methods/bdf_history.h"

#include "core/minmax.h"

#include <math.h>

enum {
    OLDEST_JACOBIAN = 50, /* in steps */
    FAILURES_TO_RESTART = 4
};

void psi_bdf_rescaling(size_t order, double ratio, double weights[][PSI_BDF_MAX_ORDER])
{
    double basis[PSI_BDF_MAX_ORDER + 1] = {1, 1, 1, 1, 1, 1};
    for (size_t j = 0; j < order; j++) {
        double values[PSI_BDF_MAX_ORDER + 1];
        for (size_t k = 0; k <= order; k++)
            values[k] = basis[k] *= (j - k * ratio) / (j + 1);
        for (size_t m = 0; m < order; m++) {
            for (size_t k = 0; k + m < order; k++)
                values[k] -= values[k + 1];
            weights[m][j] = m <= j ? values[0] : 0;
        }
    }
}

void psi_bdf_powers(size_t order, double weights[][PSI_BDF_MAX_ORDER])
{
    double basis[PSI_BDF_MAX_ORDER + 1] = {1};
    for (size_t j = 0; j < order; j++) {
        for (size_t m = order + 1; m-- > 0;)
            basis[m] = (basis[m] * (j - 1.0) + (m > 0 ? basis[m - 1] : 0)) / (j + 1);
        for (size_t m = 0; m < order; m++)
            weights[m][j] = basis[m + 1];
    }
}

void psi_reset_bdf(psi_integrator_t *integrator)
{
    *(psi_bdf_t *)integrator->method_state = (psi_bdf_t){.order = 1, .newton_rate = 1};
    integrator->history.reuses_jacobian = false;
}

/* The difference above the order is only known once a step has been taken at that order. */
static size_t known_differences(const psi_bdf_t *bdf)
{
    return bdf->step == 0 ? 0 : bdf->order + (bdf->equal_steps > 0);
}

void psi_save_bdf(psi_writer_t *writer, const psi_integrator_t *integrator)
{
    const psi_bdf_t *bdf = integrator->method_state;
    psi_write_integer(writer, bdf->order);
    psi_write_integer(writer, bdf->equal_steps);
    psi_write_integer(writer, bdf->failures);
    psi_write_integer(writer, bdf->jacobian_age);
    psi_write_doubles(writer, 3, (double[]){bdf->step, bdf->shift, bdf->newton_rate});
    for (size_t j = 1; j <= known_differences(bdf); j++)
        psi_write_doubles(writer, integrator->problem->size, psi_difference(integrator, j));
}

ps_status_t psi_restore_bdf(psi_reader_t *reader, psi_integrator_t *integrator)
{
    psi_bdf_t *bdf = integrator->method_state;
    uint64_t order = psi_read_integer(reader);
    PSI_TRY(psi_require_valid(order >= 1 && order <= PSI_BDF_MAX_ORDER, "order of BDF"));
    bdf->order = (size_t)order;
    bdf->equal_steps = psi_read_integer(reader);
    bdf->failures = psi_read_integer(reader);
    bdf->jacobian_age = psi_read_integer(reader);
    PSI_TRY(psi_read_finite(reader, 1, &bdf->step, "step of BDF"));
    PSI_TRY(psi_read_finite(reader, 1, &bdf->shift, "shift of BDF"));
    PSI_TRY(psi_read_finite(reader, 1, &bdf->newton_rate, "Newton rate"));
    for (size_t j = 1; j <= known_differences(bdf); j++)
        psi_read_doubles(reader, integrator->problem->size, psi_difference(integrator, j));
    return PS_OK;
}

/* The factor of the step that would leave an error of 1 / margin at this order. */
static double growth_at(size_t order, double squared_error, double margin)
{
    return pow(margin * margin * squared_error + 1e-60, -0.5 / (order + 1));
}

/* Returns the growth of the step at the best order. */
static double choose_order(psi_bdf_t *bdf, double growth)
{
    size_t order = bdf->order;
    double lower = order > 1 ? growth_at(order - 1, bdf->lower_error, 5) : 0;
    double higher = order < PSI_BDF_MAX_ORDER ? growth_at(order + 1, bdf->higher_error, 7) : 0;
    if (!(lower > growth || higher > growth))
        return growth;
    bdf->order = higher > lower ? order + 1 : order - 1;
    bdf->equal_steps = 0;
    return psi_max(lower, higher);
}

/* The formulas are stable if a step is only lengthened after order + 1 equal ones. */
static void accept(psi_integrator_t *integrator, const psi_attempt_t *attempt)
{
    psi_bdf_t *bdf = integrator->method_state;
    psi_history_t *history = &integrator->history;
    double length = fabs(attempt->nominal), growth = growth_at(bdf->order, attempt->error, 5);
    if (bdf->equal_steps > bdf->order) {
        growth = choose_order(bdf, growth);
        growth = growth > 1.25 ? psi_min(growth, 10) : growth < 0.85 ? growth : 1;
    } else if (growth > 0.8) {
        growth = 1;
    }
    history->step = psi_min(growth * length, 0x1p1020);
    history->rejected = false;
    history->reuses_jacobian &= attempt->keeps_jacobian && ++bdf->jacobian_age < OLDEST_JACOBIAN;
    bdf->failures = 0;
}

/* Repeated failures mean that the differences no longer describe the solution. */
static void reject(psi_integrator_t *integrator, const psi_attempt_t *attempt, ps_status_t cause)
{
    psi_bdf_t *bdf = integrator->method_state;
    psi_history_t *history = &integrator->history;
    bool stale = history->reuses_jacobian && history->jacobian_time != integrator->time;
    double factor = cause == PS_ECONVERGE ? (stale ? 1 : 0.4) : 0.25;
    if (cause == PS_OK)
        factor = psi_max(psi_min(growth_at(bdf->order, attempt->error, 5), 0.9), 0.1);
    history->step = factor * fabs(attempt->nominal);
    history->rejected = true;
    if (stale && (cause != PS_OK || bdf->failures > 0))
        history->reuses_jacobian = false;
    if (++bdf->failures >= FAILURES_TO_RESTART) {
        bdf->order = 1;
        bdf->step = 0;
    } else if (bdf->failures > 1 && bdf->order > 1) {
        bdf->order--;
    }
    bdf->equal_steps = 0;
}

const psi_step_control_t psi_bdf_control = {accept, reject};
