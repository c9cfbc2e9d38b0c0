/* The control of steps in lanes.  It follows methods/step_size.c and driver/barriers.c, but
 * where those would take special measures it gives the member up to the scalar solver. */
#include "ode/ensemble/lane_kernels.h"

enum {
    MOST_REJECTIONS = 24,
    MOST_BLOCKS = 6,
    STIFF_STEPS = 4 /* the evidence for a change of method */
};

PSI_INLINE psi_doubles_t shortest_step(psi_doubles_t time)
{
    return 4 * DBL_EPSILON * psi_absolute(time) + 0x1p-480;
}

/* A share of the time in which y' would change y by its own size; or of the span, if y' is 0. */
static void choose_first_steps(psi_lanes_t *lanes)
{
    const psi_problem_t *problem = lanes->problem;
    psi_doubles_t share = 0.5 * psi_rough_power(psi_broadcast(problem->precision), 1.0 / 6);
    PSI_FOR_LANES (k) {
        psi_doubles_t sum = {0}, time = psi_load(lanes->time + k);
        for (size_t i = 0; i < problem->size; i++) {
            psi_doubles_t size = psi_absolute(psi_load(lanes->state[i] + k));
            psi_doubles_t rate = psi_load(lanes->derivative[i] + k) /
                                 (problem->absolute[i] + problem->relative[i] * size);
            sum = psi_add_product(sum, rate, rate);
        }
        psi_doubles_t span = psi_absolute(lanes->final_time - time);
        psi_doubles_t rate = problem->precision * psi_square_root(sum / (double)problem->size);
        psi_doubles_t length =
            psi_select((psi_mask_t)(rate > 0), psi_smaller(share / rate, 0.01 * span), 1e-6 * span);
        psi_store_where((psi_mask_t)(psi_load(lanes->length + k) == 0), lanes->length + k,
                        psi_larger(length, 16 * shortest_step(time)));
    }
}

/* Stretch a step a little rather than leave a sliver before the end. */
static void plan_steps(psi_lanes_t *lanes)
{
    psi_doubles_t largest = psi_broadcast(lanes->problem->largest_step);
    PSI_FOR_LANES (k) {
        psi_doubles_t time = psi_load(lanes->time + k);
        psi_doubles_t length =
            psi_larger(psi_smaller(psi_load(lanes->length + k), largest), shortest_step(time));
        psi_mask_t lands = (psi_mask_t)(psi_absolute(lanes->final_time - time) <=
                                        psi_smaller(1.05 * length, largest + shortest_step(time)));
        psi_doubles_t end = psi_select(lands, psi_broadcast(lanes->final_time),
                                       psi_add_scaled(time, lanes->direction, length));
        psi_store(lanes->end + k, end);
        psi_store(lanes->step + k, end - time);
    }
}

PSI_INLINE psi_mask_t is_good(const psi_lanes_t *lanes, size_t k)
{
    return psi_load_mask(lanes->active + k) & (psi_mask_t)(psi_load(lanes->error + k) <= 1);
}

PSI_INLINE psi_mask_t has_left(const psi_lanes_t *lanes, size_t i, size_t k)
{
    psi_doubles_t y = psi_load(lanes->trial[i] + k);
    return is_good(lanes, k) & ((psi_mask_t)(y < psi_load(lanes->lower[i] + k)) |
                                (psi_mask_t)(y > psi_load(lanes->upper[i] + k)));
}

/* Just short of the last level that the trial state has crossed. */
PSI_INLINE psi_doubles_t before_level(const psi_lanes_t *lanes, size_t i, size_t k)
{
    double at_zero = lanes->problem->absolute[i], at_one = at_zero + lanes->problem->relative[i];
    psi_doubles_t y = psi_load(lanes->trial[i] + k), gap = psi_broadcast(at_zero * 0x1p-60);
    return psi_select(
        (psi_mask_t)(y < psi_load(lanes->lower[i] + k)),
        psi_select((psi_mask_t)(y < -at_zero), gap, psi_broadcast(1 + DBL_EPSILON)),
        psi_select((psi_mask_t)(y > 1 + at_one), psi_broadcast(1 - DBL_EPSILON), -gap));
}

/* f at one end of the step, with one component at its level, or all that have left their ranges if
 * `only` is the size. */
static void probe(psi_lanes_t *lanes, const double *time, psi_lane_row_t *y, size_t only)
{
    size_t n = lanes->problem->size;
    for (size_t i = 0; i < n; i++) {
        memcpy(lanes->argument[i], y[i], sizeof *y);
        if (lanes->leavers[i] == 0 || (only != n && only != i))
            continue;
        PSI_FOR_LANES (k)
            psi_store_where(has_left(lanes, i, k), lanes->argument[i] + k,
                            before_level(lanes, i, k));
    }
    psi_evaluate_batch(&lanes->batch, time, *lanes->argument, *lanes->value);
}

