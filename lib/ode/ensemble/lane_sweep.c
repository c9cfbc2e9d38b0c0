#include "ode/ensemble/lane_sweep.h"

#include "core/memory.h"
#include "core/minmax.h"
#include "ode/ensemble/series.h"
#include "ode/model/callbacks.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_NODES = 50000 /* each has a row in the frame */
};

/* Below these tolerances, DOP853 beats Tsit5, and Radau alone beats Rodas5P in lanes. */
static const double finest_for_tsit5 = 1e-4, finest_for_rodas5p = 5e-12;

static bool suits_lanes(const psi_sweep_t *sweep)
{
    const psi_problem_t *problem = sweep->problem;
    double span = fabs(sweep->times[sweep->time_count - 1] - sweep->start);
    return problem->size <= PSI_MOST_LANE_EQUATIONS &&
           sweep->model->formula.graph.count <= MOST_NODES && !problem->mass.values &&
           !problem->indices && problem->fixed_step == 0 && !problem->may_exceed_rounding &&
           problem->nonnegative_count + problem->event_count + problem->break_count == 0 &&
           span > 0x1p-400 && span < 0x1p1000;
}

ps_status_t psi_plan_lanes(psi_lane_plan_t *plan, const psi_sweep_t *sweep)
{
    const psi_problem_t *problem = sweep->problem;
    ps_ode_method_t method = problem->method;
    bool chooses = method == PS_ODE_AUTOMATIC || method == PS_ODE_STIFF;
    if (!suits_lanes(sweep))
        return PS_OK;
    if (method == PS_ODE_AUTOMATIC)
        method = problem->precision >= finest_for_tsit5 ? PS_ODE_TSIT5 : PS_ODE_DOP853;
    if (method == PS_ODE_TSIT5 || method == PS_ODE_DOP853)
        plan->methods[PSI_EXPLICIT_LANES] = method == PS_ODE_TSIT5
                                                ? PSI_SELECT_KERNELS(psi_lane_tsit5)
                                                : PSI_SELECT_KERNELS(psi_lane_dop853);
    if ((method == PS_ODE_RODAS5P || (chooses && problem->precision > finest_for_rodas5p)) &&
        problem->jacobian == psi_model_jacobian && problem->size <= PSI_MOST_STIFF_LANE_EQUATIONS)
        plan->methods[PSI_IMPLICIT_LANES] = PSI_SELECT_KERNELS(psi_lane_rodas5p);
    if (!psi_uses_lanes(plan))
        return PS_OK;
    PSI_TRY(psi_compile_batch(&plan->programs, sweep->model, plan->methods[PSI_IMPLICIT_LANES]));
    if (problem->method == PS_ODE_AUTOMATIC && method == PS_ODE_DOP853 &&
        psi_is_formula(sweep->model))
        PSI_TRY(psi_plan_series(&plan->programs, problem->precision, &plan->taylor));
    if (plan->programs.series.run)
        plan->methods[PSI_TAYLOR_LANES] = &plan->taylor;
    return PS_OK;
}

ps_status_t psi_start_lane_sweep(psi_lane_sweep_t *worker, const psi_sweep_t *sweep,
                                 const psi_lane_plan_t *plan)
{
    size_t most = psi_min_size(sweep->members, PSI_LANE_BLOCK);
    worker->sweep = sweep;
    worker->control = PSI_SELECT_KERNELS(psi_lane_control);
    worker->members = psi_allocate(most, sizeof *worker->members);
    worker->saved = psi_allocate(most, 3 * sweep->problem->size * sizeof(double));
    if (!worker->members || !worker->saved)
        return PS_ENOMEM;
    for (psi_lane_stage_t stage = 0; stage < PSI_NO_LANES; stage++) {
        if (!plan->methods[stage])
            continue;
        PSI_TRY(psi_create_lanes(&worker->lanes[stage], sweep->problem, &plan->programs,
                                 plan->methods[stage]));
        psi_lanes_t *lanes = worker->lanes[stage];
        lanes->final_time = sweep->times[sweep->time_count - 1];
        lanes->direction = lanes->final_time < sweep->start ? -1 : 1;
        lanes->may_switch =
            sweep->problem->method == PS_ODE_AUTOMATIC && !lanes->method->is_implicit;
        lanes->accuracy_boundary = 10 * sqrt(sqrt(sqrt(sweep->problem->precision)));
    }
    return PS_OK;
}

