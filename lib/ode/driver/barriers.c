/* A saturated rate such as -y / (K + y) is nearly the same on both sides of its zero and the pole
 * behind it, so a step across them has a small error estimate.  But a solution passes a level only
 * where f_i points that way, and one more evaluation shows whether it does.
 *
 * Within its tolerance of a level, a component may be on either side.  It is checked when it gets
 * farther than that from the range that it was in. */
#include "ode/driver/barriers.h"

#include "ode/equations.h"
#include "ode/methods/step_size.h"

#include <string.h>

enum {
    MOST_SINGLE_PROBES = 3 /* in a large system, some component crosses in every step */
};

typedef struct {
    psi_integrator_t *integrator;
    psi_attempt_t *attempt;
    double *moved, *joint_f, *f;
    size_t count; /* of the components that leave their ranges */
} probe_t;

/* The range that y_i is in, where a level only counts as crossed by more than the tolerance. */
static inline unsigned char range_reached(const psi_integrator_t *integrator, const double *y,
                                          size_t i)
{
    double at_zero = integrator->problem->absolute[i],
           at_one = at_zero + integrator->problem->relative[i];
    unsigned char range = integrator->ranges[i];
    return (y[i] > (range > 0 ? -at_zero : at_zero)) +
           (y[i] > (range > 1 ? 1 - at_one : 1 + at_one));
}

static bool has_left(const psi_integrator_t *integrator, const double *y, size_t i)
{
    return range_reached(integrator, y, i) != integrator->ranges[i];
}

/* That which the trial state has crossed; 0 if it has crossed both. */
static double level_of(const psi_integrator_t *integrator, size_t i)
{
    unsigned char range = range_reached(integrator, integrator->trial, i);
    return range > 0 && integrator->ranges[i] > 0;
}

/* Just short of the level, since f might divide by zero there. */
static double before_level(const psi_integrator_t *integrator, size_t i)
{
    double level = level_of(integrator, i);
    double gap = level == 0 ? integrator->problem->absolute[i] * 0x1p-60 : DBL_EPSILON;
    return level + copysign(gap, level - integrator->trial[i]);
}

/* Where f refuses, the result is NaN. */
static ps_status_t evaluate(const probe_t *probe, double t, double *f)
{
    psi_integrator_t *integrator = probe->integrator;
    ps_status_t status = psi_evaluate(integrator, integrator->rhs, t, probe->moved, f);
    for (size_t i = 0; status != PS_OK && i < integrator->problem->size; i++)
        f[i] = NAN;
    return psi_may_retry(status) ? PS_OK : status;
}

/* f_i as a share of its mean over the step. */
static double progress_of(const probe_t *probe, const double *f, size_t i)
{
    const psi_integrator_t *integrator = probe->integrator;
    double mass = psi_diagonal_mass(integrator->problem, i);
    double change = integrator->trial[i] - integrator->state[i];
    return mass != 0 ? probe->attempt->step * f[i] / (mass * change) : 1;
}

static bool is_blocked(double progress)
{
    return progress < 1e-6;
}

static bool is_slow(double progress)
{
    return progress < 0.1;
}

static ps_status_t probe_alone(const probe_t *probe, bool at_end, size_t i, double value,
                               double *progress)
{
    const psi_integrator_t *integrator = probe->integrator;
    memcpy(probe->moved, at_end ? integrator->trial : integrator->state,
           integrator->problem->size * sizeof(double));
    probe->moved[i] = value;
    PSI_TRY(evaluate(probe, at_end ? probe->attempt->end : integrator->time, probe->f));
    *progress = progress_of(probe, probe->f, i);
    return PS_OK;
}

static bool starts_beyond(const psi_integrator_t *integrator, size_t i)
{
    double level = level_of(integrator, i);
    return (integrator->state[i] > level) == (integrator->trial[i] > level) ||
           integrator->state[i] == level;
}

typedef enum {
    LEADS,   /* it crosses by itself */
    FOLLOWS, /* it crosses if the others do */
    BLOCKED
} role_t;

/* What drifts away from a level at a rate that is linear in its distance is a true instability. */
static ps_status_t judge_drift(const probe_t *probe, size_t i, double near, role_t *role)
{
    double end = probe->integrator->trial[i], middle, far;
    PSI_TRY(probe_alone(probe, true, i, (level_of(probe->integrator, i) + end) / 2, &middle));
    PSI_TRY(probe_alone(probe, true, i, end, &far));
    *role = far < 0 || fabs(middle - (near + far) / 2) > 0.1 * fabs(far - near) ? BLOCKED : LEADS;
    return PS_OK;
}