/* Those of these lanes where the probe's f_i is against the step's change, or negligible. */
PSI_INLINE unsigned find_blocked(const psi_lanes_t *lanes, size_t i, unsigned among)
{
    unsigned blocked = 0;
    for (size_t k = 0; among != 0 && k < PSI_LANES; k += PSI_DOUBLE_LANES) {
        psi_doubles_t change = psi_load(lanes->trial[i] + k) - psi_load(lanes->state[i] + k);
        psi_doubles_t push = psi_load(lanes->step + k) * psi_load(lanes->value[i] + k);
        blocked |= psi_mask_bits((psi_mask_t)(push / change < 1e-6)) << k;
    }
    return blocked & among;
}

/* The crossings are sound if none is blocked, and they do not all just follow each other. */
static unsigned find_unsound(psi_lanes_t *lanes, unsigned crossing)
{
    size_t n = lanes->problem->size;
    unsigned suspects[PSI_MOST_LANE_EQUATIONS], blocked = 0, led = 0;
    probe(lanes, lanes->end, lanes->trial, n);
    for (size_t i = 0; i < n; i++)
        suspects[i] = find_blocked(lanes, i, lanes->leavers[i]);
    for (size_t i = 0; i < n; i++) {
        if (suspects[i] != 0)
            probe(lanes, lanes->time, lanes->state, i);
        suspects[i] = find_blocked(lanes, i, suspects[i]);
        led |= lanes->leavers[i] & ~suspects[i];
        if (suspects[i] != 0)
            probe(lanes, lanes->end, lanes->trial, i);
        blocked |= find_blocked(lanes, i, suspects[i]);
    }
    return blocked | (crossing & ~led);
}

static void check_barriers(psi_lanes_t *lanes)
{
    unsigned crossing = 0;
    for (size_t i = 0; i < lanes->problem->size; i++) {
        unsigned leavers = 0;
        PSI_FOR_LANES (k)
            leavers |= psi_mask_bits(has_left(lanes, i, k)) << k;
        crossing |= lanes->leavers[i] = leavers;
    }
    for (unsigned rest = crossing ? find_unsound(lanes, crossing) : 0; rest != 0;
         rest &= rest - 1) {
        lanes->error[__builtin_ctz(rest)] = 1000;
        lanes->blocks[__builtin_ctz(rest)]++;
    }
}

static void enter_ranges(psi_lanes_t *lanes, unsigned good)
{
    for (size_t i = 0; i < lanes->problem->size; i++)
        for (unsigned rest = lanes->leavers[i] & good; rest != 0; rest &= rest - 1) {
            int lane = __builtin_ctz(rest);
            psi_find_range(lanes->problem, i, lanes->state[i][lane], &lanes->lower[i][lane],
                           &lanes->upper[i][lane]);
            lanes->blocks[lane] = 0;
        }
}

/* The good steps that end beyond the next output, or at it too. */
PSI_INLINE unsigned find_outputs(psi_lanes_t *lanes, bool at_end)
{
    unsigned found = 0;
    PSI_FOR_LANES (k) {
        psi_doubles_t ahead =
            (psi_load(lanes->next_output + k) - psi_load(lanes->end + k)) * lanes->direction;
        psi_mask_t reaches = is_good(lanes, k) & (psi_mask_t)(at_end ? ahead <= 0 : ahead < 0);
        psi_store_mask(lanes->interpolates + k, reaches);
        found |= psi_mask_bits(reaches) << k;
    }
    return found;
}

static unsigned try_steps(psi_lanes_t *lanes)
{
    if (!lanes->has_derivative) {
        psi_evaluate_batch(&lanes->batch, lanes->time, *lanes->state, *lanes->derivative);
        choose_first_steps(lanes);
        lanes->has_derivative = true;
    }
    if (lanes->method->prepare)
        lanes->method->prepare(lanes);
    plan_steps(lanes);
    lanes->method->attempt(lanes);
    check_barriers(lanes);
    if (find_outputs(lanes, false) != 0)
        lanes->method->interpolate(lanes);
    return lanes->batch.has_refused ? 0 : find_outputs(lanes, true);
}

/* Aim at the step that would just meet the tolerance.  While that is shrinking, expect it to go on
 * doing so. */
PSI_INLINE void choose_steps(psi_lanes_t *lanes, size_t k, psi_doubles_t ideal)
{
    const psi_lane_method_t *method = lanes->method;
    psi_mask_t good = is_good(lanes, k), active = psi_load_mask(lanes->active + k);
    psi_doubles_t length = psi_absolute(psi_load(lanes->step + k));
    psi_doubles_t last_ideal = psi_load(lanes->ideal_length + k), next = method->safety * ideal;
    next = psi_select(good & (psi_mask_t)(ideal < last_ideal), next * (ideal / last_ideal), next);
    psi_doubles_t rejections = psi_load(lanes->rejections + k);
    next = psi_smaller(next, psi_select((psi_mask_t)(rejections > 0), length, 8 * length));
    psi_store_where(active, lanes->length + k, psi_larger(next, 0.2 * length));
    psi_store_where(good, lanes->ideal_length + k, psi_smaller(ideal, 2 * length));
    psi_store(lanes->rejections + k, psi_masked(rejections + 1, ~good));
    psi_store(lanes->attempts + k, psi_load(lanes->attempts + k) + 1);
}