void psi_free_lane_sweep(psi_lane_sweep_t *worker)
{
    for (psi_lane_stage_t stage = 0; stage < PSI_NO_LANES; stage++)
        psi_destroy_lanes(worker->lanes[stage]);
    free(worker->members);
    free(worker->saved);
}

void psi_begin_lane_block(psi_lane_sweep_t *worker, size_t first, size_t end)
{
    const psi_sweep_t *sweep = worker->sweep;
    size_t n = sweep->problem->size;
    worker->first = first;
    worker->count = end - first;
    worker->next = 0;
    for (worker->stage = 0; !worker->lanes[worker->stage];)
        worker->stage++;
    for (size_t k = 0; k < worker->count; k++) {
        const double *y = sweep->initial_states + (first + k) * n;
        psi_lane_member_t *member = &worker->members[k];
        *member = (psi_lane_member_t){
            .stage = worker->stage, .time = sweep->start, .length = sweep->problem->first_step};
        while (sweep->times[member->outputs_done] == sweep->start)
            memcpy(psi_member_output(sweep, first + k, member->outputs_done++), y, n * sizeof *y);
        double *saved = worker->saved + 3 * k * n;
        for (size_t i = 0; i < n; i++) {
            saved[i] = y[i];
            psi_find_range(sweep->problem, i, y[i], &saved[n + i], &saved[2 * n + i]);
        }
    }
}

static void load_member(psi_lane_sweep_t *worker, psi_lanes_t *lanes, int lane, size_t k)
{
    const psi_sweep_t *sweep = worker->sweep;
    const psi_lane_member_t *member = &worker->members[k];
    size_t n = sweep->problem->size;
    for (size_t i = 0; i < n; i++) {
        lanes->state[i][lane] = worker->saved[3 * k * n + i];
        lanes->lower[i][lane] = worker->saved[(3 * k + 1) * n + i];
        lanes->upper[i][lane] = worker->saved[(3 * k + 2) * n + i];
    }
    psi_set_lane_parameters(&lanes->batch, lane, psi_member_parameters(sweep, worker->first + k));
    lanes->time[lane] = member->time;
    lanes->length[lane] = member->length;
    lanes->attempts[lane] = member->attempts;
    lanes->next_output[lane] = sweep->times[member->outputs_done];
    lanes->ideal_length[lane] = lanes->rejections[lane] = 0;
    lanes->blocks[lane] = lanes->stiffness_counter[lane] = 0;
    lanes->has_derivative = false;
    worker->held[lane] = k;
}

/* Idle lanes copy a busy one, so that callbacks see only what some member does. */
static void copy_lane(psi_lane_sweep_t *worker, psi_lanes_t *lanes, int lane, int source)
{
    const psi_sweep_t *sweep = worker->sweep;
    for (size_t i = 0; i < sweep->problem->size; i++) {
        lanes->state[i][lane] = lanes->state[i][source];
        lanes->lower[i][lane] = -INFINITY;
        lanes->upper[i][lane] = INFINITY;
    }
    psi_set_lane_parameters(&lanes->batch, lane,
                            psi_member_parameters(sweep, worker->first + worker->held[source]));
    lanes->time[lane] = lanes->time[source];
    lanes->length[lane] = lanes->length[source];
    lanes->has_derivative = false;
}

static void fill_lanes(psi_lane_sweep_t *worker, psi_lanes_t *lanes, unsigned vacated)
{
    worker->busy &= ~vacated;
    for (unsigned rest = vacated; rest != 0; rest &= rest - 1) {
        int lane = __builtin_ctz(rest);
        while (worker->next < worker->count && worker->members[worker->next].stage != worker->stage)
            worker->next++;
        lanes->active[lane] = worker->next < worker->count ? -1 : 0;
        if (!lanes->active[lane])
            continue;
        worker->busy |= 1U << lane;
        load_member(worker, lanes, lane, worker->next++);
    }
    for (unsigned rest = vacated & ~worker->busy; worker->busy != 0 && rest != 0; rest &= rest - 1)
        copy_lane(worker, lanes, __builtin_ctz(rest), __builtin_ctz(worker->busy));
}

