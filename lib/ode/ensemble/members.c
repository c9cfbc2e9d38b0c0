#include "ode/ensemble/members.h"

#include "ode/driver/run.h"

#include <math.h>
#include <string.h>

ps_status_t psi_check_sweep(const psi_sweep_t *sweep)
{
    size_t size = sweep->problem->size, count = sweep->time_count;
    PSI_TRY(psi_check_limit("the number of members", sweep->members, PSI_MAX_ROWS));
    PSI_TRY(psi_check_limit("the number of output times", count, PSI_MAX_ROWS));
    if ((double)sweep->members * count * size * sizeof(double) > (double)PTRDIFF_MAX)
        return psi_fail(PS_ELIMIT, "no array can hold the states of so many members and times");
    if (count == 0)
        return psi_fail(PS_EINVAL, "time_count is 0; a sweep needs a time to end at");
    PSI_TRY(psi_check_finite("start", sweep->start));
    PSI_TRY(psi_check_times(sweep->start, sweep->times[count - 1], count, sweep->times));
    if (sweep->parameters)
        PSI_TRY(psi_check_finite_array("parameters", sweep->members * sweep->model->parameter_count,
                                       sweep->parameters));
    return psi_check_finite_array("initial_states", sweep->members * size, sweep->initial_states);
}

void psi_end_member(const psi_sweep_t *sweep, size_t member, ps_status_t status, double time,
                    const double *state, size_t outputs_done)
{
    size_t size = sweep->problem->size;
    double *rest = psi_member_output(sweep, member, outputs_done);
    for (size_t i = 0; i < (sweep->time_count - outputs_done) * size; i++)
        rest[i] = NAN;
    if (sweep->ends) {
        double *row = sweep->ends + member * (1 + size);
        row[0] = time;
        memcpy(row + 1, state, size * sizeof *row);
    }
    sweep->statuses[member] = status;
}