/* Neighbours that cross together may seem to block each other, so each is probed alone. */
static ps_status_t find_role(const probe_t *probe, size_t i, role_t *role)
{
    double level = before_level(probe->integrator, i), early, late;
    *role = LEADS;
    PSI_TRY(probe_alone(probe, false, i, level, &early));
    if (!is_slow(early))
        return PS_OK;
    PSI_TRY(probe_alone(probe, true, i, level, &late));
    if (starts_beyond(probe->integrator, i) || !is_blocked(early))
        return is_slow(late) ? judge_drift(probe, i, late, role) : PS_OK;
    *role = is_blocked(late) ? BLOCKED : FOLLOWS;
    return PS_OK;
}

static bool is_suspect(const probe_t *probe, size_t i)
{
    return has_left(probe->integrator, probe->integrator->trial, i) &&
           is_slow(progress_of(probe, probe->joint_f, i));
}

/* A component that starts a little beyond its level may be beyond the pole too, where no shorter
 * step would help.  It goes back to the level, where the problem is stiff. */
static void retreat(const probe_t *probe)
{
    psi_integrator_t *integrator = probe->integrator;
    double *state = integrator->state, share = 0.9;
    for (size_t i = 0; i < integrator->problem->size; i++) {
        if (!is_suspect(probe, i))
            continue;
        double level = level_of(integrator, i);
        if (!starts_beyond(integrator, i) || state[i] == level) {
            share = psi_min(share,
                            psi_max((level - state[i]) / (integrator->trial[i] - state[i]), 0.1));
            continue;
        }
        state[i] = level;
        integrator->has_derivative = integrator->history.method_started = false;
        integrator->history.reuses_jacobian = integrator->history.can_extrapolate = false;
        probe->attempt->stiffness = psi_is_implicit(integrator) ? 0 : INFINITY;
    }
    psi_reject_attempt(probe->attempt, share);
}

/* The components that leave their ranges in this step.  The ranges fill an eighth of a vector, and
 * this list takes up to half of it. */
static uint32_t *leavers_of(const psi_integrator_t *integrator)
{
    return (uint32_t *)(integrator->ranges + integrator->stride);
}

/* A state that has left its range already did so unchecked, as by a jump. */
static size_t list_leavers(psi_integrator_t *integrator)
{
    uint32_t *leavers = leavers_of(integrator);
    size_t found = 0, count = 0;
    for (size_t i = 0, size = integrator->problem->size; i < size; i++)
        if (has_left(integrator, integrator->trial, i))
            leavers[found++] = (uint32_t)i;
    for (size_t k = 0; k < found; k++) {
        uint32_t i = leavers[k];
        integrator->ranges[i] = range_reached(integrator, integrator->state, i);
        if (has_left(integrator, integrator->trial, i))
            leavers[count++] = i;
    }
    return count;
}

/* The crossings are sound if none is blocked, and they do not all just follow each other. */
static ps_status_t judge_crossings(const probe_t *probe, bool *sound)
{
    const psi_integrator_t *integrator = probe->integrator;
    const uint32_t *leavers = leavers_of(integrator);
    memcpy(probe->moved, integrator->trial, integrator->problem->size * sizeof(double));
    for (size_t k = 0; k < probe->count; k++)
        probe->moved[leavers[k]] = before_level(integrator, leavers[k]);
    PSI_TRY(evaluate(probe, probe->attempt->end, probe->joint_f));
    role_t role = LEADS;
    *sound = false;
    for (size_t k = 0, probes = 0; k < probe->count && role != BLOCKED; k++) {
        size_t i = leavers[k];
        role = LEADS;
        if (is_suspect(probe, i) && probes++ < MOST_SINGLE_PROBES)
            PSI_TRY(find_role(probe, i, &role));
        *sound = role == LEADS || (role == FOLLOWS && *sound);
    }
    return PS_OK;
}

ps_status_t psi_check_barriers(psi_integrator_t *integrator, psi_attempt_t *attempt)
{
    const psi_problem_t *problem = integrator->problem;
    double *room = integrator->scratch;
    size_t count = psi_is_diagonal(&problem->mass.pattern) ? list_leavers(integrator) : 0;
    if (count == 0)
        return PS_OK;
    probe_t probe = {integrator, attempt, room, room + problem->stride, room + 2 * problem->stride,
                     count};
    bool sound;
    PSI_TRY(judge_crossings(&probe, &sound));
    if (!sound)
        retreat(&probe);
    for (size_t k = 0; sound && k < count; k++) {
        size_t i = leavers_of(integrator)[k];
        integrator->ranges[i] = range_reached(integrator, integrator->trial, i);
    }
    return PS_OK;
}