static void write_outputs(psi_lane_sweep_t *worker, psi_lanes_t *lanes, int lane)
{
    const psi_sweep_t *sweep = worker->sweep;
    size_t n = sweep->problem->size, *done = &worker->members[worker->held[lane]].outputs_done;
    for (; *done < sweep->time_count; ++*done) {
        double time = lanes->next_output[lane] = sweep->times[*done];
        if ((time - lanes->end[lane]) * lanes->direction > 0)
            return;
        double *y = psi_member_output(sweep, worker->first + worker->held[lane], *done);
        double x = (time - lanes->time[lane]) / lanes->step[lane];
        for (size_t i = 0; i < n; i++) {
            double sum = 0;
            for (size_t k = lanes->method->terms; k-- > 0;)
                sum = (sum + lanes->coefficients[k * n + i][lane]) * x;
            y[i] = time == lanes->end[lane] ? lanes->trial[i][lane] : lanes->state[i][lane] + sum;
        }
    }
}

static void release_member(psi_lane_sweep_t *worker, const psi_lanes_t *lanes, int lane,
                           psi_lane_events_t events)
{
    const psi_sweep_t *sweep = worker->sweep;
    size_t n = sweep->problem->size, k = worker->held[lane];
    psi_lane_member_t *member = &worker->members[k];
    for (size_t i = 0; i < n; i++) {
        worker->saved[3 * k * n + i] = lanes->state[i][lane];
        worker->saved[(3 * k + 1) * n + i] = lanes->lower[i][lane];
        worker->saved[(3 * k + 2) * n + i] = lanes->upper[i][lane];
    }
    member->stage = events.stiff >> lane & 1 ? PSI_IMPLICIT_LANES : PSI_NO_LANES;
    member->time = lanes->time[lane];
    member->length = lanes->length[lane];
    member->attempts = lanes->attempts[lane];
    if (worker->stage == PSI_TAYLOR_LANES && events.failing >> lane & 1) {
        member->stage = PSI_EXPLICIT_LANES;
        member->length = 0; /* to be chosen afresh */
    }
    if (events.finished >> lane & 1)
        psi_end_member(sweep, worker->first + k, PS_OK, member->time, worker->saved + 3 * k * n,
                       member->outputs_done);
}

static void take_steps(psi_lane_sweep_t *worker, psi_lanes_t *lanes)
{
    for (unsigned rest = worker->control->try_steps(lanes); rest != 0; rest &= rest - 1)
        write_outputs(worker, lanes, __builtin_ctz(rest));
    psi_lane_events_t events = lanes->batch.has_refused
                                   ? (psi_lane_events_t){.failing = worker->busy}
                                   : worker->control->commit_steps(lanes);
    unsigned vacated = events.finished | events.stiff | events.failing;
    for (unsigned rest = vacated; rest != 0; rest &= rest - 1)
        release_member(worker, lanes, __builtin_ctz(rest), events);
    if (lanes->batch.has_refused)
        vacated = (1U << PSI_LANES) - 1;
    lanes->batch.has_refused = false;
    if (vacated != 0)
        fill_lanes(worker, lanes, vacated);
}

bool psi_continue_lane_block(psi_lane_sweep_t *worker, psi_time_slice_t *slice)
{
    const psi_ode_model_t *model = worker->sweep->model;
    long cost = psi_is_formula(model) ? 20 + 4 * (long)model->formula.graph.count
                                      : PSI_WORK_BETWEEN_READINGS / 8;
    for (; worker->stage < PSI_NO_LANES; worker->stage++, worker->next = 0) {
        psi_lanes_t *lanes = worker->lanes[worker->stage];
        if (lanes && worker->busy == 0)
            fill_lanes(worker, lanes, (1U << PSI_LANES) - 1);
        while (lanes && worker->busy != 0) {
            take_steps(worker, lanes);
            if (psi_slice_spend(slice, cost))
                return false;
        }
    }
    return true;
}