/* A step near the limit of stability is evidence, and one far beyond it more so.  At a tight
 * tolerance stiffness holds the steps well short of that limit, but so does a lively solution, and
 * a member never comes back.  So those steps count only if they change y far more slowly than that
 * rate would. */
PSI_INLINE psi_mask_t count_stiffness(psi_lanes_t *lanes, size_t k, psi_mask_t good)
{
    psi_doubles_t stiffness = psi_load(lanes->stiffness + k);
    double boundary = lanes->method->stability_boundary;
    double small_change = 0.003 / lanes->problem->precision;
    psi_mask_t is_held =
        (psi_mask_t)(stiffness > 0.36 * boundary * boundary) |
        ((psi_mask_t)(stiffness > lanes->accuracy_boundary * lanes->accuracy_boundary) &
         (psi_mask_t)(psi_load(lanes->change + k) < small_change * small_change * stiffness));
    psi_doubles_t if_good = psi_select(is_held, psi_broadcast(1), psi_broadcast(-0.5));
    psi_doubles_t if_not =
        psi_masked(psi_broadcast(1.5), (psi_mask_t)(stiffness > 2 * boundary * boundary));
    psi_doubles_t counter =
        psi_load(lanes->stiffness_counter + k) + psi_select(good, if_good, if_not);
    psi_store(lanes->stiffness_counter + k, psi_larger(counter, psi_broadcast(0)));
    return (psi_mask_t)(counter >= (double)STIFF_STEPS);
}

static unsigned accept_trials(psi_lanes_t *lanes)
{
    psi_mask_t good[PSI_LANES / PSI_DOUBLE_LANES];
    psi_lane_row_t *state = lanes->state, *trial = lanes->trial;
    unsigned accepted = 0;
    PSI_FOR_LANES (k) {
        good[k / PSI_DOUBLE_LANES] = is_good(lanes, k);
        accepted |= psi_mask_bits(is_good(lanes, k)) << k;
        psi_store_where(is_good(lanes, k), lanes->time + k, psi_load(lanes->end + k));
    }
    for (size_t i = 0, rows = 2 * lanes->problem->size; i < rows; i++) { /* with the derivative */
        PSI_FOR_LANES (k)
            psi_store_where(good[k / PSI_DOUBLE_LANES], state[i] + k, psi_load(trial[i] + k));
    }
    return accepted;
}

/* Each loop is short, so that the processor overlaps its rounds. */
static psi_lane_events_t commit_steps(psi_lanes_t *lanes)
{
    psi_lane_events_t events = {0};
    psi_lane_row_t ideal;
    double power = -0.5 / lanes->method->error_order;
    PSI_FOR_LANES (k) {
        psi_doubles_t error = psi_smaller(psi_load(lanes->error + k), psi_broadcast(DBL_MAX));
        psi_store(ideal + k,
                  psi_absolute(psi_load(lanes->step + k)) * psi_rough_power(error, power));
    }
    unsigned accepted = accept_trials(lanes);
    PSI_FOR_LANES (k)
        choose_steps(lanes, k, psi_load(ideal + k));
    PSI_FOR_LANES (k) {
        psi_mask_t good = is_good(lanes, k), active = psi_load_mask(lanes->active + k);
        psi_doubles_t time = psi_load(lanes->time + k);
        psi_mask_t finished = good & (psi_mask_t)(time == lanes->final_time);
        psi_mask_t failing =
            (psi_mask_t)(psi_load(lanes->rejections + k) > (double)MOST_REJECTIONS) |
            (psi_mask_t)(psi_load(lanes->blocks + k) > (double)MOST_BLOCKS) |
            (psi_mask_t)(psi_load(lanes->attempts + k) >= (double)lanes->problem->step_limit) |
            (psi_mask_t)(psi_load(lanes->length + k) < shortest_step(time));
        events.finished |= psi_mask_bits(finished) << k;
        events.failing |= psi_mask_bits(failing & active & ~finished) << k;
        if (lanes->may_switch)
            events.stiff |= psi_mask_bits(count_stiffness(lanes, k, good) & active) << k;
    }
    enter_ranges(lanes, accepted);
    events.stiff &= ~(events.finished | events.failing);
    return events;
}

const psi_lane_control_t PSI_KERNEL_TABLE(psi_lane_control) = {try_steps, commit_steps};
